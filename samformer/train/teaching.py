"""Fight clips say that somebody hits, kicks or pushes. X-CLIP, as a teacher, says who."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from samformer.boxes import enclosing
from samformer.data.annotations import Keyframe, by_video
from samformer.data.ava_csv import read_keyframes, write_keyframes
from samformer.data.clips import list_clips
from samformer.data.dataset import Dataset, Source
from samformer.detect.nearness import close_pairs
from samformer.engines.choosing import float_engine
from samformer.model.xclip import LOGIT_SCALE, OFFSETS_S, XClip
from samformer.progress import with_progress
from samformer.train.labelling import people_in
from samformer.video.reader import Size
from samformer.video.windows import Window

FIGHTING = (
    "people fighting",
    "a person punching another person",
    "a person kicking another person",
    "two people wrestling",
)
CALM = ("people walking", "people standing", "people talking", "people sitting", "an empty street")
LEAST_SCORE = 0.6
PAIRS_ASKED = 2
REACH = 0.3
MOTION_SIZE = (160, 120)


def read_fights(
    folder: str | Path,
    people: str | Path,
    groups: str | Path,
    labels: Sequence[str],
    one_of: Sequence[str],
    split: str = "train",
    rate: float = 2,
) -> Dataset:
    """The clips labelled `fight`. Anyone in them may have an action of `one_of`, and the fighting pair has one.

    `people` and `groups` are the CSVs that keep the boxes and the teacher's choices. What they lack is added.
    """
    clips = [clip for clip in list_clips(folder) if (clip.label, clip.split) == ("fight", split)]
    tracks, store = people_in(clips, Path(people), rate), Path(groups)
    taught = by_video(read_keyframes(store) if store.exists() else [])
    if new := [clip for clip in clips if clip.name not in taught]:
        teacher = Teacher(XClip(float_engine()))
        for clip in with_progress(new, "Finding who fights"):
            taught[clip.name] = teacher.teach(Source(clip.path), tracks[clip.name])
            write_keyframes(store, [keyframe for keyframes in taught.values() for keyframe in keyframes])
    possible = frozenset(labels.index(name) + 1 for name in one_of)
    keyframes = [
        replace(keyframe, people=tuple(replace(a, possible=possible) for a in keyframe.people), boxes_sure=False)
        for clip in clips
        if any(keyframe.groups for keyframe in taught[clip.name])
        for keyframe in taught[clip.name]
    ]
    return Dataset(dict(enumerate(labels, 1)), keyframes, {clip.name: Source(clip.path) for clip in clips})


class Teacher:
    def __init__(self, xclip: XClip) -> None:
        self.xclip = xclip
        self.texts = self.xclip.read([*FIGHTING, *CALM])

    def teach(self, source: Source, keyframes: Sequence[Keyframe]) -> list[Keyframe]:
        """The keyframes, each with the pair that fights as its group. Where it sees none, groups stay unknown."""
        footage = source.open()
        windows = source.windows(footage, [keyframe.time_s for keyframe in keyframes], OFFSETS_S)
        return [self._grouped(k, window, footage.size) for k, window in zip(keyframes, windows, strict=True)]

    def _grouped(self, keyframe: Keyframe, window: Window, shown: Size) -> Keyframe:
        boxes = np.reshape([actor.box for actor in keyframe.people], (-1, 4))
        motion = _motion(window, boxes)
        pairs = sorted(close_pairs(boxes * (shown * 2), REACH), key=lambda pair: -motion[list(pair)].min())
        # A crop often shows the fight beside or behind its own pair, so the pair that moves most is asked first.
        for pair in pairs[:PAIRS_ASKED]:
            if self._fighting(self.xclip.watch(window, shown, enclosing(boxes[list(pair)]))) >= LEAST_SCORE:
                people = [replace(a, group_id=0 if i in pair else None) for i, a in enumerate(keyframe.people)]
                return replace(keyframe, people=tuple(people), groups_known=True)
        return keyframe

    def _fighting(self, embedding: np.ndarray) -> float:
        odds = np.exp(LOGIT_SCALE * self.texts @ embedding)
        return float(odds[: len(FIGHTING)].sum() / odds.sum())


def _motion(window: Window, boxes: np.ndarray) -> np.ndarray:
    """The mean change of the pixels in each box, in the moments around the keyframe."""
    pixels = np.array([picture.pixels(MOTION_SIZE) for picture in window.at(OFFSETS_S[2:-2])], np.float32)
    change = np.abs(np.diff(pixels, axis=0)).mean((0, 3))
    corners = (boxes * np.subtract(MOTION_SIZE * 2, 1)).astype(int)
    return np.array([change[y1 : y2 + 1, x1 : x2 + 1].mean() for x1, y1, x2, y2 in corners])
