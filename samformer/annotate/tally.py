"""Progress and agreement."""

import sqlite3
from dataclasses import dataclass

from samformer.annotate.annotators import Role
from samformer.annotate.browsing import WAITING
from samformer.annotate.cases import Status

FINISHED = {Role.first: "first_done", Role.second: "second_done", Role.reviewer: "status = 'settled'"}


@dataclass(frozen=True)
class Progress:
    done: int
    left: int


@dataclass(frozen=True)
class Tally:
    """`agreement` is the share of equal answers among the `compared` keyframes, which have both."""

    keyframes: dict[Status, int]
    progress: dict[Role, Progress]
    compared: int
    agreement: float | None


def progress(db: sqlite3.Connection, role: Role) -> Progress:
    return Progress(*_counts(db, [FINISHED[role], WAITING[role]]))


def tally(db: sqlite3.Connection) -> Tally:
    compared, alike, *counts = _counts(db, ["alike NOT NULL", "alike", *(f"status = '{name}'" for name in Status)])
    by_role = {role: progress(db, role) for role in Role}
    return Tally(dict(zip(Status, counts, strict=True)), by_role, compared, alike / compared if compared else None)


def _counts(db: sqlite3.Connection, conditions: list[str]) -> list[int]:
    columns = ", ".join(f"count(*) FILTER (WHERE {condition})" for condition in conditions)
    return list(db.execute(f"SELECT {columns} FROM states").fetchone())
