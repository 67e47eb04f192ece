"""Windows of pictures, scaled for the network."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from samformer.model.spec import ModelSpec
from samformer.video.reader import Picture, Size
from samformer.video.windows import Window


@dataclass(frozen=True, eq=False)
class Scaled:
    """(H, W, 3) bytes. Shots that share a picture share this object."""

    pixels: np.ndarray


@dataclass(frozen=True)
class Shot:
    """A keyframe's pictures, and the time of the middle one. Unlike a decoder's frames, they are small and pickle."""

    time_s: float
    size: Size
    slow: list[Scaled]
    fast: list[Scaled]
    video: str = ""

    @property
    def pixels(self) -> np.ndarray:
        return self.slow[len(self.slow) // 2].pixels


def shots_of(windows: Iterable[Window], spec: ModelSpec, shown: Size, video: str = "") -> Iterator[Shot]:
    """Each picture is scaled once for each pathway."""
    sampling, size = spec.sampling, spec.sampling.input_size(shown)
    slow, fast = _Scaler(size), _Scaler(spec.fast_size(size))
    for window in windows:
        pathways = slow(window.at(sampling.slow_offsets_s)), fast(window.at(sampling.fast_offsets_s))
        yield Shot(window.pictures[0].time_s, size, *pathways, video)


class _Scaler:
    """What it keeps of a picture goes when no window holds that any more."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self.known: WeakKeyDictionary[Picture, Scaled] = WeakKeyDictionary()

    def __call__(self, pictures: list[Picture]) -> list[Scaled]:
        for picture in pictures:
            if picture not in self.known:
                self.known[picture] = Scaled(picture.pixels(self.size))
        return [self.known[picture] for picture in pictures]
