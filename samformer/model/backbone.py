"""SlowOnly and SlowFast, cut in two at the first layer that mixes frames.

What lies below the cut runs once a frame, however many clips show that frame.
"""

from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn

from samformer.model.resnet import BothPathways, lateral, named, stages, stem
from samformer.model.spec import Architecture, ModelSpec

IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
FAST_THINNING, FAST_STEM_FRAMES = 8, 5
FLAT, LATE_TEMPORAL, TEMPORAL = (1, 1, 1, 1), (1, 1, 3, 3), (3, 3, 3, 3)
"""How many frames each stage's kernels span."""


@dataclass
class FeatureMaps:
    """(B, T, h, w, C) for each pathway. SlowOnly's `fast` has no channels."""

    slow: Tensor
    fast: Tensor


class Backbone(nn.Module):
    """Subclasses give `slow_stages`, say how many of them are per-frame, and run the rest in `forward`."""

    per_frame_stages: int
    fast_width: int = 0

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.slow_width = 32 * architecture.stem_width

    def slow_stages(self) -> list[nn.Module]:
        """The stem and the four stages of the Slow pathway."""
        raise NotImplementedError

    def per_frame(self, pixels: Tensor) -> Tensor:
        """(N, 3, H, W) bytes -> (N, C, h, w)."""
        x = normalised(pixels[:, None])
        for stage in self.slow_stages()[: self.per_frame_stages]:
            x = stage(x)
        return x[:, :, 0]


class SlowOnly(Backbone):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        self.per_frame_stages = 5 if architecture.per_frame else 3
        frames = FLAT if architecture.per_frame else LATE_TEMPORAL
        width = architecture.stem_width
        self.blocks = nn.ModuleList([stem(width), *stages(width, architecture.stage_blocks, frames)])

    def slow_stages(self) -> list[nn.Module]:
        return list(self.blocks)

    def forward(self, slow: Tensor, fast: Tensor) -> FeatureMaps:
        """`slow` (B, T, C, h, w) comes from `per_frame`; `fast` (B, F, 3, H, W) is bytes."""
        x = slow.transpose(1, 2)
        for stage in self.slow_stages()[self.per_frame_stages :]:
            x = stage(x)
        x = _channels_last(x)
        return FeatureMaps(x, x[..., :0])


class LateSlowFast(SlowOnly):
    """A Fast pathway beside a per-frame ResNet, joined by the last lateral connection alone.

    It sees differences between pictures, so that it learns motion and not the looks of its few training scenes.
    """

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        self.fast_width = self.slow_width // FAST_THINNING
        width = architecture.stem_width // FAST_THINNING
        # Its pictures are half the size, so one stride fewer lands on the Slow pathway's grid.
        rest = stages(width, architecture.stage_blocks, TEMPORAL, strides=(1, 2, 2, 1))
        self.fast = named(blocks=nn.Sequential(stem(width, FAST_STEM_FRAMES, time_stride=2), *rest))

    def forward(self, slow: Tensor, fast: Tensor) -> FeatureMaps:
        motion = self.fast(normalised(fast).diff(dim=2))
        return FeatureMaps(super().forward(slow, fast).slow, _at_slow_rate(motion, slow.shape[1]))


class SlowFast(Backbone):
    """Both pathways with every lateral connection."""

    per_frame_stages = 1

    def __init__(self, architecture: Architecture, rate_ratio: int) -> None:
        super().__init__(architecture)
        self.fast_width = self.slow_width // FAST_THINNING
        width, thin, counts = (
            architecture.stem_width,
            architecture.stem_width // FAST_THINNING,
            architecture.stage_blocks,
        )
        slow = [stem(width), *stages(width, counts, LATE_TEMPORAL, lateral_share=2 / FAST_THINNING)]
        fast = [stem(thin, FAST_STEM_FRAMES), *stages(thin, counts, TEMPORAL)]
        laterals = [*(lateral(thin * widening, rate_ratio) for widening in (1, 4, 8, 16)), None]
        self.blocks: Any = nn.ModuleList(map(BothPathways, slow, fast, laterals, strict=True))

    def slow_stages(self) -> list[nn.Module]:
        return [block.multipathway_blocks[0] for block in self.blocks]

    def forward(self, slow: Tensor, fast: Tensor) -> FeatureMaps:
        stems, *rest = self.blocks
        x = stems.joined(slow.transpose(1, 2), normalised(fast))
        for both in rest:
            x = both(*x)
        return FeatureMaps(_channels_last(x[0]), _at_slow_rate(x[1], slow.shape[1]))


def build_backbone(spec: ModelSpec) -> Backbone:
    architecture, sampling = spec.architecture, spec.sampling
    if architecture.backbone == "slowonly":
        return SlowOnly(architecture)
    if architecture.per_frame:
        return LateSlowFast(architecture)
    return SlowFast(architecture, sampling.fast_frames // sampling.slow_frames)


def standardised(pixels: Tensor) -> Tensor:
    """(..., 3, H, W) bytes -> floats."""
    mean, std = (torch.tensor(v, device=pixels.device)[:, None] * 255 for v in (IMAGENET_MEAN, IMAGENET_STD))
    # Flattened, or ONNX Runtime would work on the colours innermost, three numbers at a time.
    return ((pixels.flatten(-2) - mean) / std).unflatten(-1, pixels.shape[-2:])


def normalised(pixels: Tensor) -> Tensor:
    """(B, T, 3, H, W) bytes -> (B, 3, T, H, W) floats, in the memory order that convolutions like best."""
    return standardised(pixels).transpose(1, 2).contiguous(memory_format=torch.channels_last_3d)


def _channels_last(x: Tensor) -> Tensor:
    """Contiguous, or a linear layer would copy its weights for each row of cells."""
    return rearrange(x, "b c t h w -> b t h w c").contiguous()


def _at_slow_rate(fast: Tensor, frames: int) -> Tensor:
    """Average (B, C, F, h, w) over the time that each Slow frame stands for: (B, T, h, w, C)."""
    shares = F.adaptive_avg_pool1d(torch.eye(fast.shape[2], device=fast.device), frames)
    return torch.einsum("bcfhw,ft->bthwc", fast, shares.to(fast.dtype))
