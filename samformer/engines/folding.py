"""Changes to a trained module, in place, that keep its function and make it faster."""

import torch
from torch import nn
from torch.nn.utils import fuse_conv_bn_eval

from samformer.model.attention import AdaptedLinear


def fold_norms(module: nn.Module) -> None:
    """A convolution's norm has the same name, with "norm" for "conv"."""
    for block in list(module.modules()):
        for name, conv in list(block.named_children()):
            if isinstance(conv, nn.Conv3d):
                norm = name.replace("conv_fast_to_slow", "conv").replace("conv", "norm")
                setattr(block, name, fuse_conv_bn_eval(conv, getattr(block, norm)))
                setattr(block, norm, nn.Identity())


@torch.no_grad()
def fold_adapters(module: nn.Module) -> None:
    for layer in list(module.modules()):
        if isinstance(layer, AdaptedLinear) and layer.adapter is not None:
            down, up = layer.adapter.parameters()
            layer.weight += up @ down
            layer.adapter = None


def flatten(module: nn.Module) -> None:
    """Layers that mix no frames become two-dimensional. Norms must be folded first."""
    for block in list(module.modules()):
        for name, layer in list(block.named_children()):
            if isinstance(layer, nn.Conv3d | nn.MaxPool3d):
                setattr(block, name, _flat(layer))


def _flat(layer: nn.Conv3d | nn.MaxPool3d) -> nn.Module:
    shape = {name: tuple(getattr(layer, name)[1:]) for name in ("kernel_size", "stride", "padding")}
    if isinstance(layer, nn.MaxPool3d):
        return nn.MaxPool2d(**shape)  # type: ignore[arg-type]
    flat = nn.Conv2d(layer.in_channels, layer.out_channels, **shape, device="meta")  # type: ignore[arg-type]
    flat.weight, flat.bias = nn.Parameter(layer.weight.detach().squeeze(2)), layer.bias
    return flat
