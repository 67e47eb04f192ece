"""Videos of a set size and length, made from any other."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from pathlib import Path

import numpy as np

from samformer.video.reader import Size, Video
from samformer.video.windows import windows
from samformer.video.writer import FOR_WATCHING, write_video

RATE = 30


def looped(source: Path, path: Path, size: Size, length_s: float) -> Path:
    """H.264 at 30 frames a second. Another process makes it, so that this one's peak memory stays low."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(_write, source, path, size, length_s).result()
    return path


def _write(source: Path, path: Path, size: Size, length_s: float) -> None:
    def pictures() -> Iterator[np.ndarray]:
        while True:
            for window in windows(Video(source).pictures(), (index / RATE for index in count()), [0]):
                yield window.pictures[0].pixels(size)

    write_video(path, islice(pictures(), round(length_s * RATE)), size, RATE, FOR_WATCHING)
