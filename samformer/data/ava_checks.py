"""The columns of AVA-style files, and what their cells must hold."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from samformer.data.csv_cells import SURPLUS, CsvFile
from samformer.data.rows import NO_GROUP, Rows, first_alike
from samformer.errors import AnnotationError

MOMENT = ("video", "second")
CORNERS = ("x1", "y1", "x2", "y2")
TRUTH = (*MOMENT, *CORNERS, "action_id", "person_id", "group_id")
DETECTIONS = (*MOMENT, *CORNERS, "action_id", "score", "group_id", "group_score")
UNKNOWN = "?"
MAY_BE_UNKNOWN = ("action_id", "group_id")
# Detectors and some datasets let a box reach past the picture, but not this far.
MARGIN = 0.5
LARGEST_ID = 2**53


class Rule(NamedTuple):
    """`message` is formatted with the row's cells, by their names with `_text` added."""

    broken: pl.Expr
    message: str


def read_table(file: CsvFile) -> pl.DataFrame:
    """`line`, `video`, the other columns as numbers, and `<column>_unknown` for those that may hold `?`."""
    return pl.concat(_parse(cells, file) for cells in file.chunks())


def check_groups(rows: Rows, lines: np.ndarray, path: Path) -> None:
    """A person is in one group at most, and a group has one score."""
    grouped = np.flatnonzero(rows.group != NO_GROUP)
    keyframe, group, score = rows.keyframe[grouped], rows.group[grouped], rows.group_score[grouped]
    two_groups = "this box is in group {} here and in group {} on line {}. A person can be in one group only."
    two_scores = "this group has the group_score {} here and {} on line {}. A group has one score."
    _check_alike(group, first_alike(rows.person[grouped]), lines[grouped], path, two_groups)
    _check_alike(score, first_alike(keyframe, group), lines[grouped], path, two_scores)


def _check_alike(values: np.ndarray, first: np.ndarray, lines: np.ndarray, path: Path, message: str) -> None:
    if len(clashes := np.flatnonzero(values != values[first])):
        here, there = clashes[0], first[clashes[0]]
        raise AnnotationError(
            f"{path}, line {lines[here]}: {message.format(values[here], values[there], lines[there])}"
        )


def _parse(cells: pl.DataFrame, file: CsvFile) -> pl.DataFrame:
    numeric = file.columns[1:]
    decimal_comma = any(cells[name].str.contains(",", literal=True).any() for name in numeric)
    text = pl.col(numeric).str.replace(",", ".", literal=True) if decimal_comma else pl.col(numeric)
    table = cells.with_columns(pl.col(*file.columns, SURPLUS).name.suffix("_text"), text.cast(pl.Float64, strict=False))
    _check(table, list(_rules(file)), file.path)
    unknown = [_text(name).eq_missing(UNKNOWN).alias(f"{name}_unknown") for name in MAY_BE_UNKNOWN if name in numeric]
    return table.select("line", pl.col("video").cast(pl.Categorical), *numeric, *unknown)


def _check(table: pl.DataFrame, rules: list[Rule], path: Path) -> None:
    """Report the first faulty line, by the first rule that it breaks."""
    firsts = table.select(rule.broken.arg_true().first().alias(str(n)) for n, rule in enumerate(rules)).row(0)
    if faults := [(row, n) for n, row in enumerate(firsts) if row is not None]:
        row, n = min(faults)
        cells = table.row(row, named=True)
        raise AnnotationError(f"{path}, line {cells['line']}: {rules[n].message.format(**cells)}")


def _rules(file: CsvFile) -> Iterator[Rule]:
    expected = f"The columns are {','.join(file.columns)}."
    swapped = " Is this a detections file?" if file.columns == TRUTH else ""
    yield Rule(_filled(SURPLUS), f"there are more than {len(file.columns)} columns. {expected}{swapped}")
    for name in MOMENT:
        yield Rule(~_filled(name), f"{name} is missing. {expected}")
    for name in file.columns[1:]:
        allowed = pl.col(name).is_finite().fill_null(False)
        if file.columns == TRUTH and name in MAY_BE_UNKNOWN:
            allowed |= _text(name) == UNKNOWN
        yield Rule(_filled(name) & ~allowed, f"{name} ({{{name}_text}}) is not a finite number.")
    yield Rule(pl.col("second") < 0, "second ({second_text}) is negative.")
    if file.columns != MOMENT:
        yield from _box_rules(pl.any_horizontal(map(_filled, file.columns[2:])), expected)
        yield from _id_rules()
    if file.columns == DETECTIONS:
        yield Rule(_filled("x1") & ~_filled("score"), f"score is missing. {expected}")
        yield Rule((pl.col("group_id") >= 0) & ~_filled("group_score"), f"group_score is missing. {expected}")


def _box_rules(is_person: pl.Expr, expected: str) -> Iterator[Rule]:
    for name in CORNERS:
        yield Rule(is_person & ~_filled(name), f"{name} is missing. {expected}")
    for name in CORNERS:
        fractions = "Boxes are fractions of the picture, not pixels."
        yield Rule(pl.col(name) > 1 + MARGIN, f"{name} ({{{name}_text}}) is above 1. {fractions}")
        yield Rule(pl.col(name) < -MARGIN, f"{name} ({{{name}_text}}) is below 0. {fractions}")
    for low, high in [("x1", "x2"), ("y1", "y2")]:
        yield Rule(
            pl.col(low) > pl.col(high),
            f"{low} ({{{low}_text}}) is above {high} ({{{high}_text}}). A box is left, top, right, bottom.",
        )


def _id_rules() -> Iterator[Rule]:
    for name in ("action_id", "group_id"):
        yield Rule(pl.col(name) != pl.col(name).floor(), f"{name} ({{{name}_text}}) is not a whole number.")
        yield Rule(pl.col(name) > LARGEST_ID, f"{name} ({{{name}_text}}) is too large.")
    yield Rule(pl.col("action_id") < 0, "action_id ({action_id_text}) is negative. Leave it empty for no action.")


def _text(name: str) -> pl.Expr:
    return pl.col(f"{name}_text")


def _filled(name: str) -> pl.Expr:
    return _text(name).is_not_null()
