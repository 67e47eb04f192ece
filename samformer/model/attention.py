"""Attention, with low-rank adapters and a learned bias on the time between frames."""

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn


class AdaptedLinear(nn.Linear):
    """A linear layer plus a low-rank correction that starts at zero. Rank 0 leaves the layer plain."""

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__(inputs, outputs)
        nn.init.xavier_uniform_(self.weight)  # With torch's smaller default, all queries start out attending alike.
        self.adapter = None
        if rank:
            up = nn.Linear(rank, outputs, bias=False)
            nn.init.zeros_(up.weight)
            self.adapter = nn.Sequential(nn.Linear(inputs, rank, bias=False), up)

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x) if self.adapter is None else super().forward(x) + self.adapter(x)


class TimeBias(nn.Module):
    """How much each head attends to a frame at each offset from the query's; at first, to its own frame alone.

    The bias is the logarithm of what is learned. A bias that itself started low enough to hide the
    other frames would get no gradient, and could never rise.
    """

    SHUT = 1e-10

    def __init__(self, heads: int, frames: int) -> None:
        super().__init__()
        self.frames = frames
        self.share = nn.Parameter(torch.full((heads, 2 * frames - 1), self.SHUT))
        self.share.data[:, frames - 1] = 1

    def forward(self, cells: int) -> Tensor:
        """For T frames of so many cells, frame after frame: (heads, T·cells, T)."""
        frames = torch.arange(self.frames, device=self.share.device)
        # Not `repeat_interleave`, which torch exports wrongly for a count that varies.
        offsets = frames - frames[:, None].expand(-1, cells).reshape(-1, 1)
        return (self.share.abs() + self.SHUT).log()[:, offsets + self.frames - 1]


class Attention(nn.Module):
    def __init__(self, width: int, heads: int, rank: int) -> None:
        super().__init__()
        self.heads = heads
        self.q_proj = AdaptedLinear(width, width, rank)
        self.k_proj = AdaptedLinear(width, width, rank)
        self.v_proj = AdaptedLinear(width, width, rank)
        self.out_proj = AdaptedLinear(width, width, rank)

    def forward(
        self, queries: Tensor, keys: Tensor, values: Tensor, valid: Tensor | None = None, bias: Tensor | None = None
    ) -> Tensor:
        """(B, Q, d), (B, N, d), (B, N, d) -> (B, Q, d).

        `valid` (B, N) is false on padding. `bias` (heads, Q, T) is by frame, for keys that lie frame after frame.
        """
        projected = self.q_proj(queries), self.k_proj(keys), self.v_proj(values)
        q, k, v = (rearrange(x, "b n (h c) -> b h n c", h=self.heads) for x in projected)
        channels = q.shape[-1]
        if bias is not None:
            q, k, v = _with_bias(q, k, v, bias * channels**0.5)
        mask = None if valid is None else valid[:, None, None]
        attended = F.scaled_dot_product_attention(q, k, v, mask, scale=channels**-0.5)
        return self.out_proj(rearrange(attended[..., :channels], "b h n c -> b n (h c)"))


def _with_bias(q: Tensor, k: Tensor, v: Tensor, bias: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Carry the bias in added channels: a query's bias for each frame meets a key's one-hot frame.

    Fused attention then applies, which a (Q, N) mask with a gradient would rule out.
    """
    frames, keys = bias.shape[-1], k.shape[2]
    added = frames + -frames % 8  # GPU kernels want a multiple of 8.
    key_frames = F.one_hot(torch.arange(keys, device=k.device) // (keys // frames), added)
    q = torch.cat([q, F.pad(bias, (0, added - frames)).to(q.dtype).expand(len(q), -1, -1, -1)], dim=-1)
    k = torch.cat([k, key_frames.to(k.dtype).expand(*k.shape[:2], -1, -1)], dim=-1)
    return q, k, F.pad(v, (0, added))
