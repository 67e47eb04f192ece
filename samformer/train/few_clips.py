"""A model for a user's own labels, from a few clips of each: a classifier on X-CLIP, beside an unchanged network."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samformer.data.clips import NO_INTERACTION, LabelledClip
from samformer.data.dataset import for_each_video
from samformer.detect.concluding import SCAN_THRESHOLD
from samformer.detect.pipeline import FPS, Watched, watch
from samformer.detect.runtime import Runtime
from samformer.errors import AnnotationError, ModelError
from samformer.model.checkpoint import Model
from samformer.model.classifier import Classifier
from samformer.model.parts import Engine
from samformer.model.xclip import TEXT, VIDEO, XClip
from samformer.progress import with_progress
from samformer.train.clip_views import ClipView, leading_subjects, view_clip
from samformer.train.fitting import fitted
from samformer.video.reader import Video

LEAST_CLIPS = 2
FOLDS = 5
TEXT_SCALE = 30.0
STIFFNESS = 1e-4


@dataclass(frozen=True)
class Learned:
    """`guesses` are those of models that did not see the clip. `left_out` gives the cause for each such clip."""

    model: Model
    guesses: dict[LabelledClip, str]
    left_out: dict[LabelledClip, str]


def learn(clips: Sequence[LabelledClip], base: Model, keep: bool, engine: Engine) -> Learned:
    """With `keep`, the model also reports those labels of `base` that the clips do not have."""
    labels = sorted({clip.label for clip in clips} - {NO_INTERACTION})
    _require_enough(labels, clips, {})
    if keep and base.learned:
        raise ModelError("Labels that were learned before cannot be kept. Learn all of them together, from one folder.")
    videos = for_each_video(Video, [str(clip.path) for clip in clips])
    runtime, xclip = Runtime(base.network, engine, [VIDEO, TEXT]), XClip(engine)
    seen = {clip: watch(runtime, videos[str(clip.path)], FPS) for clip in with_progress(clips, "Finding people")}
    seen = {clip: watched.with_groups_from(runtime.spec.thresholds.group) for clip, watched in seen.items()}
    solo = tuple(label for label in labels if _is_solo([seen[clip] for clip in clips if clip.label == label]))
    every = [view_clip(clip, seen[clip], clip.label in solo, xclip) for clip in with_progress(clips, "Watching")]
    views = [view for view in every if len(view.embeddings)]
    left_out = {view.clip: _cause(seen[view.clip]) for view in every if not len(view.embeddings)}
    _require_enough(labels, [view.clip for view in views], left_out)

    texts = {label: [re.sub(r"[_-]+", " ", label)] for label in labels}
    start = replace(Classifier.of_texts(xclip, texts, TEXT_SCALE), solo_labels=solo)
    hidden = tuple(name for name in base.network.spec.labels.values() if name in labels or not keep)
    model = replace(base, check=base.check if keep else None, learned=_fit(start, views), hidden_labels=hidden)
    return Learned(model, _cross_validated(start, views), left_out)


def _fit(start: Classifier, views: Sequence[ClipView]) -> Classifier:
    names = (NO_INTERACTION, *start.labels)
    parts = [(view.embeddings[view.on], names.index(view.clip.label)) for view in views]
    parts += [(view.embeddings[view.off], 0) for view in views]
    classes = np.concatenate([np.full(len(embeddings), number) for embeddings, number in parts])
    return fitted(start, np.concatenate([embeddings for embeddings, _ in parts]), classes, classes, STIFFNESS)


def _cross_validated(start: Classifier, views: Sequence[ClipView]) -> dict[LabelledClip, str]:
    ordered, guesses = sorted(views, key=lambda view: view.clip.label), {}
    for fold in range(min(FOLDS, len(ordered))):
        classifier = _fit(start, [view for number, view in enumerate(ordered) if number % FOLDS != fold])
        for view in ordered[fold::FOLDS]:
            peaks = classifier.chances(view.embeddings).max(0)
            guesses[view.clip] = start.labels[peaks.argmax()] if peaks.max() >= SCAN_THRESHOLD else NO_INTERACTION
    return guesses


def _is_solo(clips: Sequence[Watched]) -> bool:
    """Most of the clips that show anybody show no pair."""
    peopled = [seen for seen in clips if any(frame.people for frame in seen.frames)]
    return 2 * sum(bool(leading_subjects(seen.frames, alone=False)) for seen in peopled) < len(peopled)


def _cause(seen: Watched) -> str:
    return "no two people were found close together" if any(f.people for f in seen.frames) else "no people were found"


def _require_enough(labels: Sequence[str], clips: Sequence[LabelledClip], left_out: dict[LabelledClip, str]) -> None:
    if not labels:
        raise AnnotationError(f"There is nothing to learn: no training clip has a label other than {NO_INTERACTION}.")
    counts = Counter(clip.label for clip in clips)
    if short := [f"{label} has {counts[label]}" for label in labels if counts[label] < LEAST_CLIPS]:
        title = f"Each label needs {LEAST_CLIPS} usable clips or more, and five are better: {', '.join(short)}."
        raise AnnotationError("\n  ".join([title, *(f"{clip.path}: {cause}" for clip, cause in left_out.items())]))
