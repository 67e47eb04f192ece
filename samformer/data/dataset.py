"""Annotated keyframes, and the footage that they lie in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from samformer.data.annotations import Keyframe
from samformer.errors import VideoError
from samformer.video.reader import Footage, Video
from samformer.video.windows import Window, windows


@dataclass(frozen=True)
class Source:
    """Where a video's pictures are. `start_s` is the annotation time of its first picture."""

    path: Path
    start_s: float = 0.0
    reader: Callable[[Path], Footage] = Video

    def open(self) -> Footage:
        return self.reader(self.path)

    def window(self, footage: Footage, time_s: float, offsets_s: Sequence[float] = (0.0,)) -> Window:
        """Seek in the opened `footage` to the pictures around the annotation time `time_s`."""
        at_s = time_s - self.start_s
        found = next(windows(footage.pictures(at_s + min(offsets_s)), [at_s], offsets_s), None)
        if found is None:
            raise VideoError(f"{self.path}: ends before its keyframe at {time_s:g} s ({at_s:g} s into the footage).")
        return found


@dataclass(frozen=True)
class Dataset:
    """`labels` maps action ids to names; a model's outputs follow its order. `sources` is by video name."""

    labels: dict[int, str]
    keyframes: list[Keyframe]
    sources: dict[str, Source]

    @property
    def videos(self) -> list[str]:
        """The names of the videos that have keyframes."""
        return list(dict.fromkeys(keyframe.video for keyframe in self.keyframes))

    def require_footage(self) -> None:
        """Raise one error that lists every video whose footage is not on disk."""
        videos = self.videos
        if not self.sources:
            raise VideoError(f"This dataset has labels only: none of its {len(videos)} videos has footage.")
        missing = [video for video in videos if video not in self.sources or not self.sources[video].path.exists()]
        if missing:
            places = "".join(f"\n  {self.sources[video].path if video in self.sources else video}" for video in missing)
            raise VideoError(f"The footage of {len(missing)} of {len(videos)} videos is missing:{places}")
