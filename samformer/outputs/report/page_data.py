"""A result in the form that the report's scripts read."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from samformer.outputs.report.colouring import Colouring
from samformer.outputs.report.facts import label_counts
from samformer.outputs.report.media import Media
from samformer.outputs.report.rendering import link
from samformer.outputs.report.stills import STILL_SIZE, images, still_of
from samformer.outputs.words import who
from samformer.result import Frame, Interaction, Person, Result

Json = dict[str, Any]

CARRIED_STILLS = 100
"""Each costs a seek and some 6 kB. The page takes any others from the video, when they come into sight."""
SHOWN_ACTION_SCORE = 0.5


def page_data(result: Result, media: Media, page: Path) -> Json:
    interactions = sorted(result.interactions, key=lambda found: found.start_s)
    stills, colours = _stills(interactions, result, media), Colouring(result)
    return {
        "width": result.video.width,
        "height": result.video.height,
        "duration": result.video.duration_s,
        # The second serves a page that has moved without its video.
        "sources": [link(media.path, page), media.path.absolute().as_uri()] if media.path else [],
        "offset": media.offset_s,
        "stillSize": STILL_SIZE,
        "labels": list(label_counts(result)),
        "interactions": [_interaction(*both, colours) for both in zip(interactions, stills, strict=True)],
        "frames": [_frame(frame, colours) for frame in result.frames],
    }


def _stills(interactions: Sequence[Interaction], result: Result, media: Media) -> list[Json]:
    stills = [still_of(found, result.video) for found in interactions]
    best = sorted(range(len(stills)), key=lambda place: -interactions[place].score)[:CARRIED_STILLS]
    carried = images(media.path, [stills[place] for place in best]) if media.path and best else {}
    return [{"image": carried[s]} if s in carried else {"time": s.time_s, "region": s.region} for s in stills]


def _interaction(found: Interaction, still: Json, colours: Colouring) -> Json:
    return {
        "label": found.label,
        "score": found.score,
        "start": found.start_s,
        "end": found.end_s,
        "people": found.people,
        "doers": found.doers,
        "who": who(found),
        "colour": colours.of(found.people, found.start_s),
        "still": still,
    }


def _frame(frame: Frame, colours: Colouring) -> Json:
    coloured = ((group.members, colours.of(group.members, frame.time_s)) for group in frame.groups)
    groups = [{"people": members, "colour": colour} for members, colour in coloured if colour]
    return {"time": frame.time_s, "people": [_person(person) for person in frame.people], "groups": groups}


def _person(person: Person) -> list[Any]:
    """Id, box, and the best action if it is likely. A list, because a long video has a hundred thousand."""
    label = max(person.actions, key=person.actions.__getitem__, default=None)
    action = [label] if label is not None and person.actions[label] >= SHOWN_ACTION_SCORE else []
    return [person.id, [round(side) for side in person.box], *action]
