"""Footage that lies on disk as image files: folders of extracted frames, and single pictures."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from samformer.errors import VideoError
from samformer.video.reader import Picture, Size

NUMBERED_IMAGE = re.compile(r"(?!\.).*?(\d+)\.(?:jpe?g|png|bmp|webp)", re.IGNORECASE)
SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)


@dataclass(frozen=True, eq=False)
class StoredPicture:
    time_s: float
    end_s: float
    path: Path

    def pixels(self, size: Size) -> np.ndarray:
        with _open(self.path) as image:
            return np.array(ImageOps.exif_transpose(image).convert("RGB").resize(size, Image.Resampling.BILINEAR))


class Still:
    """One image file, as footage of one second."""

    stated_duration_s = 1.0

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.size = _shown_size(self.path)

    def pictures(self, start_s: float = 0.0) -> Iterator[Picture]:
        yield StoredPicture(0.0, self.stated_duration_s, self.path)


class Frames:
    """A folder of images whose names end in their frame number, such as `img_00001.jpg`.

    Frame `first_number` is at 0 s; by default that is the lowest in the folder. Times come from the
    numbers, so a lost file does not shift the pictures after it.
    """

    def __init__(self, path: str | Path, rate: float = 30.0, first_number: int | None = None) -> None:
        self.path = Path(path)
        self.rate = rate
        self._names = _numbered_images(self.path)
        self.numbers = sorted(self._names)
        self._first_number = self.numbers[0] if first_number is None else first_number
        self.size = _shown_size(self.path / self._names[self.numbers[0]])
        self.stated_duration_s = self._time_s(self.numbers[-1] + 1)

    def pictures(self, start_s: float = 0.0) -> Iterator[Picture]:
        start = max(bisect_right(self.numbers, start_s, key=self._time_s) - 1, 0)
        for number in self.numbers[start:]:
            yield StoredPicture(self._time_s(number), self._time_s(number + 1), self.path / self._names[number])

    def _time_s(self, number: int) -> float:
        return (number - self._first_number) / self.rate


def _numbered_images(folder: Path) -> dict[int, str]:
    try:
        listing = os.listdir(folder)  # noqa: PTH208  A film has tens of thousands, and a Path for each is slow.
    except OSError as error:
        raise VideoError(f"{folder}: {error.strerror}.") from error
    names: dict[int, str] = {}
    for match in filter(None, map(NUMBERED_IMAGE.fullmatch, listing)):
        other = names.setdefault(int(match[1]), match[0])
        if other != match[0]:
            raise VideoError(f"{folder}: {other} and {match[0]} have the same frame number. Keep one series a folder.")
    if not names:
        raise VideoError(f"{folder}: has no images whose names end in a frame number, such as img_00001.jpg.")
    return names


def _shown_size(path: Path) -> Size:
    with _open(path) as image:
        sideways = image.getexif().get(ExifTags.Base.Orientation) in SIDEWAYS_ORIENTATIONS
        return image.size[::-1] if sideways else image.size


@contextmanager
def _open(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path) as image:
            yield image
    except OSError as error:
        raise VideoError(f"{path}: {error.strerror or 'not a picture, or damaged'}.") from error
