"""A model's groups, as a start for annotators."""

from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from samformer.annotate.films import LEAST_SCORE
from samformer.annotate.people import numbered
from samformer.boxes import iou
from samformer.data.annotations import Keyframe
from samformer.data.ava_csv import read_detections
from samformer.data.rows import NO_GROUP, Moment, to_keyframes

LEAST_IOU = 0.5


def read_guesses(path: Path) -> dict[Moment, Keyframe]:
    """The members of the confident groups in a detections CSV."""
    rows = read_detections(path)
    members = rows[(rows.group != NO_GROUP) & (rows.group_score >= LEAST_SCORE)]
    keyframes = to_keyframes(members)
    return {(keyframe.video, keyframe.time_s): keyframe for keyframe in keyframes if keyframe.groups_known}


def offer(keyframe: Keyframe, guess: Keyframe) -> list[int | None]:
    """For each person, the group of the guessed person who matches their box."""
    boxes, guessed = (np.array([actor.box for actor in k.people]).reshape(-1, 4) for k in (keyframe, guess))
    overlaps = iou(boxes[:, None], guessed[None])
    overlaps[overlaps < LEAST_IOU] = 0
    groups: list[int | None] = [None] * len(boxes)
    for person, match in zip(*linear_sum_assignment(overlaps, maximize=True), strict=True):
        if overlaps[person, match]:
            groups[person] = guess.people[match].group_id
    return numbered(groups)
