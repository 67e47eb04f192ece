"""Random changes of colour and sharpness, the same for every picture of a scene."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageFilter

GREY = np.tile([0.299, 0.587, 0.114], (3, 1))


@dataclass(frozen=True)
class Look:
    """`matrix` is 3×4, by rows. `blur` is a share of the picture's height."""

    matrix: tuple[float, ...] = (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0)
    blur: float = 0.0
    mirrored: bool = False

    @staticmethod
    def of_camera(rng: np.random.Generator) -> Look:
        saturation = 0 if rng.random() < 0.12 else rng.uniform(0.6, 1.4)
        colours = np.diag(rng.uniform(0.92, 1.08, 3)) @ (GREY + saturation * (np.eye(3) - GREY))
        blur = rng.uniform(0.001, 0.004) if rng.random() < 0.25 else 0
        return Look(_affine(rng.uniform(0.7, 1.3) * colours, rng.uniform(-20, 25)), blur, rng.random() < 0.5)

    @staticmethod
    def of_clothes(rng: np.random.Generator) -> Look:
        """So that no label is known by who acts it."""
        colours = np.eye(3)[rng.permutation(3)] if rng.random() < 0.35 else np.eye(3)
        return Look(_affine(rng.uniform(0.75, 1.4) * colours, rng.uniform(-10, 15)), 0, rng.random() < 0.5)

    def apply(self, image: Image.Image) -> Image.Image:
        image = self.turn(image).convert("RGB", self.matrix)
        return image.filter(ImageFilter.GaussianBlur(self.blur * image.height)) if self.blur else image

    def turn(self, image: Image.Image) -> Image.Image:
        return image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if self.mirrored else image

    def turn_boxes(self, boxes: np.ndarray) -> np.ndarray:
        """(..., 4) fractions of the picture."""
        return (1, 0, 1, 0) + boxes[..., [2, 1, 0, 3]] * (-1, 1, -1, 1) if self.mirrored else boxes


def _affine(colours: np.ndarray, offset: float) -> tuple[float, ...]:
    return tuple(np.column_stack([colours, np.full(3, offset)]).round(3).ravel().tolist())
