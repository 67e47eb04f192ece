"""Each part as a torch module of plain tensors, with a batch axis first. Every engine runs or exports these."""

import copy
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from samformer.engines.folding import flatten, fold_adapters, fold_norms
from samformer.model.backbone import Backbone, standardised
from samformer.model.clips import Batch
from samformer.model.parts import Answer, Part
from samformer.model.pretrained import XCLIP
from samformer.model.samformer import SaMFormer
from samformer.model.weights import network_of


class PerFrame(nn.Module):
    """`Backbone.per_frame` in two dimensions, where every runtime has its best kernels."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.stages = copy.deepcopy(nn.Sequential(*backbone.slow_stages()[: backbone.per_frame_stages])).eval()
        fold_norms(self.stages)
        flatten(self.stages)
        self.to(memory_format=torch.channels_last)

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        return (self.stages(standardised(pixels.permute(0, 3, 1, 2))),)


class PerClip(nn.Module):
    """All that lies above `PerFrame`. It changes `network`."""

    def __init__(self, network: SaMFormer) -> None:
        super().__init__()
        self.network = network.eval()
        fold_norms(network.backbone)
        fold_adapters(network)

    def forward(self, slow: Tensor, sizes: Tensor, fast: Tensor | None = None) -> Answer[Tensor]:
        fast = slow[:, :0] if fast is None else fast.permute(0, 1, 4, 2, 3)
        return self.network(Batch(slow, fast, sizes)).answer()


class XClipVideo(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        del model.text_model, model.prompts_generator

    def forward(self, films: Tensor) -> tuple[Tensor]:
        pixels = standardised(films.permute(0, 1, 4, 2, 3))
        return (F.normalize(self.model.get_video_features(pixel_values=pixels).pooler_output.float()),)


class XClipText(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        del model.vision_model, model.prompts_generator

    def forward(self, ids: Tensor) -> tuple[Tensor]:
        return (F.normalize(self.model.get_text_features(ids).pooler_output.float()),)


def module_of(part: Part) -> nn.Module:
    if part.weights:
        network = network_of(part.weights)
        return (PerFrame(network.backbone) if part.name == "resnet" else PerClip(network)).eval()
    from transformers import XCLIPModel
    from transformers.utils import logging

    logging.disable_progress_bar()
    model = XCLIPModel.from_pretrained(XCLIP.weights().parent, use_safetensors=True)
    return (XClipVideo if part.name == "xclip-video" else XClipText)(model).eval()
