"""AVA's frame-level average precision of each action."""

from collections.abc import Collection, Iterable

import numpy as np

from samformer.data.rows import Rows
from samformer.metrics.overlaps import find_overlaps
from samformer.metrics.ranking import Ranking, best_first, best_of_each_keyframe


def action_rows(rows: Rows, actions: Collection[int], known: np.ndarray, max_rows: int | None = None) -> np.ndarray:
    """Indices of the rows that count: those of `actions`, on `known` keyframes, and the best `max_rows` of each."""
    kept = np.flatnonzero(np.isin(rows.action, list(actions)) & known[rows.keyframe])
    return kept if max_rows is None else kept[best_of_each_keyframe(rows.score[kept], rows.keyframe[kept], max_rows)]


def rank_actions(truth: Rows, detections: Rows, true: np.ndarray, detected: np.ndarray) -> dict[int, Ranking]:
    """A ranking for each action that has ground truth. `true` and `detected` come from `action_rows`."""
    true_action, detected_action = truth.action[true], detections.action[detected]
    return {
        action: _rank(truth[true[true_action == action]], detections[detected[detected_action == action]])
        for action in np.unique(true_action).tolist()
    }


def mean_ap(rankings: Iterable[Ranking], repeats: np.ndarray | None = None) -> float | None:
    areas = [curve.area() for ranking in rankings if (curve := ranking.curve(repeats))]
    return float(np.mean(areas)) if areas else None


def _rank(truth: Rows, detections: Rows) -> Ranking:
    """Each detection claims only the box that it overlaps most, and a box goes to its best-scored claim."""
    order = best_first(detections.score, detections.keyframe)
    pairs = find_overlaps(detections.box[order], detections.keyframe[order], truth.box, truth.keyframe)
    closest_first = np.lexsort((-pairs.iou, pairs.detected))
    claims = closest_first[_firsts(pairs.detected[closest_first])]
    hit = np.zeros(len(order), dtype=bool)
    hit[pairs.detected[claims[_firsts(pairs.true[claims])]]] = True
    return Ranking(hit, detections.keyframe[order], truth.keyframe)


def _firsts(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_index=True)[1]
