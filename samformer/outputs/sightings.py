"""A person on a keyframe, with flat attributes: the unit of COCO and CVAT files."""

from collections.abc import Iterator
from dataclasses import dataclass

from samformer.outputs.timeline import GroupNumbers, Timeline
from samformer.outputs.words import caption, one_line
from samformer.result import Person, Result

NO_GROUP = 0


@dataclass(frozen=True)
class Sighting:
    person: Person
    group: int
    group_score: float
    interactions: str

    @property
    def attributes(self) -> dict[str, float | str]:
        """Those that change from keyframe to keyframe. The prefix keeps a label such as `score` apart."""
        return {
            "score": self.person.score,
            "group_score": self.group_score,
            "interactions": self.interactions,
            **{f"action:{one_line(label)}": score for label, score in self.person.actions.items()},
        }


def sightings(result: Result) -> Iterator[list[Sighting]]:
    """A list for each keyframe."""
    timeline, numbers = Timeline(result), GroupNumbers()
    for frame in result.frames:
        numbered = zip(frame.groups, numbers.next(group.members for group in frame.groups), strict=True)
        groups = {member: (number, group.score) for group, number in numbered for member in group.members}
        going_on = timeline.interactions(frame.time_s)
        yield [
            Sighting(
                person,
                *groups.get(person.id, (NO_GROUP, 0.0)),
                "; ".join(caption(found) for found in going_on if person.id in found.people),
            )
            for person in frame.people
        ]
