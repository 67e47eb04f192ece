"""A video's pictures to keyframes with tracked people, in one pass."""

from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np

from samformer.detect.keyframes import in_pixels, read_keyframe
from samformer.detect.runtime import Runtime
from samformer.detect.tracking import Tracker
from samformer.result import Frame
from samformer.video.reader import Picture, Size
from samformer.video.windows import Window, windows


def tracked_frames(runtime: Runtime, pictures: Iterable[Picture], shown: Size, fps: float) -> Iterator[Frame]:
    times_s = (index / fps for index in count())
    tracker = Tracker()
    for glance in runtime.run(_distinct(windows(pictures, times_s, runtime.spec.sampling.offsets_s)), shown):
        frame = read_keyframe(glance.prediction, runtime.spec, glance.window.pictures[0].time_s)
        ids = tracker.update(frame.time_s, np.array([person.box for person in frame.people]), glance.pixels)
        yield in_pixels(frame, ids, shown)


def _distinct(candidates: Iterable[Window]) -> Iterator[Window]:
    """A picture that stays on screen over several keyframes is looked at once."""
    previous = None
    for window in candidates:
        if window.pictures[0] is not previous:
            yield window
        previous = window.pictures[0]
