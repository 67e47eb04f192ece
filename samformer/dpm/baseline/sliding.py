"""A linear SVM on the Fisher vector of a sliding window. Its scores become tubes as the part model's do."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from samformer.boxes import centre, overlap, size
from samformer.dpm.baseline.fisher import Codebook
from samformer.dpm.baseline.trajectories import Trajectories
from samformer.dpm.calibration import Course, fitted
from samformer.dpm.glimpses import STRIDE_S, TAU_S
from samformer.dpm.layouts import from_boxes, shape_of
from samformer.dpm.model import Calibration, Shape
from samformer.dpm.pyramid import PERSON_CELLS
from samformer.dpm.reporting import Find
from samformer.dpm.samples import Sample, showing
from samformer.dpm.svm import dual_weights
from samformer.dpm.training import FOLDS
from samformer.dpm.tubes import Sheet, grow_tubes
from samformer.video.reader import Size

SLIDE_CELLS = 2
COST = 100.0
TIE_BREAK = 1e-4
NEAR_MISS = (0.5, 0.9)
"""Windows that are off by this share of their size are negatives. Without them, half an event scores best."""


@dataclass(frozen=True, eq=False)
class _Window:
    """A training window. Its sign is 0 in an event's wind-up and aftermath, which are only scored."""

    sample: Sample
    keyframe: int
    box: np.ndarray
    sign: int
    on_pair: bool


@dataclass(frozen=True, eq=False)
class WindowClassifier:
    label: str
    codebook: Codebook
    weights: np.ndarray
    bias: float
    shape: Shape
    calibration: Calibration

    def finds(self, keyframes: Sequence[Trajectories], shown: Size, height_px: float, threshold: float) -> list[Find]:
        """As in the paper, there is no pyramid: the baseline is told how high the people are."""
        slide_px, fit = SLIDE_CELLS * height_px / PERSON_CELLS, self.calibration
        doer, other = (np.divide(half, SLIDE_CELLS).tolist() for half in self.shape.halves)
        shape, lattice = Shape((tuple(doer), tuple(other))), [int(side / slide_px) + 1 for side in shown[::-1]]
        sheet = Sheet(np.full((len(keyframes), *lattice), -np.inf), slide_px, shape.root(False))
        boxes = sheet.boxes(*np.indices(lattice).reshape(2, -1))
        for scores, trajectories in zip(sheet.scores, keyframes, strict=True):
            scores.flat = self._scores(trajectories, boxes)
        tubes = grow_tubes([sheet], fit.score_for(threshold), fit.edge)
        return [Find.of(tube, self.label, fit.chance(tube.score), shape, True, shown) for tube in tubes]

    def _scores(self, trajectories: Trajectories, boxes: np.ndarray) -> np.ndarray:
        """Windows with the same trajectories are encoded once, and the most central wins. Empty ones never do."""
        members = _members(trajectories, boxes)
        keys = [row.tobytes() for row in members]
        distinct = {key: number for number, key in enumerate(keys) if members[number].any()}
        vectors = self.codebook.encode(trajectories.descriptors, members[list(distinct.values())])
        scores = dict(zip(distinct, vectors @ self.weights + self.bias, strict=True))
        middles = members @ centre(trajectories.hulls) / members.sum(1, keepdims=True).clip(min=1)
        off_centre = np.abs((middles - centre(boxes)) / size(boxes)).sum(1)
        return np.array([scores.get(key, -np.inf) for key in keys]) - TIE_BREAK * off_centre


def train_classifier(
    label: str, clips: Mapping[Sample, Sequence[Trajectories]], codebook: Codebook
) -> WindowClassifier:
    own, others = showing(label, list(clips))
    shape, rng = shape_of(from_boxes(own)), np.random.default_rng(0)
    windows = [window for sample in own + others for window in _windows(sample, sample in own, shape, rng)]
    seen = [(clips[window.sample][window.keyframe], window.box[None]) for window in windows]
    vectors = np.concatenate([codebook.encode(found.descriptors, _members(found, box)) for found, box in seen])
    products, signs = (vectors @ vectors.T).astype(float) + 1, np.array([window.sign for window in windows])

    def solved(used: np.ndarray) -> np.ndarray:
        return signs * dual_weights(
            products * np.outer(signs, signs), np.ones(len(signs)), COST * (used & (signs != 0))
        )

    held_out = np.zeros(len(windows))
    for fold in range(FOLDS):
        left_out = np.array([window.sample in own[fold::FOLDS] + others[fold::FOLDS] for window in windows])
        held_out[left_out] = products[left_out] @ solved(~left_out)
    alpha = solved(np.ones(len(windows), bool)).astype(np.float32)
    return WindowClassifier(
        label, codebook, alpha @ vectors, float(alpha.sum()), shape, _calibration(own, windows, held_out)
    )


def _members(trajectories: Trajectories, boxes: np.ndarray) -> np.ndarray:
    return overlap(boxes[:, None], trajectories.hulls).min(-1) >= 0


def _windows(sample: Sample, own: bool, shape: Shape, rng: np.random.Generator) -> Iterator[_Window]:
    """In the label's own clips, on the pair and, near the contact, beside it. In others, on the pair or anywhere."""
    root, pair = shape.root(False) * sample.height_px / PERSON_CELLS, sample.pair
    for keyframe in range(len(sample.pyramid)):
        time_s, anywhere = keyframe * STRIDE_S, root + np.tile(rng.uniform(-0.2, 1.2, 2) * sample.size, 2)
        truth = np.array(pair.box_at(time_s)) if pair else anywhere
        on_pair = root + np.tile(centre(truth), 2)
        if not (own and pair):
            yield _Window(sample, keyframe, anywhere if keyframe % 3 == 0 else on_pair, -1, False)
            continue
        during, near = pair.start_s <= time_s <= pair.end_s, np.abs(pair.contact_s - time_s).min() <= TAU_S
        yield _Window(sample, keyframe, on_pair, int(near) if during else -1, True)
        for axis in (0, 1):
            shift = np.eye(2)[axis] * size(root) * rng.uniform(*NEAR_MISS) * rng.choice([-1, 1])
            if near:
                yield _Window(sample, keyframe, on_pair + np.tile(shift, 2), -1, False)


def _calibration(own: Sequence[Sample], windows: Sequence[_Window], scores: np.ndarray) -> Calibration:
    courses, false = [], {}
    for sample in own:
        assert sample.pair
        course = scores[[window.sample is sample and window.on_pair for window in windows]]
        ends = np.interp([sample.pair.start_s, sample.pair.end_s], np.arange(len(course)) * STRIDE_S, course)
        courses.append(Course(course, course, ends))
    for score, window in sorted(zip(scores.tolist(), windows, strict=True), key=lambda scored: scored[0]):
        if window.sign < 0:
            false[window.sample] = score
    return fitted(courses, list(false.values()))
