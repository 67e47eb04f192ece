"""The networks that people use in place of ours. Their weights are random, which does not change their time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch import Tensor, nn
from torchvision.models.detection import fasterrcnn_resnet50_fpn

from samformer.engines.compiling import compile_model, quantise_convolutions, quantise_matrices
from samformer.engines.exporting import to_onnx
from samformer.engines.onnx_engine import function_of
from samformer.speed.clocks import median_s
from samformer.speed.zoo import pytorchvideo_models

PEOPLE, PROPOSALS = 4, 1000
CLIP = (256, 455)
RCNN_INPUT = (768, 1344)
"""What Faster R-CNN makes of 720p."""


class Applied(nn.Module):
    """A module, called in a given way on plain tensors."""

    def __init__(self, module: nn.Module, call: Callable[..., Any] = lambda module, x: module(x)) -> None:
        super().__init__()
        self.module, self.call = module, call

    def forward(self, first: Tensor, second: Tensor | None = None) -> Any:
        return self.call(self.module, first) if second is None else self.call(self.module, first, second)


@dataclass(frozen=True)
class Piece:
    """`shapes` are those of one item's inputs. A `convolutional` one is quantised as our ResNet is."""

    module: nn.Module
    shapes: Sequence[tuple[int, ...]]
    convolutional: bool = True

    def inputs(self, batch: int, device: str = "cpu") -> list[Tensor]:
        return [torch.rand(batch, *shape, device=device) for shape in self.shapes]


@dataclass(frozen=True)
class Network:
    """`pieces` are its heavy parts, to be exported. What lies between them, such as RoIAlign, is then not timed."""

    whole: Piece
    pieces: list[Piece]


def networks(detr_size: tuple[int, int]) -> Iterator[tuple[str, Network]]:
    from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig, XCLIPConfig, XCLIPModel

    rcnn = fasterrcnn_resnet50_fpn(weights=None, weights_backbone=None)
    rcnn.roi_heads.score_thresh = 1.0  # Random scores would send far more boxes into the last suppression.
    trunk = Applied(rcnn, lambda rcnn, x: rcnn.rpn.head(list(rcnn.backbone(x).values()))[0])
    head = Applied(rcnn.roi_heads.box_head, lambda head, x: head(x[0]))
    pieces = [Piece(trunk, [(3, *RCNN_INPUT)]), Piece(head, [(PROPOSALS, 256, 7, 7)], False)]
    yield "Faster R-CNN", Network(Piece(Applied(rcnn, lambda rcnn, x: rcnn(list(x))), [(3, 720, 1280)]), pieces)

    slow, shapes = pytorchvideo_models().slow_r50_detection(), [(3, 4, *CLIP)]
    whole = Applied(slow, lambda slow, x: slow(x, _boxes(x)))
    yield "Slow-R50", Network(Piece(whole, shapes), [Piece(Applied(slow.model), shapes)])

    both, shapes = pytorchvideo_models().slowfast_r50_detection(), [(3, 8, *CLIP), (3, 32, *CLIP)]
    whole = Applied(both, lambda both, slow, fast: both([slow, fast], _boxes(slow)))
    trunk = Applied(both.model, lambda trunk, slow, fast: trunk([slow, fast]))
    yield "SlowFast-R50", Network(Piece(whole, shapes), [Piece(trunk, shapes)])

    detr = DetrForObjectDetection(DetrConfig(backbone_config=ResNetConfig()))
    piece = Piece(Applied(detr, lambda detr, x: detr(x).logits), [(3, *detr_size[::-1])])
    yield "DETR", Network(piece, [piece])

    xclip = Applied(XCLIPModel(XCLIPConfig()), lambda xclip, x: xclip.get_video_features(x).pooler_output)
    piece = Piece(xclip, [(8, 3, 224, 224)], False)
    yield "X-CLIP", Network(piece, [piece])


@torch.inference_mode()
def eager_s(piece: Piece, device: str, reduced: bool, batch: int) -> float:
    """Seconds an item in torch. On a GPU, in the better of the two memory orders."""
    module, inputs = piece.module.eval().to(device), piece.inputs(batch, device)

    def run() -> None:
        with torch.autocast(torch.device(device).type, torch.bfloat16, enabled=reduced):
            module(*inputs)

    plain_s = median_s(run)
    if device == "cpu":
        return plain_s / batch
    for conv in module.modules():
        if isinstance(conv, nn.Conv2d | nn.Conv3d):
            conv.to(memory_format=torch.channels_last if isinstance(conv, nn.Conv2d) else torch.channels_last_3d)
    return min(plain_s, median_s(run)) / batch


def compiled_s(piece: Piece) -> float:
    """Seconds an item in int8 in ONNX Runtime."""
    inputs = {f"input{number}": tensor for number, tensor in enumerate(piece.inputs(1))}
    model = to_onnx(piece.module, {name: (tensor, ()) for name, tensor in inputs.items()}, [])
    feeds = iter([{name: tensor.numpy() for name, tensor in inputs.items()}])
    with TemporaryDirectory() as folder:
        path = Path(folder, "peer.onnx")
        compile_model(
            model, path, partial(quantise_convolutions, feeds=feeds) if piece.convolutional else quantise_matrices
        )
        function = function_of(path)
    return median_s(lambda: function([[tensor[0].numpy() for tensor in inputs.values()]]))


def _boxes(clips: Tensor) -> Tensor:
    rows = [(clip, 100 * person, 20, 100 * person + 90, 240) for clip in range(len(clips)) for person in range(PEOPLE)]
    return torch.tensor(rows, dtype=torch.float32, device=clips.device)
