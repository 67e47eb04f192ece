"""Storing a change. Answers are only ever added, so every earlier one stays in the project."""

import sqlite3
from dataclasses import dataclass

from samformer.annotate import cases
from samformer.annotate.annotators import Annotator, Role
from samformer.annotate.cases import Case, Status
from samformer.annotate.database import labels_of
from samformer.annotate.people import People, to_text
from samformer.errors import AnnotationError


class ConflictError(AnnotationError):
    """The keyframe has changed since the page loaded it."""


@dataclass(frozen=True)
class Change:
    """`revision` is the one that the page last saw; 0 for none."""

    people: People
    done: bool
    revision: int


def save(db: sqlite3.Connection, keyframe: int, who: Annotator, change: Change) -> int:
    """Returns the new revision."""
    case = cases.load(db, keyframe)
    _check(case, who, change.people, labels_of(db))
    if latest := case.latest_for(who.role):
        # A page that never got its reply sends the change again.
        if (latest.role, latest.people, latest.done) == (who.role, change.people, change.done):
            return latest.revision
        if latest.revision != change.revision:
            raise ConflictError(f"{latest.name} changed this keyframe in another tab.")
    (revision,) = db.execute(
        "INSERT INTO answers (keyframe, role, name, people, done) VALUES (?, ?, ?, ?, ?) RETURNING revision",
        [keyframe, who.role, who.name, to_text(change.people), change.done],
    ).fetchone()
    _update_state(db, cases.load(db, keyframe))
    return revision


def _check(case: Case, who: Annotator, people: People, labels: dict[int, str]) -> None:
    if case.route != Status.queued and who.role != Role.reviewer:
        raise AnnotationError(f"This keyframe was {case.route}. Only a reviewer can change it.")
    if unknown := {action for person in people for action in person.actions} - labels.keys():
        raise AnnotationError(f"This project has no action {min(unknown)}.")
    grouped = {(person.box, person.group) for person in people if person.group is not None}
    if len(grouped) > len({box for box, _ in grouped}):
        raise AnnotationError("Two people with the very same box cannot be in different groups. Correct one box.")


def _update_state(db: sqlite3.Connection, case: Case) -> None:
    done = {answer.role for answer in case.confirmed}
    db.execute(
        "UPDATE states SET status = ?, first_done = ?, second_done = ?, alike = ? WHERE id = ?",
        [case.status, Role.first in done, Role.second in done, case.answers_alike, case.id],
    )
