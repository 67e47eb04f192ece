"""The layers of a ResNet over time and space. They bear the names of pytorchvideo's Kinetics weights."""

from collections import OrderedDict
from collections.abc import Sequence

import torch
from torch import Tensor, nn

Triple = tuple[int, int, int]
"""Over time, height and width."""

BOTTLENECK = 4


def named(**layers: nn.Module) -> nn.Sequential:
    return nn.Sequential(OrderedDict(layers))


def convolution(inputs: int, outputs: int, kernel: Triple, stride: Triple = (1, 1, 1)) -> nn.Conv3d:
    padding = kernel[0] // 2, kernel[1] // 2, kernel[2] // 2
    conv = nn.Conv3d(inputs, outputs, kernel, stride, padding, bias=False)
    nn.init.kaiming_normal_(conv.weight, mode="fan_out", nonlinearity="relu")
    return conv


def stem(width: int, frames: int = 1, time_stride: int = 1) -> nn.Sequential:
    """`frames` is the length of its kernel."""
    conv, pool = (
        convolution(3, width, (frames, 7, 7), (time_stride, 2, 2)),
        nn.MaxPool3d((1, 3, 3), (1, 2, 2), (0, 1, 1)),
    )
    return named(conv=conv, norm=nn.BatchNorm3d(width), activation=nn.ReLU(), pool=pool)


class Block(nn.Module):
    """A stage's first block starts open, and the others shut.

    With every block shut, the strided shortcuts would see only the corner of each cell.
    """

    def __init__(self, inputs: int, width: int, frames: int, stride: int, first: bool) -> None:
        super().__init__()
        inner, strides = width // BOTTLENECK, (1, stride, stride)
        self.branch1_conv = convolution(inputs, width, (1, 1, 1), strides) if first else nn.Identity()
        self.branch1_norm = nn.BatchNorm3d(width) if first else nn.Identity()
        self.branch2 = named(
            conv_a=convolution(inputs, inner, (frames, 1, 1)),
            norm_a=nn.BatchNorm3d(inner),
            act_a=nn.ReLU(),
            conv_b=convolution(inner, inner, (1, 3, 3), strides),
            norm_b=nn.BatchNorm3d(inner),
            act_b=nn.ReLU(),
            conv_c=convolution(inner, width, (1, 1, 1)),
            norm_c=(last := nn.BatchNorm3d(width)),
        )
        nn.init.constant_(last.weight, float(first))

    def forward(self, x: Tensor) -> Tensor:
        return (self.branch1_norm(self.branch1_conv(x)) + self.branch2(x)).relu()


def stages(
    stem_width: int,
    blocks: Sequence[int],
    frames: Sequence[int],
    strides: Sequence[int] = (1, 2, 2, 2),
    lateral_share: float = 0.0,
) -> list[nn.Module]:
    """The sequences are by stage. A stage's input is wider by `lateral_share` than the output before it."""
    found: list[nn.Module] = []
    inputs, width = stem_width, BOTTLENECK * stem_width
    for count, length, stride in zip(blocks, frames, strides, strict=True):
        first = Block(round(inputs * (1 + lateral_share)), width, length, stride, first=True)
        rest = (Block(width, width, length, 1, first=False) for _ in range(count - 1))
        found.append(named(res_blocks=nn.Sequential(first, *rest)))
        inputs, width = width, 2 * width
    return found


class BothPathways(nn.Module):
    """A stage of each, and then the lateral connection from Fast to Slow, if it has one."""

    def __init__(self, slow: nn.Module, fast: nn.Module, lateral: nn.Module | None) -> None:
        super().__init__()
        self.multipathway_blocks, self.multipathway_fusion = nn.ModuleList([slow, fast]), lateral

    def forward(self, slow: Tensor, fast: Tensor) -> tuple[Tensor, Tensor]:
        return self.joined(self.multipathway_blocks[0](slow), fast)

    def joined(self, slow_output: Tensor, fast: Tensor) -> tuple[Tensor, Tensor]:
        fast = self.multipathway_blocks[1](fast)
        if self.multipathway_fusion is None:
            return slow_output, fast
        return torch.cat([slow_output, self.multipathway_fusion(fast)], dim=1), fast


def lateral(fast_width: int, rate_ratio: int) -> nn.Sequential:
    conv = convolution(fast_width, 2 * fast_width, (7, 1, 1), (rate_ratio, 1, 1))
    return named(conv_fast_to_slow=conv, norm=nn.BatchNorm3d(2 * fast_width), activation=nn.ReLU())
