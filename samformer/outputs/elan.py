"""`elan`: a tier a person, linked to the video."""

import mimetypes
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pympi import Eaf

from samformer.files import whole_file
from samformer.outputs.timeline import span_ms
from samformer.outputs.words import caption, one_line
from samformer.result import Interaction, Result

SLIVER_MS = 100
"""Interactions that follow one another can overlap by up to a picture, as keyframes are not evenly spaced."""


class _Annotation(NamedTuple):
    start_ms: int
    end_ms: int
    text: str


def write_elan(result: Result, path: Path) -> None:
    eaf = Eaf(author="samformer")
    eaf.remove_tier("default")
    eaf.header["TIME_UNITS"] = "milliseconds"
    _link(eaf, Path(result.video.path), path.parent)
    for person, interactions in _by_person(result).items():
        for number, annotations in enumerate(_lanes(interactions), start=1):
            tier = f"person {person}" + (f" ({number})" if number > 1 else "")
            eaf.add_tier(tier, part=f"person {person}", ann="samformer")
            for annotation in annotations:
                eaf.add_annotation(tier, *annotation)
    eaf.properties = [("lastUsedAnnotationId", eaf.maxaid)]  # ELAN numbers new annotations from here.
    with whole_file(path) as scratch:
        eaf.to_file(str(scratch))


def _link(eaf: Eaf, video: Path, folder: Path) -> None:
    """Twice, so that the link outlasts a move of the export alone, or of both."""
    video, relative = video.parent.resolve() / video.name, None
    with suppress(ValueError):  # On Windows no path leads to another drive.
        relative = Path(os.path.relpath(video, folder.resolve())).as_posix()
        relative = one_line(relative if relative.startswith("../") else f"./{relative}")
    kind = mimetypes.guess_type(f"video{video.suffix}")[0] or ""
    address = one_line(f"file:///{video.as_posix().lstrip('/')}")
    eaf.add_linked_file(address, relative, kind if kind.startswith("video/") else "video/*")


def _by_person(result: Result) -> dict[int, list[Interaction]]:
    """Those who interact come first."""
    found: dict[int, list[Interaction]] = {person.id: [] for frame in result.frames for person in frame.people}
    for interaction in result.interactions:
        for person in interaction.people:
            found.setdefault(person, []).append(interaction)
    return dict(sorted(found.items(), key=lambda item: (not item[1], item[0])))


def _lanes(interactions: Iterable[Interaction]) -> list[list[_Annotation]]:
    """Annotations on one tier may not overlap, so what a person does at the same time takes a further tier."""
    lanes: list[list[_Annotation]] = [[]]
    for interaction in sorted(interactions, key=span_ms):
        start, end = span_ms(interaction)
        lane = next((lane for lane in lanes if _end_ms(lane) < min(start + SLIVER_MS, end)), None)
        if lane is None:
            lanes.append(lane := [])
        lane.append(_Annotation(max(start, _end_ms(lane)), end, caption(interaction)))
    return lanes


def _end_ms(lane: list[_Annotation]) -> int:
    return lane[-1].end_ms if lane else 0
