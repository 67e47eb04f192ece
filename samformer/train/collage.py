"""A scene made of layers of other footage, and how it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from PIL import Image

from samformer.boxes import Box, as_box, iof
from samformer.data.annotations import Keyframe
from samformer.train.looks import Look
from samformer.train.takes import Take
from samformer.video.reader import Size
from samformer.video.windows import Window

CANVAS: Size = (480, 352)
KEYFRAMES_S = (-0.5, 0.0, 0.5)
WHOLE = np.array([0.0, 0.0, 1.0, 1.0])


@dataclass(frozen=True)
class Layer:
    """A take, drawn at `place` (fractions of the canvas).

    At the scene's time 0 it shows its keyframe `middle`, and it plays `rate` keyframes a second, to and
    fro within `span`. It shows all of its picture, its empty background, or the listed people cut out.
    """

    take: Take
    shows: Literal["all", "background"] | tuple[int, ...]
    span: tuple[int, int]
    middle: int
    rate: float
    look: Look
    place: Box = (0, 0, 1, 1)

    def index(self, time_s: float) -> int:
        first, last = self.span
        step = round(self.middle - first + time_s * self.rate) % max(2 * (last - first), 1)
        return first + min(step, 2 * (last - first) - step)

    def truth(self, time_s: float) -> Keyframe:
        """Boxes are fractions of the canvas, and may reach past it."""
        keyframe = self.take.keyframes[self.index(time_s)]
        if self.shows == "background":
            return Keyframe(keyframe.video, time_s)
        origin, extent = np.tile(self.place[:2], 2), np.tile(np.subtract(self.place[2:], self.place[:2]), 2)
        people = [
            replace(actor, box=as_box(origin + extent * self.look.turn_boxes(np.array(actor.box))))
            for actor in keyframe.people
            if self.shows == "all" or actor.person_id in self.shows
        ]
        return replace(keyframe, people=tuple(people))

    def draw(self, canvas: Image.Image, time_s: float, shift: np.ndarray) -> None:
        index = self.index(time_s)
        size = tuple((np.subtract(self.place[2:], self.place[:2]) * canvas.size).round().astype(int).tolist())
        corner = tuple(((self.place[:2] + shift) * canvas.size).round().astype(int).tolist())
        image = self.take.background if self.shows == "background" else self.take.images[index]
        matte = None
        if not isinstance(self.shows, str):
            matte = self.look.turn(self.take.matte(index, self.shows).resize(size, Image.Resampling.BILINEAR))
        canvas.paste(self.look.apply(image.resize(size, Image.Resampling.BILINEAR)), corner, matte)


@dataclass(frozen=True, kw_only=True)
class Trio(Layer):
    """A pair, and behind them a `third` person who takes part as one of the pair does."""

    third: Layer

    def truth(self, time_s: float) -> Keyframe:
        pair, third = super().truth(time_s), self.third.truth(time_s)
        roles = {actor.person_id: actor for actor in pair.people}
        added = [replace(roles[a.person_id], box=a.box, person_id=-1) for a in third.people if a.person_id in roles]
        return replace(pair, people=(*pair.people, *added))

    def draw(self, canvas: Image.Image, time_s: float, shift: np.ndarray) -> None:
        self.third.draw(canvas, time_s, shift)
        super().draw(canvas, time_s, shift)


@dataclass(frozen=True)
class Collage:
    """Layers from back to front, seen by a camera that pans by `pan` of the canvas a second."""

    layers: tuple[Layer, ...]
    look: Look
    pan: tuple[float, float]

    def truth(self, keyframe: int) -> list[Keyframe]:
        time_s = KEYFRAMES_S[keyframe]
        return [in_view(layer.truth(time_s), np.tile(self.pan, 2) * time_s) for layer in self.layers]

    def view(self, offsets_s: Sequence[float]) -> tuple[Size, list[Window]]:
        times_s = {time_s + offset for time_s in KEYFRAMES_S for offset in offsets_s}
        pictures = {time_s: _CollagePicture(time_s, time_s, self) for time_s in times_s}
        return CANVAS, [Window(t, {offset: pictures[t + offset] for offset in offsets_s}) for t in KEYFRAMES_S]


@dataclass(frozen=True, eq=False)
class _CollagePicture:
    time_s: float
    end_s: float
    collage: Collage

    def pixels(self, size: Size) -> np.ndarray:
        canvas = Image.new("RGB", size)
        for layer in self.collage.layers:
            layer.draw(canvas, self.time_s, np.multiply(self.collage.pan, self.time_s))
        return np.asarray(self.collage.look.apply(canvas))


def in_view(keyframe: Keyframe, shift: np.ndarray | float = 0.0) -> Keyframe:
    """Moved by `shift`, and cut to the canvas."""
    moved = [(actor, np.add(actor.box, shift)) for actor in keyframe.people]
    people = [replace(actor, box=as_box(box.clip(0, 1))) for actor, box in moved if iof(box, WHOLE) > 0.25]
    # With one of a group out of view, nobody could tell what the others are doing.
    whole = sum(a.group_id is not None for a in people) == sum(a.group_id is not None for a in keyframe.people)
    if whole:
        return replace(keyframe, people=tuple(people))
    unknown = tuple(replace(actor, possible=None) for actor in people)
    return replace(keyframe, people=unknown, actions_known=False, groups_known=False)
