"""People's joints over a clip, from SBU Kinect's skeleton files and from COCO's keypoint JSON."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel, FiniteFloat

from samformer.data.coco_json import Annotation, Document, read_document
from samformer.data.text import open_text
from samformer.errors import AnnotationError

PAIRED = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
JOINTS = ("head", *(f"{side}_{joint}" for side in ("left", "right") for joint in PAIRED))
"""Those that both formats have. COCO's nose stands for the head, and SBU's hands and feet for wrists and ankles."""
COCO_NAMES = ("nose", *JOINTS[1:])
SBU_FILE = "skeleton_pos.txt"
SBU_JOINTS = [0, 3, 4, 5, 9, 10, 11, 6, 7, 8, 12, 13, 14]
SBU_SHAPE = (2, 15, 3)
FRAME_NAME = re.compile(r"(.+)/[^/]*?(\d+)\.\w+")


@dataclass(frozen=True, eq=False)
class Poses:
    """The people of one frame, counted from 0: (people, JOINTS, 2), as x and y in fractions of the picture."""

    frame: int
    joints: np.ndarray


def read_joints(path: Path, clips: Sequence[str]) -> dict[str, list[Poses]]:
    """By clip name, from a COCO file, or from a folder with `<clip without its suffix>/skeleton_pos.txt`."""
    if path.is_dir():
        files = {clip: path / Path(clip).with_suffix("") / SBU_FILE for clip in clips}
        return {clip: read_sbu(file) for clip, file in files.items() if file.is_file()}
    return {clip: poses for clip, poses in read_keypoints(path).items() if clip in clips}


def read_sbu(path: Path) -> list[Poses]:
    """The first row is the clip's first frame, whatever its number."""
    with open_text(path) as file:
        rows = [_sbu_row(path, number, line) for number, line in enumerate(file, 1) if line.strip()]
    if not rows:
        raise AnnotationError(f"{path}: has no rows.")
    return [Poses(int(row[0] - rows[0][0]), row[1:].reshape(SBU_SHAPE)[:, SBU_JOINTS, :2]) for row in rows]


def _sbu_row(path: Path, number: int, line: str) -> np.ndarray:
    try:
        row = np.array(line.split(","), float)
    except ValueError:
        row = np.empty(0)
    if len(row) != 1 + np.prod(SBU_SHAPE) or not np.isfinite(row).all():
        raise AnnotationError(f"{path}, line {number}: expected a frame number and 90 coordinates, with commas.")
    return row


class _Annotation(Annotation):
    keypoints: tuple[FiniteFloat, ...] = ()


class _Category(BaseModel):
    id: int
    keypoints: list[str] = []


def read_keypoints(path: Path) -> dict[str, list[Poses]]:
    """By clip. An image is named `<clip>/<frame number>.jpg`. A person who lacks one of `JOINTS` is passed over."""
    document = read_document(path, Document[_Annotation, _Category], "keypoint")
    names = {kind.id: kind.keypoints for kind in document.categories if set(COCO_NAMES) <= set(kind.keypoints)}
    if not names:
        raise AnnotationError(f"{path}: no category has the keypoints {', '.join(COCO_NAMES)}.")
    people: dict[int | str, list[np.ndarray]] = defaultdict(list)
    for person in document.annotations:
        if person.keypoints and person.category_id in names:
            people[person.image_id] += _complete(path, person, names[person.category_id])
    clips = defaultdict(list)
    for image in document.images:
        if not (named := FRAME_NAME.fullmatch(image.file_name.replace("\\", "/"))):
            raise AnnotationError(f"{path}: the image {image.file_name!r} is not named <clip>/<frame number>.jpg.")
        joints = np.reshape(people[image.id], (-1, len(JOINTS), 2)) / (image.width, image.height)
        clips[named[1]].append(Poses(int(named[2]), joints))
    return {clip: sorted(frames, key=lambda poses: poses.frame) for clip, frames in clips.items()}


def _complete(path: Path, person: _Annotation, names: list[str]) -> list[np.ndarray]:
    if len(person.keypoints) != 3 * len(names):
        found = f"a person on image {person.image_id!r} has {len(person.keypoints)} numbers"
        raise AnnotationError(f"{path}: {found}, not three for each of {len(names)} keypoints.")
    points = np.reshape(person.keypoints, (-1, 3))[[names.index(name) for name in COCO_NAMES]]
    return [points[:, :2]] if points[:, 2].all() else []
