"""What the page may know of a keyframe. Nothing here tells an annotator of the other's answer."""

import sqlite3
from dataclasses import dataclass

from samformer.annotate import browsing, cases
from samformer.annotate.annotators import Role
from samformer.annotate.cases import Answer, Case, Status
from samformer.annotate.people import People

LOOK_AHEAD = 4


@dataclass(frozen=True)
class View:
    """`people` is the role's own answer if one is `stored`, and else where it starts from.

    `upcoming` are the keyframes to fetch ahead. Only a reviewer gets `status` and `answers`.
    """

    id: int
    video: str
    time_s: float
    given: People
    people: People
    stored: bool
    done: bool
    revision: int
    model: str | None
    offered_by: str | None
    free_track: int
    upcoming: list[int]
    status: Status | None
    answers: list[Answer]


def view(db: sqlite3.Connection, keyframe: int, role: Role) -> View:
    case = cases.load(db, keyframe)
    own, latest, reviews = case.answers.get(role), case.latest_for(role), role == Role.reviewer
    known, start = _known_to(role, case), case.given if reviews else case.offer or case.given
    return View(
        case.id,
        case.video,
        case.time_s,
        case.given,
        people=start if known is None else known,
        stored=own is not None,
        done=own is not None and own.done and own is latest,
        revision=latest.revision if latest else 0,
        model=case.model,
        offered_by=case.offered_by,
        free_track=case.free_track,
        upcoming=browsing.waiting(db, role, keyframe, LOOK_AHEAD),
        status=case.status if reviews else None,
        answers=case.confirmed if reviews else [],
    )


def people_before(db: sqlite3.Connection, keyframe: int, role: Role) -> People | None:
    """The people of the keyframe before, if the role knows their groups."""
    case = cases.load(db, keyframe)
    before = browsing.earlier(db, case.video, case.time_s)
    return None if before is None else _known_to(role, cases.load(db, before))


def _known_to(role: Role, case: Case) -> People | None:
    if own := case.answers.get(role):
        return own.people
    if role == Role.reviewer:
        return case.accepted
    return None if case.route == Status.queued else case.given
