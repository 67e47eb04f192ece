"""Who works on a project, and in which role."""

import sqlite3
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from samformer.errors import AnnotationError

LONGEST_NAME = 60


class Role(StrEnum):
    """Several people may share a role, and with it its answers, as the paper's two teams do."""

    first = "first"
    second = "second"
    reviewer = "reviewer"


@dataclass(frozen=True)
class Annotator:
    name: str
    role: Role


def everyone(db: sqlite3.Connection) -> list[Annotator]:
    return [Annotator(name, Role(role)) for name, role in db.execute("SELECT name, role FROM annotators")]


def named(db: sqlite3.Connection, name: str) -> Annotator | None:
    return next((known for known in everyone(db) if known.name.casefold() == _tidy(name).casefold()), None)


def join(db: sqlite3.Connection, name: str, role: Role) -> Annotator:
    """A name keeps its first role, so that nobody gives both answers or settles their own."""
    if known := named(db, name):
        if known.role != role:
            raise AnnotationError(f"{known.name} already has the role “{known.role}”, and keeps it.")
        return known
    name = _tidy(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise AnnotationError(f"A name has 1 to {LONGEST_NAME} characters.")
    db.execute("INSERT INTO annotators VALUES (?, ?)", [name, role])
    return Annotator(name, role)


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())
