"""The metrics as their definitions read, with loops and no code from the package."""

import heapq
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

import numpy as np


class Line(NamedTuple):
    second: int
    box: tuple
    action: int
    score: float = 1.0
    group: int = -1
    group_score: float = 1.0


def iou(a, b):
    shared = max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))
    return shared / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - shared)


def group_iou(a, b):
    """From the cheapest of all assignments."""
    few, many = sorted([a, b], key=len)
    assignments = [[iou(x, y) for x, y in zip(few, pick, strict=True)] for pick in permutations(many, len(few))]
    cheapest = min(assignments, key=lambda ious: sum(1 - value if value >= 0.5 else 1e6 for value in ious))
    matches = sum(value >= 0.5 for value in cheapest)
    return Fraction(matches, len(a) + len(b) - matches)


def groups(lines):
    found = {}
    for line in lines:
        if line.group >= 0:
            found.setdefault((line.group_score, line.second, line.group), set()).add(line.box)
    return [(score, second, boxes) for (score, second, _), boxes in found.items() if len(boxes) > 1]


def best_precision(hits, truths, recall):
    points = [(sum(hits[:n]) / truths, sum(hits[:n]) / n) for n in range(1, len(hits) + 1)]
    return max((precision for reached, precision in points if reached >= recall), default=0)


def group_ap(truth, detections, threshold):
    true, taken, hits = groups(truth), set(), []
    for _, second, boxes in sorted(groups(detections), key=lambda group: (-group[0], group[1])):
        free = [
            (group_iou(boxes, other[2]), n) for n, other in enumerate(true) if other[1] == second and n not in taken
        ]
        overlap, best = max(free, default=(0, None))
        hits.append(overlap >= Fraction(threshold))
        if hits[-1]:
            taken.add(best)
    return np.mean([best_precision(hits, len(true), recall) for recall in np.linspace(0, 1, 101)])


def action_ap(truth, detections, action):
    true, taken, hits = [line for line in truth if line.action == action], set(), []
    for line in sorted((d for d in detections if d.action == action), key=lambda d: (-d.score, d.second)):
        near = [(iou(line.box, other.box), -n) for n, other in enumerate(true) if other.second == line.second]
        overlap, best = max(near, default=(0, None))
        hits.append(overlap >= 0.5 and best not in taken)
        if hits[-1]:
            taken.add(best)
    return sum(best_precision(hits, len(true), n / len(true)) for n in range(1, len(true) + 1)) / len(true)


def capped(detections, limit):
    """The rows that are left after streaming each keyframe's through a heap, as the AVA challenge does."""
    heaps = {line.second: [] for line in detections}
    for line in detections:
        x1, y1, x2, y2 = line.box
        heap, entry = heaps[line.second], (line.score, line.action, y1, x1, y2, x2, line)
        if len(heap) < limit:
            heapq.heappush(heap, entry)
        elif line.score > heap[0][0]:
            heapq.heapreplace(heap, entry)
    return [line for line in detections if any(entry[-1] is line for entry in heaps[line.second])]
