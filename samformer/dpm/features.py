"""HOG, HOF and MBH: histograms of the directions of gradients, of flow, and of the flow's gradients."""

import math
from collections.abc import Collection

import torch
import torch.nn.functional as F
from torch import Tensor

BINS = 8
CHANNELS = {"hog": slice(0, BINS), "hof": slice(BINS, 2 * BINS), "mbh": slice(2 * BINS, 4 * BINS)}
DEPTH = 4 * BINS
HOG_CEILING = 0.6
# Histograms well below these norms are noise, and stay small. In grey levels, person heights, and pixels per pixel.
HOG_NOISE, HOF_NOISE, MBH_NOISE = 4.0, 0.05, 0.5


def histograms(dx: Tensor, dy: Tensor, cell: int, turn: float = 2 * math.pi) -> Tensor:
    """Each cell's mean vector length by direction: (B, H, W) -> (B, BINS, H / cell, W / cell).

    Bin k points `k * turn / BINS` from the x axis towards the y axis. A vector is shared by its two nearest bins.
    """
    count, height, width = dx.shape
    rows, columns = -(-height // cell), -(-width // cell)
    y, x = (torch.arange(side, device=dx.device) // cell for side in (height, width))
    first_bin = (y[:, None] * columns + x) * BINS
    length, position = (dx * dx).addcmul_(dy, dy).sqrt_(), torch.atan2(dy, dx).mul_(BINS / turn)
    lower = position.floor()
    upper_share = position.sub_(lower).mul_(length)
    index = lower.long().bitwise_and_(BINS - 1).add_(first_bin).flatten(1)
    below, above = (
        dx.new_zeros(count, rows * columns * BINS).scatter_add_(1, index, share.flatten(1)).view(-1, BINS)
        for share in (length.sub_(upper_share), upper_share)
    )
    return below.add_(above.roll(1, 1)).div_(cell**2).view(count, rows, columns, BINS).permute(0, 3, 1, 2)


def gradients(planes: Tensor) -> tuple[Tensor, Tensor]:
    """Central differences along x and y: (B, H, W) each."""
    padded = F.pad(planes, (1, 1, 1, 1), "replicate")
    return padded[:, 1:-1, 2:] - padded[:, 1:-1, :-2], padded[:, 2:, 1:-1] - padded[:, :-2, 1:-1]


def edge_histograms(grey: Tensor, cell: int) -> Tensor:
    """Without sign, since clothes may be lighter or darker than the ground: (B, H, W) -> (B, BINS, ...)."""
    return histograms(*gradients(grey), cell, math.pi)


def motion_histograms(flow: Tensor, cell: int) -> Tensor:
    """Of the flow, and of the gradients of its x and y parts: (2, H, W) -> (3 * BINS, H / cell, W / cell)."""
    dx, dy = gradients(flow)
    return histograms(torch.cat([flow[:1], dx / 2]), torch.cat([flow[1:], dy / 2]), cell).flatten(0, 1)


def hog(edges: Tensor) -> Tensor:
    """Normalised by the contrast of the 3 × 3 cells around, and capped: (B, BINS, H, W)."""
    energy = F.avg_pool2d(edges.square().sum(1, keepdim=True), 3, 1, 1, count_include_pad=False)
    return (edges * (energy + HOG_NOISE**2).rsqrt()).clamp_(max=HOG_CEILING)


def hof_and_mbh(motion: Tensor, person_px: float) -> Tensor:
    """Near 0 for what is still, and of norm 1 for what moves fast. `person_px` is in the flow's pixels."""
    parts = (motion[:, :BINS], HOF_NOISE * person_px), (motion[:, BINS:], MBH_NOISE)
    return torch.cat([part * (part.square().sum(1, keepdim=True) + noise**2).rsqrt() for part, noise in parts], 1)


def mirrored(maps: Tensor) -> Tensor:
    """The features of the mirror image: (..., DEPTH, H, W)."""
    bins = torch.arange(BINS)
    across = (BINS // 2 - bins) % BINS
    # The flow's x part changes its sign as well, so its gradient turns over in y and not in x.
    order = torch.cat([-bins % BINS, BINS + across, 2 * BINS + -bins % BINS, 3 * BINS + across])
    return maps[..., order, :, :].flip(-1)


def channel_mask(features: Collection[str]) -> Tensor:
    mask = torch.zeros(DEPTH)
    for name in features:
        mask[CHANNELS[name]] = 1
    return mask
