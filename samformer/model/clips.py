"""The network's input: clips of any sizes, padded into one batch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from samformer.video.reader import Picture, Size


@dataclass
class Clip:
    """One keyframe's pictures.

    slow: (T, 3, H, W) bytes, or (T, C, h, w) floats once `Backbone.per_frame` has run on them.
    fast: (F, 3, H', W') bytes; F is 0 for SlowOnly.
    size: W and H.
    """

    slow: Tensor
    fast: Tensor
    size: Size


@dataclass
class Batch:
    """Clips padded at the right and bottom. `sizes` (B, 2) holds each one's own width and height."""

    slow: Tensor
    fast: Tensor
    sizes: Tensor

    @staticmethod
    def of(clips: Sequence[Clip]) -> Batch:
        slow, fast = _padded([clip.slow for clip in clips]), _padded([clip.fast for clip in clips])
        return Batch(slow, fast, torch.tensor([clip.size for clip in clips]))

    def to(self, device: torch.device) -> Batch:
        return Batch(*(x.to(device, non_blocking=x.is_pinned()) for x in (self.slow, self.fast, self.sizes)))

    def pin_memory(self) -> Batch:
        return Batch(self.slow.pin_memory(), self.fast.pin_memory(), self.sizes.pin_memory())


def stack_pixels(pictures: Iterable[Picture], size: Size) -> Tensor:
    """(N, 3, height, width) bytes; N may be 0."""
    pixels = np.array([picture.pixels(size) for picture in pictures], dtype=np.uint8)
    return torch.from_numpy(pixels.reshape(-1, size[1], size[0], 3)).permute(0, 3, 1, 2)


def _padded(tensors: Sequence[Tensor]) -> Tensor:
    height, width = max(t.shape[-2] for t in tensors), max(t.shape[-1] for t in tensors)
    return torch.stack([F.pad(t, (0, width - t.shape[-1], 0, height - t.shape[-2])) for t in tensors])
