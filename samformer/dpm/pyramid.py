"""Features of a run of keyframes, at ten sizes an octave and at two resolutions."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from samformer.dpm.features import edge_histograms, hof_and_mbh, hog
from samformer.dpm.glimpses import CELL, Glimpse, glimpses
from samformer.video.reader import Footage

LAYER_RATIO = 2 ** (1 / 10)
PERSON_CELLS = 10
"""The height, in coarse cells, of the people that a layer is searched for."""
PERSON_PX = PERSON_CELLS * 2 * CELL
TALLEST = 1.05
"""The greatest height of a person that is searched for, as a share of the picture's."""
BATCH = 8


@dataclass(frozen=True, eq=False)
class Layer:
    """`coarse` is (T, C, H, W) and `fine` (T, C, 2H, 2W). A coarse cell spans `cell_px` pixels of the video."""

    coarse: Tensor
    fine: Tensor
    cell_px: float


@dataclass(frozen=True, eq=False)
class Pyramid:
    """From the layer for the smallest people on. The video lasts at least `until_s`."""

    layers: list[Layer]
    until_s: float

    def __len__(self) -> int:
        return len(self.layers[0].coarse)

    def last(self, count: int) -> Pyramid:
        return Pyramid([Layer(a.coarse[-count:], a.fine[-count:], a.cell_px) for a in self.layers], self.until_s)

    @staticmethod
    def joined(runs: Sequence[Pyramid]) -> Pyramid:
        layers = [
            Layer(torch.cat([a.coarse for a in same]), torch.cat([a.fine for a in same]), same[0].cell_px)
            for same in zip(*(run.layers for run in runs), strict=True)
        ]
        return Pyramid(layers, runs[-1].until_s)


def search_pyramids(footage: Footage, smallest: float, device: torch.device, motion: bool = True) -> Iterator[Pyramid]:
    """For people from `smallest` times the picture's height to all of it, a few keyframes at a time."""
    count = math.floor(math.log(TALLEST / smallest, LAYER_RATIO)) + 1
    heights_px = (footage.size[1] * smallest * LAYER_RATIO ** np.arange(count)).tolist()
    scale = PERSON_PX / heights_px[0]
    return pyramids(glimpses(footage, scale, device, motion), scale, heights_px, device)


def pyramids(
    seen: Iterable[Glimpse], scale: float, heights_px: Sequence[float], device: torch.device
) -> Iterator[Pyramid]:
    """A layer for people of each height in the video, which the glimpses show at `scale`.

    Edges are counted anew on each layer. Motion is counted once, and its histograms are resampled.
    """
    seen = iter(seen)
    while batch := list(islice(seen, BATCH)):
        grey = torch.from_numpy(np.stack([glimpse.grey for glimpse in batch])).to(device).float()[:, None]
        motion = _summed_motion(batch) if batch[0].steps else None
        yield Pyramid([_layer(grey, motion, scale, height) for height in heights_px], batch[-1].until_s)


def _summed_motion(batch: Sequence[Glimpse]) -> Tensor:
    sums = [torch.stack([step.motion for step in glimpse.steps]).sum(0) for glimpse in batch]
    return torch.stack(sums).contiguous(memory_format=torch.channels_last)


def _layer(grey: Tensor, motion: Tensor | None, scale: float, height_px: float) -> Layer:
    factor = PERSON_PX / (height_px * scale)
    rows, columns = (2 * math.ceil(round(side * factor / (2 * CELL), 6)) for side in grey.shape[2:])
    counts = [edge_histograms(_shrunk(grey, factor, rows * CELL, columns * CELL)[:, 0], CELL)]
    if motion is not None:
        counts.append(_shrunk(motion, factor, rows, columns))
    coarse = [F.avg_pool2d(part, 4, 2, 1, count_include_pad=False) for part in counts]
    flow_px = height_px * scale / 2
    return Layer(_normalised(coarse, flow_px), _normalised(counts, flow_px), height_px / PERSON_CELLS)


def _normalised(counts: Sequence[Tensor], person_px: float) -> Tensor:
    return torch.cat([hog(counts[0]), *(hof_and_mbh(motion, person_px) for motion in counts[1:])], 1)


def _shrunk(maps: Tensor, factor: float, height: int, width: int) -> Tensor:
    """By exactly `factor`, and then filled up to the size."""
    while factor < 0.5 and min(maps.shape[2:]) > 1:
        maps, factor = F.avg_pool2d(maps, 2, ceil_mode=True), factor * 2
    maps = F.interpolate(maps, scale_factor=max(factor, 1 / min(maps.shape[2:])), mode="bilinear")
    return F.pad(maps, (0, width - maps.shape[3], 0, height - maps.shape[2]), "replicate")
