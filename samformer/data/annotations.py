"""The one annotation type that every dataset is read into."""

from collections.abc import Iterable
from dataclasses import dataclass

from samformer.boxes import Box


@dataclass(frozen=True, slots=True)
class Actor:
    """A true person on one keyframe. `box` is in fractions of the picture; `actions` are label ids.

    Where the keyframe's actions are unknown, `possible` may still narrow them down: the person has no others.
    A group of such people has at least one of them.
    """

    box: Box
    actions: frozenset[int] = frozenset()
    person_id: int = 0
    group_id: int | None = None
    possible: frozenset[int] | None = None


@dataclass(frozen=True, slots=True)
class Keyframe:
    """The truth at one moment of a video. What a dataset does not annotate is unknown, not absent."""

    video: str
    time_s: float
    people: tuple[Actor, ...] = ()
    actions_known: bool = True
    groups_known: bool = True
    boxes_sure: bool = True
    """False where the boxes only say who is meant, and are too rough to learn detection from."""

    @property
    def groups(self) -> list[list[int]]:
        """Each group of two or more, as indices into `people`."""
        members: dict[int, list[int]] = {}
        for index, actor in enumerate(self.people):
            if actor.group_id is not None:
                members.setdefault(actor.group_id, []).append(index)
        return [group for group in members.values() if len(group) > 1]


def by_video(keyframes: Iterable[Keyframe]) -> dict[str, list[Keyframe]]:
    """In order of name, and of time within each video."""
    videos: dict[str, list[Keyframe]] = {}
    for keyframe in sorted(keyframes, key=lambda keyframe: (keyframe.video, keyframe.time_s)):
        videos.setdefault(keyframe.video, []).append(keyframe)
    return videos
