"""SlowOnly and SlowFast, cut in two at the first layer that mixes frames.

What lies below the cut runs once a frame, however many clips show that frame.
"""

import warnings
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn

from samformer.model.spec import Architecture, ModelSpec

with warnings.catch_warnings():
    warnings.simplefilter("ignore", FutureWarning)  # It imports code that calls torch.jit.script.
    from pytorchvideo.models.resnet import create_resnet
    from pytorchvideo.models.slowfast import create_slowfast

IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
FAST_THINNING = 8
FLAT, TEMPORAL = (1, 1, 1), (3, 1, 1)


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
        self.blocks = create_resnet(
            stem_dim_out=architecture.stem_width,
            stem_conv_kernel_size=(1, 7, 7),
            stage_conv_a_kernel_size=FLAT if architecture.per_frame else (FLAT, FLAT, TEMPORAL, TEMPORAL),
            head=None,
        ).blocks
        _prepare(self.slow_stages(), architecture)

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
        self.fast = create_resnet(
            stem_dim_out=architecture.stem_width // FAST_THINNING,
            stem_conv_kernel_size=(5, 7, 7),
            stem_conv_stride=(2, 2, 2),
            stage_conv_a_kernel_size=TEMPORAL,
            # Its pictures are half the size, so one stride fewer lands on the Slow pathway's grid.
            stage_spatial_h_stride=(1, 2, 2, 1),
            stage_spatial_w_stride=(1, 2, 2, 1),
            head=None,
        )
        _prepare(list(self.fast.blocks), architecture)

    def forward(self, slow: Tensor, fast: Tensor) -> FeatureMaps:
        motion = self.fast(normalised(fast).diff(dim=2))
        return FeatureMaps(super().forward(slow, fast).slow, _at_slow_rate(motion, slow.shape[1]))


class SlowFast(Backbone):
    """Both pathways with every lateral connection, named as pytorchvideo's Kinetics weights name them."""

    per_frame_stages = 1

    def __init__(self, architecture: Architecture, rate_ratio: int) -> None:
        super().__init__(architecture)
        self.fast_width = self.slow_width // FAST_THINNING
        self.blocks = create_slowfast(
            stem_dim_outs=(architecture.stem_width, architecture.stem_width // FAST_THINNING),
            slowfast_fusion_conv_stride=(rate_ratio, 1, 1),
            head_pool=None,
        ).blocks[:5]
        for pathway in range(2):
            _prepare([block.multipathway_blocks[pathway] for block in self.blocks], architecture)

    def slow_stages(self) -> list[nn.Module]:
        return [block.multipathway_blocks[0] for block in self.blocks]

    def forward(self, slow: Tensor, fast: Tensor) -> FeatureMaps:
        stem, *stages = self.blocks
        x = stem.multipathway_fusion([slow.transpose(1, 2), stem.multipathway_blocks[1](normalised(fast))])
        for stage in stages:
            x = stage(x)
        return FeatureMaps(_channels_last(x[0]), _at_slow_rate(x[1], slow.shape[1]))


def build_backbone(spec: ModelSpec) -> Backbone:
    architecture, sampling = spec.architecture, spec.sampling
    if architecture.backbone == "slowonly":
        return SlowOnly(architecture)
    if architecture.per_frame:
        return LateSlowFast(architecture)
    return SlowFast(architecture, sampling.fast_frames // sampling.slow_frames)


def _prepare(stages: list, architecture: Architecture) -> None:
    """Cut each stage to its length, as pytorchvideo builds nothing shallower than ResNet-50, and open its first block.

    With every block shut, as pytorchvideo starts them, the strided shortcuts see only the corner of each cell.
    """
    for stage, count in zip(stages[1:], architecture.stage_blocks, strict=True):
        del stage.res_blocks[count:]
        nn.init.ones_(stage.res_blocks[0].branch2.norm_c.weight)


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
