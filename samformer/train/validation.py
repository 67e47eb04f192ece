"""Validation figures, from the code that `samformer eval` runs."""

from collections.abc import Sequence
from dataclasses import replace

from samformer.data.annotations import Keyframe
from samformer.data.rows import detection_rows, truth_rows
from samformer.metrics.evaluation import evaluate
from samformer.result import Frame

Seen = dict[int, tuple[Sequence[Keyframe], Frame]]
"""By example number: the parts of its truth, and what the model found."""


def validation_figures(seen: Seen, labels: dict[int, str]) -> dict[str, float]:
    """mAP and AP^G where the truth has actions and groups, and `score`, their mean."""
    numbers = sorted(seen)
    truth = truth_rows(_joined(str(number), seen[number][0]) for number in numbers)
    found = detection_rows(((str(number), seen[number][1]) for number in numbers), labels)
    scores = evaluate(truth, found, labels)
    figures = {name: value for name in ("mAP", "AP_G") if (value := getattr(scores, name)) is not None}
    return figures | {"score": sum(figures.values()) / max(len(figures), 1)}


def _joined(name: str, parts: Sequence[Keyframe]) -> Keyframe:
    people = [
        replace(actor, group_id=None if actor.group_id is None else actor.group_id * len(parts) + number)
        for number, part in enumerate(parts)
        for actor in part.people
    ]
    peopled = [part for part in parts if part.people]
    actions_known, groups_known = all(p.actions_known for p in peopled), all(p.groups_known for p in peopled)
    return Keyframe(name, 0.0, tuple(people), actions_known, groups_known)
