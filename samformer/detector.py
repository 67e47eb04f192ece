"""The public entry: loads a model and runs it on videos and streams."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event as Flag
from typing import TYPE_CHECKING

import numpy as np

from samformer.detect.concluding import Concluder
from samformer.detect.finding import searches_for
from samformer.detect.following import Follower
from samformer.detect.pipeline import FPS, watch
from samformer.detect.runtime import Runtime
from samformer.detect.viewing import Viewer
from samformer.dpm.header import is_dpm
from samformer.engines.choosing import choose_engine
from samformer.errors import SamformerError, VideoError
from samformer.model.checkpoint import load_model, locate
from samformer.model.parts import Engine
from samformer.model.xclip import OFFSETS_S, SIDE, VIDEO, XClip
from samformer.result import Event, Frame, Interaction, ModelInfo, Result, VideoInfo
from samformer.video.addresses import address_of
from samformer.video.reader import Video
from samformer.video.stream import Stream

if TYPE_CHECKING:
    from samformer.dpm.localiser import Localiser

RECONNECT_S = 30.0

Progress = Callable[[float, float | None], None]
"""Called with how far the work is, in seconds of the video, and the video's length if the file states it."""


class Detector:
    """Finds people, actions, groups and interactions. One detector serves any number of videos.

    `model` is a shipped model's name or a checkpoint's path. `fps` is keyframes a second.
    `device` is "auto" or one of torch's, such as "cpu" or "cuda:1". `find` describes further
    interactions in words. `pure` leaves out X-CLIP's check of what the network finds.
    `precision` is "auto", "int8", "bfloat16" or "float32". `compile` uses `torch.compile`.
    A model from `samformer dpm train` takes `device` alone, and reads files, not streams.
    """

    def __init__(
        self,
        model: str | Path = "default",
        *,
        fps: float = FPS,
        device: str = "auto",
        find: str | Sequence[str] = (),
        pure: bool = False,
        precision: str = "auto",
        compile: bool = False,
    ) -> None:
        if not 0 < fps < math.inf:
            raise SamformerError(f"fps is {fps}, but keyframes a second must be a number above 0.")
        self._finder: _Network | Localiser
        if is_dpm(locate(model)):
            given = {"fps": fps != FPS, "find": bool(find), "pure": pure, "compile": compile}
            self._finder = _part_model(model, device, given | {"precision": precision not in ("auto", "float32")})
        else:
            texts = [find] if isinstance(find, str) else find
            self._finder = _Network(model, fps, texts, pure, choose_engine(device, precision, compile))
        self.fps, labels = self._finder.fps, self._finder.labels_by_id
        self.model = ModelInfo(str(model), list(labels.values()), list(labels))

    def detect(self, path: str | Path, progress: Progress | None = None) -> Result:
        """Raises `SamformerError` if the file cannot be read as a video."""
        if (address := address_of(path)).kind != "file":
            raise VideoError(f"{address.name}: is a stream, not a file. Use Detector.stream().")
        video = Video(path)

        def report(done_s: float) -> None:
            if progress:
                progress(done_s, video.stated_duration_s)

        frames, found, all_s = self._finder.detect(video, report)
        report(all_s)
        return Result(VideoInfo(str(path), *video.size, round(all_s, 3)), self.model, frames, found)

    def stream(
        self, source: str | Path | int, *, reconnect_s: float = RECONNECT_S, stop: Flag | None = None
    ) -> Iterator[Event]:
        """Keyframes and finished interactions as they come, and word of drops and of the connection.

        `source` is a URL, a camera or its number, "-" for standard input, or a file. A lost connection is
        tried again for `reconnect_s`. Once `stop` is set, the open interactions are concluded and the events end.
        Raises `SamformerError` if the source cannot be opened, or is lost for good.
        """
        if not reconnect_s >= 0:
            raise SamformerError(f"The time to reconnect is {reconnect_s}, but must be 0 or more seconds.")
        if not isinstance(self._finder, _Network):
            raise SamformerError(f"{self.model.name}: a part model reads files, not streams. Record the stream first.")
        stream = Stream(address_of(source), reconnect_s, (stop or Flag()).is_set)
        return self._finder.follower(stream).events(self.model)


class _Network:
    """SaMFormer, with what X-CLIP adds to it."""

    def __init__(self, model: str | Path, fps: float, texts: Sequence[str], pure: bool, engine: Engine) -> None:
        loaded = load_model(model)
        self.fps, self.labels_by_id, self._xclip = fps, loaded.labels_by_id, XClip(engine)
        searches = searches_for(texts, self._xclip)
        self._concluder = Concluder(replace(loaded, check=None) if pure else loaded, searches, 1 / fps)
        self._first_share = 0.5 if self._concluder.scans else 0.85 if self._concluder.check else 1.0
        # A failed download of X-CLIP should not come to light after an hour of video.
        self._runtime = Runtime(loaded.network, engine, [VIDEO] if self._concluder.looks else [])

    def detect(self, video: Video, progress: Callable[[float], None]) -> tuple[list[Frame], list[Interaction], float]:
        first = self._first_share
        seen = watch(self._runtime, video, self.fps, lambda read_s: progress(first * read_s))
        viewer, all_s = Viewer(self._xclip, video, seen.duration_s), seen.duration_s
        frames, found = self._concluder.conclude(
            seen, viewer, lambda done: progress((first + (1 - first) * done) * all_s)
        )
        return frames, found, all_s

    def follower(self, stream: Stream) -> Follower:
        if self._concluder.looks:
            # Loading X-CLIP at its first look would cost keyframes.
            self._xclip.embed([np.zeros((len(OFFSETS_S), SIDE, SIDE, 3), np.uint8)])
        return Follower(stream, self._runtime, self._concluder, self._xclip, self.fps)


def _part_model(path: str | Path, device: str, given: dict[str, bool]) -> Localiser:
    """`given` says which of SaMFormer's options were set."""
    if idle := [option for option, is_set in given.items() if is_set]:
        raise SamformerError(f"{path}: is a part model, which has no option {idle[0]!r}. Leave it out.")
    # The cascade convolves ever new shapes. oneDNN's caches of them gain nothing, and fragment memory by the gigabyte.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
    from samformer.dpm.localiser import Localiser  # It brings in torch.

    return Localiser(path, device)
