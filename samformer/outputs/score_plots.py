"""Precision-recall plots."""

import math
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from samformer.files import whole_file
from samformer.metrics.evaluation import Scores
from samformer.metrics.ranking import Curve

COLUMNS = 6


def write_plots(scores: Scores, folder: Path) -> list[Path]:
    """`actions.png` and `groups.png`, each only if the ground truth has something to score it on."""
    figures = {}
    if scores.class_curves:
        figures[folder / "actions.png"] = _actions(scores)
    if scores.group_curves:
        figures[folder / "groups.png"] = _groups(scores)
    for path, figure in figures.items():
        with whole_file(path) as scratch:
            figure.savefig(scratch, dpi=120, bbox_inches="tight")
    return list(figures)


def _actions(scores: Scores) -> Figure:
    """A panel an action, since dozens of curves on one cannot be told apart."""
    columns = min(COLUMNS, len(scores.class_curves))
    rows = math.ceil(len(scores.class_curves) / columns)
    figure = Figure(figsize=(3 * columns, 3 * rows))
    figure.subplots_adjust(hspace=0.5, wspace=0.4)
    for place, (name, curve) in enumerate(scores.class_curves.items(), start=1):
        axes = _axes(figure, rows, columns, place)
        axes.set_title(f"{name}\nAP {scores.per_class[name]:.1%}", fontsize=9, parse_math=False)
        _draw(axes, curve, name)
    return figure


def _groups(scores: Scores) -> Figure:
    figure = Figure(figsize=(6, 5))
    axes = _axes(figure, 1, 1, 1)
    axes.set_title(f"Groups: AP$^G$ {scores.AP_G:.1%}, or {scores.AP_G_one_group:.1%} if everyone is one group")
    for place, (threshold, curve) in enumerate(scores.group_curves.items()):
        # Each line is thinner than the last, because with small groups several coincide.
        _draw(axes, curve, f"IoU$^G$ ≥ {threshold}: {scores.AP_G_at[threshold]:.1%}", width=8.5 - 1.5 * place)
    axes.legend()
    return figure


def _axes(figure: Figure, rows: int, columns: int, place: int) -> Axes:
    axes = figure.add_subplot(rows, columns, place, xlim=(0, 1), ylim=(0, 1.02), xlabel="Recall", ylabel="Precision")
    axes.grid(alpha=0.3)
    return axes


def _draw(axes: Axes, curve: Curve, label: str, width: float = 1.5) -> None:
    """The steps whose area is the AP, down to zero at the highest recall."""
    axes.stairs(np.append(curve.precision, 0), [0, *curve.recall, 1], baseline=None, label=label, linewidth=width)
