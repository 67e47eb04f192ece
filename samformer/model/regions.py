"""The clip's features in and around a box. A query's state alone says too little about pose and motion."""

import torch
from torch import Tensor, nn

from samformer.boxes import centre, size

BINS = 4
LEAST_ASPECT = 0.8
"""Narrower boxes are widened to this share of their height, to take in what an arm or leg reaches."""


def bin_weights(middle: Tensor, length: Tensor, valid: Tensor) -> Tensor:
    """Each cell's share in each bin along one axis: (B, Q), (B, Q), (B, cells) -> (B, Q, BINS, cells)."""
    step = length[..., None] / BINS
    bins = middle[..., None] + step * (torch.arange(BINS, device=middle.device) - (BINS - 1) / 2)
    cells = torch.arange(valid.shape[1], device=middle.device) + 0.5
    weights = (1 - (cells - bins[..., None]).abs() / step.clamp(min=1)[..., None]).relu()
    return weights / weights.sum(-1, keepdim=True).clamp(min=1) * valid[:, None, None]


class RegionFeatures(nn.Module):
    """Pools a grid of bins from each frame. Two matrix products do it, which every runtime has."""

    def __init__(self, channels: int, frames: int, width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Linear(BINS * BINS * frames * channels, width), nn.LayerNorm(width))

    def forward(self, features: Tensor, valid: Tensor, boxes: Tensor) -> Tensor:
        """`features` (B, T, h, w, C), `valid` (B, h, w), `boxes` (B, Q, 4) in cells -> (B, Q, d)."""
        (x, y), (width, height) = centre(boxes).unbind(-1), size(boxes).unbind(-1)
        rows = bin_weights(y, height, valid[:, :, 0])
        columns = bin_weights(x, width.maximum(LEAST_ASPECT * height), valid[:, 0])
        weights = torch.einsum("bqih,bqjw->bqijhw", rows, columns)
        pooled = torch.einsum("bqijhw,bthwc->bqijtc", weights.to(features.dtype), features)
        return self.project(pooled.flatten(2))
