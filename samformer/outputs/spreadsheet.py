"""`csv`: a row an interaction."""

import csv
import io
from pathlib import Path

from samformer.files import whole_file
from samformer.outputs.words import one_line, together
from samformer.result import Interaction, Result

COLUMNS = ("video", "label", "start_s", "end_s", "duration_s", "score", "people", "doers")
FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(result: Result, path: Path) -> None:
    table = io.StringIO()
    table.write(",".join(COLUMNS) + "\r\n")
    # Text is always quoted, because some spreadsheets split at semicolons too.
    csv.writer(table, quoting=csv.QUOTE_NONNUMERIC).writerows(_row(result, found) for found in result.interactions)
    text = table.getvalue()
    with whole_file(path) as scratch:
        # Excel needs the byte order mark to read UTF-8, and other programs trip over it.
        scratch.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def _row(result: Result, found: Interaction) -> list[str | float]:
    times_s = found.start_s, found.end_s, round(found.end_s - found.start_s, 3)
    people = together(found.people), together(found.doers)
    return [_cell(result.video.path), _cell(found.label), *times_s, found.score, *people]


def _cell(text: str) -> str:
    line = one_line(text)
    return f"'{line}" if line.lstrip().startswith(FORMULA_STARTS) else line
