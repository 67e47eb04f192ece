"""Dense trajectories: points of a grid, followed through the flow around a keyframe, and described along their way."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from samformer.dpm.features import CHANNELS, DEPTH, edge_histograms
from samformer.dpm.glimpses import CELL, OFFSETS_S, Step, glimpses
from samformer.dpm.pyramid import PERSON_PX
from samformer.dpm.samples import FLOW_ZOOM
from samformer.video.reader import Footage

# In pixels of the flow, in which a person is 60 high.
SPACING = 3
LEAST_TRAVEL = 2.0
QUADRANTS = torch.tensor([(-4.0, -4.0), (4.0, -4.0), (-4.0, 4.0), (4.0, 4.0)])
PHASES = 2
LENGTH = DEPTH * len(QUADRANTS) * PHASES


@dataclass(frozen=True, eq=False)
class Trajectories:
    """`hulls` (N, 4) are boxes around their ways, in pixels of the video. `descriptors` is (N, DEPTH, cells)."""

    hulls: np.ndarray
    descriptors: np.ndarray


def trajectories_in(footage: Footage, height_px: float) -> Iterator[Trajectories]:
    """Those of each keyframe, at the scale of people who are `height_px` high. Points that rest are dropped."""
    scale, described = FLOW_ZOOM * PERSON_PX / height_px, lru_cache(len(OFFSETS_S))(_histogram_map)
    for glimpse in glimpses(footage, scale, torch.device("cpu")):
        ways = _ways(glimpse.steps)
        hulls = torch.cat([ways.amin(0), ways.amax(0)], 1) * 2 / scale
        if not len(hulls):
            yield Trajectories(hulls.numpy(), np.empty((0, DEPTH, LENGTH // DEPTH), np.float32))
            continue
        along = [
            _read(described(s), (at[:, None] + QUADRANTS) * 2 / CELL)
            for s, at in zip(glimpse.steps, ways[:-1], strict=True)
        ]
        cells = torch.cat([phase.sum(0) for phase in torch.stack(along).chunk(PHASES)], 1).transpose(1, 2)
        # The root of each kind's shares, as in RootSIFT.
        kinds = [F.normalize(cells[:, kind].flatten(1), 1).sqrt() for kind in CHANNELS.values()]
        yield Trajectories(hulls.numpy(), torch.cat(kinds, 1).view(cells.shape).numpy())


def _ways(steps: list[Step]) -> Tensor:
    """(steps + 1, N, 2), as x and y."""
    points = [torch.cartesian_prod(*(torch.arange(0.5, side, SPACING) for side in steps[0].flow.shape[:0:-1]))]
    for step in steps:
        points.append(points[-1] + _read(step.flow, points[-1]))
    ways = torch.stack(points)
    return ways[:, (ways.amax(0) - ways.amin(0)).norm(dim=1) >= LEAST_TRAVEL]


def _histogram_map(step: Step) -> Tensor:
    """Each cell holds the mean over a quadrant's area around it."""
    cells = torch.cat([edge_histograms(torch.from_numpy(step.grey).float()[None], CELL), step.motion[None]], 1)
    return F.avg_pool2d(cells.contiguous(memory_format=torch.channels_last), 4, 1, 2)[0]


def _read(maps: Tensor, points: Tensor) -> Tensor:
    """(C, H, W) at (..., 2) -> (..., C)."""
    x, y = (points[..., axis].long().clamp(0, maps.shape[2 - axis] - 1) for axis in (0, 1))
    return maps.permute(1, 2, 0)[y, x]
