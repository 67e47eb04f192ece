"""Platt's sigmoid, the tube edge and the cascade's floor, from a tree's scores on clips that it has not seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.optimize import minimize
from scipy.special import expit

from samformer.dpm.inference import CONTEXT, Forest
from samformer.dpm.model import THRESHOLD, Calibration, Model, Shape, Template
from samformer.dpm.probing import Probe, stacked
from samformer.dpm.samples import Sample, showing
from samformer.dpm.tree import Tree

EDGE_RISE = 0.1
"""How far the edge lies from the mean score at the events' ends towards their mean peak."""
FLOOR_QUANTILE = 0.1
"""The share of the events' keyframes that the first stage may leave untried."""
HIGHEST_FLOOR = 0.0
"""What the scout's SVM takes for an event always passes. A few clips that are much alike would ask for more."""
LEAST_SCORE = -3.0
LEAST_SLOPE = 0.1


@dataclass(frozen=True, eq=False)
class Course:
    """An event's scores over time, those of the cascade's first stage, and the scores at its start and end."""

    scores: np.ndarray
    rough: np.ndarray
    ends: np.ndarray


@dataclass(frozen=True, eq=False)
class Fold:
    """A tree and its scout, with clips that they have not seen."""

    tree: Tree
    scout: Tree
    samples: Sequence[Sample]


def recalibrated(model: Model, samples: Sequence[Sample]) -> Model:
    return replace(model, templates=[_recalibrated(template, samples) for template in model.templates])


def calibration_from(folds: Iterable[Fold], shape: Shape, label: str) -> Calibration:
    courses, false, alarms = [], [], []
    for fold in folds:
        for sample in fold.samples:
            probe = Probe(Forest([fold.tree], sample.device), shape, sample, label)
            false.append(max(float(probe.wrong.max()), LEAST_SCORE))
            if probe.pair:
                courses.append(_course(probe, fold.scout, [probe.pair.start_s, probe.pair.end_s]))
            else:
                alarms.append(false[-1])
    fit = fitted(courses, false)
    found = sum(fit.chance(course.scores.max()) >= THRESHOLD for course in courses)
    false_alarms = sum(fit.chance(score) >= THRESHOLD for score in alarms)
    return replace(fit, found=found, events=len(courses), false_alarms=false_alarms, others=len(alarms))


def fitted(courses: Sequence[Course], false: Sequence[float]) -> Calibration:
    """`false` has the best wrong score of each clip."""
    peaks = [float(course.scores.max()) for course in courses]
    edge = float(np.mean([course.ends for course in courses]) * (1 - EDGE_RISE) + np.mean(peaks) * EDGE_RISE)
    return Calibration(*platt(peaks, false), edge, _floor(courses, edge))


def _floor(courses: Sequence[Course], edge: float) -> float:
    """A keyframe is tried if one within `CONTEXT` of it passes. Every epitome must pass itself."""
    best_near = [maximum_filter1d(c.rough, 2 * CONTEXT + 1)[c.scores >= min(edge, c.scores.max())] for c in courses]
    at_epitomes = (course.rough[course.scores.argmax()] for course in courses)
    return float(min(np.quantile(np.concatenate(best_near), FLOOR_QUANTILE), *at_epitomes, HIGHEST_FLOOR))


def platt(true: Sequence[float], false: Sequence[float]) -> tuple[float, float]:
    """Slope and offset. Platt's targets stop short of 0 and 1, so that a few separable scores give no step."""
    targets = np.repeat([(len(true) + 1) / (len(true) + 2), 1 / (len(false) + 2)], [len(true), len(false)])
    inputs = np.column_stack([[*true, *false], np.ones(len(targets))])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = inputs @ weights
        return (np.logaddexp(0, logits) - targets * logits).sum(), (expit(logits) - targets) @ inputs

    # A slope below zero would turn the ranking over.
    slope, offset = minimize(loss_and_gradient, [1, 0], jac=True, bounds=[(LEAST_SLOPE, None), (None, None)]).x
    return float(slope), float(offset)


def _recalibrated(template: Template, samples: Sequence[Sample]) -> Template:
    own, others = showing(template.label, samples)
    fold = Fold(template.tree, template.scout, own + others)
    return replace(template, calibration=calibration_from([fold], template.shape, template.label))


def _course(probe: Probe, scout: Tree, ends_s: Sequence[float]) -> Course:
    """The best over the clip's layers and both sides, which is what a tube grows on."""
    rough = stacked(Forest([scout], probe.sample.device).body_roots(probe.sample.pyramid))
    scores, rough_scores = (s.amax((0, 2, 3, 4)).clamp(min=LEAST_SCORE).numpy() for s in (probe.scores, rough))
    return Course(scores, rough_scores, np.interp(ends_s, probe.times_s, scores))
