"""Runs the network over a video's keyframes."""

import copy
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from samformer.errors import SamformerError
from samformer.model.backbone import Backbone
from samformer.model.clips import Batch, Clip, stack_pixels
from samformer.model.samformer import Prediction, SaMFormer
from samformer.video.reader import Picture, Size
from samformer.video.windows import Window

GPU_BATCH = 16


def choose_device(name: str = "auto") -> torch.device:
    if name == "auto":
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise SamformerError(f"Cannot use the device {name!r}: {str(error).splitlines()[0]}") from error


def has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cpu":
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


class FrameEncoder:
    """The backbone's per-frame part for inference: norms folded, and in bfloat16 where that is fast."""

    def __init__(self, backbone: Backbone, device: torch.device) -> None:
        self.device, self.reduced = device, has_fast_bfloat16(device)
        self.backbone = copy.deepcopy(backbone).eval().requires_grad_(False)
        for stage in self.backbone.slow_stages():
            _fold_norms(stage)
        self.backbone.to(device, torch.bfloat16 if self.reduced else torch.float32)

    def __call__(self, pixels: Tensor) -> Tensor:
        """(N, 3, H, W) bytes -> (N, C, h, w) float32."""
        # On a CPU, one frame at a time stays in the processor's cache, and is faster.
        chunks = pixels.to(self.device).split(1 if self.device.type == "cpu" else GPU_BATCH)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.reduced):
            return torch.cat([self.backbone.per_frame(chunk) for chunk in chunks]).float()


@dataclass
class Glance:
    """The network's answer for a window, with the keyframe's picture and the (H, W, 3) pixels that it saw."""

    window: Window
    pixels: np.ndarray
    prediction: Prediction


class Runtime:
    def __init__(self, model: SaMFormer, device: torch.device) -> None:
        self.spec, self.device = model.spec, device
        self.encode = FrameEncoder(model.backbone, device)
        self.model = model.eval().to(device)
        self.batch_size = 1 if device.type == "cpu" else GPU_BATCH

    def run(self, windows: Iterable[Window], shown: Size) -> Iterator[Glance]:
        clips = _ClipMaker(self, self.spec.sampling.input_size(shown))
        remaining = iter(windows)
        while chunk := list(islice(remaining, self.batch_size)):
            with torch.inference_mode():
                prediction = self.model(Batch.of(clips.make(chunk)).to(self.device)).cpu()
            for index, window in enumerate(chunk):
                yield Glance(
                    window, clips.slow_pixels[window.pictures[0]].permute(1, 2, 0).numpy(), prediction[-1, index]
                )


class _ClipMaker:
    """Scales and encodes each picture once. What it keeps of a picture goes when no window holds that any more."""

    def __init__(self, runtime: Runtime, size: Size) -> None:
        self.runtime, self.size = runtime, size
        self.slow_pixels: WeakKeyDictionary[Picture, Tensor] = WeakKeyDictionary()
        self.fast_pixels: WeakKeyDictionary[Picture, Tensor] = WeakKeyDictionary()
        self.features: WeakKeyDictionary[Picture, Tensor] = WeakKeyDictionary()

    def make(self, windows: list[Window]) -> list[Clip]:
        spec = self.runtime.spec
        slow = [window.at(spec.sampling.slow_offsets_s) for window in windows]
        fast = [window.at(spec.sampling.fast_offsets_s) for window in windows]
        _scale_new(fast, spec.fast_size(self.size), self.fast_pixels)
        if new := _scale_new(slow, self.size, self.slow_pixels):
            self.features.update(zip(new, self.runtime.encode(_stacked(self.slow_pixels, new)), strict=True))
        pairs = zip(slow, fast, strict=True)
        return [Clip(_stacked(self.features, s), _stacked(self.fast_pixels, f), self.size) for s, f in pairs]


def _scale_new(clips: list[list[Picture]], size: Size, known: WeakKeyDictionary[Picture, Tensor]) -> list[Picture]:
    new = list(dict.fromkeys(picture for clip in clips for picture in clip if picture not in known))
    known.update(zip(new, stack_pixels(new, size), strict=True))
    return new


def _stacked(known: WeakKeyDictionary[Picture, Tensor], pictures: list[Picture]) -> Tensor:
    return torch.stack([known[picture] for picture in pictures]) if pictures else torch.empty(0, 3, 0, 0)


def _fold_norms(stage: nn.Module) -> None:
    """pytorchvideo calls a convolution's norm by the same name, with "norm" for "conv"."""
    for block in list(stage.modules()):
        for name, conv in list(block.named_children()):
            if isinstance(conv, nn.Conv3d):
                norm = name.replace("conv", "norm")
                setattr(block, name, fuse_conv_bn_eval(conv, getattr(block, norm)))
                setattr(block, norm, nn.Identity())
