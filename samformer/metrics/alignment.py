"""Putting ground truth and detections on the same keyframes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from samformer.data.rows import Moment, Rows, on_keyframes
from samformer.errors import AnnotationError


@dataclass(frozen=True)
class Coverage:
    """Counts of keyframes: those scored, those of them that the detections lack, and those left out."""

    scored: int
    not_in_detections: int
    not_in_ground_truth: int
    excluded: int


def align(truth: Rows, detections: Rows, exclusions: Iterable[Moment]) -> tuple[Rows, Rows, Coverage]:
    """Both tables on the true keyframes that are not excluded, numbered by video and second."""
    excluded = set(_keys(exclusions))
    true = {key: index for index, key in enumerate(_keys(truth.moments))}
    keys = sorted(true.keys() - excluded)
    if not keys:
        raise AnnotationError("The ground truth has no keyframes" + (" that are not excluded." if true else "."))
    truth = on_keyframes(truth, [true[key] for key in keys])
    number = {key: index for index, key in enumerate(keys)}
    detected = _keys(detections.moments)
    shared = len(number.keys() & detected)
    if not shared:
        raise AnnotationError(
            f"The detections share no keyframe with the ground truth. They have {_example(detections)}, and it has"
            f" {_example(truth)}. Video names must be equal, and seconds must count from the same start."
        )
    keyframe = np.array([number.get(key, -1) for key in detected])[detections.keyframe]
    moved = replace(
        detections,
        moments=truth.moments,
        actions_known=truth.actions_known,
        groups_known=truth.groups_known,
        keyframe=keyframe,
    )
    coverage = Coverage(
        len(keys), len(keys) - shared, len(set(detected) - true.keys() - excluded), len(true) - len(keys)
    )
    return truth, moved if (keyframe >= 0).all() else moved[keyframe >= 0], coverage


def _keys(moments: Iterable[Moment]) -> list[tuple[str, int]]:
    """To the millisecond, so that 0.0333667 and 0.033 are one keyframe."""
    return [(video, round(time_s * 1000)) for video, time_s in moments]


def _example(rows: Rows) -> str:
    return "keyframes like {!r} at second {:g}".format(*rows.moments[0]) if rows.moments else "no keyframes"
