"""The copy that a page plays when browsers cannot play its video.

A copy ends in a `free` box, which players pass over, that names its source. So a later run can reuse it, and
can tell it from a user's file of the same name.
"""

import os
import struct
from itertools import count
from pathlib import Path

from samformer.files import name_for, whole_file
from samformer.video.reader import Video
from samformer.video.writer import reencode

LONGEST_SIDE = 640
MARK = struct.Struct(">I4s17s24s24s")
"""The box's length and type, a signature, and names for the source's path and for its state."""
MARK_START = (MARK.size, b"free", b"samformer preview")


def preview(video: Video, page: Path) -> Path:
    """Made unless it is there already."""
    path, state = _place(video.path, page), video.path.stat()
    mark = MARK.pack(*MARK_START, _path_name(video.path), name_for(state.st_size, state.st_mtime_ns).encode())
    if _tail(path) != mark:
        scale = min(LONGEST_SIDE / max(video.size), 1)
        width, height = (max(round(side * scale / 2), 1) * 2 for side in video.size)
        with whole_file(path) as scratch:
            reencode(video, scratch, (width, height))
            with scratch.open("ab") as file:
                file.write(mark)
    return path


def earlier_preview(source: Path, page: Path) -> Path | None:
    """A copy that has outlived its source."""
    path = _place(source, page)
    return path if path.exists() else None


def _place(source: Path, page: Path) -> Path:
    """The first name that is free, or holds a copy of this source."""
    paths = (page.with_name(f"{page.stem}.preview{'' if number == 1 else f'-{number}'}.mp4") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path) or _is_copy(path, source))


def _is_copy(path: Path, source: Path) -> bool:
    tail = _tail(path)
    return tail is not None and MARK.unpack(tail)[:-1] == (*MARK_START, _path_name(source))


def _path_name(source: Path) -> bytes:
    return name_for(str(source.resolve())).encode()


def _tail(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            file.seek(-MARK.size, os.SEEK_END)
            return file.read()
    except OSError:
        return None
