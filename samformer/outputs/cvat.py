"""`cvat`: CVAT's XML for video, version 1.1."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np

from samformer.errors import VideoError
from samformer.files import whole_file
from samformer.outputs.sightings import NO_GROUP, Sighting, sightings
from samformer.outputs.source import open_source
from samformer.outputs.words import one_line
from samformer.result import Result

LABEL = "person"
CORNERS = ("xtl", "ytl", "xbr", "ybr")


@dataclass(frozen=True)
class _Shape:
    frame: int
    seen: Sighting
    outside: bool = False


def write_cvat(result: Result, path: Path) -> None:
    frames, frame_count = _frame_numbers(result)
    tracks = _tracks(frames, sightings(result))
    root = Element("annotations")
    _add_texts(root, version="1.1")
    root.append(_meta(result, frame_count, tracks))
    root.extend(_track(number, shapes) for number, shapes in enumerate(tracks))
    indent(root)
    with whole_file(path) as scratch:
        ElementTree(root).write(scratch, encoding="utf-8", xml_declaration=True)


def _frame_numbers(result: Result) -> tuple[list[int], int]:
    """Each keyframe's number among the pictures, and their count. Times may be uneven, so all are decoded."""
    pictures_s = np.array([picture.time_s for picture in open_source(result).pictures()])
    keyframes_s = [frame.time_s for frame in result.frames]
    if max(keyframes_s, default=0) > pictures_s[-1] + 1:
        raise VideoError(f"{result.video.path}: not the video of this result (it ends before the last keyframe).")
    return np.searchsorted((pictures_s[:-1] + pictures_s[1:]) / 2, keyframes_s).tolist(), len(pictures_s)


def _tracks(frames: Sequence[int], keyframes: Iterable[list[Sighting]]) -> list[list[_Shape]]:
    """A CVAT track has one group for life, so a person has a track for each group that they are in, and for none."""
    tracks: dict[tuple[int, int], list[_Shape]] = {}
    before: dict[tuple[int, int], _Shape] = {}
    for frame, people in dict(zip(frames, keyframes, strict=True)).items():
        now = {(seen.person.id, seen.group): _Shape(frame, seen) for seen in people}
        gone = {key: _Shape(frame, shape.seen, outside=True) for key, shape in before.items()}
        for key, shape in (gone | now).items():
            tracks.setdefault(key, []).append(shape)
        before = now
    return list(tracks.values())


def _track(number: int, shapes: Sequence[_Shape]) -> Element:
    track = Element("track", id=str(number), label=LABEL, source="auto")
    if (group := shapes[0].seen.group) != NO_GROUP:
        track.set("group_id", str(group))
    for shape in shapes:
        box = SubElement(track, "box", frame=str(shape.frame), keyframe="1", outside=str(int(shape.outside)))
        box.attrib |= dict(zip(CORNERS, map(str, shape.seen.person.box), strict=True), occluded="0", z_order="0")
        for name, value in {"person_id": shape.seen.person.id, **shape.seen.attributes}.items():
            SubElement(box, "attribute", name=name).text = str(value)
    return track


def _meta(result: Result, frame_count: int, tracks: Sequence[Sequence[_Shape]]) -> Element:
    meta, name, last = Element("meta"), one_line(Path(result.video.path).name), frame_count - 1
    task = SubElement(meta, "task")
    _add_texts(task, id=0, name=name, size=frame_count, mode="interpolation", overlap=0, start_frame=0, stop_frame=last)
    SubElement(task, "labels").append(_label(tracks[0][0].seen.attributes if tracks else {}))
    _add_texts(SubElement(SubElement(task, "segments"), "segment"), id=0, start=0, stop=last)
    _add_texts(SubElement(task, "original_size"), width=result.video.width, height=result.video.height)
    _add_texts(meta, source=name)
    return meta


def _label(example: dict[str, float | str]) -> Element:
    label = Element("label")
    _add_texts(label, name=LABEL, type="rectangle")
    attributes = SubElement(label, "attributes")
    text = {"input_type": "text", "default_value": "", "values": ""}
    score = {"input_type": "number", "default_value": "0", "values": "0\n1\n0.0001"}  # Least, most and step.
    _add_texts(SubElement(attributes, "attribute"), name="person_id", mutable=False, **text)
    for name, value in example.items():
        kind = text if isinstance(value, str) else score
        _add_texts(SubElement(attributes, "attribute"), name=name, mutable=True, **kind)
    return label


def _add_texts(parent: Element, **texts: object) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = str(text)
