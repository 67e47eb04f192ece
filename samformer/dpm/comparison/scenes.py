"""Puts a cropped clip into a longer, wider scene, where finding its event takes more than pointing at all of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import cv2
import numpy as np

from samformer.boxes import Box, as_box
from samformer.data.annotations import Keyframe
from samformer.data.dataset import Source
from samformer.dpm.samples import Sample
from samformer.result import Interaction, TimedBox
from samformer.train.takes import Take
from samformer.video.reader import Size, Video
from samformer.video.writer import write_video

CANVAS: Size = (640, 360)
RATE = 30
HEIGHTS = (0.5, 0.62)
"""Of the people, as shares of the canvas."""
SMALLEST = 0.47
IDLE_FRAMES = (15, 60)
CALM_FRAMES = 15
"""A clip has this many before its event, and after it."""
FEATHER_PX = 6


@dataclass(frozen=True, eq=False)
class Scene:
    """The clip plays at `corner` after `before` frames, `zoom` times its size. Then follow `after` frames."""

    sample: Sample
    zoom: float
    corner: np.ndarray
    before: int
    after: int

    @staticmethod
    def around(sample: Sample) -> Scene:
        """The clip's name alone decides how."""
        rng = np.random.default_rng(crc32(sample.clip.name.encode()))
        zoom = min(rng.uniform(*HEIGHTS) * CANVAS[1] / sample.height_px, *np.divide(CANVAS, sample.size))
        room = CANVAS - np.multiply(sample.size, zoom)
        corner = (room * (rng.uniform(-0.2, 0.2) % 1, rng.random())).astype(int)
        return Scene(sample, zoom, corner, *rng.integers(*IDLE_FRAMES, 2).tolist())

    @property
    def duration_s(self) -> float:
        return (self.before + len(self.sample.times_s) + self.after) / RATE

    @property
    def clip_span_s(self) -> tuple[float, float]:
        return self.before / RATE, self.duration_s - self.after / RATE

    @property
    def clip_box(self) -> Box:
        return self._placed((0, 0, *self.sample.size))

    def truth(self) -> Interaction:
        """The box around the pair, for as long as the event lasts."""
        pair, late_s = self.sample.pair, self.before / RATE
        assert pair
        boxes = [TimedBox(t + late_s, self._placed(pair.box_at(t))) for t in pair.times_s[pair.during].tolist()]
        return Interaction(self.sample.clip.label, 1, pair.start_s + late_s, pair.end_s + late_s, [0, 1], [0, 1], boxes)

    def write(self, path: Path, keyframes: Sequence[Keyframe], neighbour: Sample) -> None:
        """Beside the clip, on its empty background, stand the people of `neighbour` as they do before their event."""
        write_video(path, self._pictures(keyframes, neighbour), CANVAS, RATE)

    def _placed(self, box: Box) -> Box:
        return as_box((np.multiply(box, self.zoom) + np.tile(self.corner, 2)).round(1))

    def _pictures(self, keyframes: Sequence[Keyframe], neighbour: Sample) -> Iterator[np.ndarray]:
        own = _frames(self.sample, self.zoom)
        idle = _frames(neighbour, self.zoom * self.sample.height_px / neighbour.height_px)[:CALM_FRAMES]
        (height, width, _), (x, y) = own[0].shape, self.corner.tolist()
        empty = np.asarray(Take(Source(self.sample.clip.path), list(keyframes)).background.resize((width, height)))
        ground = np.pad(empty, [(y, CANVAS[1] - y - height), (x, CANVAS[0] - x - width), (0, 0)], "symmetric")
        beside = x + width if 2 * x + width < CANVAS[0] else x - idle[0].shape[1]
        settings = [_pasted(ground, tile, beside, y) for tile in idle]
        order = [*_to_and_fro(self.before)[::-1], *range(len(own)), *(-1 - n for n in _to_and_fro(self.after))]
        for number, setting in zip(order, _to_and_fro(len(order)), strict=True):
            yield _pasted(settings[setting], own[number], x, y)


def _frames(sample: Sample, zoom: float) -> list[np.ndarray]:
    size = int(sample.size[0] * zoom), int(sample.size[1] * zoom)
    return [picture.pixels(size) for picture in Video(sample.clip.path).pictures()]


def _to_and_fro(count: int) -> list[int]:
    """1, 2, ... up to the last calm frame, and back."""
    last = CALM_FRAMES - 1
    return [last - abs(step % (2 * last) - last) for step in range(1, count + 1)]


def _pasted(canvas: np.ndarray, tile: np.ndarray, x: int, y: int) -> np.ndarray:
    """With a soft edge, and cut to the canvas."""
    tile, x = tile[: CANVAS[1] - y, max(-x, 0) : CANVAS[0] - x], max(x, 0)
    result = canvas.copy()
    if tile.size:
        ramps = [np.minimum(np.arange(side) + 1, side - np.arange(side)) / FEATHER_PX for side in tile.shape[:2]]
        weight = np.outer(*(ramp.clip(max=1).astype(np.float32) for ramp in ramps))
        area = result[y : y + tile.shape[0], x : x + tile.shape[1]]
        area[:] = cv2.blendLinear(tile, area, weight, 1 - weight)
    return result
