"""What training looks at: scenes of a few keyframes, either real or composed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from PIL import Image

from samformer.boxes import as_box
from samformer.data.annotations import Keyframe
from samformer.data.dataset import Dataset, Source
from samformer.train.looks import Look
from samformer.video.reader import Picture, Size
from samformer.video.windows import Window


class Scene(Protocol):
    """Its `repr` says everything that its pictures depend on, and keys the feature cache."""

    def truth(self, keyframe: int) -> list[Keyframe]:
        """The keyframe's people, in parts, each with its own group ids and its own unknowns."""

    def view(self, offsets_s: Sequence[float]) -> tuple[Size, list[Window]]:
        """The scene's shape, and a window for each keyframe."""


class Scenes(Protocol):
    """`keyframes` a scene. Numbers from `len` upwards are further variations, for later epochs."""

    keyframes: int

    def __len__(self) -> int: ...

    def scene(self, number: int) -> Scene: ...


@dataclass(frozen=True, eq=False)
class RestyledPicture:
    time_s: float
    end_s: float
    original: Picture
    look: Look

    def pixels(self, size: Size) -> np.ndarray:
        return np.asarray(self.look.apply(Image.fromarray(self.original.pixels(size))))


@dataclass(frozen=True)
class RealScene:
    source: Source
    keyframe: Keyframe
    look: Look

    def __repr__(self) -> str:
        return repr((self.source.fingerprint, self.keyframe.time_s, self.look))

    def truth(self, keyframe: int) -> list[Keyframe]:
        people = [replace(a, box=as_box(self.look.turn_boxes(np.array(a.box)))) for a in self.keyframe.people]
        return [replace(self.keyframe, people=tuple(people))]

    def view(self, offsets_s: Sequence[float]) -> tuple[Size, list[Window]]:
        footage = self.source.open()
        window = self.source.window(footage, self.keyframe.time_s, offsets_s)
        restyled = {p: RestyledPicture(p.time_s, p.end_s, p, self.look) for p in window.pictures.values()}
        return footage.size, [Window(window.time_s, {offset: restyled[p] for offset, p in window.pictures.items()})]


class RealScenes:
    """A scene for each keyframe of a dataset. With a seed, each has a random look."""

    keyframes = 1

    def __init__(self, dataset: Dataset, seed: int | None = None) -> None:
        self.dataset, self.seed = dataset, seed

    def __len__(self) -> int:
        return len(self.dataset.keyframes)

    def scene(self, number: int) -> RealScene:
        keyframe = self.dataset.keyframes[number % len(self)]
        look = Look() if self.seed is None else Look.of_camera(np.random.default_rng([self.seed, number]))
        return RealScene(self.dataset.sources[keyframe.video], keyframe, look)
