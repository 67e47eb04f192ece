"""Pairs a folder of true results with a folder of a model's, by file name."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from samformer.errors import AnnotationError
from samformer.metrics.tubes import Trial
from samformer.result import Interaction, Result

EXPORTS = (".coco.json",)


@dataclass(frozen=True)
class Paired:
    """A trial for each true file, and the names that only one folder has."""

    trials: list[Trial]
    not_in_detections: list[str]
    not_in_ground_truth: list[str]


def pair_folders(truth: Path, detections: Path) -> Paired:
    true, found = _results(truth), _results(detections)
    if not true.keys() & found.keys():
        raise AnnotationError(f"{truth} and {detections} have no file name in common, so nothing can be compared.")
    trials = [Trial(_tubes(path), _tubes(found[name]) if name in found else []) for name, path in true.items()]
    if not any(trial.truth for trial in trials):
        raise AnnotationError(f"{truth}: no result has an interaction, so there is nothing to find.")
    return Paired(trials, sorted(true.keys() - found.keys()), sorted(found.keys() - true.keys()))


def _results(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise AnnotationError(f"{folder}: is not a folder. Tubes are read from folders of result JSON.")
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*.json"))}
    results = {name: path for name, path in paths.items() if "/." not in f"/{name}" and not name.endswith(EXPORTS)}
    if not results:
        raise AnnotationError(f"{folder}: has no result JSON.")
    return results


def _tubes(path: Path) -> list[Interaction]:
    tubes = Result.load(path).interactions
    for number, tube in enumerate(tubes, 1):
        if fault := _fault(tube):
            raise AnnotationError(f"{path}, interaction {number}: {fault}.")
    return tubes


def _fault(tube: Interaction) -> str | None:
    if not tube.boxes:
        return "has no boxes"
    rows = np.array([(*timed.box, timed.time_s, tube.score, tube.start_s, tube.end_s) for timed in tube.boxes])
    if not np.isfinite(rows).all():
        return "has a number that is not finite"
    if (rows[:, 2:4] < rows[:, :2]).any():
        return "has a box with swapped corners. Boxes are x1, y1, x2, y2"
    return None if tube.start_s <= tube.end_s else f"ends ({tube.end_s} s) before it starts ({tube.start_s} s)"
