"""Clips with one label each and no boxes: a folder for each label, or a `clips.csv` that lists them."""

import csv
import re
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from samformer.data.csv_cells import DELIMITERS
from samformer.data.text import open_text
from samformer.errors import AnnotationError
from samformer.video.folders import videos_in

NO_INTERACTION = "none"
LISTING = "clips.csv"
CHOICES = {"main_actor": ("both", "left", "right"), "split": ("train", "tune", "test")}


@dataclass(frozen=True)
class LabelledClip:
    """`name` is the path inside the folder. `main_actor` says who has the action when the event starts."""

    name: str
    path: Path
    label: str
    main_actor: str = "both"
    split: str = "train"


def list_clips(folder: str | Path) -> list[LabelledClip]:
    root = Path(folder)
    if (root / LISTING).is_file():
        return _read_listing(root / LISTING)
    names = [path.relative_to(root) for path in videos_in(root)]
    if not names:
        raise AnnotationError(f"{root}: has neither {LISTING} nor videos in a folder for each label.")
    if loose := [name for name in names if len(name.parts) == 1]:
        raise AnnotationError(f"{root / loose[0]}: has no label. Move it into a folder named after one.")
    return [LabelledClip(name.as_posix(), root / name, _label(name.parts[0])) for name in names]


def _label(name: str) -> str:
    return NO_INTERACTION if name.strip().lower() == NO_INTERACTION else name


def _read_listing(path: Path) -> list[LabelledClip]:
    with open_text(path) as file:
        lines = list(file)
    for delimiter in DELIMITERS:
        rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)]
        for start, row in enumerate(rows, 1):
            if {"file", "label"} <= set(header := [re.sub(r"[ -]+", "_", cell.lower()) for cell in row]):
                body = [(line, cells) for line, cells in enumerate(rows[start:], start + 1) if any(cells)]
                return _distinct(
                    [_clip(path, line, dict(zip_longest(header, cells, fillvalue=""))) for line, cells in body], path
                )
    raise AnnotationError(f"{path}: has no header with the columns file and label.")


def _clip(path: Path, line: int, cells: dict[str, str]) -> LabelledClip:
    if not cells.get("file") or not cells.get("label"):
        raise AnnotationError(f"{path}, line {line}: needs both a file and a label.")
    chosen = {column: cells.get(column, options[0]).lower() for column, options in CHOICES.items()}
    # A clip whose split was forgotten may be a test clip, so only the main actor may be left empty.
    chosen["main_actor"] = chosen["main_actor"] or "both"
    for column, value in chosen.items():
        if value not in CHOICES[column]:
            raise AnnotationError(f"{path}, line {line}: {column} is {value!r}, not {' or '.join(CHOICES[column])}.")
    name = cells["file"].replace("\\", "/")
    return LabelledClip(name, path.parent / name, _label(cells["label"]), **chosen)


def _distinct(clips: list[LabelledClip], path: Path) -> list[LabelledClip]:
    by_name: dict[str, LabelledClip] = {}
    for clip in clips:
        if by_name.setdefault(clip.name, clip) != clip:
            raise AnnotationError(f"{path}: lists {clip.name} twice, in different ways.")
    return list(by_name.values())
