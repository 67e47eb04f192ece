"""Who is where at any moment, between keyframes too."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from samformer.boxes import Box, as_box
from samformer.result import Frame, Interaction, Result


class Timeline:
    def __init__(self, result: Result) -> None:
        self._frames, self._interactions = result.frames or [Frame(0.0, [], [])], result.interactions
        self._starts_s, self._ends_s = np.reshape([(i.start_s, i.end_s) for i in result.interactions], (-1, 2)).T

    def interactions(self, time_s: float) -> list[Interaction]:
        going_on = (self._starts_s <= time_s) & (time_s < self._ends_s)
        return [self._interactions[index] for index in np.flatnonzero(going_on)]

    def keyframe(self, time_s: float) -> Frame:
        """The nearest one."""
        before, after, share = self._between(time_s)
        return before if share < 0.5 else after

    def boxes(self, time_s: float) -> dict[int, Box]:
        """The people of the nearest keyframe. Those who are in the one on the other side too move evenly between."""
        before, after, share = self._between(time_s)
        boxes = {person.id: person.box for person in self.keyframe(time_s).people}
        starts, ends = ({person.id: np.array(person.box) for person in frame.people} for frame in (before, after))
        return boxes | {id_: as_box(starts[id_] + share * (ends[id_] - starts[id_])) for id_ in starts.keys() & ends}

    def _between(self, time_s: float) -> tuple[Frame, Frame, float]:
        index = bisect_right(self._frames, time_s, key=lambda frame: frame.time_s)
        before, after = self._frames[max(index - 1, 0)], self._frames[min(index, len(self._frames) - 1)]
        return before, after, 0.0 if before is after else (time_s - before.time_s) / (after.time_s - before.time_s)


class GroupNumbers:
    """Numbers from 1 that last: a group takes the number of an earlier one with which it shares two members."""

    def __init__(self) -> None:
        self._by_pair: dict[tuple[int, int], int] = {}
        self._count = 0

    def next(self, groups: Iterable[Sequence[int]]) -> list[int]:
        """Distinct numbers for the groups of the next moment."""
        numbers: list[int] = []
        for members in groups:
            pairs = list(combinations(sorted(members), 2))
            free = {self._by_pair[pair] for pair in pairs if pair in self._by_pair} - {*numbers}
            numbers.append(min(free, default=self._count + 1))
            self._count = max(self._count, numbers[-1])
            self._by_pair |= dict.fromkeys(pairs, numbers[-1])
        return numbers


def span_ms(interaction: Interaction) -> tuple[int, int]:
    """Start and end in whole milliseconds, at least one apart, as ELAN and WebVTT need them."""
    start = max(round(1000 * interaction.start_s), 0)
    return start, max(round(1000 * interaction.end_s), start + 1)
