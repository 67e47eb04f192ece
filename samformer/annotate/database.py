"""A project's file. `docs/annotating.md` describes its tables."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from samformer.errors import SamformerError
from samformer.files import whole_file

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"SaMF")
LOCK_WAIT_S = 30.0


class StorageError(SamformerError):
    """The project's file cannot be read or written."""


def create(path: Path) -> None:
    schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
    marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
    with _plain_errors(path), whole_file(path) as scratch, closing(sqlite3.connect(scratch)) as db:
        db.executescript(f"BEGIN; {marks}\n{schema}")
        db.execute("INSERT INTO project VALUES (?)", [secrets.token_hex(8)])
        db.commit()


@contextmanager
def transaction(path: Path, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """All of its changes are on disk when it ends, or none of them.

    The journal is SQLite's default and not WAL, so that a project is one file, which is whole when it is copied.
    """
    if not path.is_file():
        raise StorageError(f"{path}: no such project. Make one with: samformer annotate add")
    address = f"{path.absolute().as_uri()}?mode=rw"
    with _plain_errors(path), closing(sqlite3.connect(address, timeout=LOCK_WAIT_S, uri=True)) as db, db:
        db.row_factory = sqlite3.Row
        db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        _check_format(db, path)
        yield db


def labels_of(db: sqlite3.Connection) -> dict[int, str]:
    return dict(db.execute("SELECT id, name FROM labels ORDER BY id"))


def _check_format(db: sqlite3.Connection, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise _foreign(path)
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise StorageError(f"{path}: has format {found}, from a newer samformer. Upgrade to open it.")


def _foreign(path: Path) -> StorageError:
    return StorageError(f"{path}: is not an annotation project. The project's file comes first on the command line.")


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise _foreign(path) from error
        raise StorageError(f"{path}: {error}.") from error
