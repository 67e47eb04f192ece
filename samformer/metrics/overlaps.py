"""Which detected boxes lie on which true ones, for all keyframes at once."""

from dataclasses import dataclass

import numpy as np

from samformer.boxes import iou

MIN_IOU = 0.5
BLOCK = 1 << 16


@dataclass(frozen=True, eq=False)
class Overlaps:
    """Pairs of a detected and a true box, as indices, and their IoU."""

    detected: np.ndarray
    true: np.ndarray
    iou: np.ndarray


def find_overlaps(
    boxes: np.ndarray, keyframe: np.ndarray, true_boxes: np.ndarray, true_keyframe: np.ndarray
) -> Overlaps:
    """Every pair on one keyframe with an IoU of at least `MIN_IOU`."""
    order = np.argsort(true_keyframe, kind="stable")
    counts = np.bincount(true_keyframe, minlength=keyframe.max(initial=0) + 1)
    starts = counts.cumsum() - counts
    parts = []
    # In blocks, because crowded keyframes have many more pairs than boxes.
    for block in np.array_split(np.arange(len(boxes)), len(boxes) // BLOCK + 1):
        detected = block.repeat(counts[keyframe[block]])
        nth = np.arange(len(detected)) - np.searchsorted(detected, detected)
        true = order[starts[keyframe[detected]] + nth]
        value = iou(boxes[detected], true_boxes[true])
        close = value >= MIN_IOU
        parts.append((detected[close], true[close], value[close]))
    return Overlaps(*map(np.concatenate, zip(*parts, strict=True)))
