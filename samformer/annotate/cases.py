"""A keyframe with its answers, and what follows from them."""

import json
import sqlite3
from dataclasses import dataclass
from enum import StrEnum

from samformer.annotate.annotators import Role
from samformer.annotate.people import People, alike, from_text, regrouped
from samformer.errors import AnnotationError

KEYFRAMES = "SELECT keyframes.*, model, free_track FROM keyframes JOIN videos ON video = name"
# With max(), SQLite takes the other columns from the row that has the maximum.
LATEST = "SELECT max(revision) AS revision, keyframe, role, name, people, done FROM answers"


class Status(StrEnum):
    """The first four are also the routes: what a keyframe was when it was added."""

    skipped = "skipped"
    kept = "kept"
    linked = "linked"
    queued = "queued"
    agreed = "agreed"
    disputed = "disputed"
    settled = "settled"


@dataclass(frozen=True, slots=True)
class Answer:
    """`done` is false for a draft. Revisions rise with time over the whole project."""

    revision: int
    role: Role
    name: str
    people: People
    done: bool


@dataclass(frozen=True, slots=True)
class Case:
    """`model` made the `given` boxes and actions, if it is set. `answers` has each role's latest."""

    id: int
    video: str
    time_s: float
    route: Status
    given: People
    actions_known: bool
    model: str | None
    free_track: int
    offer: People | None
    offered_by: str | None
    answers: dict[Role, Answer]

    @property
    def confirmed(self) -> list[Answer]:
        """The annotators' answers that are no drafts."""
        return [answer for role in (Role.first, Role.second) if (answer := self.answers.get(role)) and answer.done]

    @property
    def answers_alike(self) -> bool | None:
        both = self.confirmed
        return alike(both[0].people, both[1].people) if len(both) == 2 else None

    @property
    def status(self) -> Status:
        """A decision holds until an annotator changes an answer. The reviewer then sees the keyframe again."""
        decision = self.answers.get(Role.reviewer)
        if decision and decision.done and decision is self.latest_for(Role.reviewer):
            return Status.settled
        if self.route == Status.queued and len(self.confirmed) < 2:
            return Status.queued
        if decision:
            return Status.disputed
        if self.route != Status.queued:
            return self.route
        return Status.agreed if self.answers_alike else Status.disputed

    @property
    def accepted(self) -> People | None:
        """The people as they are exported; None while there is work left."""
        status = self.status
        if status in (Status.settled, Status.agreed):
            return self.answers[Role.reviewer if status == Status.settled else Role.first].people
        return None if status in (Status.queued, Status.disputed) else self.given

    def latest_for(self, role: Role) -> Answer | None:
        """The newest answer of those that the role may see."""
        seen = (answer for answer in self.answers.values() if role in (answer.role, Role.reviewer))
        return max(seen, key=lambda answer: answer.revision, default=None)


def load(db: sqlite3.Connection, keyframe: int) -> Case:
    row = db.execute(f"{KEYFRAMES} WHERE id = ?", [keyframe]).fetchone()
    if row is None:
        raise AnnotationError(f"This project has no keyframe {keyframe}.")
    return _case(row, db.execute(f"{LATEST} WHERE keyframe = ? GROUP BY role", [keyframe]).fetchall())


def load_all(db: sqlite3.Connection) -> list[Case]:
    """By video and time."""
    answers: dict[int, list[sqlite3.Row]] = {}
    for row in db.execute(f"{LATEST} GROUP BY keyframe, role"):
        answers.setdefault(row["keyframe"], []).append(row)
    return [_case(row, answers.get(row["id"], [])) for row in db.execute(f"{KEYFRAMES} ORDER BY video, time_s")]


def _case(row: sqlite3.Row, answers: list[sqlite3.Row]) -> Case:
    given = from_text(row["people"])
    return Case(
        **{name: row[name] for name in ("id", "video", "time_s", "model", "free_track", "offered_by")},
        route=Status(row["route"]),
        given=given,
        actions_known=bool(row["actions_known"]),
        offer=regrouped(given, json.loads(row["offer"])) if row["offer"] else None,
        answers={answer.role: answer for answer in map(_answer, answers)},
    )


def _answer(row: sqlite3.Row) -> Answer:
    return Answer(row["revision"], Role(row["role"]), row["name"], from_text(row["people"]), bool(row["done"]))
