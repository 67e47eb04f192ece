"""A video as keyframes, each with the optical flow of the half second around it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, pairwise

import cv2
import numpy as np
import torch

from samformer.dpm.features import motion_histograms
from samformer.video.reader import Footage, Picture, Size
from samformer.video.windows import windows

# The paper counts frames at 30 a second. In seconds, its figures hold at any rate.
STRIDE_S = 8 / 30
TAU_S = 15 / 30
OFFSETS_S = tuple(frames / 30 for frames in range(-7, 8, 2))
CELL = 4
"""The side of a fine cell, in pixels."""
LEAST_SIDE = 32


@dataclass(frozen=True, eq=False)
class Step:
    """From one picture to a later one. `flow` is (2, H / 2, W / 2), in pixels of that half size."""

    grey: np.ndarray
    flow: torch.Tensor

    @cached_property
    def motion(self) -> torch.Tensor:
        return motion_histograms(self.flow, CELL // 2)


@dataclass(frozen=True, eq=False)
class Glimpse:
    """`until_s` is how far the video is known to last."""

    grey: np.ndarray
    steps: list[Step]
    until_s: float


def glimpses(footage: Footage, scale: float, device: torch.device, motion: bool = True) -> Iterator[Glimpse]:
    """One for each `STRIDE_S` from 0 s on, at `scale` times the size. Without `motion` they have no steps."""
    size: Size = round(footage.size[0] * scale), round(footage.size[1] * scale)
    solver = _flow_solver()

    @_remembered
    def grey(picture: Picture) -> np.ndarray:
        pixels = cv2.cvtColor(picture.pixels((max(size[0], 1), max(size[1], 1))), cv2.COLOR_RGB2GRAY)
        return np.pad(pixels, [(0, max(-side % CELL, LEAST_SIDE - side)) for side in pixels.shape], "edge")

    @_remembered
    def step(first: Picture, second: Picture) -> Step:
        return Step(grey(first), _flow(solver, grey(first), grey(second)).to(device))

    for window in windows(footage.pictures(), (number * STRIDE_S for number in count()), (0.0, *OFFSETS_S, STRIDE_S)):
        steps = [step(*pair) for pair in pairwise(window.at(OFFSETS_S))] if motion else []
        yield Glimpse(grey(window.pictures[0]), steps, window.pictures[STRIDE_S].end_s)


def _remembered[T](function: Callable[..., T]) -> Callable[..., T]:
    """For as long as the next keyframe may share a picture."""
    return lru_cache(2 * len(OFFSETS_S))(function)


def _flow_solver() -> cv2.DISOpticalFlow:
    solver = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    solver.setFinestScale(0)
    return solver


def _flow(solver: cv2.DISOpticalFlow, first: np.ndarray, second: np.ndarray) -> torch.Tensor:
    """Less the median, which is the camera's own movement."""
    a, b = (cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for grey in (first, second))
    flow = np.ascontiguousarray(solver.calc(a, b, np.empty(0, np.float32)).transpose(2, 0, 1))
    return torch.from_numpy(flow - np.median(flow[:, ::CELL, ::CELL], (1, 2), keepdims=True))
