"""A keyframe's picture, and a loop of the seconds around it, in forms that every browser shows."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from samformer.data.dataset import Source
from samformer.video.reader import Footage, Size
from samformer.video.writer import write_video

PICTURE_SIDE = 1600
LOOP_SIDE = 640
LOOP_RATE = 12
LOOP_REACH_S = 1.5


def _give_way() -> None:
    """Decoding ahead must not slow the browser, or the storing of answers. Only Linux has a priority per thread."""
    if sys.platform == "linux":
        os.nice(10)


_DECODERS = ThreadPoolExecutor(initializer=_give_way)


def picture(source: Source, time_s: float) -> bytes:
    """As JPEG. It is the picture that training gets for this keyframe."""
    return _DECODERS.submit(_picture, source, time_s).result()


def loop(source: Source, time_s: float) -> bytes:
    """As H.264 MP4, with the keyframe in the middle."""
    return _DECODERS.submit(_loop, source, time_s).result()


def _picture(source: Source, time_s: float) -> bytes:
    footage = _opened(source)
    pixels = source.window(footage, time_s).pictures[0.0].pixels(_within(PICTURE_SIDE, footage.size))
    Image.fromarray(pixels).save(file := BytesIO(), "JPEG", quality=90)
    return file.getvalue()


def _loop(source: Source, time_s: float) -> bytes:
    footage, steps = _opened(source), round(LOOP_REACH_S * LOOP_RATE)
    offsets_s, size = [step / LOOP_RATE for step in range(-steps, steps + 1)], _within(LOOP_SIDE, footage.size)
    pictures = source.window(footage, time_s, offsets_s).at(offsets_s)
    with TemporaryDirectory() as folder:
        write_video(path := Path(folder, "loop.mp4"), (shown.pixels(size) for shown in pictures), size, LOOP_RATE)
        return path.read_bytes()


@lru_cache(maxsize=16)
def _opened(source: Source) -> Footage:
    return source.open()


def _within(side: int, size: Size) -> Size:
    """Never enlarged, and even, as H.264 needs it."""
    scale = min(1.0, side / max(size))
    width, height = (max(2, round(length * scale / 2) * 2) for length in size)
    return width, height
