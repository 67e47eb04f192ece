"""A CSV as people save it, read as text cells that know their line. Its second column holds numbers."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import polars as pl

from samformer.data.text import open_text
from samformer.errors import AnnotationError

DELIMITERS = "\t;, "
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
HEAD_LINES = 200
CHUNK_CHARACTERS = 1 << 23
SURPLUS = "surplus"


@dataclass(frozen=True)
class CsvFile:
    """`preamble` counts the lines above the data. `width` is the most cells in one of its first rows."""

    path: Path
    columns: Sequence[str]
    delimiter: str
    preamble: int
    width: int

    @staticmethod
    def sniff(path: Path, columns: Sequence[str]) -> CsvFile:
        with open_text(path) as file:
            if not file.seekable():
                raise AnnotationError(f"{path}: is a pipe, which cannot be read twice. Save it as a file first.")
            head = list(islice(file, HEAD_LINES))
        delimiter = _delimiter(head)
        rows = [_split(line, delimiter) for line in head]
        preamble = _preamble(rows, len(columns))
        for line, cells in enumerate(rows[:preamble], start=1):
            _check_order(cells, columns, f"{path}, line {line}")
        return CsvFile(path, columns, delimiter, preamble, max(map(len, rows[preamble:]), default=0))

    def chunks(self) -> Iterator[pl.DataFrame]:
        """Rows that are not blank, in pieces that bound the memory: `line`, the columns and `SURPLUS`.

        Empty and missing cells are null. There is at least one piece.
        """
        with open_text(self.path) as file:
            line = 1 + sum(1 for _ in islice(file, self.preamble))
            while True:
                text = file.read(CHUNK_CHARACTERS) + file.readline()
                yield self._cells(text, line)
                if len(text) < CHUNK_CHARACTERS:
                    return
                line += text.count("\n")

    def _cells(self, text: str, first_line: int) -> pl.DataFrame:
        names = [*self.columns, SURPLUS]
        # Our own header fixes the number of columns, however short the first row is.
        source = f"{self.delimiter.join(names)}\n{text}".encode()
        try:
            cells = pl.read_csv(source, separator=self.delimiter, infer_schema=False, truncate_ragged_lines=True)
        except pl.exceptions.PolarsError as error:
            raise self._broken_quotes(text, first_line) from error
        if len(cells) < text.count("\n"):  # Two stray quotation marks have made one cell of the lines between.
            raise self._broken_quotes(text, first_line)
        return (
            cells.select(pl.all().str.strip_chars(' \t\xa0"').replace("", None))
            .with_row_index("line", offset=first_line)
            .filter(pl.any_horizontal(pl.col(names).is_not_null()))
        )

    def _broken_quotes(self, text: str, first_line: int) -> AnnotationError:
        odd = (number for number, line in enumerate(text.split("\n"), first_line) if line.count('"') % 2)
        if number := next(odd, None):
            return AnnotationError(f"{self.path}, line {number}: a quotation mark is not closed.")
        return AnnotationError(f"{self.path}: is not a CSV file; it has quotation marks inside a cell.")


def _split(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter), [])
    return [cell.strip().strip('"') for cell in cells]


def _has_number(cells: list[str]) -> bool:
    return any(NUMBER.fullmatch(cell) for cell in cells)


def _delimiter(head: list[str]) -> str:
    """The one that most often puts a number in the second cell, or else the comma."""
    votes = {mark: sum(_has_number(_split(line, mark)[1:2]) for line in head) for mark in DELIMITERS}
    return max(votes, key=votes.__getitem__) if any(votes.values()) else ","


def _preamble(rows: list[list[str]], columns: int) -> int:
    """Data starts at the first row with a number after its first cell, so a faulty row is not taken for a title.

    A title may hold a number too, if a header follows it before any full row.
    """
    full = min(columns, 6)
    start = next((n for n, cells in enumerate(rows) if sum(map(bool, cells)) >= full and _has_number(cells[1:])), 0)
    headers = [n + 1 for n, cells in enumerate(rows[:start]) if sum(map(bool, cells)) >= full]
    return next((n for n in range(min(headers, default=0), len(rows)) if _has_number(rows[n][1:])), min(len(rows), 1))


def _check_order(header: list[str], columns: Sequence[str], where: str) -> None:
    names = [cell.lower() for cell in header]
    known = [name for name in names if name in columns]
    moved = [name for name in known if names.index(name) != columns.index(name)]
    if moved and len(known) > 1:
        raise AnnotationError(
            f"{where}: {moved[0]} is column {names.index(moved[0]) + 1}. The order must be {','.join(columns)}."
        )
