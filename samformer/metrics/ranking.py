"""Detections in falling score order, and the average precision that follows."""

from dataclasses import dataclass

import numpy as np

COCO_RECALLS = np.linspace(0, 1, 101)


@dataclass(frozen=True, eq=False)
class Curve:
    """Recall at each hit, and the best precision at that recall or above."""

    recall: np.ndarray
    precision: np.ndarray

    def area(self) -> float:
        """All-point AP, as in PASCAL VOC and AVA."""
        return float(np.diff(self.recall, prepend=0) @ self.precision)

    def sampled_area(self) -> float:
        """101-point AP, as in COCO."""
        return float(np.append(self.precision, 0)[np.searchsorted(self.recall, COCO_RECALLS)].mean())


@dataclass(frozen=True, eq=False)
class Ranking:
    """Whether each detection is a hit and its keyframe, best first; and the keyframe of each truth."""

    hit: np.ndarray
    keyframe: np.ndarray
    truth_keyframe: np.ndarray

    def curve(self, repeats: np.ndarray | None = None) -> Curve | None:
        """`repeats` says how many times each keyframe counts. There is no curve without any truth."""
        truths = len(self.truth_keyframe) if repeats is None else repeats[self.truth_keyframe].sum()
        if not truths:
            return None
        weight = np.ones(len(self.hit), dtype=int) if repeats is None else repeats[self.keyframe]
        hits = np.flatnonzero(self.hit & (weight > 0))
        found = weight[hits].cumsum()
        precision = found / weight.cumsum()[hits]
        return Curve(found / truths, np.maximum.accumulate(precision[::-1])[::-1])


def best_first(score: np.ndarray, keyframe: np.ndarray) -> np.ndarray:
    """Indices by falling score. Ties go by keyframe, so the order of a file's shards changes nothing."""
    return np.lexsort((keyframe, -score))


def places(keyframe: np.ndarray, *keys: np.ndarray) -> np.ndarray:
    """Each row's place on its keyframe, from 0: by falling keys, and then in the order given."""
    order = np.lexsort((*(-key for key in reversed(keys)), keyframe))
    place = np.empty(len(order), dtype=int)
    place[order] = np.arange(len(order)) - np.searchsorted(keyframe[order], keyframe[order])
    return place
