"""Generated pictures to calibrate int8 on, so that compiling needs no footage and gives the same file everywhere.

Shapes of all sizes that hide each other, like fallen leaves, have the edges and the spectrum of natural scenes.
"""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from samformer.video.reader import Size

LEAVES = 2500


def leaves(size: Size, seed: int) -> np.ndarray:
    """(height, width, 3) bytes. Scale, contrast, colourfulness and sharpness vary with the seed."""
    rng, image = np.random.default_rng(seed), Image.new("RGB", size, "grey")
    greys = rng.normal(rng.uniform(80, 160), rng.uniform(35, 90), (LEAVES, 1))
    colours = (greys + rng.normal(0, rng.uniform(5, 45), (LEAVES, 3))).clip(0, 255).astype(int)
    radii = 2 ** rng.uniform(-1, 2) * (1 + rng.pareto(1.8, (LEAVES, 1))) * rng.lognormal(0, 0.6, (LEAVES, 2))
    centres, draw = rng.uniform(0, size, (LEAVES, 2)), ImageDraw.Draw(image)
    for number, (centre, radius, colour) in enumerate(zip(centres, radii.clip(max=min(size)), colours, strict=True)):
        shape = draw.ellipse if number % 2 else draw.rectangle
        shape([*(centre - radius), *(centre + radius)], tuple(colour.tolist()))
    return np.asarray(image.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 1.5))))
