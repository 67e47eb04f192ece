"""What is run at inference, and what runs it. None of it needs torch to be named."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from samformer.model.pretrained import DETR, XCLIP, Pretrained

if TYPE_CHECKING:
    from samformer.model.checkpoint import Weights

Function = Callable[[Sequence[Sequence[Any]]], list[Sequence[Any]]]
"""Each item's inputs -> each item's outputs. An input is an array, or a list of them to be stacked."""


class Answer[Array](NamedTuple):
    """The network's answer for a keyframe. Boxes are corners, as fractions of the picture."""

    person_scores: Array  # (P,)
    person_boxes: Array  # (P, 4)
    action_scores: Array  # (P, K)
    group_scores: Array  # (G,)
    similarity: Array  # (P, G): θ̂


@dataclass(frozen=True)
class Part:
    """A function of a model. Pictures are (H, W, 3) RGB bytes.

    resnet: a picture -> its features, in a form that only `network` of the same engine reads.
    network: the Slow pictures' features, their width and height, and any Fast pictures -> an `Answer`.
    xclip-video, xclip-text: pictures, or token ids -> an embedding.
    """

    name: Literal["resnet", "network", "xclip-video", "xclip-text"]
    weights: Weights | None = None

    @property
    def base(self) -> Pretrained | None:
        """The published weights that it rests on."""
        if self.weights is None:
            return XCLIP
        return DETR if self.weights.spec.architecture.base else None


class Engine(Protocol):
    """It does best with `batch_size` items a call."""

    precision: str
    batch_size: int

    def prepare(self, *parts: Part) -> None:
        """Do now what is slow or may fail the first time, such as a download."""

    def load(self, part: Part) -> Function: ...
