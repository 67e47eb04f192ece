"""From the network's queries to the people and groups of one keyframe."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from samformer.boxes import as_box, enclosing, iou
from samformer.model.parts import Answer
from samformer.model.spec import ModelSpec
from samformer.result import Frame, Group, Person
from samformer.video.reader import Size

SAME_PERSON_IOU = 0.85
"""High, because the boxes of two people in a hug overlap almost as much as two boxes of one person."""
FOLLOW_SCORE = 0.1


def wide_open(spec: ModelSpec) -> ModelSpec:
    """For average precision, which ranks by score and gains from doubtful people and groups too."""
    return replace(spec, thresholds=replace(spec.thresholds, person=0.3, group=0.02))


def read_keyframe(answer: Answer[np.ndarray], spec: ModelSpec, time_s: float) -> Frame:
    """Boxes are fractions of the picture. Ids count from 0, surest person first."""
    scores, boxes = answer.person_scores, answer.person_boxes
    kept = _without_doubles(boxes, scores, spec.thresholds.person)
    actions = [dict(zip(spec.labels.values(), row, strict=True)) for row in answer.action_scores[kept].tolist()]
    people = [Person(id, as_box(boxes[query]), scores[query].item(), actions[id]) for id, query in enumerate(kept)]
    return Frame(time_s, people, _groups(answer, kept, people, spec))


def _without_doubles(boxes: np.ndarray, scores: np.ndarray, least: float) -> list[int]:
    kept: list[int] = []
    for query in np.argsort(-scores, kind="stable")[: (scores >= least).sum()].tolist():
        if iou(boxes[query], boxes[kept]).max(initial=0) <= SAME_PERSON_IOU:
            kept.append(query)
    return kept


def _groups(answer: Answer[np.ndarray], kept: list[int], people: list[Person], spec: ModelSpec) -> list[Group]:
    confident = answer.group_scores >= spec.thresholds.group
    scores = answer.group_scores[confident]
    members = assign(answer.similarity[kept][:, confident], scores, spec.thresholds.member)
    return [Group(ids, enclosing([people[i].box for i in ids]), scores[query].item()) for query, ids in members.items()]


def assign(similarity: np.ndarray, scores: np.ndarray, threshold: float) -> dict[int, list[int]]:
    """Put each person in one group, given θ̂ (P, G) and the groups' scores (G,). Groups of one are dropped.

    Of the groups whose θ̂ passes, a person takes the best by θ̂ × score. By θ̂ alone, two queries that
    found the same group could take a member each, and both be dropped. Someone left alone in a fair group,
    whose partner went to a surer one, follows them there: that is how a group of three often shows.
    """
    members: dict[int, list[int]] = {}
    for person, row in enumerate((similarity * (similarity >= threshold) * scores).tolist()):
        if any(row):
            members.setdefault(row.index(max(row)), []).append(person)
    homes = {person: group for group, people in members.items() if len(people) > 1 for person in people}
    for group, people in members.items():
        partners = [person for person in homes if similarity[person, group] >= threshold]
        if len(people) == 1 and len(partners) == 1 and scores[group] >= FOLLOW_SCORE:
            members[homes[partners[0]]] += people
    return {group: people for group, people in members.items() if len(people) > 1}


def in_pixels(frame: Frame, ids: Mapping[int, int], size: Size) -> Frame:
    """The frame as users get it: the people that `ids` gives a track, in pixels and without idle digits."""
    people = {
        person.id: Person(
            ids[person.id],
            as_box(np.multiply(person.box, size * 2).round(1)),
            round(person.score, 4),
            {label: round(score, 4) for label, score in person.actions.items()},
        )
        for person in frame.people
        if person.id in ids
    }
    groups = [
        Group(sorted(p.id for p in members), enclosing([p.box for p in members]), round(group.score, 4))
        for group in frame.groups
        if len(members := [people[index] for index in group.members if index in people]) > 1
    ]
    return Frame(round(frame.time_s, 3), sorted(people.values(), key=lambda person: person.id), groups)
