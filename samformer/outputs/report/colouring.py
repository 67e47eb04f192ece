"""A colour for each interaction and group of a report."""

from collections import defaultdict
from collections.abc import Iterable

from samformer.outputs.colours import free_colour
from samformer.outputs.timeline import GroupNumbers, Timeline
from samformer.result import Result

People = tuple[int, ...]


class Colouring:
    """A group keeps its colour while it lasts, as its bar and its row have only one."""

    def __init__(self, result: Result) -> None:
        timeline, self._numbers = Timeline(result), GroupNumbers()
        starting = defaultdict(list)
        for found in result.interactions:
            starting[found.start_s].append(found)
        self._moments: dict[float, dict[People, str]] = {}
        colours: dict[People, str] = {}
        for time_s in sorted({*starting, *(frame.time_s for frame in result.frames)}):
            named = [_people(found.people) for found in [*timeline.interactions(time_s), *starting[time_s]]]
            busy = {person for people in named for person in people}
            others = [_people(g.members) for g in timeline.keyframe(time_s).groups if busy.isdisjoint(g.members)]
            colours = self._moments[time_s] = self._next(list(dict.fromkeys(named + others)), colours)

    def of(self, people: Iterable[int], time_s: float) -> str | None:
        """At a keyframe or an interaction's start. None for a group that another's interaction stands in for."""
        return self._moments[time_s].get(_people(people))

    def _next(self, groups: list[People], before: dict[People, str]) -> dict[People, str]:
        colours = {people: before[people] for people in groups if people in before}
        for people, number in zip(groups, self._numbers.next(groups), strict=True):
            if people not in colours:
                colours[people] = free_colour(number, colours.values())
        return colours


def _people(people: Iterable[int]) -> People:
    return tuple(sorted(people))
