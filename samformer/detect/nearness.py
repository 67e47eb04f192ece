"""Who stands close enough to someone else to be doing something with them."""

import numpy as np

from samformer.boxes import iou, overlap, size

REACH = 0.6
"""The widest gap between two boxes, in their heights."""
LEAST_HEIGHT_RATIO = 0.5
SAME_PERSON_IOU = 0.8


def close_pairs(boxes: np.ndarray, reach: float = REACH) -> list[tuple[int, int]]:
    """Indices into `boxes` (N, 4) in pixels, nearest first. People far apart in depth differ in size and level."""
    first, second = np.triu_indices(len(boxes), 1)
    a, b = boxes.reshape(-1, 4)[first], boxes.reshape(-1, 4)[second]
    short, tall = np.sort([size(a)[:, 1], size(b)[:, 1]], axis=0).clip(min=1e-6)
    gaps, level = -overlap(a, b)[:, 0] / tall, overlap(a, b)[:, 1] / short
    close = (gaps <= reach) & (level >= 0.5) & (short / tall >= LEAST_HEIGHT_RATIO) & (iou(a, b) < SAME_PERSON_IOU)
    order = np.argsort(gaps.clip(min=0) + 1 - level + 1 - short / tall, kind="stable")
    return [(int(first[index]), int(second[index])) for index in order if close[index]]
