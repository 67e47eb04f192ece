"""Reading the videos to annotate, from AVA-style CSV files and from results."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from samformer.data.annotations import Actor, Keyframe, by_video
from samformer.data.ava import read_included
from samformer.data.pixel_boxes import as_fractions
from samformer.data.rows import DECIMALS
from samformer.errors import AnnotationError
from samformer.result import Frame, Result
from samformer.video.folders import VIDEO_SUFFIXES

LEAST_SCORE = 0.5


@dataclass(frozen=True)
class Film:
    """One video's keyframes, with people from left to right, as the page numbers them.

    A result also names its `footage` and its `model`, whose groups are in `guesses`, by time.
    """

    name: str
    origin: Path
    keyframes: list[Keyframe]
    footage: Path | None = None
    model: str | None = None
    guesses: dict[float, Keyframe] = field(default_factory=dict)


def input_files(inputs: Sequence[Path]) -> list[Path]:
    """A folder stands for the results in it."""
    files = [file for path in inputs for file in (_results_in(path) if path.is_dir() else [path])]
    return list({file.resolve(): file for file in files}.values())


def read_films(files: Sequence[Path], exclusions: Path | None, labels: dict[int, str]) -> list[Film]:
    """Actions that `labels` lacks are added to it: a CSV's named by their id, a model's with the next free id."""
    results = [path for path in files if path.suffix.lower() == ".json"]
    films = [film for path in files if path not in results for film in _from_csv(path, exclusions, labels)]
    films += [_from_result(path, labels) for path in results]
    seen: dict[str, Film] = {}
    for film in films:
        if (other := seen.setdefault(film.name, film)) is not film:
            raise AnnotationError(f"{film.origin}: {other.origin} has a video named {film.name} too. Rename one.")
    return films


def _results_in(folder: Path) -> list[Path]:
    if found := sorted(path for path in folder.glob("[!.]*.json") if not path.name.endswith(".coco.json")):
        return found
    raise AnnotationError(f"{folder}: the folder holds no results. Make them with: samformer detect")


def _from_csv(path: Path, exclusions: Path | None, labels: dict[int, str]) -> list[Film]:
    if path.suffix.lower() in VIDEO_SUFFIXES:
        raise AnnotationError(f"{path}: is a video. Run `samformer detect` on it first, and add the result.")
    keyframes = [_left_to_right(keyframe) for keyframe in read_included(path, exclusions)]
    used = {action for keyframe in keyframes for actor in keyframe.people for action in actor.actions}
    labels |= {action: str(action) for action in used - labels.keys()}
    return [Film(name, path, found) for name, found in by_video(keyframes).items()]


def _from_result(path: Path, labels: dict[int, str]) -> Film:
    result = Result.load(path)
    if min(result.video.width, result.video.height) <= 0:
        raise AnnotationError(f"{path}: the video's width and height must be above 0.")
    for name in result.model.actions:
        if name not in labels.values():
            labels[max(labels, default=0) + 1] = name
    footage = Path(result.video.path)
    # A picture that stays on screen is the keyframe of several moments.
    guesses = {frame.time_s: _guess(footage.stem, frame, result, labels) for frame in reversed(result.frames)}
    keyframes = [replace(guesses[time_s], groups_known=False) for time_s in sorted(guesses)]
    return Film(footage.stem, path, keyframes, footage, result.model.name, guesses)


def _guess(video: str, frame: Frame, result: Result, labels: dict[int, str]) -> Keyframe:
    groups = {member: number for number, group in enumerate(frame.groups) for member in group.members}
    people = []
    for person in frame.people:
        if box := as_fractions(person.box, (result.video.width, result.video.height)):
            x1, y1, x2, y2 = (round(value, DECIMALS) for value in box)
            actions = frozenset(n for n, name in labels.items() if person.actions.get(name, 0) >= LEAST_SCORE)
            people.append(Actor((x1, y1, x2, y2), actions, person.id, groups.get(person.id)))
    return _left_to_right(Keyframe(video, frame.time_s, tuple(people)))


def _left_to_right(keyframe: Keyframe) -> Keyframe:
    return replace(keyframe, people=tuple(sorted(keyframe.people, key=lambda actor: actor.box[0] + actor.box[2])))
