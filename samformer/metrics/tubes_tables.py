"""Tube scores as JSON and as Markdown tables."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict

from samformer.metrics.tubes import CONFUSION_SIGMA, SIGMAS, TubeScores, mean_by_sigma


def tubes_json(scores: TubeScores) -> str:
    means = {
        "AuC_single_class": mean_by_sigma(scores.single_class.values()),
        "AuC_multi_class": mean_by_sigma(scores.multi_class.values()),
    }
    return json.dumps(means | asdict(scores), indent=2)


def tubes_text(scores: TubeScores) -> str:
    single, multi = auc_table("Single-class", scores.single_class), auc_table("Multi-class", scores.multi_class)
    return "\n\n".join([single, multi, confusion_table(scores.d_mAP)])


def auc_table(scenario: str, curves: Mapping[str, dict[float, float]]) -> str:
    rows = [*curves.items(), ("Mean", mean_by_sigma(curves.values()))]
    return table(f"{scenario} AuC at σ", map(str, SIGMAS), [(name, curve.values()) for name, curve in rows])


def confusion_table(lost: Mapping[str, dict[str, float]]) -> str:
    rows = [(label, row.values()) for label, row in lost.items()]
    return table(f"d-mAP at σ = {CONFUSION_SIGMA}, lost to", next(iter(lost.values())), rows)


def table(corner: str, columns: Iterable[str], rows: Iterable[tuple[str, Iterable[float]]]) -> str:
    cells = [[corner, *columns], *([name, *map(_cell, values)] for name, values in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths, strict=True))} |" for row in cells)


def _cell(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{value:z.2f}"
