"""Platt's sigmoid, the tube edge and the cascade's floor, from a tree's scores on clips that it has not seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from samformer.dpm.inference import Forest
from samformer.dpm.model import THRESHOLD, Calibration, Model, Template
from samformer.dpm.probing import Probe, stacked
from samformer.dpm.samples import Sample, showing

EDGE_RISE = 0.1
"""How far the edge lies from the mean score at the events' ends towards their mean peak."""
FLOOR_QUANTILE = 0.1
"""The share of the events' keyframes that the first stage may fail. Their neighbours mostly carry them through."""
LEAST_SCORE = -3.0
LEAST_SLOPE = 0.1


@dataclass(frozen=True, eq=False)
class Course:
    """An event's scores over time, those of the cascade's first stage, and the scores at its start and end."""

    scores: np.ndarray
    rough: np.ndarray
    ends: np.ndarray


def recalibrated(model: Model, samples: Sequence[Sample]) -> Model:
    return replace(model, templates=[_recalibrated(template, samples) for template in model.templates])


def calibration_from(probes: Iterable[Probe]) -> Calibration:
    courses, false, alarms = [], [], []
    for probe in probes:
        false.append(max(float(probe.wrong.max()), LEAST_SCORE))
        if probe.pair:
            courses.append(_course(probe, [probe.pair.start_s, probe.pair.end_s]))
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
    kept = np.concatenate([course.rough[course.scores >= min(edge, course.scores.max())] for course in courses])
    floor = min(np.quantile(kept, FLOOR_QUANTILE), *(course.rough[course.scores.argmax()] for course in courses))
    return Calibration(*platt(peaks, false), edge, float(floor))


def platt(true: Sequence[float], false: Sequence[float]) -> tuple[float, float]:
    """Slope and offset. Platt's targets stop short of 0 and 1, so that a few separable scores give no step."""
    targets = np.repeat([(len(true) + 1) / (len(true) + 2), 1 / (len(false) + 2)], [len(true), len(false)])
    scores, classes = np.tile([*true, *false], 2)[:, None], np.repeat([1, 0], len(targets))
    fit = LogisticRegression(C=1e4).fit(scores, classes, sample_weight=np.concatenate([targets, 1 - targets]))
    # A slope below zero would turn the ranking over.
    return max(float(fit.coef_[0, 0]), LEAST_SLOPE), float(fit.intercept_[0])


def _recalibrated(template: Template, samples: Sequence[Sample]) -> Template:
    own, others = showing(template.label, samples)
    forest = Forest([template.tree], own[0].pyramid.layers[0].fine.device)
    probes = (Probe(forest, template.shape, sample, template.label) for sample in own + others)
    return replace(template, calibration=calibration_from(probes))


def _course(probe: Probe, ends_s: Sequence[float]) -> Course:
    """On the layer and side of the best detection, which is where a tube would grow."""
    layer, _, root, _, _ = np.unravel_index(int(probe.right.argmax()), probe.scores.shape)
    rough = stacked(probe.forest.rough_roots(probe.sample.pyramid))
    scores, rough_scores = (
        s[layer, :, root].amax((1, 2)).clamp(min=LEAST_SCORE).numpy() for s in (probe.scores, rough)
    )
    return Course(scores, rough_scores, np.interp(ends_s, probe.times_s, scores))
