"""Tubes as the interactions and frames of a result."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samformer.boxes import Box, as_box, enclosing
from samformer.dpm.glimpses import STRIDE_S
from samformer.dpm.model import Shape
from samformer.dpm.tubes import STEP_S, STEPS, Tube
from samformer.result import Frame, Group, Interaction, Person, TimedBox
from samformer.video.reader import Size


@dataclass(frozen=True)
class Find:
    """`people` has the doer's and the other's box at each keyframe, by its number."""

    label: str
    score: float
    start_s: float
    end_s: float
    people: dict[int, tuple[Box, Box]]
    mutual: bool

    @staticmethod
    def of(tube: Tube, label: str, chance: float, shape: Shape, mutual: bool, shown: Size, first: int = 0) -> Find:
        """The tube's sheet starts at keyframe `first`."""
        people = {}
        for step, (y, x) in tube.places.items():
            if step % STEPS == 0:
                boxes = (shape.people(tube.sheet.mirrored) + np.tile((x, y), 2)) * tube.sheet.cell_px
                doer, other = boxes.clip(0, shown * 2).round(1)
                people[first + step // STEPS] = as_box(doer), as_box(other)
        start_s, end_s = first * STRIDE_S + STEP_S * np.array([min(tube.places) - 0.5, max(tube.places) + 0.5])
        return Find(label, round(chance, 6), max(float(start_s), 0), float(end_s), people, mutual)


def interactions_of(finds: Sequence[Find], duration_s: float) -> list[Interaction]:
    """The people of find n have the ids 2n and 2n + 1."""
    return [
        Interaction(
            find.label,
            find.score,
            round(find.start_s, 3),
            round(min(find.end_s, duration_s), 3),
            [2 * number, 2 * number + 1],
            [2 * number, 2 * number + 1][: 1 + find.mutual],
            [TimedBox(_time_s(keyframe), enclosing(boxes)) for keyframe, boxes in find.people.items()],
        )
        for number, find in enumerate(finds)
    ]


def frames_of(finds: Sequence[Find], labels: Sequence[str], count: int) -> list[Frame]:
    people, groups = defaultdict(list), defaultdict(list)
    for number, find in enumerate(finds):
        for keyframe, boxes in find.people.items():
            groups[keyframe].append(Group([2 * number, 2 * number + 1], enclosing(boxes), find.score))
            for half, box in enumerate(boxes):
                actions = dict.fromkeys(labels, 0.0) | ({find.label: find.score} if find.mutual or not half else {})
                people[keyframe].append(Person(2 * number + half, box, find.score, actions))
    return [Frame(_time_s(keyframe), people[keyframe], groups[keyframe]) for keyframe in range(count)]


def _time_s(keyframe: int) -> float:
    return round(keyframe * STRIDE_S, 3)
