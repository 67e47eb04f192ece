"""`video`: the source with people, groups and interactions drawn on."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from samformer.outputs.colours import free_colour
from samformer.outputs.overlay import Figure, Overlay, Party
from samformer.outputs.source import open_source
from samformer.outputs.timeline import GroupNumbers, Timeline
from samformer.outputs.words import caption, one_line
from samformer.progress import progress_bar
from samformer.result import Person, Result
from samformer.video.writer import reencode

LIKELY = 0.5


def write_annotated_video(result: Result, path: Path) -> None:
    video, timeline, numbers = open_source(result), Timeline(result), GroupNumbers()
    overlay = Overlay(video.size)
    with progress_bar() as bar:
        task = bar.add_task(path.name, total=result.video.duration_s)

        def draw(pixels: np.ndarray, time_s: float) -> np.ndarray:
            bar.update(task, completed=time_s)
            parties = _parties(timeline, numbers, time_s)
            return overlay.draw(pixels, _figures(timeline, parties, time_s), parties)

        reencode(video, path, video.size, draw)


def _figures(timeline: Timeline, parties: list[Party], time_s: float) -> dict[int, Figure]:
    boxes, captioned = timeline.boxes(time_s), {id_ for party in parties if party.captions for id_ in party.people}
    people = timeline.keyframe(time_s).people
    return {p.id: Figure(str(p.id) if p.id in captioned else _with_action(p), boxes[p.id]) for p in people}


def _with_action(person: Person) -> str:
    """One person's actions, such as pointing, make no interaction, and would otherwise not be seen."""
    label, score = max(person.actions.items(), key=lambda action: action[1], default=("", 0.0))
    return f"{person.id} {one_line(label)}" if score >= LIKELY else str(person.id)


def _parties(timeline: Timeline, numbers: GroupNumbers, time_s: float) -> list[Party]:
    """The people of each interaction, and the groups that have none."""
    captions: dict[tuple[int, ...], list[str]] = {}
    for interaction in timeline.interactions(time_s):
        captions.setdefault(tuple(sorted(interaction.people)), []).append(caption(interaction))
    busy = {person for people in captions for person in people}
    captions |= {
        tuple(group.members): [] for group in timeline.keyframe(time_s).groups if busy.isdisjoint(group.members)
    }
    colours = _colours(numbers.next(captions))
    return [Party(people, colour, texts) for (people, texts), colour in zip(captions.items(), colours, strict=True)]


def _colours(numbers: list[int]) -> Iterator[str]:
    taken: set[str] = set()
    for number in numbers:
        taken.add(colour := free_colour(number, taken))
        yield colour
