"""The experiments' scores as Markdown."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from samformer.metrics.tubes import CONFUSION_SIGMA, SIGMAS, Trial, TubeScores, score_tubes, tube_iou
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


def uncut_table(trials: Mapping[str, Trial], labels: Sequence[str], least: float) -> str:
    """Each true event's best tube IoU, and how many tubes fit none. Only tubes that score `least` or more count."""
    rows = []
    for name, trial in trials.items():
        truth, found = [t for t in trial.truth if t.label in labels], [t for t in trial.found if t.score >= least]
        overlaps = np.reshape([tube_iou(a, b) * (a.label == b.label) for a in found for b in truth], (-1, len(truth)))
        rows.append((name, [*overlaps.max(0, initial=0), len(found) - int((overlaps >= SIGMAS[0]).any(0).sum())]))
    return table("Tube IoU in two_pairs.mp4", [*(tube.label for tube in truth), "Other tubes"], rows)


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
