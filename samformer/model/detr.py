"""Starting from DETR: its weights, inflated so that the untrained model finds people exactly as it does."""

import re

import torch
from safetensors.torch import load_file
from torch import Tensor

from samformer.errors import ModelError
from samformer.model.pretrained import DETR
from samformer.model.samformer import SaMFormer
from samformer.model.spec import ModelSpec

RESNET = "model.backbone.conv_encoder.model."
# Our name for a part, and DETR's.
PARTS = {
    "neck.projection.": "model.input_projection.",
    "encoder.": "model.encoder.",
    "person_decoder.": "model.decoder.",
    "group_decoder.": "model.decoder.",
    "person_queries.": "model.query_position_embeddings.",
    "person_score.": "class_labels_classifier.",
    "person_box.": "bbox_predictor.",
}
PARTS_OF_LEARNED_GROUPS = {"group_queries.": "model.query_position_embeddings.", "group_box.": "bbox_predictor."}
RESNET_LAYERS = {
    "conv": "conv1",
    "norm": "bn1",
    "branch1_conv": "downsample.0",
    "branch1_norm": "downsample.1",
    **{f"branch2.conv_{letter}": f"conv{number}" for number, letter in enumerate("abc", 1)},
    **{f"branch2.norm_{letter}": f"bn{number}" for number, letter in enumerate("abc", 1)},
}


def untrained(spec: ModelSpec) -> SaMFormer:
    model = SaMFormer(spec)
    model.load_state_dict(base_state(model), strict=False)
    return model


def base_state(model: SaMFormer) -> dict[str, Tensor]:
    """The entries of the model's state that DETR fills, at their starting values."""
    if model.spec.architecture.base is None:
        return {}
    detr, state = load_file(DETR.weights()), model.state_dict()
    names = {ours: theirs for ours, theirs in _detr_names(model).items() if theirs in detr}
    return {ours: _inflated(detr[theirs], state[ours].shape, ours) for ours, theirs in names.items()}


def _detr_names(model: SaMFormer) -> dict[str, str]:
    learned = model.spec.architecture.group_query_kind == "learned"
    parts = PARTS | (PARTS_OF_LEARNED_GROUPS if learned else {})
    names = {
        name: theirs + name.removeprefix(ours)
        for name in model.state_dict()
        for ours, theirs in parts.items()
        if name.startswith(ours)
    }
    paths = {module: path for path, module in model.named_modules()}
    for number, stage in enumerate(model.backbone.slow_stages()):
        for name in stage.state_dict():
            (block, layer, entry), *_ = re.findall(r"(?:res_blocks\.(\d+)\.)?(.+)\.(\w+)", name)
            place = f"layer{number}.{block}." if number else ""
            names[f"{paths[stage]}.{name}"] = f"{RESNET}{place}{RESNET_LAYERS[layer]}.{entry}"
    return names


def _inflated(weight: Tensor, shape: torch.Size, name: str) -> Tensor:
    if len(shape) == 5:
        # The kernel sits at the centre tap. Other taps, and the columns that read a lateral connection, are zero.
        kernel = torch.zeros(shape)
        if len(weight) == len(kernel):
            kernel[:, : weight.shape[1], shape[2] // 2] = weight
            return kernel
    elif name.endswith("queries.weight"):
        weight = weight[: shape[0]]
    if weight.numel() != shape.numel():
        raise ModelError(f"{name} is {tuple(shape)} but {tuple(weight.shape)} in DETR. Other sizes need base=null.")
    return weight.reshape(shape)
