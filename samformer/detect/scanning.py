"""Labels that the network does not know: each second, X-CLIP looks at every group and close pair."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from samformer.boxes import enclosing, iof
from samformer.detect.nearness import close_pairs
from samformer.detect.viewing import Spot
from samformer.result import Frame, Group

STEP_S = 1.0
MOST_SUBJECTS = 6
"""A second, so that a crowd takes bounded time. Groups come first, and then the nearest pairs."""
SEEN_SHARE = 0.7


@dataclass(frozen=True)
class Subject:
    """Some people at the moment of `spot`, which stands for the keyframes `indices`."""

    members: tuple[int, ...]
    spot: Spot
    indices: range


def subjects_in(frames: Sequence[Frame], alone_too: bool = False) -> list[Subject]:
    """With `alone_too`, the people who are near nobody are subjects as well."""
    found = []
    for indices in _seconds(frames):
        # Of the keyframes with the most people, the middle one: in the others, two may be seen as one.
        middle = (indices[0] + indices[-1] + 0.5) / 2
        frame = frames[min(indices, key=lambda i: (len(frames[i].people) < 2, abs(i - middle)))]
        boxes = {person.id: person.box for person in frame.people}
        ids = list(boxes)
        casts = [tuple(group.members) for group in frame.groups]
        casts += [tuple(sorted((ids[a], ids[b]))) for a, b in close_pairs(np.array(list(boxes.values())))]
        casts += [(id,) for id in ids if alone_too and not any(id in cast for cast in casts)]
        for cast in list(dict.fromkeys(casts))[:MOST_SUBJECTS]:
            found.append(Subject(cast, Spot(frame.time_s, enclosing([boxes[id] for id in cast])), indices))
    return found


def marked(
    frames: Sequence[Frame], subjects: Sequence[Subject], labels: Sequence[str], chances: np.ndarray
) -> list[Frame]:
    """The frames with the scan's `chances` (subjects, labels) in place of the network's actions and groups."""
    chosen: dict[int, list[int]] = {}
    for number in np.argsort(-chances.max(1), kind="stable").tolist():
        subject = subjects[number]
        rivals = chosen.get(subject.indices[0], [])
        if not any(_explains(subjects[r], subject, chances[r].argmax() == chances[number].argmax()) for r in rivals):
            for index in subject.indices:
                chosen.setdefault(index, []).append(number)
    return [
        _marked_frame(frame, {subjects[n].members: chances[n] for n in chosen.get(index, [])}, labels)
        for index, frame in enumerate(frames)
    ]


def _explains(surer: Subject, other: Subject, same_label: bool) -> bool:
    """A person does one thing at a time, and a crop that shows an event behind its own people is not a second one."""
    shown = iof(np.array(surer.spot.box), np.array(other.spot.box)) > SEEN_SHARE
    return bool({*surer.members} & {*other.members}) or bool(same_label and shown)


def _marked_frame(frame: Frame, casts: dict[tuple[int, ...], np.ndarray], labels: Sequence[str]) -> Frame:
    scores = {member: chances.astype(float).round(4).tolist() for cast, chances in casts.items() for member in cast}
    nothing = [0.0] * len(labels)
    people = [replace(p, actions=dict(zip(labels, scores.get(p.id, nothing), strict=True))) for p in frame.people]
    present = ([person for person in people if person.id in cast] for cast in casts)
    groups = [
        Group([p.id for p in members], enclosing([p.box for p in members]), max(scores[members[0].id]))
        for members in present
        if len(members) > 1
    ]
    return Frame(frame.time_s, people, groups)


def starts_a_second(frame: Frame, last_start: Frame) -> bool:
    return frame.time_s - last_start.time_s > 0.9 * STEP_S


def _seconds(frames: Sequence[Frame]) -> Iterator[range]:
    start = 0
    for index in range(1, len(frames)):
        if starts_a_second(frames[index], frames[start]):
            yield range(start, index)
            start = index
    yield range(start, len(frames))
