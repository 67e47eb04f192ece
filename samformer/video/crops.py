"""A square cut out of some pictures, around one box."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from samformer.boxes import Box, centre, size
from samformer.video.reader import Picture, Size

MARGIN = 1.15


def crops(pictures: Sequence[Picture], shown: Size, box: Box, side: int) -> np.ndarray:
    """(N, side, side, 3) bytes around `box`, in fractions. Where the picture is too narrow, the crop is stretched."""
    corners = np.multiply(box, shown * 2)
    extent = np.minimum(max(size(corners).max() * MARGIN, 1), shown)
    corner = (centre(corners) - extent / 2).clip(0, shown - extent)
    # The decoder's scaler is the faster one, so it does the shrinking.
    width, height = (np.multiply(shown, min(side / extent.min(), 1))).round().astype(int).tolist()
    region = (np.concatenate([corner, corner + extent]) / (shown * 2)).clip(0, 1) * (width, height, width, height)
    images = (Image.fromarray(picture.pixels((width, height))) for picture in pictures)
    return np.array([image.resize((side, side), Image.Resampling.BICUBIC, tuple(region.tolist())) for image in images])
