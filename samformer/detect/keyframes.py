"""From the network's queries to the people and groups of one keyframe."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import torch
from torchvision.ops import nms

from samformer.boxes import as_box, enclosing
from samformer.model.merging import assign
from samformer.model.samformer import Prediction
from samformer.model.spec import ModelSpec
from samformer.result import Frame, Group, Person
from samformer.video.reader import Size

SAME_PERSON_IOU = 0.85
"""High, because the boxes of two people in a hug overlap almost as much as two boxes of one person."""


def wide_open(spec: ModelSpec) -> ModelSpec:
    """For average precision, which ranks by score and gains from doubtful people and groups too."""
    return replace(spec, thresholds=replace(spec.thresholds, person=0.3, group=0.02))


def read_keyframe(prediction: Prediction, spec: ModelSpec, time_s: float) -> Frame:
    """Boxes are fractions of the picture. Ids count from 0, surest person first."""
    scores, boxes = prediction.person_logits.sigmoid(), prediction.person_boxes.clamp(0, 1)
    kept = nms(boxes, scores, SAME_PERSON_IOU)
    kept = kept[scores[kept] >= spec.thresholds.person]
    actions = [
        dict(zip(spec.labels.values(), row, strict=True)) for row in prediction.action_logits[kept].sigmoid().tolist()
    ]
    people = [
        Person(index, as_box(box), score, actions[index])
        for index, (box, score) in enumerate(zip(boxes[kept].tolist(), scores[kept].tolist(), strict=True))
    ]
    return Frame(time_s, people, _groups(prediction, kept, people, spec))


def _groups(prediction: Prediction, kept: torch.Tensor, people: list[Person], spec: ModelSpec) -> list[Group]:
    scores = prediction.group_logits.sigmoid()
    confident = scores >= spec.thresholds.group
    members = assign(prediction.similarity[kept][:, confident], scores[confident], spec.thresholds.member)
    return [
        Group(ids, enclosing([people[i].box for i in ids]), scores[confident][query].item())
        for query, ids in members.items()
    ]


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
