"""Geometry of `x1, y1, x2, y2` boxes in the last axis.

Functions broadcast over the other axes, so all pairs are `iou(a[:, None], b[None])`.
Those that are generic in `Boxes` take NumPy arrays and torch tensors alike.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Box = tuple[float, float, float, float]

EPS = 1e-12


def size[Boxes: Any](boxes: Boxes) -> Boxes:
    """Width and height: (..., 4) -> (..., 2)."""
    return boxes[..., 2:] - boxes[..., :2]


def centre[Boxes: Any](boxes: Boxes) -> Boxes:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def area[Boxes: Any](boxes: Boxes) -> Boxes:
    return (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])


def overlap[Boxes: Any](a: Boxes, b: Boxes) -> Boxes:
    """Shared width and height, negative where there is a gap: (..., 2)."""
    return a[..., 2:].clip(max=b[..., 2:]) - a[..., :2].clip(min=b[..., :2])


def intersection[Boxes: Any](a: Boxes, b: Boxes) -> Boxes:
    shared = overlap(a, b).clip(min=0)
    return shared[..., 0] * shared[..., 1]


def iou[Boxes: Any](a: Boxes, b: Boxes) -> Boxes:
    shared = intersection(a, b)
    return shared / (area(a) + area(b) - shared).clip(min=EPS)


def iof[Boxes: Any](a: Boxes, b: Boxes) -> Boxes:
    """Intersection over foreground: the share of `a` that lies inside `b`."""
    return intersection(a, b) / area(a).clip(min=EPS)


def giou[Boxes: Any](a: Boxes, b: Boxes) -> Boxes:
    """Generalised IoU, which keeps falling as disjoint boxes move apart."""
    span = size(a) + size(b) - overlap(a, b)
    hull = (span[..., 0] * span[..., 1]).clip(min=EPS)
    return iou(a, b) - 1 + (area(a) + area(b) - intersection(a, b)) / hull


def as_box(corners: ArrayLike) -> Box:
    x1, y1, x2, y2 = np.asarray(corners, dtype=float).tolist()
    return x1, y1, x2, y2


def enclosing(boxes: ArrayLike) -> Box:
    """The box around all of (N, 4)."""
    corners = np.asarray(boxes)
    return as_box([*corners[:, :2].min(0), *corners[:, 2:].max(0)])
