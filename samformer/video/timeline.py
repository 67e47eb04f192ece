"""One rising clock for a stream whose timestamps may start again."""

from collections import deque

import av
from av.video.reformatter import VideoReformatter

from samformer.video.reader import DecodedPicture, Timing

BACKWARD_S = 1.0
"""A timestamp this much before the last one comes from a clock that has started again."""
RECENT = 30
"""Pictures. FFmpeg holds back the last few before a break until it knows of the break, so they seem to arrive late."""


class Timeline:
    """Times count from the first picture, by timestamps. Across a break they go by the wall clock."""

    def __init__(self) -> None:
        self.last: DecodedPicture | None = None
        self._scaler = VideoReformatter()
        self._origin_s: float | None = None
        self._wall_origins_s: deque[float] = deque(maxlen=RECENT)
        self._broken = self._repeating = False

    def reconnect(self, repeats: bool) -> None:
        """A connection that `repeats` the last one keeps its clock, and has nothing new until it passes `last`."""
        self._repeating = repeats
        if not repeats:
            self._origin_s, self._broken = None, True

    def place(self, frame: av.VideoFrame, timing: Timing, arrived_s: float) -> DecodedPicture | None:
        last, stamp_s = self.last, timing.stamp_s(frame)
        if last and stamp_s is not None and self._origin_s is not None:
            if self._repeating and stamp_s - self._origin_s <= last.time_s:
                return None
            if stamp_s - self._origin_s < last.time_s - BACKWARD_S:
                self._origin_s, self._broken = None, True
        if self._origin_s is None:  # The first pictures of RTSP come without timestamps.
            time_s = self._next_s(arrived_s)
            self._origin_s = None if stamp_s is None else stamp_s - time_s
        else:
            time_s = timing.time_s(frame, self._origin_s, last)
        self._broken = self._repeating = False
        self._wall_origins_s.append(arrived_s - time_s)
        self.last = timing.picture(frame, time_s, self._scaler)
        return self.last

    def _next_s(self, arrived_s: float) -> float:
        if self.last is None:
            return 0.0
        return max(self.last.end_s, arrived_s - min(self._wall_origins_s)) if self._broken else self.last.end_s
