"""Where the footage of a project's videos lies."""

import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from samformer.annotate.films import Film
from samformer.data.ava import placed
from samformer.data.dataset import Source, for_each_video, require_on_disk
from samformer.data.footage import find_sources
from samformer.errors import AnnotationError
from samformer.video.frames import Frames
from samformer.video.reader import Video


@dataclass(frozen=True)
class Placing:
    """`start_s` and `frame_rate` are as for `read_ava`. A result's times always count from its first picture."""

    folder: Path | None = None
    start_s: float | None = None
    frame_rate: float = 30.0
    skip_missing: bool = False

    def sources(self, films: Sequence[Film]) -> dict[str, Source]:
        """By name, for the films that have footage."""
        in_folder = find_sources(self.folder, [film.name for film in films], self.frame_rate) if self.folder else {}
        found = {film.name: _source(film, in_folder.get(film.name)) for film in films}
        present = {film.name: film for film in films if found[film.name].path.exists()}
        if not (self.skip_missing and present):
            require_on_disk(found.values())
        return for_each_video(lambda name: self._checked(present[name], found[name]), list(present))

    def _checked(self, film: Film, source: Source) -> Source:
        source.open()
        return source if film.footage else placed(source, [k.time_s for k in film.keyframes], self.start_s)


def stored_source(db: sqlite3.Connection, video: str) -> Source:
    path, start_s, rate = db.execute("SELECT path, start_s, frame_rate FROM videos WHERE name = ?", [video]).fetchone()
    return Source(Path(path), start_s, _frames_at(rate) if Path(path).is_dir() else Video)


def lost_videos(db: sqlite3.Connection) -> list[str]:
    return [name for name, path in db.execute("SELECT name, path FROM videos") if not Path(path).exists()]


def relocate(db: sqlite3.Connection, folder: Path) -> None:
    """Look in `folder` for the footage that is no longer where it was."""
    found = {name: source.path for name, source in find_sources(folder, lost_videos(db)).items()}
    moved = [(str(path.resolve()), name) for name, path in found.items() if path.exists()]
    db.executemany("UPDATE videos SET path = ? WHERE name = ?", moved)


@cache
def _frames_at(rate: float) -> Callable[[Path], Frames]:
    """One reader a rate, so that the sources of a folder are equal, and it is listed once."""
    return partial(Frames, rate=rate)


def _source(film: Film, in_folder: Source | None) -> Source:
    if film.footage and (film.footage.exists() or not in_folder):
        return Source(film.footage)
    if not in_folder:
        raise AnnotationError(f"{film.origin}: a CSV needs --videos, the folder that holds its footage.")
    return in_folder
