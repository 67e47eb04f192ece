"""Adding videos to a project. What the project holds already is never changed."""

import json
import sqlite3
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from samformer.annotate import database
from samformer.annotate.cases import Status
from samformer.annotate.films import Film, input_files, read_films
from samformer.annotate.offers import offer, read_guesses
from samformer.annotate.people import from_actors, to_text
from samformer.annotate.placing import Placing
from samformer.annotate.routing import Routed, route
from samformer.data.annotations import Keyframe
from samformer.data.dataset import Source
from samformer.data.label_map import read_label_map
from samformer.data.rows import Moment
from samformer.errors import AnnotationError

Guesses = dict[Moment, tuple[Keyframe, str]]
"""A model's people and groups, and the model's name."""


@dataclass(frozen=True)
class Intake:
    inputs: Sequence[Path]
    placing: Placing = field(default_factory=Placing)
    label_map: Path | None = None
    exclusions: Path | None = None
    classes: Sequence[int] = ()
    queue_all: bool = False
    offer_groups: bool = False
    detections: Path | None = None


@dataclass
class Receipt:
    """The lists are of videos that were not added."""

    known: list[str]
    without_interactions: list[str]
    without_footage: list[str]
    keyframes: Counter[Status] = field(default_factory=Counter)
    offers: int = 0


def add(project: Path, intake: Intake) -> Receipt:
    """Creates the project if there is none, but only once every input has been read."""
    labels, known = _held(project)
    if intake.label_map:
        labels = _merged(labels, intake.label_map)
    files = input_files(intake.inputs)
    films = read_films(files, intake.exclusions, labels)
    new = [film for film in films if _is_new(film, known)]
    routed = {film.name: route(film, intake.classes, intake.queue_all) for film in new}
    wanted = [film for film in new if routed[film.name]]
    if not wanted and not known:
        raise AnnotationError(f"{files[0]}: no video has an interaction class. See --action and --queue-all.")
    sources, guesses = intake.placing.sources(wanted), _guesses(wanted, intake)
    receipt = Receipt(
        known=[film.name for film in films if film.name in known],
        without_interactions=[name for name, keyframes in routed.items() if not keyframes],
        without_footage=[film.name for film in wanted if film.name not in sources],
    )
    if not project.exists():
        database.create(project)
    with database.transaction(project, writing=True) as db:
        read = filter(None, [*files, intake.label_map, intake.exclusions, intake.detections])
        db.executemany("INSERT OR IGNORE INTO inputs VALUES (?)", [[str(path.resolve())] for path in read])
        db.executemany("INSERT OR REPLACE INTO labels VALUES (?, ?)", labels.items())
        for film in (film for film in wanted if film.name in sources):
            _insert_video(db, film, sources[film.name], intake.placing.frame_rate)
            receipt.offers += _insert_keyframes(db, routed[film.name], guesses)
            receipt.keyframes.update(status for _, status in routed[film.name])
    return receipt


def _held(project: Path) -> tuple[dict[int, str], dict[str, str]]:
    """The project's labels, and the footage of each of its videos."""
    if not project.exists():
        return {}, {}
    with database.transaction(project) as db:
        return database.labels_of(db), dict(db.execute("SELECT name, path FROM videos"))


def _merged(labels: dict[int, str], label_map: Path) -> dict[int, str]:
    """A label map may name an action that had only its id, but not give stored answers another meaning."""
    ids, new = {name: action for action, name in labels.items()}, read_label_map(label_map)
    for action, name in new.items():
        if labels.get(action, name) not in (name, str(action)):
            raise AnnotationError(f"{label_map}: action {action} is {name!r} here, {labels[action]!r} in the project.")
        if ids.get(name, action) != action:
            raise AnnotationError(f"{label_map}: {name!r} is action {action} here, {ids[name]} in the project.")
    return labels | new


def _is_new(film: Film, known: dict[str, str]) -> bool:
    held = known.get(film.name)
    if held and film.footage and film.footage.exists() and Path(held).exists() and not film.footage.samefile(held):
        raise AnnotationError(f"{film.origin}: the project has another video named {film.name}, {held}. Rename one.")
    return held is None


def _guesses(films: list[Film], intake: Intake) -> Guesses:
    guesses: Guesses = {}
    if intake.offer_groups:
        guesses = {(f.name, at_s): (guess, f.model or "") for f in films for at_s, guess in f.guesses.items()}
    if intake.detections:
        guesses |= {at: (guess, intake.detections.name) for at, guess in read_guesses(intake.detections).items()}
    offered = any((film.name, keyframe.time_s) in guesses for film in films for keyframe in film.keyframes)
    if films and not offered and intake.detections:
        raise AnnotationError(f"{intake.detections}: has no group column, or shares no keyframe with the inputs.")
    if films and not offered and intake.offer_groups:
        raise AnnotationError("--offer-groups offers the groups of results. For a CSV, use --offer-from DETECTIONS.")
    return guesses


def _insert_video(db: sqlite3.Connection, film: Film, source: Source, frame_rate: float) -> None:
    free_track = 1 + max((actor.person_id for keyframe in film.keyframes for actor in keyframe.people), default=-1)
    row = film.name, str(source.path.resolve()), source.start_s, frame_rate, film.model, free_track
    db.execute("INSERT INTO videos VALUES (?, ?, ?, ?, ?, ?)", row)


def _insert_keyframes(db: sqlite3.Connection, routed: Routed, guesses: Guesses) -> int:
    """Returns how many got an offer."""
    offers = 0
    for keyframe, status in routed:
        moment = keyframe.video, keyframe.time_s
        guess, model = guesses.get(moment, (None, None)) if status == Status.queued else (None, None)
        groups = guess and json.dumps(offer(keyframe, guess))
        row = *moment, status, to_text(from_actors(keyframe.people)), keyframe.actions_known, groups, model
        added = db.execute("INSERT INTO keyframes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row)
        db.execute("INSERT INTO states (id, status) VALUES (?, ?)", [added.lastrowid, status])
        offers += guess is not None
    return offers
