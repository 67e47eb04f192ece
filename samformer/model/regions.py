"""The clip's features in and around a box. A query's state alone says too little about pose and motion."""

import torch
from einops import rearrange
from torch import Tensor, nn

from samformer.boxes import centre, size

BINS = 4
LEAST_ASPECT = 0.8
"""Narrower boxes are widened to this share of their height, to take in what an arm or leg reaches."""


def bin_weights(middle: Tensor, length: Tensor, valid: Tensor) -> Tensor:
    """Each cell's share in each bin along one axis: (B, Q), (B, Q), (B, cells) -> (B, Q, BINS, cells).

    A negative length turns the order of the bins round.
    """
    step = length[..., None] / BINS
    bins = middle[..., None] + step * (torch.arange(BINS, device=middle.device) - (BINS - 1) / 2)
    cells = torch.arange(valid.shape[1], device=middle.device) + 0.5
    weights = (1 - (cells - bins[..., None]).abs() / step.abs().clamp(min=1)[..., None]).relu()
    return weights / weights.sum(-1, keepdim=True).clamp(min=1) * valid[:, None, None]


class RegionMap(nn.Sequential):
    """Thins the backbone's channels before they are pooled."""

    def __init__(self, channels: int, width: int) -> None:
        super().__init__(nn.Linear(channels, width), nn.LayerNorm(width), nn.ReLU())


class RegionFeatures(nn.Module):
    """Pools a grid of bins from each frame. A matrix product does it, which every runtime has."""

    def __init__(self, channels: int, frames: int, width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Linear(BINS * BINS * frames * channels, width), nn.LayerNorm(width))

    def forward(self, features: Tensor, valid: Tensor, boxes: Tensor, mirrored: Tensor | None = None) -> Tensor:
        """`features` (B, T, h, w, C), `valid` (B, h, w), `boxes` (B, Q, 4) in cells, `mirrored` (B, Q) -> (B, Q, d)."""
        (x, y), (width, height) = centre(boxes).unbind(-1), size(boxes).unbind(-1)
        rows = bin_weights(y, height, valid[:, :, 0])
        width = width.maximum(LEAST_ASPECT * height)
        columns = bin_weights(x, width if mirrored is None else width.where(~mirrored, -width), valid[:, 0])
        weights = rearrange(rows, "b q i h -> b q i 1 h 1") * rearrange(columns, "b q j w -> b q 1 j 1 w")
        cells = rearrange(features, "b t h w c -> b (h w) (t c)")
        pooled = rearrange(weights, "b q i j h w -> b (q i j) (h w)").to(cells.dtype) @ cells
        return self.project(pooled.reshape(*boxes.shape[:2], -1))
