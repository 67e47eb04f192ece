"""Writing a run's outputs, each under a free name, and saying what became of them."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

import typer

from samformer.errors import SamformerError
from samformer.outputs.formats import Format
from samformer.outputs.naming import Names, Target
from samformer.outputs.report import write_index
from samformer.outputs.words import one_line
from samformer.result import Result


class Delivery:
    """An output that fails gets one line, and the others go on. `kept` are files that none may replace."""

    def __init__(self, formats: Mapping[str, Format], targets: Iterable[Target], kept: Iterable[Path]) -> None:
        self._formats = formats
        self._names = Names(kept, targets, [found.suffix for found in formats.values()])
        self.failed = False

    def write(self, result: Result, target: Target) -> dict[str, Path]:
        """The files that were written, by format."""
        paths = {name: self._write(target, f.suffix, partial(f.write, result)) for name, f in self._formats.items()}
        return {name: path for name, path in paths.items() if path}

    def write_index(self, reports: Iterable[tuple[Result, Path]], folder: Path) -> None:
        self._write(Target(folder, "index", owner="index"), ".html", lambda path: write_index(list(reports), path))

    def _write(self, target: Target, suffix: str, writer: Callable[[Path], None]) -> Path | None:
        usual = target.path(suffix)
        try:
            path = self._names.write(target, suffix, writer)
        except (SamformerError, OSError) as error:
            typer.echo(one_line(f"error: {usual} was not written: {error}"), err=True)
            self.failed = True
            return None
        note = "" if path == usual else " (the usual name is taken by a file that is not ours to replace)"
        typer.echo(one_line(f"Saved {path}{note}"))
        return path
