"""A labelled clip as material for composed scenes: its pictures, its empty background, and its people cut out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image, ImageChops, ImageFilter
from scipy.ndimage import gaussian_filter

from samformer.boxes import Box
from samformer.data.annotations import Keyframe
from samformer.data.dataset import Dataset, Source
from samformer.video.reader import Size

LONGEST_SIDE = 512
BOX_MARGIN = 0.02


@dataclass(eq=False)
class Take:
    source: Source
    keyframes: list[Keyframe]

    def __repr__(self) -> str:
        return self.source.fingerprint

    @cached_property
    def size(self) -> Size:
        width, height = self.source.open().size
        scale = min(LONGEST_SIDE / max(width, height), 1)
        return round(width * scale), round(height * scale)

    @cached_property
    def images(self) -> list[Image.Image]:
        found = self.source.windows(self.source.open(), [keyframe.time_s for keyframe in self.keyframes], [0.0])
        return [Image.fromarray(window.pictures[0].pixels(self.size)) for window in found]

    @cached_property
    def background(self) -> Image.Image:
        """The mean of each pixel while nobody's box covers it. Those always covered take their neighbours'."""
        total, weight = np.zeros((*self.size[::-1], 3), np.float32), np.zeros((*self.size[::-1], 1), np.float32)
        for image, keyframe in zip(self.images, self.keyframes, strict=True):
            free = np.asarray(self._cover([actor.box for actor in keyframe.people]))[..., None] == 0
            total += np.asarray(image) * free
            weight += free
        for sigma, share in ((6, 1e-2), (40, 1e-4)):
            total, weight = (x + share * gaussian_filter(x, (sigma, sigma, 0)) for x in (total, weight))
        return Image.fromarray(((total + 128e-12) / (weight + 1e-12)).astype(np.uint8))

    @cached_property
    def _foregrounds(self) -> list[Image.Image]:
        return [_foreground(image, self.background) for image in self.images]

    def matte(self, index: int, people: Sequence[int]) -> Image.Image:
        """White where `people` are. Under a moving camera that is most of their boxes, which does no harm."""
        boxes = [actor.box for actor in self.keyframes[index].people if actor.person_id in people]
        return ImageChops.darker(self._foregrounds[index], self._cover(boxes))

    def _cover(self, boxes: Sequence[Box]) -> Image.Image:
        cover = Image.new("L", self.size)
        for box in boxes:
            corners = np.add(box, np.multiply([-1, -1, 1, 1], BOX_MARGIN)) * (self.size * 2)
            cover.paste(255, tuple(corners.round().astype(int).tolist()))
        return cover


def takes_of(dataset: Dataset) -> list[Take]:
    return [Take(dataset.sources[video], keyframes) for video, keyframes in dataset.by_video().items()]


def _foreground(image: Image.Image, background: Image.Image) -> Image.Image:
    red, green, blue = ImageChops.difference(image, background).split()
    differs = ImageChops.lighter(ImageChops.lighter(red, green), blue).point(lambda level: 255 * (level > 16))
    # A vote among neighbours fills pinholes and drops specks, and leaves a soft edge.
    return differs.filter(ImageFilter.BoxBlur(3)).point(lambda level: min(max(4 * (level - 80), 0), 255))
