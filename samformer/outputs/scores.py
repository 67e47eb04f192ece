"""Scores as JSON and as tables."""

import json
from dataclasses import asdict, fields

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from samformer.metrics.alignment import Coverage
from samformer.metrics.evaluation import Scores

TITLES = {
    "mAP": "mAP",
    "AP_G": "AP^G",
    "AP_G_one_group": "AP^G if everyone is one group",
    "AP_P50_per_action": "AP^P_50, per action",
    "AP_P50_class_agnostic": "AP^P_50, class-agnostic",
}


def scores_json(scores: Scores) -> str:
    """One object with every field but the curves."""
    values = {field.name: getattr(scores, field.name) for field in fields(scores) if field.repr}
    return json.dumps(values, default=asdict, indent=2, allow_nan=False)


def print_scores(scores: Scores) -> None:
    """Tables in percent, with the headline figures last, where a terminal leaves them in view."""
    console = Console(highlight=False)
    for table in (_classes(scores), _thresholds(scores), _headlines(scores)):
        if table.row_count:
            console.print(table)
    for note in _notes(scores):
        console.print(note, soft_wrap=True)


def _classes(scores: Scores) -> Table:
    table = _table("Action", "True boxes", "AP %")
    for name, value in scores.per_class.items():
        table.add_row(Text(name), f"{scores.truths_per_class[name]:,}", _percent(value))
    return table


def _thresholds(scores: Scores) -> Table:
    table = _table("IoU^G at least", "AP^G %")
    for threshold, value in scores.AP_G_at.items():
        table.add_row(threshold, _percent(value))
    return table


def _headlines(scores: Scores) -> Table:
    table = _table("Metric", "%", "95% interval") if scores.intervals else _table("Metric", "%")
    for name, title in TITLES.items():
        if (value := getattr(scores, name)) is not None:
            span = [" to ".join(map(_percent, scores.intervals[name]))] if name in scores.intervals else []
            table.add_row(title, _percent(value), *span)
    return table


def _notes(scores: Scores) -> list[str]:
    notes = [_coverage(scores.keyframes)]
    if scores.mAP is None:
        notes.append("No mAP: the ground truth has no action to score.")
    if scores.AP_G is None:
        notes.append("No AP^G: the ground truth has no groups.")
    return notes


def _coverage(keyframes: Coverage) -> str:
    counts = {
        "scored": keyframes.scored,
        "of them not in the detections, so all missed": keyframes.not_in_detections,
        "ignored, as they are not in the ground truth": keyframes.not_in_ground_truth,
        "excluded": keyframes.excluded,
    }
    return "Keyframes: " + "; ".join(f"{count:,} {what}" for what, count in counts.items() if count) + "."


def _table(first: str, *numbers: str) -> Table:
    return Table(first, *(Column(title, justify="right") for title in numbers), box=box.SIMPLE_HEAD)


def _percent(value: float) -> str:
    return f"{100 * value:.2f}"
