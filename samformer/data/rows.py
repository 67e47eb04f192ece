"""AVA-style rows as columns: the form in which ground truth and detections are scored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from samformer.boxes import Box, as_box
from samformer.data.annotations import Actor, Keyframe
from samformer.result import Frame

Moment = tuple[str, float]
"""A video's name and a second in it."""

NO_ACTION = NO_GROUP = -1
DECIMALS = 6


class _Row(NamedTuple):
    keyframe: int
    box: Box
    action: int
    score: float = 1.0
    person_id: int = 0
    group: int = NO_GROUP
    group_score: float = 1.0


@dataclass(frozen=True, eq=False)
class Rows:
    """N rows on K keyframes, some of which may have none. A row with `NO_ACTION` is a person as such.

    `moments`, `actions_known` and `groups_known` have an entry a keyframe. The rest have an entry a row:
    `keyframe` indexes `moments`, and `box` is (N, 4).
    """

    moments: list[Moment]
    actions_known: np.ndarray
    groups_known: np.ndarray
    keyframe: np.ndarray
    box: np.ndarray
    action: np.ndarray
    score: np.ndarray
    person_id: np.ndarray
    group: np.ndarray
    group_score: np.ndarray

    def __len__(self) -> int:
        return len(self.keyframe)

    def __getitem__(self, index: np.ndarray) -> Rows:
        """Some of the rows, on the same keyframes."""
        return replace(self, **{name: getattr(self, name)[index] for name in _Row._fields})

    @cached_property
    def person(self) -> np.ndarray:
        """For each row, the first row with its keyframe and box. A person is a distinct box."""
        return first_alike(self.keyframe, *self.box.T)


