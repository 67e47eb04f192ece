"""Makes one interaction of several that tell of the same event."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import replace

from samformer.boxes import Box, enclosing
from samformer.result import Frame, Interaction, TimedBox

PAUSE_S = 0.25


def joined(interactions: Iterable[Interaction], frames: Sequence[Frame]) -> list[Interaction]:
    """In order of start. Where someone does the same thing with two others at once, all three do it together."""
    found: list[Interaction] = []
    going: list[int] = []
    for new in _unbroken(interactions):
        going = [place for place in going if found[place].end_s > new.start_s]
        if (place := next((place for place in going if _at_once(found[place], new, frames)), None)) is None:
            going.append(len(found))
            found.append(new)
        else:
            found[place] = _as_one(found[place], new)
    return found


def _unbroken(interactions: Iterable[Interaction]) -> list[Interaction]:
    """Where the same people do the same thing twice without a pause, they do it once."""
    found: list[Interaction] = []
    latest: dict[tuple[str, tuple[int, ...]], int] = {}
    for new in sorted(interactions, key=lambda interaction: (interaction.start_s, interaction.people)):
        place = latest.get(key := (new.label, tuple(new.people)))
        if place is None or new.start_s > found[place].end_s + PAUSE_S:
            latest[key] = len(found)
            found.append(new)
        else:
            found[place] = _as_one(found[place], new)
    return found


def _at_once(first: Interaction, second: Interaction, frames: Sequence[Frame]) -> bool:
    shared_s = min(first.end_s, second.end_s) - second.start_s
    shorter_s = min(first.end_s - first.start_s, second.end_s - second.start_s)
    if first.label != second.label or {*first.people}.isdisjoint(second.people) or shared_s <= shorter_s / 2:
        return False
    # People who are never seen side by side may be one person with two ids.
    span = (bisect(frames, time_s, key=lambda frame: frame.time_s) for time_s in (first.start_s - 1, second.end_s + 1))
    return any({*first.people, *second.people} <= {p.id for p in frame.people} for frame in frames[slice(*span)])


def _as_one(first: Interaction, second: Interaction) -> Interaction:
    boxes: dict[float, list[Box]] = {}
    for timed in [*first.boxes, *second.boxes]:
        boxes.setdefault(timed.time_s, []).append(timed.box)
    surer, other = sorted([first, second], key=lambda interaction: -interaction.score)
    return replace(
        surer,
        start_s=first.start_s,
        end_s=max(first.end_s, second.end_s),
        people=sorted({*first.people, *second.people}),
        doers=sorted({*surer.doers, *(doer for doer in other.doers if doer not in surer.people)}),
        boxes=[TimedBox(time_s, enclosing(boxes[time_s])) for time_s in sorted(boxes)],
    )
