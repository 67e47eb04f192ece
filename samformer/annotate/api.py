"""The requests that the page makes. Footage is asked for by keyframe, so no request holds a path."""

import sqlite3
from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Blueprint, Response, abort, current_app, request
from pydantic import TypeAdapter
from pydantic_core import to_json

from samformer.annotate import annotators, browsing, cases, database, media, saving, tally, views
from samformer.annotate.annotators import Annotator, Role
from samformer.annotate.placing import stored_source
from samformer.annotate.views import View
from samformer.data.dataset import Source
from samformer.errors import AnnotationError
from samformer.outputs.colours import GROUP_COLOURS

api = Blueprint("api", __name__, url_prefix="/api")
KEYFRAME = "/keyframes/<int(max=9007199254740992):keyframe>"
CHANGE, ANNOTATOR = TypeAdapter(saving.Change), TypeAdapter(Annotator)


def in_project(handler: Callable[..., object]) -> Callable[..., Response]:
    """Run the handler in one transaction, and reply with its result as JSON once that is on disk."""

    @wraps(handler)
    def respond(**arguments: Any) -> Response:
        with database.transaction(current_app.config["PROJECT"], writing=request.method == "POST") as db:
            _check_token(db)
            result = handler(db, **arguments)
        return Response(to_json(result), mimetype="application/json")

    return respond


@api.get("/project")
@in_project
def project(db: sqlite3.Connection) -> dict[str, object]:
    return {
        "name": current_app.config["PROJECT"].stem,
        "token": _token(db),
        "labels": database.labels_of(db),
        "colours": GROUP_COLOURS,
        "annotators": annotators.everyone(db),
        "tally": tally.tally(db),
    }


@api.post("/annotators")
@in_project
def join(db: sqlite3.Connection) -> Annotator:
    wish = ANNOTATOR.validate_python(request.get_json())
    return annotators.join(db, wish.name, wish.role)


@api.get("/progress")
@in_project
def progress(db: sqlite3.Connection) -> dict[str, object]:
    role = _caller(db).role
    # Agreement that moved with each answer would give the other annotator's away.
    return {"own": tally.progress(db, role), "tally": tally.tally(db) if role == Role.reviewer else None}


@api.get("/videos")
@in_project
def videos(db: sqlite3.Connection) -> list[tuple[str, int]]:
    return browsing.waiting_by_video(db, _caller(db).role)


@api.get("/find")
@in_project
def find(db: sqlite3.Connection) -> View | None:
    role, time_s = _caller(db).role, request.args.get("second", type=float)
    return _view(db, browsing.in_video(db, role, request.args["video"], time_s), role)


@api.get(KEYFRAME)
@in_project
def show(db: sqlite3.Connection, keyframe: int) -> View:
    return views.view(db, keyframe, _caller(db).role)


@api.post(KEYFRAME)
@in_project
def save(db: sqlite3.Connection, keyframe: int) -> int:
    return saving.save(db, keyframe, _caller(db), CHANGE.validate_python(request.get_json()))


@api.get(f"{KEYFRAME}/waiting")
@in_project
def waiting(db: sqlite3.Connection, keyframe: int) -> View | None:
    role = _caller(db).role
    return _view(db, next(iter(browsing.waiting(db, role, keyframe, 1)), None), role)


@api.get(f"{KEYFRAME}/<any(forwards, backwards):way>")
@in_project
def neighbour(db: sqlite3.Connection, keyframe: int, way: str) -> View | None:
    role = _caller(db).role
    return _view(db, browsing.neighbour(db, role, keyframe, way == "forwards", "every" in request.args), role)


@api.get(f"{KEYFRAME}/before")
@in_project
def before(db: sqlite3.Connection, keyframe: int) -> object:
    return views.people_before(db, keyframe, _caller(db).role)


@api.get(f"{KEYFRAME}/picture")
def picture(keyframe: int) -> Response:
    return Response(media.picture(*_footage_at(keyframe)), mimetype="image/jpeg")


@api.get(f"{KEYFRAME}/loop")
def loop(keyframe: int) -> Response:
    return Response(media.loop(*_footage_at(keyframe)), mimetype="video/mp4")


def _footage_at(keyframe: int) -> tuple[Source, float]:
    """Decoding happens outside the transaction, which would keep answers from being stored meanwhile."""
    with database.transaction(current_app.config["PROJECT"]) as db:
        _check_token(db)
        case = cases.load(db, keyframe)
        return stored_source(db, case.video), case.time_s


def _view(db: sqlite3.Connection, keyframe: int | None, role: Role) -> View | None:
    return None if keyframe is None else views.view(db, keyframe, role)


def _caller(db: sqlite3.Connection) -> Annotator:
    if who := annotators.named(db, request.args.get("name", "")):
        return who
    raise AnnotationError("Nobody of this name has joined the project.")


def _token(db: sqlite3.Connection) -> str:
    return db.execute("SELECT token FROM project").fetchone()["token"]


def _check_token(db: sqlite3.Connection) -> None:
    """A tab that was left open must not write into the next project that is served at its address."""
    if request.args.get("project", _token(db)) != _token(db):
        abort(503, "The server now has another project open. Serve this page's project again.")
