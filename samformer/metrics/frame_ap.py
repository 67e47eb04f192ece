"""AVA's frame-level average precision of each action."""

from collections.abc import Collection, Iterable

import numpy as np

from samformer.boxes import area
from samformer.data.rows import Rows
from samformer.metrics.overlaps import find_overlaps
from samformer.metrics.ranking import Ranking, best_first, places


def action_rows(rows: Rows, actions: Collection[int], known: np.ndarray, max_rows: int | None = None) -> np.ndarray:
    """Indices of the rows that count: those of `actions`, on `known` keyframes, and the best `max_rows` of each."""
    kept = np.flatnonzero(np.isin(rows.action, list(actions)) & known[rows.keyframe])
    return kept if max_rows is None else kept[_within_cap(rows, kept, max_rows)]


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


def _within_cap(rows: Rows, among: np.ndarray, limit: int) -> np.ndarray:
    """A mask of the best `limit` rows of each keyframe, with ties at the cut settled as AVA's evaluator does.

    That streams the rows through a heap. A tied row gets in only while the heap holds a worse one or has room,
    and a better row pushes out the tied one with the lowest action id and corners.
    """
    keyframe, score = rows.keyframe[among], rows.score[among]
    last = places(keyframe, score) == limit - 1
    cut = np.full(len(rows.moments), -np.inf)
    cut[keyframe[last]] = score[last]
    kept = score > cut[keyframe]
    room = limit - np.bincount(keyframe[kept], minlength=len(cut))
    contenders = np.flatnonzero(score >= cut[keyframe])
    admitted = contenders[(places(keyframe[contenders]) < limit) & ~kept[contenders]]
    tied = rows[among[admitted]]
    x1, y1, x2, y2 = tied.box.T
    kept[admitted] = places(tied.keyframe, tied.action, y1, x1, y2, x2) < room[tied.keyframe]
    return kept


def _rank(truth: Rows, detections: Rows) -> Ranking:
    """Each detection claims only the box that it overlaps most, and a box goes to its best-scored claim."""
    order = best_first(detections.score, detections.keyframe)
    order = order[area(detections.box)[order] > 0]  # AVA's evaluator drops empty boxes.
    pairs = find_overlaps(detections.box[order], detections.keyframe[order], truth.box, truth.keyframe)
    closest_first = np.lexsort((-pairs.iou, pairs.detected))
    claims = closest_first[_firsts(pairs.detected[closest_first])]
    hit = np.zeros(len(order), dtype=bool)
    hit[pairs.detected[claims[_firsts(pairs.true[claims])]]] = True
    return Ranking(hit, detections.keyframe[order], truth.keyframe)


def _firsts(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_index=True)[1]
