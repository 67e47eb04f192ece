"""Decoding with decord, which is an optional extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import numpy as np
from PIL import Image

from samformer.errors import VideoError
from samformer.video.reader import Picture, Size, Video

# In AVI and MPEG-TS files decord raises nothing, and returns wrong times or wrong pictures.
TRUSTED_FORMATS = {"mp4", "matroska"}


class DecordVideo:
    """An MP4, MOV, Matroska or WebM file, with the size and times that `Video` gives it."""

    def __init__(self, path: str | Path) -> None:
        # decord knows nothing of pixel shape, and its errors name no cause, so PyAV looks at the file first.
        video = Video(path)
        self.path, self.size, self.stated_duration_s = video.path, video.size, video.stated_duration_s
        if TRUSTED_FORMATS.isdisjoint(video.format_name.split(",")):
            raise VideoError(f"{path}: decord cannot seek in {video.format_name} files. Use decoder=pyav.")
        with self._decord() as decord:
            self._reader = decord.VideoReader(str(self.path.absolute()), num_threads=1)
            spans_s = self._reader.get_frame_timestamp(range(len(self._reader))).astype(float)
        self._spans_s = spans_s - spans_s[0, 0]

    def pictures(self, start_s: float = 0.0) -> Iterator[Picture]:
        start = max(int(np.searchsorted(self._spans_s[:, 0], start_s, side="right")) - 1, 0)
        for index in range(start, len(self._spans_s)):
            time_s, end_s = self._spans_s[index].tolist()
            yield IndexedPicture(time_s, end_s, self, index)

    def decode(self, index: int) -> np.ndarray:
        with self._decord():
            return self._reader[index].asnumpy()

    @contextmanager
    def _decord(self) -> Iterator[ModuleType]:
        try:
            import decord
        except ImportError as error:
            raise VideoError("decoder=decord needs the extra: pip install 'samformer-hid[decord]'.") from error
        try:
            yield decord
        except (decord.DECORDError, decord.DECORDLimitReachedError, RuntimeError) as error:
            raise VideoError(f"{self.path}: decord cannot decode it. Use decoder=pyav.") from error


@dataclass(frozen=True, eq=False)
class IndexedPicture:
    time_s: float
    end_s: float
    video: DecordVideo
    index: int

    def pixels(self, size: Size) -> np.ndarray:
        return np.array(Image.fromarray(self.video.decode(self.index)).resize(size, Image.Resampling.BILINEAR))
