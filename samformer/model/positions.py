"""Fixed sine positions over time, y and x."""

import math

import torch
from torch import Tensor, nn


def sine_code(values: Tensor, width: int) -> Tensor:
    """Sines and cosines of falling frequency, interleaved: (...) -> (..., width)."""
    angles = values[..., None] / 10_000 ** (torch.arange(0, width, 2, device=values.device) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)


class Positions(nn.Module):
    """DETR's code for y and x, plus a code for time behind a gate that starts shut."""

    def __init__(self, width: int, offsets_s: tuple[float, ...]) -> None:
        super().__init__()
        self.width, self.offsets_s = width, offsets_s
        self.time_gate = nn.Parameter(torch.zeros(width))

    def forward(self, valid: Tensor) -> Tensor:
        """`valid` (B, h, w) is false on padding, which does not move the other cells' codes. -> (B, T, h, w, d)."""
        y, x = valid.cumsum(1), valid.cumsum(2)
        turns = y / (y[:, -1:] + 1e-6), x / (x[:, :, -1:] + 1e-6)
        space = torch.cat([sine_code(2 * math.pi * turn, self.width // 2) for turn in turns], dim=-1)
        time = sine_code(math.pi * torch.tensor(self.offsets_s, device=valid.device), self.width)
        return space[:, None] + (self.time_gate * time)[:, None, None]
