"""A tree tried on one labelled clip: where it finds the event, and where it errs."""

from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from samformer.boxes import iou
from samformer.dpm.glimpses import STRIDE_S
from samformer.dpm.inference import Forest
from samformer.dpm.model import Shape
from samformer.dpm.placing import Place, Placer, evidence
from samformer.dpm.samples import Sample
from samformer.dpm.transforms import NEVER

RIGHT_IOU, WRONG_IOU = 0.5, 0.2


class Probe:
    """Scores come as (layers, T, 2, H, W), for the tree and its mirror image, filled up to the largest layer."""

    def __init__(self, forest: Forest, shape: Shape, sample: Sample, label: str) -> None:
        self.forest, self.shape, self.sample = forest, shape, sample
        self.pair = sample.pair if sample.clip.label == label else None
        self.times_s = np.arange(len(sample.pyramid)) * STRIDE_S
        self._responses = forest.responses(sample.pyramid)
        self.scores = stacked(self._responses.roots)

    @cached_property
    def overlaps(self) -> Tensor:
        """Each root's IoU with the box around the pair."""
        if not self.pair:
            return torch.zeros_like(self.scores)
        y, x = torch.meshgrid(*map(torch.arange, self.scores.shape[3:]), indexing="ij")
        roots = torch.tensor(np.array([self.shape.root(False), self.shape.root(True)]))[:, None, None]
        cells_px = torch.tensor([layer.cell_px for layer in self.sample.pyramid.layers]).view(-1, 1, 1, 1, 1, 1)
        truth = torch.tensor([self.pair.box_at(time_s) for time_s in self.times_s]).view(-1, 1, 1, 1, 4)
        return iou((roots.float() + torch.stack([x, y, x, y], -1)) * cells_px, truth.float())

    @property
    def during(self) -> Tensor:
        start_s, end_s = (self.pair.start_s, self.pair.end_s) if self.pair else (np.inf, np.inf)
        inside = (start_s - STRIDE_S / 2 <= self.times_s) & (self.times_s <= end_s + STRIDE_S / 2)
        return torch.from_numpy(inside).view(-1, 1, 1, 1)

    @property
    def right(self) -> Tensor:
        """The scores of the roots on the event. If none is well on it, those that come nearest count."""
        overlaps = self.overlaps.where(self.during & self.scores.isfinite(), -1)
        return self.scores.where(overlaps >= min(RIGHT_IOU, 0.9 * float(overlaps.max())), NEVER)

    @property
    def wrong(self) -> Tensor:
        """The scores of the roots that are clearly off the event, in place or in time."""
        if not self.pair:
            return self.scores
        idle = (self.times_s < self.pair.start_s - STRIDE_S / 2) | (self.times_s > self.pair.end_s + STRIDE_S / 2)
        return self.scores.where(torch.from_numpy(idle).view(-1, 1, 1, 1) | (self.overlaps < WRONG_IOU), NEVER)

    def positives(self, count: int) -> list[Tensor]:
        """The evidence at the new epitome, which is the best keyframe, and at up to `count` more over the contact."""
        if not self.pair:
            return []
        right, contact = self.right, (self.pair.contact_s / STRIDE_S).round().astype(int)
        peaks, spread = right.amax((0, 2, 3, 4)), contact[np.linspace(0, len(contact) - 1, count).round().astype(int)]
        times = {int(peaks.argmax()), *spread.clip(max=len(peaks) - 1).tolist()}
        return [self._evidence(right, time) for time in sorted(times) if peaks[time] > NEVER]

    def negatives(self, count: int, least: float) -> list[Tensor]:
        """The evidence of the worst mistake in each of `count` keyframes, if that scores above `least`."""
        wrong = self.wrong
        peaks = wrong.amax((0, 2, 3, 4))
        times = peaks.argsort(descending=True)[:count].tolist()
        return [self._evidence(wrong, time) for time in times if peaks[time] > least]

    @cached_property
    def _placer(self) -> Placer:
        return Placer(self.forest, self._responses)

    def _evidence(self, scores: Tensor, time: int) -> Tensor:
        layer, root, y, x = map(int, np.unravel_index(int(scores[:, time].argmax()), scores[:, time].shape))
        arrangement = self._placer.arrangement(root, Place(layer, time, y, x))
        return evidence(self.forest.trees[0], self.sample.pyramid, arrangement)


def stacked(layers: list[Tensor]) -> Tensor:
    height, width = layers[0].shape[2:]
    return torch.stack([F.pad(s.cpu(), (0, width - s.shape[3], 0, height - s.shape[2]), value=NEVER) for s in layers])
