"""`ava`: the detections CSV that `eval` reads."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from samformer.boxes import as_box
from samformer.data.ava_csv import write_detections
from samformer.data.rows import detection_rows
from samformer.errors import SamformerError
from samformer.result import Frame, Result, VideoInfo
from samformer.video.windows import SLACK_S

LONGEST_PICTURE_S = 0.1
EARLY_S = SLACK_S + 0.0005
"""How long before its time a picture counts as on screen, given that a result's times are rounded."""


def write_ava(result: Result, path: Path, labels: dict[int, str] | None = None) -> None:
    """`labels` gives the actions to write, and their ids. By default they are the model's own."""
    actions = result.model.actions
    if labels and set(labels.values()).isdisjoint(actions):
        raise SamformerError(f"the label map has none of the model's actions ({', '.join(actions)}).")
    name = _video_id(result.video)
    frames = ((name, _in_fractions(frame, result.video)) for frame in _with_whole_seconds(result))
    own = dict(zip(result.model.action_ids or count(1), actions, strict=False))
    write_detections(path, detection_rows(frames, labels or own))


def _video_id(video: VideoInfo) -> str:
    name = Path(video.path).stem
    # A mended id would match no ground truth.
    if re.search("[\r\n\ud800-\udfff]", name):
        raise SamformerError(f"the video id {name!r} has a line break, or is not UTF-8. Rename the video.")
    return name


def _with_whole_seconds(result: Result) -> Iterator[Frame]:
    """Each keyframe at its own time, and again at the whole second at which its picture was on screen.

    `eval` matches to the millisecond. Ground truth that was made from a result has the first, and AVA's has
    the second, where a video of 29.97 pictures a second has no picture of its own.
    """
    ends_s = [*(frame.time_s for frame in result.frames), result.video.duration_s][1:]
    for frame, end_s in zip(result.frames, ends_s, strict=True):
        yield frame
        second = math.ceil(frame.time_s - EARLY_S)
        if second != frame.time_s and second < min(frame.time_s + LONGEST_PICTURE_S, end_s - EARLY_S):
            yield replace(frame, time_s=second)


def _in_fractions(frame: Frame, video: VideoInfo) -> Frame:
    sides = (video.width, video.height) * 2
    return replace(frame, people=[replace(person, box=as_box(np.divide(person.box, sides))) for person in frame.people])
