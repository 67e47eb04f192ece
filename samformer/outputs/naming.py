"""Names for outputs that lose nothing.

A file is replaced only if we wrote it for the same video and it has not changed since. Otherwise the new file
takes a number: `party.2.eaf`.
"""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count, product
from pathlib import Path

from samformer.outputs.receipts import is_ours, record


@dataclass(frozen=True, eq=False)
class Target:
    """The outputs of one result are `folder/<stem><suffix>`. `owner` tells its video from others, run after run."""

    folder: Path
    stem: str
    owner: str

    def path(self, suffix: str, number: int = 1) -> Path:
        return self.folder / (f"{self.stem}{suffix}" if number == 1 else f"{self.stem}.{number}{suffix}")


class Names:
    """The names of one run. `kept` are its inputs and results, which no output may take."""

    def __init__(self, kept: Iterable[Path], targets: Iterable[Target], suffixes: Iterable[str]) -> None:
        self._claims: dict[str, Target | None] = dict.fromkeys(map(_key, kept))
        # `a` and `a.ava` both want a.ava.csv. That is settled now, so that all processes of a batch agree.
        for target, suffix in product(targets, suffixes):
            self._claims.setdefault(_key(target.path(suffix)), target)

    def write(self, target: Target, suffix: str, writer: Callable[[Path], None]) -> Path:
        """Give `writer` the first name that is free."""
        choices = (target.path(suffix, number) for number in count(1))
        path = next(path for path in choices if self._is_free(path, target))
        self._claims[_key(path)] = target
        writer(path)
        record(path, target.owner)
        return path

    def _is_free(self, path: Path, target: Target) -> bool:
        claimed = self._claims.get(_key(path), target) is not target
        return not claimed and (not os.path.lexists(path) or is_ours(path, target.owner))


def owner_of(video: str | Path) -> str:
    return os.path.realpath(video)


def _key(path: Path) -> str:
    """Some file systems ignore case."""
    return os.path.realpath(path).casefold()
