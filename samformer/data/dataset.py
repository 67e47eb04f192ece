"""Annotated keyframes, and the footage that they lie in."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from samformer.data.annotations import Keyframe, by_video
from samformer.errors import VideoError
from samformer.progress import with_progress
from samformer.video.reader import Footage, Video
from samformer.video.windows import Window, windows


@dataclass(frozen=True)
class Source:
    """Where a video's pictures are. `start_s` is the annotation time of its first picture."""

    path: Path
    start_s: float = 0.0
    reader: Callable[[Path], Footage] = Video

    @property
    def fingerprint(self) -> str:
        """Changes when the footage may have."""
        status = self.path.stat()
        return repr((str(self.path.resolve()), status.st_size, status.st_mtime_ns, self.start_s, self.reader))

    def open(self) -> Footage:
        return self.reader(self.path)

    def window(self, footage: Footage, time_s: float, offsets_s: Sequence[float] = (0.0,)) -> Window:
        """Seek in the opened `footage` to the pictures around the annotation time `time_s`."""
        return next(self.windows(footage, [time_s], offsets_s))

    def windows(self, footage: Footage, times_s: Sequence[float], offsets_s: Sequence[float]) -> Iterator[Window]:
        """The same for each of the rising `times_s`, with one seek."""
        ats_s = [time_s - self.start_s for time_s in times_s]
        found = windows(footage.pictures(ats_s[0] + min(offsets_s)), ats_s, offsets_s)
        for time_s, at_s in zip(times_s, ats_s, strict=True):
            if (window := next(found, None)) is None:
                raise VideoError(
                    f"{self.path}: ends before its keyframe at {time_s:g} s ({at_s:g} s into the footage)."
                )
            yield window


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

    @property
    def mutual_labels(self) -> tuple[str, ...]:
        """The actions that every member of a group has whenever one of them does."""
        groups = [[k.people[i].actions for i in group] for k in self.keyframes if k.actions_known for group in k.groups]
        seen = {action for members in groups for actions in members for action in actions}
        partial = {a for members in groups for a in frozenset.union(*members) - frozenset.intersection(*members)}
        return tuple(name for action, name in self.labels.items() if action in seen - partial)

    def by_video(self) -> dict[str, list[Keyframe]]:
        return by_video(self.keyframes)

    def require_footage(self) -> None:
        """Raise one error that lists every video whose footage is not on disk."""
        if unplaced := [video for video in self.videos if video not in self.sources]:
            raise VideoError(f"This dataset has labels only: it names no footage for {len(unplaced)} of its videos.")
        require_on_disk([self.sources[video] for video in self.videos])

    def probe_footage(self) -> None:
        """Decode each video at its last keyframe, and raise one error that lists the damaged and the too short."""
        self.require_footage()
        last_s = {video: keyframes[-1].time_s for video, keyframes in self.by_video().items()}
        for_each_video(lambda video: _probe(self.sources[video], last_s[video]), self.videos)


def require_on_disk(sources: Collection[Source]) -> None:
    if missing := [str(source.path) for source in sources if not source.path.exists()]:
        raise VideoError.listing(f"The footage of {len(missing)} of {len(sources)} videos is missing", missing)


def for_each_video[T](step: Callable[[str], T], videos: Sequence[str]) -> dict[str, T]:
    """The result of `step` by video. Its failures are raised together, so that one round mends them all."""
    results, failures = {}, []
    for video in with_progress(videos, "Opening videos"):
        try:
            results[video] = step(video)
        except VideoError as error:
            failures.append(str(error))
    if failures:
        raise VideoError.listing(f"The footage of {len(failures)} of {len(videos)} videos cannot be used", failures)
    return results


def _probe(source: Source, time_s: float) -> None:
    footage = source.open()
    source.window(footage, time_s).pictures[0.0].pixels(footage.size)
