"""Social-CAD's social groups and actions. Labels only: they serve to score, not to train."""

from collections.abc import Sequence
from pathlib import Path

from samformer.boxes import Box, as_box
from samformer.data.annotations import Actor, Keyframe
from samformer.data.dataset import Dataset
from samformer.data.word_lines import Line, read_lines
from samformer.errors import AnnotationError

LABELS = {2: "crossing", 3: "waiting", 4: "queueing", 5: "walking", 6: "talking"}
NO_ACTION = 1
SEQUENCES = range(1, 45)

# The files give no picture size, and boxes reach past the picture. Fractions of a square that holds
# them all keep every IoU as it is, which clipping at a guessed size would not.
CANVAS_START, CANVAS_SIDE = -100, 1000


def read_social_cad(folder: str | Path, sequences: Sequence[int] = SEQUENCES, without: Sequence[int] = ()) -> Dataset:
    """`<folder>/<n>_annotations.txt` as the videos `seq01` and so on. The frame number stands for the time."""
    chosen = [sequence for sequence in sequences if sequence not in without]
    return Dataset(dict(LABELS), [keyframe for sequence in chosen for keyframe in _keyframes(folder, sequence)], {})


def _keyframes(folder: str | Path, sequence: int) -> list[Keyframe]:
    path = Path(folder, f"{sequence}_annotations.txt")
    people: dict[int, list[Actor]] = {}
    for line in read_lines(path):
        line.expect("frame x1 y1 x2 y2 action social_activity track group")
        people.setdefault(line.integer(0, "the frame"), []).append(_actor(line))
    if not people:
        raise AnnotationError(f"{path}: the file is empty.")
    return [Keyframe(f"seq{sequence:02d}", float(frame), tuple(people[frame])) for frame in sorted(people)]


def _actor(line: Line) -> Actor:
    action = line.integer(5, "the action")
    if action != NO_ACTION and action not in LABELS:
        raise line.error(f"the action is {action}, and must be from 1 to 6.")
    actions = frozenset({action} - {NO_ACTION})
    return Actor(_box(line), actions, line.integer(7, "the track"), line.integer(8, "the group"))


def _box(line: Line) -> Box:
    fractions = [(pixel - CANVAS_START) / CANVAS_SIDE for pixel in line.box(1)]
    if min(fractions) < 0 or max(fractions) > 1:
        raise line.error(f"the box reaches outside pixels {CANVAS_START} to {CANVAS_START + CANVAS_SIDE}.")
    return as_box(fractions)
