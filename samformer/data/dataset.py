"""Annotated keyframes, and the footage that they lie in."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from samformer.data.annotations import Keyframe
from samformer.video.reader import Footage, Video


@dataclass(frozen=True)
class Source:
    """Where a video's pictures are. `start_s` is the annotation time of its first picture."""

    path: Path
    start_s: float = 0.0
    reader: Callable[[Path], Footage] = Video

    def open(self) -> Footage:
        return self.reader(self.path)


@dataclass(frozen=True)
class Dataset:
    """`labels` maps action ids to names; a model's outputs follow its order. `sources` is by video name."""

    labels: dict[int, str]
    keyframes: list[Keyframe]
    sources: dict[str, Source]
