"""torch modules as ONNX, for pictures of any size."""

import json
import logging
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import onnx
import torch
from torch import Tensor, nn
from torch.export import Dim

from samformer.engines.modules import PerClip, PerFrame
from samformer.model.checkpoint import Weights
from samformer.model.parts import Answer, Part
from samformer.model.samformer import SaMFormer
from samformer.model.spec import STRIDE, ModelSpec
from samformer.model.weights import network_of
from samformer.model.xclip import OFFSETS_S, SIDE

EXAMPLE_SIZE = (7 * STRIDE, 5 * STRIDE)
"""Several cells each way, and not as many as there are frames, or the exporter would take a size for fixed."""

Inputs = Mapping[str, tuple[Tensor, Sequence[int]]]
"""By name: an example, and its axes that may have any length."""


class Whole(nn.Module):
    def __init__(self, network: SaMFormer) -> None:
        super().__init__()
        self.per_frame, self.per_clip = PerFrame(network.backbone), PerClip(network)

    def forward(self, slow: Tensor, fast: Tensor | None = None) -> Answer[Tensor]:
        (features,) = self.per_frame(slow[0])
        return self.per_clip(features[None], torch.tensor([[slow.shape[3], slow.shape[2]]]), fast)


def export_whole(weights: Weights) -> onnx.ModelProto:
    """From one clip's pictures to its `Answer`, in float32. The metadata `samformer` holds the spec."""
    slow = _pictures(weights.spec.sampling.slow_frames, *EXAMPLE_SIZE), (2, 3)
    model = to_onnx(Whole(network_of(weights)), {"slow": slow, **_fast_input(weights.spec)}, Answer._fields)
    for given in model.graph.input:
        height, width = given.type.tensor_type.shape.dim[2:4]
        height.dim_param, width.dim_param = f"{given.name}_height", f"{given.name}_width"
    del model.graph.value_info[:]
    onnx.helper.set_model_props(model, {"samformer": json.dumps(asdict(weights.spec))})
    return model


def export_part(part: Part, module: nn.Module) -> onnx.ModelProto:
    if part.name == "xclip-text":
        return to_onnx(module, {"ids": (torch.arange(9)[None], (1,))}, ["meaning"])
    if part.weights is None:
        return to_onnx(module, {"films": (_pictures(len(OFFSETS_S), SIDE, SIDE), ())}, ["meaning"])
    spec = part.weights.spec
    pictures = _pictures(spec.sampling.slow_frames, *EXAMPLE_SIZE)[0]
    if not isinstance(module, PerClip):
        return to_onnx(module, {"pixels": (pictures[:1], (1, 2))}, ["features"])
    with torch.no_grad():
        slow = module.network.backbone.per_frame(pictures.permute(0, 3, 1, 2))[None].contiguous()
    inputs = {"slow": (slow, (3, 4)), "sizes": (torch.tensor([EXAMPLE_SIZE]), ()), **_fast_input(spec)}
    return to_onnx(module, inputs, Answer._fields)


def to_onnx(module: nn.Module, inputs: Inputs, outputs: Sequence[str]) -> onnx.ModelProto:
    for conv in module.modules():
        if isinstance(conv, nn.Conv3d) and conv.bias is None:  # torch would export one of the wrong shape.
            conv.bias = nn.Parameter(torch.zeros(conv.out_channels))
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about torch's own internals.
        program: Any = torch.onnx.export(
            module.eval(),
            tuple(example for example, _ in inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=[dict.fromkeys(axes, Dim.DYNAMIC) for _, axes in inputs.values()],
            optimize=False,  # ONNX Runtime does the same in a tenth of the time.
            verbose=False,
        )
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # Stack traces, with local paths.
    return model


def _fast_input(spec: ModelSpec) -> Inputs:
    frames = spec.sampling.fast_frames
    return {"fast": (_pictures(frames, *spec.fast_size(EXAMPLE_SIZE)), (2, 3))} if frames else {}


def _pictures(count: int, width: int, height: int) -> Tensor:
    return torch.zeros(1, count, height, width, 3, dtype=torch.uint8)
