"""Scores interactions as tubes: boxes over time. `docs/evaluating.md` defines the measures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from samformer.boxes import iou
from samformer.metrics.ranking import Ranking, best_first
from samformer.result import Interaction

SIGMAS = (0.1, 0.2, 0.3, 0.4, 0.5)
CONFUSION_SIGMA = 0.3
SAMPLES_A_SECOND = 100


@dataclass(frozen=True)
class Trial:
    """The true and the found interactions of one video."""

    truth: Sequence[Interaction]
    found: Sequence[Interaction]

    def shows(self, *labels: str) -> bool:
        return any(tube.label in labels for tube in self.truth)


@dataclass(frozen=True)
class TubeScores:
    """AuC by label and σ. `d_mAP[a][b]` is what label a loses to the videos of b, at `CONFUSION_SIGMA`."""

    single_class: dict[str, dict[float, float]]
    multi_class: dict[str, dict[float, float]]
    d_mAP: dict[str, dict[str, float]]


def score_tubes(trials: Sequence[Trial]) -> TubeScores:
    """For each label that has a true tube."""
    labels = sorted({tube.label for trial in trials for tube in trial.truth})
    single, multi, lost = {}, {}, {}
    for label in labels:
        every = [_Overlaps.of(trial, label) for trial in trials]
        paired = {b: [o for o, trial in zip(every, trials, strict=True) if trial.shows(label, b)] for b in labels}
        single[label] = {sigma: _auc(paired[label], sigma) for sigma in SIGMAS}
        multi[label] = {sigma: _auc(every, sigma) for sigma in SIGMAS}
        lost[label] = {b: single[label][CONFUSION_SIGMA] - _auc(paired[b], CONFUSION_SIGMA) for b in labels}
    return TubeScores(single, multi, lost)


def count_right(trial: Trial, sigma: float) -> int:
    """How many of the found tubes take a true one."""
    return sum(int(_Overlaps.of(trial, label).hits(sigma).sum()) for label in {tube.label for tube in trial.truth})


def mean_by_sigma(curves: Iterable[dict[float, float]]) -> dict[float, float]:
    rows = [[curve[sigma] for sigma in SIGMAS] for curve in curves]
    return dict(zip(SIGMAS, np.mean(rows, 0).tolist(), strict=True))


def tube_iou(a: Interaction, b: Interaction) -> float:
    """The mean IoU of the two boxes, over the time in which either tube exists."""
    start_s, end_s = max(a.start_s, b.start_s), min(a.end_s, b.end_s)
    if end_s <= start_s:
        return 0.0
    count = int(np.ceil((end_s - start_s) * SAMPLES_A_SECOND))
    times_s = start_s + (np.arange(count) + 0.5) * (end_s - start_s) / count
    either_s = max(a.end_s, b.end_s) - min(a.start_s, b.start_s)
    return float(iou(boxes_at(a, times_s), boxes_at(b, times_s)).mean() * (end_s - start_s) / either_s)


def boxes_at(tube: Interaction, times_s: np.ndarray) -> np.ndarray:
    """(T, 4). A box moves in a straight line between the listed ones, and rests before the first and after the last."""
    listed = sorted(tube.boxes, key=lambda timed: timed.time_s)
    known_s, corners = [timed.time_s for timed in listed], np.array([timed.box for timed in listed])
    return np.stack([np.interp(times_s, known_s, corner) for corner in corners.T], -1)


@dataclass(frozen=True, eq=False)
class _Overlaps:
    """One video's tubes of one label: the found ones' falling scores, and their IoU with each true one."""

    scores: np.ndarray
    iou: np.ndarray

    @staticmethod
    def of(trial: Trial, label: str) -> _Overlaps:
        found = sorted((tube for tube in trial.found if tube.label == label), key=lambda tube: -tube.score)
        truth = [tube for tube in trial.truth if tube.label == label]
        values = np.reshape([tube_iou(a, b) for a in found for b in truth], (len(found), len(truth)))
        return _Overlaps(np.array([tube.score for tube in found]), values)

    def hits(self, sigma: float) -> np.ndarray:
        free, hit = np.ones(self.iou.shape[1]), np.zeros(len(self.iou), bool)
        for number, row in enumerate(self.iou):
            if (row * free).max(initial=0) >= sigma - 1e-9:
                hit[number], free[(row * free).argmax()] = True, 0
        return hit


def _auc(videos: Sequence[_Overlaps], sigma: float) -> float:
    found, true = np.transpose([video.iou.shape for video in videos])
    numbers, hit = np.arange(len(videos)), np.concatenate([video.hits(sigma) for video in videos])
    order = best_first(np.concatenate([video.scores for video in videos]), numbers.repeat(found))
    curve = Ranking(hit[order], numbers.repeat(found)[order], numbers.repeat(true)).curve()
    return curve.area() if curve else 0.0
