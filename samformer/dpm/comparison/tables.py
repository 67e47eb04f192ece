"""The experiments' scores as Markdown."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from samformer.metrics.tubes import CONFUSION_SIGMA, SIGMAS, Trial, TubeScores, count_right, score_tubes, tube_iou
from samformer.metrics.tubes_tables import confusion_table, table

CONFUSIONS_OF = ("hog", "hog+hof+mbh")


def score_tables(trials: Mapping[str, Sequence[Sequence[Trial]]], labels: Sequence[str]) -> Iterator[str]:
    """`trials` has each experiment's folds."""
    scores = {name: list(map(score_tubes, folds)) for name, folds in trials.items()}
    curves = {name: _curves(folds, labels) for name, folds in scores.items()}
    columns = [f"{scenario} {sigma}" for scenario in ("SC", "MC") for sigma in SIGMAS]
    yield table("Mean AuC", columns, [(name, curve.mean(1).ravel()) for name, curve in curves.items()])
    columns = [f"{scenario} {label}" for scenario in ("SC", "MC") for label in labels]
    rows = [(name, curve[..., SIGMAS.index(CONFUSION_SIGMA)].ravel()) for name, curve in curves.items()]
    yield table(f"AuC at σ = {CONFUSION_SIGMA}", columns, rows)
    for name in (name for name in CONFUSIONS_OF if name in scores):
        yield f"{name}:\n\n{confusion_table({label: _mean_losses(scores[name], label) for label in labels})}"


def counts_table(trials: Mapping[str, Sequence[Sequence[Trial]]], labels: Sequence[str], least: float) -> str:
    """What a user sees, who is shown only the tubes that score `least` or more."""
    rows = []
    for name, folds in trials.items():
        shown = [_shown(trial, labels, least) for fold in folds for trial in fold]
        right = sum(count_right(trial, CONFUSION_SIGMA) for trial in shown)
        rows.append((name, [sum(len(t.truth) for t in shown), right, sum(len(t.found) for t in shown) - right]))
    return table(f"From a score of {least}, at σ = {CONFUSION_SIGMA}", ["Events", "Found", "Other tubes"], rows)


def uncut_table(trials: Mapping[str, Trial], labels: Sequence[str], least: float) -> str:
    """Each true event's best tube IoU, and how many tubes fit none. Only tubes that score `least` or more count."""
    rows = []
    for name, trial in trials.items():
        shown = _shown(trial, labels, least)
        best = [max((tube_iou(a, b) for a in shown.found if a.label == b.label), default=0.0) for b in shown.truth]
        rows.append((name, [*best, len(shown.found) - count_right(shown, SIGMAS[0])]))
    return table("Tube IoU in two_pairs.mp4", [*(tube.label for tube in shown.truth), "Other tubes"], rows)


def _shown(trial: Trial, labels: Sequence[str], least: float) -> Trial:
    return Trial([t for t in trial.truth if t.label in labels], [t for t in trial.found if t.score >= least])


def _curves(folds: Sequence[TubeScores], labels: Sequence[str]) -> np.ndarray:
    """(scenario, label, σ). A fold counts for the labels that it has."""
    return np.array(
        [
            [np.mean([list(fold[label].values()) for fold in scenario if label in fold], 0) for label in labels]
            for scenario in ([fold.single_class for fold in folds], [fold.multi_class for fold in folds])
        ]
    )


def _mean_losses(folds: Sequence[TubeScores], label: str) -> dict[str, float]:
    rows = [fold.d_mAP[label] for fold in folds if label in fold.d_mAP]
    return {other: float(np.mean([row[other] for row in rows if other in row])) for other in sorted(set().union(*rows))}
