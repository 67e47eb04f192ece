"""Which keyframe comes next for whom."""

import sqlite3

from samformer.annotate.annotators import Role

WAITING = {
    Role.first: "status = 'queued' AND NOT first_done",
    Role.second: "status = 'queued' AND NOT second_done",
    Role.reviewer: "status = 'disputed'",
}
BOTH_TABLES = "keyframes JOIN states USING (id)"


def waiting(db: sqlite3.Connection, role: Role, after: int, count: int) -> list[int]:
    """The role's next unanswered keyframes. After the last come those that were passed over."""
    found: list[int] = []
    for side in "><":
        query = f"SELECT id FROM states WHERE {WAITING[role]} AND id {side} ? ORDER BY id LIMIT ?"
        found += [row["id"] for row in db.execute(query, [after, count - len(found)])]
    return found


def neighbour(db: sqlite3.Connection, role: Role, keyframe: int, forwards: bool, every: bool) -> int | None:
    """The role's next or last keyframe, answered or not. With `every`, a reviewer also meets the undisputed."""
    scope = "status IN ('disputed', 'settled')" if role == Role.reviewer and not every else _open_to(role)
    side, order = (">", "ASC") if forwards else ("<", "DESC")
    return _first(db, f"{scope} AND id {side} ? ORDER BY id {order}", keyframe)


def in_video(db: sqlite3.Connection, role: Role, video: str, time_s: float | None) -> int | None:
    """The keyframe nearest to the time, or else the first that waits."""
    if time_s is None:
        return _first(db, f"{_open_to(role)} AND video = ? ORDER BY ({WAITING[role]}) DESC, time_s", video)
    return _first(db, f"{_open_to(role)} AND video = ? ORDER BY abs(time_s - ?)", video, time_s)


def earlier(db: sqlite3.Connection, video: str, time_s: float) -> int | None:
    """The keyframe before this one in its video, leaving out those with nobody to group."""
    return _first(db, "route != 'skipped' AND video = ? AND time_s < ? ORDER BY time_s DESC", video, time_s)


def waiting_by_video(db: sqlite3.Connection, role: Role) -> list[tuple[str, int]]:
    query = f"SELECT video, sum({WAITING[role]}) FROM {BOTH_TABLES} WHERE {_open_to(role)} GROUP BY video"
    return [(video, count) for video, count in db.execute(query)]


def _open_to(role: Role) -> str:
    return "TRUE" if role == Role.reviewer else "route = 'queued'"


def _first(db: sqlite3.Connection, clauses: str, *values: object) -> int | None:
    row = db.execute(f"SELECT id FROM {BOTH_TABLES} WHERE {clauses} LIMIT 1", values).fetchone()
    return row["id"] if row else None
