"""The public entry: loads a model and runs it on videos."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

from samformer.detect.linking import Linker
from samformer.detect.pipeline import tracked_frames
from samformer.detect.runtime import Runtime, choose_device
from samformer.errors import SamformerError
from samformer.model.checkpoint import load_model
from samformer.result import ModelInfo, Result, VideoInfo
from samformer.video.reader import Picture, Video

Progress = Callable[[float, float | None], None]
"""Called with the seconds read so far, and the video's length if the file states it."""


class Detector:
    """Finds people, actions, groups and interactions. One detector serves any number of videos.

    `model` is a shipped model's name or a checkpoint's path. `fps` is keyframes a second.
    `device` is "auto" or one of torch's, such as "cpu" or "cuda:1".
    """

    def __init__(self, model: str | Path = "default", *, fps: float = 2.0, device: str = "auto") -> None:
        if not 0 < fps < math.inf:
            raise SamformerError(f"fps is {fps}, but keyframes a second must be a number above 0.")
        self.fps = fps
        self._runtime = Runtime(load_model(model), choose_device(device))
        spec = self._runtime.spec
        self.model = ModelInfo(str(model), list(spec.labels.values()))
        shared = [label for label in spec.labels.values() if label not in spec.solo_labels]
        self._linker = Linker(shared, spec.thresholds.interaction, 1 / fps)

    def detect(self, path: str | Path, progress: Progress | None = None) -> Result:
        """Raises `SamformerError` if the file cannot be read as a video."""
        video, duration_s = Video(path), 0.0

        def pictures() -> Iterator[Picture]:
            nonlocal duration_s
            for picture in video.pictures():
                duration_s = picture.end_s
                if progress:
                    progress(duration_s, video.stated_duration_s)
                yield picture

        frames = list(tracked_frames(self._runtime, pictures(), video.size, self.fps))
        info = VideoInfo(str(path), *video.size, round(duration_s, 3))
        return Result(info, self.model, frames, self._linker.link(frames, duration_s))
