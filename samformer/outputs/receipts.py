"""Which files we wrote, so that only those are ever replaced.

A receipt is a small file in a hidden folder beside the output. With one each, processes need no lock.
"""

import hashlib
from pathlib import Path

from samformer.files import name_for, whole_file

FOLDER = ".samformer"


def record(path: Path, owner: str) -> None:
    with whole_file(_receipt(path)) as scratch:
        scratch.write_text(f"{_digest(path)} {name_for(owner)}\n")


def is_ours(path: Path, owner: str | None = None) -> bool:
    """Whether we wrote `path`, for `owner` if one is given, and nobody has changed it since."""
    try:
        digest, written_for = _receipt(path).read_text().split()
        return (owner is None or written_for == name_for(owner)) and digest == _digest(path)
    except OSError, ValueError:
        return False


def _receipt(path: Path) -> Path:
    # Not under the output's own name, which a search for results would find.
    return path.parent / FOLDER / name_for(path.name)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
