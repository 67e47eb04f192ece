"""The pictures around each keyframe, picked from one pass over a video."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from samformer.video.reader import Picture

# Containers round timestamps to the millisecond, and 29.97 frames a second puts a picture at 1.001 s.
# A round figure would fall exactly on such times, and leave the choice of picture to rounding errors.
SLACK_S = 0.00175


@dataclass
class Window:
    """A keyframe's time, and the picture on screen at each offset from it."""

    time_s: float
    pictures: dict[float, Picture] = field(default_factory=dict)

    def at(self, offsets_s: Sequence[float]) -> list[Picture]:
        return [self.pictures[offset] for offset in offsets_s]


def windows(pictures: Iterable[Picture], times_s: Iterable[float], offsets_s: Sequence[float]) -> Iterator[Window]:
    """A window for each of the rising `times_s`, until they or the pictures end.

    The first and last picture stand in for times beyond the ends. Windows that share a picture
    share its object, and only pictures that an open window needs stay in memory.
    """
    offsets = sorted(set(offsets_s))
    times = iter(times_s)
    upcoming = next(times, None)
    waiting: deque[Window] = deque()
    for picture, until_s in _with_ends(pictures):
        horizon_s = (picture.end_s if until_s is None else until_s) - SLACK_S
        while upcoming is not None and upcoming + offsets[0] < horizon_s:
            waiting.append(Window(upcoming))
            upcoming = next(times, None)
        for window in waiting:
            for offset in offsets[len(window.pictures) :]:
                if until_s is not None and window.time_s + offset >= horizon_s:
                    break
                window.pictures[offset] = picture
        while waiting and len(waiting[0].pictures) == len(offsets):
            window = waiting.popleft()
            if window.time_s < horizon_s:
                yield window
        if upcoming is None and not waiting:
            return


def _with_ends(pictures: Iterable[Picture]) -> Iterator[tuple[Picture, float | None]]:
    """Each picture with the time at which the next replaces it; None for the last."""
    previous = None
    for picture in pictures:
        if previous is not None:
            yield previous, picture.time_s
        previous = picture
    if previous is not None:
        yield previous, None
