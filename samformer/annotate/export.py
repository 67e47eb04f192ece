"""The ground-truth CSV, its label map, and the record of who or what labelled each keyframe."""

import json
import sqlite3
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from samformer.annotate import cases, database
from samformer.annotate.annotators import Role
from samformer.annotate.cases import Case, Status
from samformer.annotate.people import People, alike, grouped_alike, regrouped, to_actors
from samformer.data.annotations import Keyframe
from samformer.data.ava_csv import write_keyframes
from samformer.data.label_map import write_label_map
from samformer.errors import AnnotationError
from samformer.files import whole_file

SINGLE, UNFINISHED = "single", "unfinished"


@dataclass(frozen=True)
class Origin:
    """One line of the record. `docs/annotating.md` explains the keys."""

    video: str
    second: float
    outcome: str
    annotators: list[str]
    reviewer: str | None
    model_labelled_by: str | None
    corrected: bool
    groups_offered_by: str | None
    offer_kept: bool | None


@dataclass(frozen=True)
class Exported:
    files: list[Path]
    outcomes: Counter[str]
    offered: int
    unseen: int
    """Keyframes that are model-labelled throughout: linked from a result, and seen by nobody."""


def export(project: Path, output: Path, accept_single: bool = False, overwrite: bool = False) -> Exported:
    files = [output, output.with_suffix(".labels.pbtxt"), output.with_suffix(".origins.jsonl")]
    with database.transaction(project) as db:
        _check_free(files, [project, *_inputs(db)], overwrite)
        labels, found = database.labels_of(db), cases.load_all(db)
    judged = [(case, *_outcome(case, accept_single)) for case in found if case.status != Status.skipped]
    if not judged:
        raise AnnotationError(f"{project}: has nothing to export, as every keyframe was skipped. See --queue-all.")
    origins = [_origin(*entry) for entry in judged]
    write_keyframes(output, [_keyframe(case, people) for case, _, people in judged])
    write_label_map(files[1], labels)
    with whole_file(files[2]) as scratch:
        scratch.write_text("".join(json.dumps(asdict(origin)) + "\n" for origin in origins), "utf-8")
    return Exported(
        files,
        Counter(origin.outcome for origin in origins),
        offered=sum(origin.groups_offered_by is not None and origin.outcome != UNFINISHED for origin in origins),
        unseen=sum(origin.model_labelled_by is not None and origin.outcome == Status.linked for origin in origins),
    )


def _inputs(db: sqlite3.Connection) -> list[Path]:
    return [Path(row["path"]) for row in db.execute("SELECT path FROM inputs UNION SELECT path FROM videos")]


def _check_free(files: list[Path], inputs: list[Path], overwrite: bool) -> None:
    for path in filter(Path.exists, files):
        if any(other.exists() and path.samefile(other) for other in inputs):
            raise AnnotationError(f"{path}: is the project or one of its inputs. Export under another name.")
        if not overwrite:
            raise AnnotationError(f"{path}: exists. Export under another name, or add --overwrite.")


def _outcome(case: Case, accept_single: bool) -> tuple[str, People | None]:
    if (people := case.accepted) is not None:
        return case.status, people
    if accept_single and len(case.confirmed) == 1:
        return SINGLE, case.confirmed[0].people
    return UNFINISHED, None


def _keyframe(case: Case, people: People | None) -> Keyframe:
    if people is None:
        # A model's actions are no truth before somebody has looked at them.
        known = case.actions_known and case.model is None
        return Keyframe(case.video, case.time_s, to_actors(case.given), known, groups_known=False)
    known = case.actions_known or _actions(people) != _actions(case.given)
    return Keyframe(case.video, case.time_s, to_actors(people), known)


def _origin(case: Case, outcome: str, people: People | None) -> Origin:
    return Origin(
        case.video,
        case.time_s,
        outcome,
        annotators=[answer.name for answer in case.confirmed],
        reviewer=case.answers[Role.reviewer].name if outcome == Status.settled else None,
        model_labelled_by=case.model,
        corrected=people is not None and not alike(_ungrouped(people), _ungrouped(case.given)),
        groups_offered_by=case.offered_by,
        offer_kept=None if people is None or case.offer is None else grouped_alike(people, case.offer),
    )


def _actions(people: People) -> Counter[int]:
    return Counter(action for person in people for action in person.actions)


def _ungrouped(people: People) -> People:
    return regrouped(people, [None] * len(people))
