"""Judges the interactions in a result: against a clip of one event, or against a scene's listed events."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from samformer.boxes import enclosing, iou
from samformer.data.annotations import Keyframe
from samformer.data.events import Event
from samformer.result import Interaction, Result

SAME_PERSON_IOU = 0.5
SAME_EVENT_IOU = 0.3
"""Low, because an event's true box is a loose one around its whole course."""
SAME_TIME_IOU = 0.3


@dataclass(frozen=True)
class Verdict:
    """The label of a clip's top interaction, and whether its people and its doers are the true ones."""

    label: str | None = None
    right_people: bool = False
    right_doers: bool = False


def judge_clip(result: Result, truth: Sequence[Keyframe]) -> Verdict:
    """`truth` holds tracked people, and one group."""
    if not result.interactions:
        return Verdict()
    top = max(result.interactions, key=lambda interaction: interaction.score)
    actors = [actor for keyframe in truth for actor in keyframe.people]
    who = _true_ids(top, result, truth)
    return Verdict(
        top.label,
        Counter(map(who.get, top.people)) == Counter({a.person_id for a in actors if a.group_id is not None}),
        Counter(map(who.get, top.doers)) == Counter({a.person_id for a in actors if a.actions}),
    )


def find_events(result: Result, events: Sequence[Event]) -> dict[Event, Interaction]:
    """In falling order of score, each interaction takes the first free event that it fits."""
    found: dict[Event, Interaction] = {}
    for interaction in sorted(result.interactions, key=lambda interaction: -interaction.score):
        if event := next((e for e in events if e not in found and _fits(interaction, e)), None):
            found[event] = interaction
    return found


def peak_actions(result: Result) -> dict[str, float]:
    """For each label, the highest person's score × action's score."""
    people = [person for frame in result.frames for person in frame.people]
    return {label: max((p.score * p.actions[label] for p in people), default=0.0) for label in result.model.actions}


def roc_auc(positives: Sequence[float], negatives: Sequence[float]) -> float:
    """The chance that a positive scores above a negative. A tie counts half."""
    return float(np.sign(np.subtract.outer(positives, negatives)).mean() + 1) / 2


def _fits(interaction: Interaction, event: Event) -> bool:
    during = [timed.box for timed in interaction.boxes if event.start_s <= timed.time_s <= event.end_s]
    shared_s = min(interaction.end_s, event.end_s) - max(interaction.start_s, event.start_s)
    either_s = max(interaction.end_s, event.end_s) - min(interaction.start_s, event.start_s)
    if interaction.label != event.label or not during or shared_s < SAME_TIME_IOU * either_s:
        return False
    return bool(iou(np.array(enclosing(during)), np.array(event.box)) >= SAME_EVENT_IOU)


def _true_ids(interaction: Interaction, result: Result, truth: Sequence[Keyframe]) -> dict[int, int]:
    """For each of the interaction's people, the true track that their box matches on most of its keyframes."""
    votes: dict[int, Counter[int]] = {}
    for frame in (frame for frame in result.frames if interaction.start_s <= frame.time_s <= interaction.end_s):
        actors = min(truth, key=lambda keyframe: abs(keyframe.time_s - frame.time_s)).people
        people = [person for person in frame.people if person.id in interaction.people]
        boxes = np.reshape([p.box for p in people], (-1, 1, 4)) / ((result.video.width, result.video.height) * 2)
        overlaps = iou(boxes, np.reshape([actor.box for actor in actors], (-1, 4)))
        for row, column in zip(*linear_sum_assignment(-overlaps), strict=True):
            if overlaps[row, column] >= SAME_PERSON_IOU:
                votes.setdefault(people[row].id, Counter())[actors[column].person_id] += 1
    return {person: counts.most_common(1)[0][0] for person, counts in votes.items()}
