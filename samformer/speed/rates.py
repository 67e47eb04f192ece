"""Operations a second: what our ResNet needs, and what the machine can do."""

import torch
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

from samformer.engines.modules import module_of
from samformer.model.checkpoint import Weights
from samformer.model.parts import Part
from samformer.speed.peers import Applied, Piece, compiled_s, eager_s
from samformer.video.reader import Size


@torch.no_grad()
def resnet_operations(weights: Weights, size: Size) -> int:
    """For one picture. A multiplication and an addition count as two."""
    resnet = module_of(Part("resnet", weights))
    with FlopCounterMode(display=False) as counter:
        resnet(torch.zeros(1, size[1], size[0], 3, dtype=torch.uint8))
    return counter.get_total_flops()


def matrix_rate(device: str, precision: str) -> float:
    """Of products of large square matrices."""
    side, layers = (2048, 2) if device == "cpu" else (8192, 8)
    chain = nn.Sequential(*(nn.Linear(side, side) for _ in range(layers)))
    piece = Piece(Applied(chain), [(side, side)], convolutional=False)
    seconds = compiled_s(piece) if precision == "int8" else eager_s(piece, device, precision == "bfloat16", 1)
    return 2 * layers * side**3 / seconds
