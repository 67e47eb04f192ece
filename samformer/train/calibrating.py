"""Weighs the network against the check, on clips that neither was trained on."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
from scipy.optimize import minimize

from samformer.detect.checking import Checking
from samformer.detect.concluding import Concluder
from samformer.detect.pipeline import FPS, watch
from samformer.detect.runtime import Runtime
from samformer.detect.viewing import Viewer
from samformer.model.checkpoint import Model
from samformer.model.classifier import Blend
from samformer.model.xclip import XClip
from samformer.progress import with_progress
from samformer.train.fitting import set_loss
from samformer.video.reader import Video

CALM_S_AN_EVENT = 20.0
"""Clips are all action. The scores are meant for video with this much calm for each event."""
WEIGHT_STIFFNESS, SHIFT_STIFFNESS = 1.0, 0.25


@dataclass(frozen=True)
class Trial:
    """A video in which one of `labels` happens; nothing, if there are none."""

    video: Video
    labels: Sequence[str]


def calibrated(model: Model, trials: Sequence[Trial], xclip: XClip) -> Model:
    """An event's clip gives its best candidate as a true one. All of a calm clip's are false."""
    assert model.check
    runtime, linker = Runtime(model.network, xclip.engine), Concluder(model, [], 1 / FPS).linker
    evidence, embeddings, allowed, calm_s = [], [], [], 0.0
    for trial in with_progress(trials, "Calibrating"):
        seen = watch(runtime, trial.video, FPS)
        checking = Checking(linker, seen.frames)
        chosen = np.argsort(-checking.evidence.max(1))[: 1 if trial.labels else None]
        evidence += list(checking.evidence[chosen])
        embeddings += list(Viewer(xclip, trial.video, seen.duration_s).view([checking.spots[n] for n in chosen]))
        allowed += [[not trial.labels, *(label in trial.labels for label in linker.labels)]] * len(chosen)
        calm_s += 0 if trial.labels else seen.duration_s
    seen_logits = model.check.logits(np.array(embeddings), linker.labels)
    blend, shifts = fit_blend(np.array(evidence), seen_logits, np.array(allowed), calm_s)
    by_class = np.array([0, *(shifts[linker.labels.index(label)] for label in model.check.labels)], np.float32)
    return replace(
        model, check=replace(model.check, biases=model.check.biases + by_class[model.check.classes]), blend=blend
    )


def fit_blend(evidence: np.ndarray, seen: np.ndarray, allowed: np.ndarray, calm_s: float) -> tuple[Blend, np.ndarray]:
    """The blend, and a shift for each label's logit in `seen`.

    `evidence` and `seen` are as `Blend.logits` takes them. `allowed` marks each candidate's true classes,
    and the false candidates come from `calm_s` of video.
    """
    false = allowed[:, 0]
    weights = np.where(false, (~false).sum() * CALM_S_AN_EVENT / calm_s, 1)
    weights /= weights.mean()
    start = np.array([*astuple(Blend()), *np.zeros(evidence.shape[1])])

    def loss(values: np.ndarray) -> float:
        each, _ = set_loss(Blend(*values[:3]).logits(evidence, seen + np.append(0, values[3:])), allowed)
        moved = values - start
        # There are few clips, so all but the bias is held near its start.
        return float(
            weights @ each + WEIGHT_STIFFNESS * (moved[:2] ** 2).sum() + SHIFT_STIFFNESS * (moved[3:] ** 2).sum()
        )

    best = minimize(loss, start).x.round(3)
    return Blend(*best[:3].tolist()), best[3:]
