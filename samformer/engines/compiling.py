"""A part as an ONNX file with most of its work in int8. As a program, it takes a pickled part on standard input.

Weights have 7 bits, because the 8-bit products of AVX2 would overflow.
"""

import pickle
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import onnxruntime as ort
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_dynamic, quantize_static
from torch import Tensor, nn

from samformer.engines.exporting import export_part
from samformer.engines.leaves import leaves
from samformer.engines.modules import module_of
from samformer.errors import SamformerError
from samformer.model.parts import Part

CALIBRATION_SIZE, CALIBRATION_PICTURES = (256, 192), 16
WEIGHT_LEVELS = 64
LEAST_WEIGHTS = 100_000
"""Smaller matrices stay in float32. They cost little, and place the boxes and aim the attention."""

type Feed = dict[str, np.ndarray]
type Quantiser = Callable[[Path, Path], object]


def compile_part(part: Part, path: Path) -> None:
    module = module_of(part)
    if part.name == "resnet":
        _round_weights(module)
    model, feeds = export_part(part, module), ({"pixels": picture[None]} for picture in _pictures())
    # A text is read once, so only its accuracy counts.
    ways: dict[str, Quantiser] = {"resnet": partial(quantise_convolutions, feeds=feeds), "xclip-text": Path.replace}
    compile_model(model, path, ways.get(part.name, quantise_matrices))


def compile_model(model: onnx.ModelProto, path: Path, quantise: Quantiser) -> None:
    with TemporaryDirectory(".scratch", dir=path.parent) as folder:
        simple, small = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        _simplify(model, simple)
        quantise(simple, small)
        small.replace(path)


def _simplify(model: onnx.ModelProto, path: Path) -> None:
    """The basic level works out constants, and is the same for every processor."""
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath, options.log_severity_level = str(path), 3
    ort.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def quantise_matrices(source: Path, target: Path) -> None:
    """The inputs' ranges are taken anew at each call, so there is nothing to calibrate."""
    graph = onnx.load(source).graph
    large = {tensor.name for tensor in graph.initializer if np.prod(tensor.dims) >= LEAST_WEIGHTS}
    small = [node.name for node in graph.node if large.isdisjoint(node.input)]
    small += [f"{name}_MatMul" for name in small]  # The quantiser's name for what it makes of a Gemm.
    quantize_dynamic(source, target, ["MatMul"], per_channel=True, reduce_range=True, nodes_to_exclude=small)


def quantise_convolutions(source: Path, target: Path, feeds: Iterator[Feed]) -> None:
    """All but the first, which in int8 would double the error and gain no time."""
    stem = next(node.name for node in onnx.load(source).graph.node if node.op_type == "Conv")
    quantize_static(
        source,
        target,
        _Calibration(feeds),
        op_types_to_quantize=["Conv", "Add", "Relu"],
        nodes_to_exclude=[stem],
        per_channel=True,
        reduce_range=True,
        activation_type=QuantType.QUInt8,
        # The mean of the pictures' ranges cuts off rare peaks, and leaves more levels for the rest.
        extra_options={"CalibMovingAverage": True},
    )


@torch.no_grad()
def _round_weights(resnet: nn.Module) -> None:
    """As the quantiser will, and with the mean error that this causes taken out of each bias."""

    def round_before(conv: nn.Conv2d, inputs: tuple[Tensor]) -> None:
        assert conv.bias is not None
        step = conv.weight.abs().amax((1, 2, 3), keepdim=True).clamp(min=1e-12) / WEIGHT_LEVELS
        error = (conv.weight / step).round() * step - conv.weight
        conv.weight += error
        conv.bias -= error.sum((2, 3)) @ inputs[0].mean((0, 2, 3))

    _, *convs = (module for module in resnet.modules() if isinstance(module, nn.Conv2d))
    hooks = [conv.register_forward_pre_hook(round_before) for conv in convs]
    resnet(torch.from_numpy(_pictures()))
    for hook in hooks:
        hook.remove()


class _Calibration(CalibrationDataReader):
    def __init__(self, feeds: Iterator[Feed]) -> None:
        self.feeds = feeds

    def get_next(self) -> Feed | None:
        return next(self.feeds, None)


def _pictures() -> np.ndarray:
    return np.array([leaves(CALIBRATION_SIZE, seed) for seed in range(CALIBRATION_PICTURES)])


if __name__ == "__main__":
    try:
        compile_part(pickle.load(sys.stdin.buffer), Path(sys.argv[1]))
    except (SamformerError, OSError) as error:
        sys.exit(str(error))
