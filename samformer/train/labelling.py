"""Model-labelled person boxes for clips that have none: DETR at high resolution, and a tracker."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from samformer.boxes import Box, as_box, iof
from samformer.data.annotations import Actor, Keyframe, by_video
from samformer.data.ava_csv import read_keyframes, write_keyframes
from samformer.data.clips import LabelledClip
from samformer.data.dataset import Source, require_on_disk
from samformer.detect.pipeline import tracked_frames
from samformer.detect.runtime import Runtime
from samformer.engines.choosing import float_engine
from samformer.model.spec import ModelSpec, Sampling, Thresholds
from samformer.model.weights import plain_detr
from samformer.progress import with_progress
from samformer.result import Frame
from samformer.video.reader import Size, Video

RATE = 8
BLINK_S = 0.5
"""A shorter track is a flicker, and a gap no longer than this is a miss."""
PERSON_FINDER = ModelSpec(
    labels={1: "unused"},
    sampling=Sampling(pixels=512 * 640, slow_frames=1),
    thresholds=Thresholds(person=0.8),
)


def people_in(clips: Sequence[LabelledClip], store: Path, rate: float = RATE) -> dict[str, list[Keyframe]]:
    """Tracked people by clip name. Clips that the CSV `store` lacks are labelled and added to it, one by one."""
    known = by_video(read_keyframes(store) if store.exists() else [])
    if new := [clip for clip in clips if clip.name not in known]:
        require_on_disk([Source(clip.path) for clip in new])
        runtime = Runtime(plain_detr(PERSON_FINDER), float_engine())
        for clip in with_progress(new, "Finding people"):
            video = Video(clip.path)
            frames = list(tracked_frames(runtime, video.pictures(), video.size, rate))
            known[clip.name] = whole_tracks(clip.name, frames, video.size, rate)
            write_keyframes(store, [keyframe for keyframes in known.values() for keyframe in keyframes])
        return people_in(clips, store)  # As stored, so that this run trains on what later ones will.
    return {clip.name: known[clip.name] for clip in clips}


def whole_tracks(video: str, frames: Sequence[Frame], size: Size, rate: float = RATE) -> list[Keyframe]:
    """Drop tracks that only flicker, and fill in where the detector missed someone or saw two people as one."""
    tracks: dict[int, dict[int, np.ndarray]] = defaultdict(dict)
    for index, frame in enumerate(frames):
        for person in frame.people:
            tracks[person.id][index] = np.divide(person.box, size * 2)
    tracks = {id: boxes for id, boxes in tracks.items() if len(boxes) >= min(BLINK_S * rate, len(frames))}
    seen = [[boxes[index] for boxes in tracks.values() if index in boxes] for index in range(len(frames))]
    for boxes in tracks.values():
        for before, after in pairwise(sorted(boxes)):
            path = dict(enumerate(np.linspace(boxes[before], boxes[after], after - before + 1)[1:-1], before + 1))
            if len(path) <= BLINK_S * rate or np.mean([_is_hidden(box, seen[i]) for i, box in path.items()]) > 0.5:
                boxes.update(path)
    return [
        Keyframe(
            video,
            frame.time_s,
            tuple(Actor(_rounded(boxes[index]), person_id=id) for id, boxes in tracks.items() if index in boxes),
            actions_known=False,
            groups_known=False,
        )
        for index, frame in enumerate(frames)
    ]


def _is_hidden(box: np.ndarray, others: list[np.ndarray]) -> bool:
    return any(iof(box, other) > 0.4 for other in others)


def _rounded(box: np.ndarray) -> Box:
    return as_box(box.round(3))