def first_alike(*columns: np.ndarray) -> np.ndarray:
    """For each row, the index of the first row that equals it in every column."""
    # Equal rows mostly come in runs, and hashing only the start of each saves time and memory.
    is_start = np.ones(len(columns[0]), dtype=bool)
    is_start[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    starts = np.flatnonzero(is_start)
    table = pl.DataFrame({str(number): column[starts] for number, column in enumerate(columns)})
    first = table.with_row_index().select(pl.col("index").first().over(table.columns))
    return starts[first.to_series().to_numpy()][is_start.cumsum() - 1]


def truth_rows(keyframes: Iterable[Keyframe]) -> Rows:
    """A row for each action of each person, and one for a person without any."""
    keyframes = list(keyframes)
    rows = [row for index, keyframe in enumerate(keyframes) for row in _true_rows(index, keyframe)]
    return replace(
        _from_rows([(keyframe.video, keyframe.time_s) for keyframe in keyframes], rows),
        actions_known=np.array([keyframe.actions_known for keyframe in keyframes], dtype=bool),
        groups_known=np.array([keyframe.groups_known for keyframe in keyframes], dtype=bool),
    )


def detection_rows(frames: Iterable[tuple[str, Frame]], labels: dict[int, str]) -> Rows:
    """A row for each person, and one for each of their actions that `labels` names.

    `frames` pairs a video's name with a frame whose boxes are fractions. Of a repeated keyframe the first counts.
    """
    distinct: dict[Moment, Frame] = {}
    for video, frame in frames:
        distinct.setdefault((video, frame.time_s), frame)
    rows = [row for index, frame in enumerate(distinct.values()) for row in _detected_rows(index, frame, labels)]
    table = _from_rows(list(distinct), rows)
    return replace(table, score=table.score.round(DECIMALS), group_score=table.group_score.round(DECIMALS))


def concatenate(parts: Iterable[Rows]) -> Rows:
    """Join shards. A keyframe that is in several, as distributed samplers pad them, comes from the first."""
    parts = [_from_rows([], []), *parts]
    starts = np.cumsum([0, *(len(part.moments) for part in parts[:-1])])
    parts = [replace(part, keyframe=part.keyframe + start) for part, start in zip(parts, starts, strict=True)]
    arrays = ("actions_known", "groups_known", *_Row._fields)
    joined = Rows(
        [moment for part in parts for moment in part.moments],
        **{name: np.concatenate([getattr(part, name) for part in parts]) for name in arrays},
    )
    first = {moment: index for index, moment in reversed(list(enumerate(joined.moments)))}
    return on_keyframes(joined, sorted(first.values()))


def on_keyframes(rows: Rows, keyframes: Sequence[int]) -> Rows:
    """Only the given keyframes, numbered in the given order."""
    chosen = np.array(keyframes, dtype=int)
    number = np.full(len(rows.moments), -1)
    number[chosen] = np.arange(len(chosen))
    renumbered = replace(
        rows,
        moments=[rows.moments[index] for index in keyframes],
        actions_known=rows.actions_known[chosen],
        groups_known=rows.groups_known[chosen],
        keyframe=number[rows.keyframe],
    )
    kept = renumbered.keyframe >= 0
    return renumbered if kept.all() else renumbered[kept]


def to_keyframes(truth: Rows) -> list[Keyframe]:
    """The inverse of `truth_rows`. Rows of one keyframe with the same box and person id are one actor."""
    actor = first_alike(truth.person, truth.person_id)
    actions: dict[int, set[int]] = {}
    for row, action in zip(actor.tolist(), truth.action.tolist(), strict=True):
        actions.setdefault(row, set()).add(action)
    group = np.full(len(truth), NO_GROUP)
    np.maximum.at(group, actor, truth.group)
    people: list[list[Actor]] = [[] for _ in truth.moments]
    for row, ids in actions.items():
        group_id = None if group[row] == NO_GROUP else int(group[row])
        people[truth.keyframe[row]].append(
            Actor(as_box(truth.box[row]), frozenset(ids - {NO_ACTION}), int(truth.person_id[row]), group_id)
        )
    return [
        Keyframe(video, time_s, tuple(people[index]), bool(truth.actions_known[index]), bool(truth.groups_known[index]))
        for index, (video, time_s) in enumerate(truth.moments)
    ]


def _true_rows(index: int, keyframe: Keyframe) -> Iterator[_Row]:
    for actor in keyframe.people:
        group = NO_GROUP if actor.group_id is None else actor.group_id
        for action in sorted(actor.actions) or [NO_ACTION]:
            yield _Row(index, actor.box, action, person_id=actor.person_id, group=group)


def _detected_rows(index: int, frame: Frame, labels: dict[int, str]) -> Iterator[_Row]:
    boxes = {person.id: _as_written(person.box) for person in frame.people}
    # By box, not by id: files know a person by their box, and refuse one that is in two groups.
    groups = {boxes[member]: (n, group.score) for n, group in enumerate(frame.groups) for member in group.members}
    for person in frame.people:
        box = _as_written(person.box)
        actions = {action: person.actions[name] for action, name in labels.items() if name in person.actions}
        for action, score in {NO_ACTION: person.score, **actions}.items():
            yield _Row(index, box, action, score, person.id, *groups.get(box, (NO_GROUP, 1.0)))


def _as_written(box: Box) -> Box:
    """Rounded here and not by the writer, so that a file scores exactly as the rows in memory do."""
    return as_box(np.clip(box, 0.0, 1.0).round(DECIMALS))


def _from_rows(moments: list[Moment], rows: list[_Row]) -> Rows:
    return Rows(
        moments,
        actions_known=np.ones(len(moments), dtype=bool),
        groups_known=np.ones(len(moments), dtype=bool),
        keyframe=np.array([row.keyframe for row in rows], dtype=int),
        box=np.array([row.box for row in rows], dtype=float).reshape(-1, 4),
        action=np.array([row.action for row in rows], dtype=int),
        score=np.array([row.score for row in rows], dtype=float),
        person_id=np.array([row.person_id for row in rows], dtype=int),
        group=np.array([row.group for row in rows], dtype=int),
        group_score=np.array([row.group_score for row in rows], dtype=float),
    )
