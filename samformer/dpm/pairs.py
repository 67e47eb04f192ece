"""The two people of a clip's event, followed over time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samformer.boxes import Box, centre, enclosing, overlap, size
from samformer.data.annotations import Keyframe
from samformer.video.reader import Size

NEAR = 0.03
"""People whose gap is within this many heights of its least are in contact."""


@dataclass(frozen=True, eq=False)
class Pair:
    """`boxes` is (T, 2, 4) in pixels, the doer first. The event lasts from `start_s` to `end_s`."""

    times_s: np.ndarray
    boxes: np.ndarray
    start_s: float
    end_s: float

    @property
    def during(self) -> np.ndarray:
        return (self.start_s <= self.times_s) & (self.times_s <= self.end_s)

    @property
    def height_px(self) -> float:
        return float(np.median(size(self.boxes)[..., 1]))

    @property
    def mirrored(self) -> bool:
        """Whether the doer starts on the right."""
        doer, other = centre(self.boxes[self.during][0])[:, 0]
        return bool(doer > other)

    @property
    def contact_s(self) -> np.ndarray:
        """When the boxes touch or, if they never do, come nearest."""
        boxes = self.boxes[self.during]
        gaps = (-overlap(boxes[:, 0], boxes[:, 1])[:, 0]).clip(min=0)
        return self.times_s[self.during][gaps <= gaps.min() + NEAR * self.height_px]

    def at(self, time_s: float) -> np.ndarray:
        return self.boxes[np.abs(self.times_s - time_s).argmin()]

    def box_at(self, time_s: float) -> Box:
        return enclosing(self.at(time_s))


def pair_in(keyframes: Sequence[Keyframe], shown: Size, start_s: float, end_s: float, main_actor: str) -> Pair | None:
    """The two who are in view largest and longest. Unless `main_actor` names a side, the doer is who advances more."""
    tracks: dict[int, dict[float, np.ndarray]] = defaultdict(dict)
    for keyframe in keyframes:
        for actor in keyframe.people:
            tracks[actor.person_id][keyframe.time_s] = np.multiply(actor.box, shown * 2)
    times_s = np.array([keyframe.time_s for keyframe in keyframes])
    leading = sorted(tracks.values(), key=lambda track: -sum(size(box)[1] ** 2 for box in track.values()))[:2]
    if len(leading) < 2:
        return None
    pair = Pair(times_s, np.stack([_filled(track, times_s) for track in leading], 1), start_s, end_s)
    if not pair.during.any():
        return None
    pair = _swapped(pair) if pair.mirrored else pair
    on_right = _right_advances_more(pair) if main_actor == "both" else main_actor == "right"
    return _swapped(pair) if on_right else pair


def _filled(track: dict[float, np.ndarray], times_s: np.ndarray) -> np.ndarray:
    return np.stack([np.interp(times_s, list(track), corner) for corner in np.transpose(list(track.values()))], -1)


def _swapped(pair: Pair) -> Pair:
    return replace(pair, boxes=pair.boxes[:, ::-1])


def _right_advances_more(pair: Pair) -> bool:
    left, right = pair.at(pair.contact_s[0]) - pair.boxes[0]
    return bool(-right[0] > left[2])
