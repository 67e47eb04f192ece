"""The people of one keyframe, as the project stores them and the page edits them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, TypeAdapter, model_validator
from pydantic.dataclasses import dataclass

from samformer.data.annotations import Actor
from samformer.data.ava_checks import LARGEST_ID, MARGIN

Corner = Annotated[float, Field(ge=-MARGIN, le=1 + MARGIN)]


@dataclass(frozen=True, slots=True)
class Person:
    """It holds only what a ground-truth CSV may, so that every export can be read."""

    box: tuple[Corner, Corner, Corner, Corner]
    actions: frozenset[int]
    track: Annotated[int, Field(ge=-LARGEST_ID, le=LARGEST_ID)]
    group: Annotated[int, Field(ge=0, le=LARGEST_ID)] | None

    @model_validator(mode="after")
    def _corners_are_in_order(self) -> Self:
        if self.box[0] > self.box[2] or self.box[1] > self.box[3]:
            raise ValueError("a box is left, top, right, bottom")
        return self


People = tuple[Person, ...]
_PEOPLE = TypeAdapter(People)


def to_text(people: People) -> str:
    return _PEOPLE.dump_json(people).decode()


def from_text(text: str) -> People:
    return _PEOPLE.validate_json(text)


def from_actors(actors: Iterable[Actor]) -> People:
    return tuple(Person(actor.box, actor.actions, actor.person_id, actor.group_id) for actor in actors)


def to_actors(people: People) -> tuple[Actor, ...]:
    groups = numbered([person.group for person in people])
    return tuple(Actor(p.box, p.actions, p.track, group) for p, group in zip(people, groups, strict=True))


def numbered(groups: Sequence[int | None]) -> list[int | None]:
    """Each person's group, counted from 0 in order of appearance. Whoever is alone in a group is in none."""
    real = [group for group, size in Counter(groups).items() if group is not None and size > 1]
    return [real.index(group) if group in real else None for group in groups]


def regrouped(people: People, groups: Sequence[int | None]) -> People:
    return tuple(replace(person, group=group) for person, group in zip(people, groups, strict=True))


def alike(one: People, other: People) -> bool:
    """The same people with the same actions in the same groups, in any order and numbering."""
    return _parties(one, with_details=True) == _parties(other, with_details=True)


def grouped_alike(one: People, other: People) -> bool:
    """The same tracks are together, whatever became of their boxes and actions."""
    mine, theirs = ({party for party in _parties(p, with_details=False) if len(party) > 1} for p in (one, other))
    return mine == theirs


def _parties(people: People, with_details: bool) -> Counter[tuple]:
    """Each group, and each person outside one."""
    parties: dict[int, list[tuple]] = {}
    for index, person in enumerate(people):
        details = (person.box, tuple(sorted(person.actions))) if with_details else ()
        parties.setdefault(-1 - index if person.group is None else person.group, []).append((person.track, *details))
    return Counter(tuple(sorted(party)) for party in parties.values())
