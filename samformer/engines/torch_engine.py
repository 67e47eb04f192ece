"""Runs parts in torch, on any of its devices."""

from collections.abc import Sequence
from itertools import batched
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from samformer.engines.devices import choose_device, has_fast_bfloat16
from samformer.engines.modules import PerFrame, module_of
from samformer.model.parts import Function, Part

GPU_BATCH = 32


class TorchEngine:
    def __init__(self, device: str = "auto", precision: str = "auto", compile: bool = False) -> None:
        self.device, self.compile = choose_device(device), compile
        best = "bfloat16" if has_fast_bfloat16(self.device) else "float32"
        self.precision = best if precision == "auto" else precision
        # On a CPU, one item at a time stays in the processor's cache, and is faster.
        self.batch_size = 1 if self.device.type == "cpu" else GPU_BATCH

    def prepare(self, *parts: Part) -> None:
        for base in filter(None, (part.base for part in parts)):
            base.folder()

    def load(self, part: Part) -> Function:
        return self.wrap(module_of(part))

    def wrap(self, module: nn.Module) -> Function:
        """A `PerFrame`'s features stay on the device. Other outputs come back as NumPy arrays."""
        reduced, stays = self.precision == "bfloat16", isinstance(module, PerFrame)
        module = module.to(self.device, torch.bfloat16 if reduced and stays else torch.float32)
        if self.compile:
            module.compile()

        @torch.inference_mode()
        def run(items: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
            found: list[Sequence[Any]] = []
            for batch in batched(items, self.batch_size):
                with torch.autocast(self.device.type, torch.bfloat16, enabled=reduced):
                    outputs = module(*map(self._stacked, zip(*batch, strict=True)))
                found += zip(*(x if stays else x.float().cpu().numpy() for x in outputs), strict=True)
            return found

        return run

    def _stacked(self, values: Sequence[Any]) -> Tensor:
        if isinstance(values[0], list):
            return self._stacked([array for arrays in values for array in arrays]).unflatten(0, (len(values), -1))
        if isinstance(values[0], Tensor):
            return torch.stack(list(values))
        # From pinned memory, the copy runs while the GPU is still at work on the batch before.
        kind, pinned = getattr(torch, values[0].dtype.name), self.device.type == "cuda"
        staged = torch.empty(len(values), *values[0].shape, dtype=kind, pin_memory=pinned)
        np.stack(values, out=staged.numpy())
        return staged.to(self.device, non_blocking=pinned)
