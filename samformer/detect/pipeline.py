"""A video's pictures to keyframes with tracked people, in one pass."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from samformer.detect.keyframes import in_pixels, read_keyframe
from samformer.detect.runtime import Glance, Runtime
from samformer.detect.shots import shots_of
from samformer.detect.tracking import Tracker
from samformer.model.spec import ModelSpec
from samformer.result import Frame
from samformer.video.reader import Footage, Picture, Size
from samformer.video.windows import Window, windows

FPS = 2.0
"""Keyframes a second, by default."""
DOUBTFUL_GROUP = 0.02


@dataclass(frozen=True)
class Watched:
    """A video's keyframes, with the doubtful groups too."""

    frames: list[Frame]
    duration_s: float

    def with_groups_from(self, least: float) -> Watched:
        return replace(self, frames=[with_groups_from(frame, least) for frame in self.frames])


def with_groups_from(frame: Frame, least: float) -> Frame:
    return replace(frame, groups=[group for group in frame.groups if group.score >= least])


def watch(runtime: Runtime, footage: Footage, fps: float, progress: Callable[[float], None] | None = None) -> Watched:
    """`progress` gets the seconds seen so far."""
    duration_s = 0.0

    def pictures() -> Iterator[Picture]:
        nonlocal duration_s
        for picture in footage.pictures():
            duration_s = picture.end_s
            yield picture

    frames = []
    for frame in tracked_frames(runtime, pictures(), footage.size, fps):
        frames.append(frame)
        if progress:
            progress(frame.time_s)
    return Watched(frames, duration_s)


def tracked_frames(runtime: Runtime, pictures: Iterable[Picture], shown: Size, fps: float) -> Iterator[Frame]:
    spec = runtime.spec
    shots = shots_of(keyframe_windows(pictures, fps, spec.sampling.offsets_s), spec, shown)
    return tracked(runtime.run(shots), spec, shown)


def tracked(glances: Iterable[Glance], spec: ModelSpec, shown: Size, tracker: Tracker | None = None) -> Iterator[Frame]:
    tracker = tracker or Tracker()
    spec = replace(spec, thresholds=replace(spec.thresholds, group=min(spec.thresholds.group, DOUBTFUL_GROUP)))
    for shot, answer in glances:
        frame = read_keyframe(answer, spec, shot.time_s)
        boxes, scores = np.array([p.box for p in frame.people]), np.array([p.score for p in frame.people])
        yield in_pixels(frame, tracker.update(frame.time_s, boxes, shot.pixels, scores), shown)


def keyframe_windows(
    pictures: Iterable[Picture], fps: float, offsets_s: Sequence[float], start_s: float = 0.0
) -> Iterator[Window]:
    """A picture that stays on screen over several keyframes is looked at once."""
    previous = None
    for window in windows(pictures, (start_s + index / fps for index in count()), offsets_s):
        if window.pictures[0] is not previous:
            yield window
        previous = window.pictures[0]
