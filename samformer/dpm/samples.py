"""Labelled clips, made ready for training: their pairs, and their features near the size of their people."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from samformer.boxes import size
from samformer.data.annotations import Keyframe
from samformer.data.clips import NO_INTERACTION, LabelledClip
from samformer.dpm.glimpses import glimpses
from samformer.dpm.model import SMALLEST
from samformer.dpm.pairs import Pair, pair_in
from samformer.dpm.pyramid import LAYER_RATIO, PERSON_CELLS, PERSON_PX, Pyramid, pyramids
from samformer.errors import AnnotationError
from samformer.progress import with_progress
from samformer.train.labelling import people_in
from samformer.video.reader import Size, Video

log = logging.getLogger(__name__)

LEAST_CLIPS = 2
LONGEST_S = 30.0
LEAST_HEIGHT = 0.1
"""Of people, as a share of the picture's. The features of a clip grow with the inverse square of it."""
OWN_LAYER = 2
"""The layer that fits a clip's people. As many lie above it as below."""
FLOW_ZOOM = 1.5
"""A search computes flow once, so it mostly sees people larger than a layer does. Training does likewise."""
CALM_HEIGHT = 0.4
"""The least height, as a share of the picture's, at which a calm clip is searched."""


@dataclass(frozen=True, eq=False)
class Sample:
    """`times_s` are those of all its frames. A calm clip has no pair."""

    clip: LabelledClip
    size: Size
    times_s: list[float]
    pair: Pair | None
    pyramid: Pyramid

    @property
    def device(self) -> torch.device:
        return self.pyramid.layers[0].fine.device

    @property
    def height_px(self) -> float:
        return self.pyramid.layers[OWN_LAYER].cell_px * PERSON_CELLS


def labels_to_learn(clips: Sequence[LabelledClip], asked: Sequence[str]) -> list[str]:
    """`asked`, or else all. Each must have enough clips."""
    counts = Counter(clip.label for clip in clips if clip.label != NO_INTERACTION)
    labels = list(dict.fromkeys(asked)) or sorted(counts)
    if not labels:
        raise AnnotationError(f"There is nothing to learn: no training clip has a label other than {NO_INTERACTION}.")
    if short := [f"{label} has {counts[label]}" for label in labels if counts[label] < LEAST_CLIPS]:
        raise AnnotationError(f"Each label needs {LEAST_CLIPS} clips of two people or more: {', '.join(short)}.")
    return labels


def read_samples(clips: Sequence[LabelledClip], people: Path, margin_s: float, device: torch.device) -> list[Sample]:
    """`people` is the CSV of person boxes, to which missing clips are added. Events have `margin_s` at each end."""
    for clip in clips:
        if (length_s := Video(clip.path).stated_duration_s or 0) > LONGEST_S:
            raise AnnotationError(f"{clip.path}: lasts {length_s:.0f} s. Cut it into clips of {LONGEST_S:g} s or less.")
    tracks = people_in(clips, people)
    return [sample_of(clip, tracks[clip.name], margin_s, device) for clip in with_progress(clips, "Computing features")]


def sample_of(clip: LabelledClip, keyframes: Sequence[Keyframe], margin_s: float, device: torch.device) -> Sample:
    video = Video(clip.path)
    times_s = [picture.time_s for picture in video.pictures()]
    if clip.label != NO_INTERACTION and times_s[-1] <= 2 * margin_s:
        raise AnnotationError(f"{clip.path}: lasts {times_s[-1]:.1f} s, so margins of {margin_s:g} s leave no event.")
    calm = clip.label == NO_INTERACTION
    pair = None if calm else pair_in(keyframes, video.size, margin_s, times_s[-1] - margin_s, clip.main_actor)
    height_px = pair.height_px if pair else _usual_height(keyframes) * video.size[1]
    if (share := height_px / video.size[1]) < LEAST_HEIGHT:
        raise AnnotationError(f"{clip.path}: its people are only {share:.0%} of the picture's height. Crop the clip.")
    scale = FLOW_ZOOM * PERSON_PX / height_px
    heights_px = (height_px * LAYER_RATIO ** np.arange(-OWN_LAYER, OWN_LAYER + 1)).tolist()
    runs = pyramids(glimpses(video, scale, device), scale, heights_px, device)
    return Sample(clip, video.size, times_s, pair, Pyramid.joined(list(runs)))


def showing(label: str, samples: Sequence[Sample]) -> tuple[list[Sample], list[Sample]]:
    """The clips in which a pair does `label`, and the clips of other labels."""
    own = [sample for sample in samples if sample.clip.label == label]
    for sample in own:
        if not sample.pair:
            log.warning("%s is left out: no two people were found in it.", sample.clip.path)
    usable = [sample for sample in own if sample.pair]
    labels_to_learn([sample.clip for sample in usable], [label])
    return usable, [sample for sample in samples if sample.clip.label != label]


def smallest_for(samples: Sequence[Sample], labels: Sequence[str]) -> float:
    """The default, or less if the model would then miss the people of its own clips."""
    shares = [s.height_px / s.size[1] / LAYER_RATIO for s in samples if s.pair and s.clip.label in labels]
    return round(min([SMALLEST, *shares]), 2)


def _usual_height(keyframes: Sequence[Keyframe]) -> float:
    heights = [size(np.array(actor.box))[1] for keyframe in keyframes for actor in keyframe.people]
    return max(float(np.median(heights or [0])), CALM_HEIGHT)
