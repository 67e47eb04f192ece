"""Reading and writing AVA's CSV with group columns added. `docs/evaluating.md` describes the format."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from samformer.data.annotations import Keyframe
from samformer.data.ava_checks import CORNERS, DETECTIONS, MOMENT, TRUTH, UNKNOWN, check_groups, read_table
from samformer.data.csv_cells import CsvFile
from samformer.data.rows import NO_ACTION, NO_GROUP, Moment, Rows, to_keyframes, truth_rows
from samformer.errors import AnnotationError
from samformer.files import whole_file

PLAIN_COLUMNS = 8


def read_keyframes(path: str | Path) -> list[Keyframe]:
    """Ground truth, in the file's order."""
    return to_keyframes(read_truth(path))


def read_truth(path: str | Path) -> Rows:
    return _read_rows(CsvFile.sniff(Path(path), TRUTH))


def read_detections(path: str | Path) -> Rows:
    return _read_rows(CsvFile.sniff(Path(path), DETECTIONS))


def read_exclusions(path: str | Path) -> set[Moment]:
    """The (video, second) pairs to leave out."""
    return set(read_table(CsvFile.sniff(Path(path), MOMENT)).select(MOMENT).rows())


def write_keyframes(path: str | Path, keyframes: Iterable[Keyframe]) -> None:
    """Write ground truth, with a group column unless no keyframe's groups are known."""
    rows = truth_rows(keyframes)
    cells = _cells(rows).with_columns(
        action_id=_or_unknown("action_id", rows.actions_known[rows.keyframe]),
        group_id=_or_unknown("group_id", rows.groups_known[rows.keyframe]),
    )
    _write(Path(path), rows, cells.select(TRUTH[2 : None if rows.groups_known.any() else PLAIN_COLUMNS]))


def write_detections(path: str | Path, rows: Rows, plain: bool = False) -> None:
    """`plain` writes what AVA's own tools read: eight columns, and only the rows that have an action."""
    rows = rows[rows.action != NO_ACTION] if plain else rows
    cells = _cells(rows).select(DETECTIONS[2 : PLAIN_COLUMNS if plain else None])
    _write(Path(path), rows, cells, empty_keyframes=not plain)


def _read_rows(file: CsvFile) -> Rows:
    table = read_table(file)
    if table.is_empty():
        raise AnnotationError(f"{file.path}: has no rows. The columns are {','.join(file.columns)}.")
    moments = table.select(MOMENT).unique(maintain_order=True).with_row_index("keyframe")
    keyframe = table.select(MOMENT).join(moments, on=MOMENT, how="left", maintain_order="left")["keyframe"]
    table = table.with_columns(keyframe).drop_nulls("x1")
    has_groups = file.width > PLAIN_COLUMNS or table["group_id"].count() > 0
    rows = Rows(
        moments.select(MOMENT).rows(),
        actions_known=_known(table, "action_id", len(moments)),
        groups_known=_known(table, "group_id", len(moments)) & has_groups,
        keyframe=table["keyframe"].to_numpy().astype(int),
        box=table.select(CORNERS).to_numpy(),
        action=_column(table, "action_id", NO_ACTION).astype(int),
        score=_column(table, "score", 1.0),
        person_id=_column(table, "person_id", 0).astype(int),
        group=_column(table, "group_id", NO_GROUP).clip(min=NO_GROUP).astype(int),
        group_score=_column(table, "group_score", 1.0),
    )
    lines = table["line"].to_numpy()
    del table  # It is as large as the rows.
    check_groups(rows, lines, file.path)
    return rows


def _column(table: pl.DataFrame, name: str, default: float) -> np.ndarray:
    return table[name].fill_null(default).to_numpy() if name in table else np.full(len(table), default)


def _known(table: pl.DataFrame, name: str, keyframes: int) -> np.ndarray:
    """Whether each keyframe is free of `?` in the column."""
    return ~np.isin(np.arange(keyframes), table["keyframe"].filter(table[f"{name}_unknown"]).to_numpy())


def _cells(rows: Rows) -> pl.DataFrame:
    """Every column after the video and the second, with nulls for empty cells."""
    table = pl.DataFrame(
        dict(zip(CORNERS, rows.box.T, strict=True))
        | {"action_id": rows.action, "person_id": rows.person_id, "score": rows.score}
        | {"group_id": rows.group, "group_score": rows.group_score}
    )
    return table.with_columns(
        pl.when(pl.col("action_id") != NO_ACTION).then("action_id"),
        pl.when(pl.col("group_id") != NO_GROUP).then("group_id"),
        pl.when(pl.col("group_id") != NO_GROUP).then("group_score"),
    )


def _or_unknown(name: str, known: np.ndarray) -> pl.Expr:
    return pl.when(pl.Series(known)).then(pl.col(name).cast(pl.String)).otherwise(pl.lit(UNKNOWN))


def _write(path: Path, rows: Rows, cells: pl.DataFrame, empty_keyframes: bool = True) -> None:
    starts = pl.DataFrame({"start": [_moment_cells(*moment) for moment in rows.moments]}, schema={"start": pl.String})
    rests = cells.select(
        keyframe=pl.Series(rows.keyframe, dtype=pl.UInt32),
        rest=pl.concat_str(pl.all().cast(pl.String).fill_null(""), separator=","),
    )
    lines = (
        starts.with_row_index("keyframe")
        .join(rests, on="keyframe", how="left" if empty_keyframes else "inner", maintain_order="left_right")
        .select(pl.concat_str("start", "rest", separator=",", ignore_nulls=True))
    )
    with whole_file(path) as scratch:
        lines.write_csv(scratch, include_header=False, quote_style="never")


def _moment_cells(video: str, time_s: float) -> str:
    name = '"' + video.replace('"', '""') + '"' if set(video) & set(',;"\t') else video
    return f"{name},{int(time_s):04d}" if time_s == int(time_s) else f"{name},{float(time_s)}"
