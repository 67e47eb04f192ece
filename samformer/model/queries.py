"""Group queries: learned, as in the paper, or anchored on pairs of detected people."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from samformer.boxes import centre, iou, size
from samformer.model.heads import Mlp

GEOMETRY_WIDTH = 11


@dataclass
class People:
    """The last decoder layer's people: `states` and `positions` (B, P, d), `scores` (B, P), `boxes` in cells."""

    states: Tensor
    positions: Tensor
    scores: Tensor
    boxes: Tensor


@dataclass
class GroupQueries:
    """`content` and `positions` (B, G, d). Anchored ones have `boxes` (B, G, 4) in cells and `anchors` (B, P, G)."""

    content: Tensor
    positions: Tensor
    boxes: Tensor | None = None
    anchors: Tensor | None = None


class LearnedQueries(nn.Embedding):
    def forward(self, people: People) -> GroupQueries:  # type: ignore[override]
        positions = self.weight.expand(len(people.scores), -1, -1)
        return GroupQueries(torch.zeros_like(positions), positions)


class PairQueries(nn.Module):
    """One query for each of the likeliest pairs. Nearness only shares out the queries; it decides no group."""

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.count = count
        self.describe = Mlp(2 * width, width, width)
        self.place = Mlp(GEOMETRY_WIDTH, width // 2, width)

    def forward(self, people: People) -> GroupQueries:
        left, right = likeliest_pairs(people.scores, people.boxes, self.count)
        (a, b), (box_a, box_b) = _pick(people.states, left, right), _pick(people.boxes, left, right)
        scores = torch.cat(_pick(people.scores[..., None], left, right), dim=-1)
        geometry = torch.cat([pair_geometry(box_a, box_b), scores], dim=-1)
        queries = people.scores.shape[1]
        return GroupQueries(
            content=(a + b) / 2 + self.describe(torch.cat([a, b], dim=-1)) + self.place(geometry),
            positions=torch.add(*_pick(people.positions, left, right)) / 2,
            boxes=torch.cat([box_a.minimum(box_b)[..., :2], box_a.maximum(box_b)[..., 2:]], dim=-1),
            anchors=(F.one_hot(left, queries) + F.one_hot(right, queries)).mT,
        )


def likeliest_pairs(scores: Tensor, boxes: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Sure and near people, as indices (B, count) of the left and of the right one."""
    first, second = torch.triu_indices(scores.shape[1], scores.shape[1], offset=1, device=scores.device)
    heights, offsets = size(boxes)[..., 1], centre(boxes)[:, second] - centre(boxes)[:, first]
    distances = offsets.norm(dim=-1) / heights[:, first].minimum(heights[:, second]).clamp(min=1e-3)
    best = (scores[:, first] * scores[:, second] / (1 + distances**2)).topk(count).indices
    in_order = offsets[..., 0].gather(1, best) >= 0
    return first[best].where(in_order, second[best]), second[best].where(in_order, first[best])


def pair_geometry(a: Tensor, b: Tensor) -> Tensor:
    """Two boxes' sizes and offsets in units of their height, and their IoU: (..., 9)."""
    height = ((size(a) + size(b))[..., 1:] / 2).clamp(min=1e-3)
    relative = torch.cat([b - a, size(a), size(b)], dim=-1) / height
    return torch.cat([2 * relative.clamp(-4, 4), 4 * iou(a, b)[..., None]], dim=-1)


def _pick(values: Tensor, left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
    return values.take_along_dim(left[..., None], dim=1), values.take_along_dim(right[..., None], dim=1)
