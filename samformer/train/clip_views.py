"""What X-CLIP sees of a user's labelled clips, which have no boxes and no times."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samformer.boxes import overlap, size
from samformer.data.clips import NO_INTERACTION, LabelledClip
from samformer.detect.pipeline import Watched
from samformer.detect.scanning import Subject, subjects_in
from samformer.detect.viewing import Viewer
from samformer.model.xclip import XClip
from samformer.result import Frame
from samformer.video.reader import Video

MOST_LOOKS = 8
LEADING_SHARE = 0.65
"""Of the tallest person's height. Those who are smaller pass by in the background."""
NEAR, APART = 0.1, 0.25
"""How much wider than at its narrowest the gap between two people is, in their heights, while it is on and off."""


@dataclass(frozen=True)
class ClipView:
    """`embeddings` (N, 512) of a clip's seconds. In those that are `on` its label is done, and in `off` nothing."""

    clip: LabelledClip
    embeddings: np.ndarray
    on: np.ndarray
    off: np.ndarray


def leading_subjects(frames: Sequence[Frame], alone: bool) -> list[Subject]:
    """For each second, the largest pair or group; or with `alone`, the largest person."""
    best: dict[range, tuple[float, Subject]] = {}
    for subject in subjects_in(frames, alone_too=alone):
        heights = {p.id: p.box[3] - p.box[1] for index in subject.indices for p in frames[index].people}
        height = (max if alone else min)(heights[member] for member in subject.members)
        if height >= LEADING_SHARE * max(heights.values()) and height > best.get(subject.indices, (0,))[0]:
            best[subject.indices] = height, subject
    return [subject for _, subject in best.values()]


def view_clip(clip: LabelledClip, seen: Watched, alone: bool, xclip: XClip) -> ClipView:
    calm = clip.label == NO_INTERACTION
    subjects = subjects_in(seen.frames, alone_too=True) if calm else leading_subjects(seen.frames, alone)
    gaps = np.array([0 if alone or calm else _gap(subject, seen.frames) for subject in subjects], float)
    on = (gaps <= gaps.min(initial=np.inf) + NEAR) & (not calm)
    # X-CLIP's window reaches into the next second, so that one may show the action too.
    beside = np.convolve(on, [1, 1, 1])[1:-1] > 0 if len(on) else on
    off = calm | (~beside & (gaps > gaps.min(initial=np.inf) + APART))
    kept = np.union1d(_spread(np.arange(len(on)), MOST_LOOKS), _spread(np.flatnonzero(on), 1)).astype(int)
    embeddings = Viewer(xclip, Video(clip.path), seen.duration_s).view([subjects[index].spot for index in kept])
    return ClipView(clip, embeddings, on[kept], off[kept])


def _gap(subject: Subject, frames: Sequence[Frame]) -> float:
    """Between the subject's first two people, on average over its second. Two who are seen as one have none."""
    gaps = []
    for index in subject.indices:
        boxes = np.array([person.box for person in frames[index].people if person.id in subject.members])
        gaps.append(max(-overlap(boxes[0], boxes[1])[0] / size(boxes)[:, 1].max(), 0) if len(boxes) > 1 else 0)
    return float(np.mean(gaps))


def _spread(indices: np.ndarray, most: int) -> np.ndarray:
    count = min(len(indices), most)
    return indices[((np.arange(count) + 0.5) * len(indices) / max(count, 1)).astype(int)]
