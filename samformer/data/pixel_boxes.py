"""Boxes that a dataset gives in pixels."""

from samformer.boxes import Box
from samformer.video.reader import Size


def as_fractions(box: Box, size: Size) -> Box | None:
    """The part of a pixel box that lies in the picture, in fractions of it; None if no part does."""
    x1, y1, x2, y2 = (min(max(value / side, 0.0), 1.0) for value, side in zip(box, size * 2, strict=True))
    return (x1, y1, x2, y2) if x1 < x2 and y1 < y2 else None
