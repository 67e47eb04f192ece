"""A stream to keyframes and interactions, each told as soon as it is known."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from typing import cast

import numpy as np

from samformer.detect.concluding import Concluder
from samformer.detect.pipeline import keyframe_windows, tracked
from samformer.detect.recalling import Recall
from samformer.detect.runtime import Runtime
from samformer.detect.settling import Settler
from samformer.detect.shots import shots_of
from samformer.detect.tracking import Tracker
from samformer.model.xclip import OFFSETS_S, XClip
from samformer.result import Connected, Disconnected, Dropped, Event, ModelInfo
from samformer.video.reader import DecodedPicture, Picture, Size
from samformer.video.stream import Gap, Opened, Stream
from samformer.video.windows import Window

MOST_LAG_S = 2.0
"""A keyframe whose pictures have been there for longer is dropped."""


class Follower:
    """Follows one stream. A break in it ends all open interactions, and no id is given twice."""

    def __init__(self, stream: Stream, runtime: Runtime, concluder: Concluder, xclip: XClip, fps: float) -> None:
        self.stream, self.runtime, self.concluder, self.xclip, self.fps = stream, runtime, concluder, xclip, fps
        self._tracker = Tracker()
        self._late_s: list[float] = []

    def events(self, model: ModelInfo) -> Iterator[Event]:
        shown, start_s = (0, 0), 0.0
        with closing(self.stream.items()) as items:
            for are_pictures, some in groupby(items, lambda item: isinstance(item, DecodedPicture)):
                if are_pictures:
                    yield from self._stretch(cast(Iterator[Picture], some), shown, start_s)
                    continue
                for item in some:
                    match item:
                        case Opened(start_s, shown):
                            yield Connected(round(start_s, 3), self.stream.address.name, *shown, model)
                        case Gap(from_s, start_s, skipped) if skipped:
                            yield Dropped(round(from_s, 3), round(start_s, 3), round((start_s - from_s) * self.fps))
                        case Gap(_, start_s, _):
                            pass
                        case Disconnected():
                            yield item

    def _stretch(self, pictures: Iterable[Picture], shown: Size, start_s: float) -> Iterator[Event]:
        # Nobody was seen in the break. Untold, the tracker would give old ids to whoever stands there an hour later.
        self._tracker.update(start_s, boxes=np.empty((0, 4)), pixels=np.empty((1, 1, 3)), scores=np.empty(0))
        spec, recall = self.runtime.spec, Recall(self.xclip, shown)
        settler = Settler(self.concluder, recall)
        offsets_s = spec.sampling.offsets_s + (OFFSETS_S if self.concluder.looks else ())
        timely = self._timely(keyframe_windows(pictures, self.fps, offsets_s, start_s), recall)
        for frame in tracked(self.runtime.run_promptly(shots_of(timely, spec, shown)), spec, shown, self._tracker):
            dropped = len(self._late_s)
            yield from self._drops()
            yield self.concluder.unchecked(frame)
            yield from settler.add(frame, dropped)
        yield from self._drops()
        yield from settler.finish(self.stream.end_s)

    def _timely(self, windows: Iterable[Window], recall: Recall) -> Iterator[Window]:
        for window in windows:
            # One keyframe in every few seconds is seen regardless, or a slow decoder could silence the output.
            if self.stream.lag_s > MOST_LAG_S and len(self._late_s) < 2 * MOST_LAG_S * self.fps:
                self._late_s.append(window.pictures[0].time_s)
                continue
            if self.concluder.looks:
                recall.add(window)
            yield window

    def _drops(self) -> Iterator[Dropped]:
        late_s, self._late_s = self._late_s, []
        if late_s:
            yield Dropped(round(late_s[0], 3), round(late_s[-1], 3), len(late_s))
