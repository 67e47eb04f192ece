"""Each person's actions, from their own and their group's states, and from features pooled for this alone."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from samformer.boxes import centre
from samformer.model.heads import RARE_LOGIT, Mlp
from samformer.model.regions import RegionFeatures, RegionMap
from samformer.model.spec import Architecture


@dataclass
class Found:
    """People or groups: `states` (L, B, Q, d) of each decoder layer, and the last one's `boxes` (B, Q, 4) in cells."""

    states: Tensor
    boxes: Tensor


class ActionHead(nn.Module):
    """Features that also serve grouping are slow to tell a kick from a push, so this has its own.

    They are pooled from the person's side towards the middle of their group, so that a kick
    to the left and a kick to the right are one thing to learn.
    """

    def __init__(self, shape: Architecture, channels: int, frames: int, labels: int) -> None:
        super().__init__()
        self.region_map = RegionMap(channels, shape.region_width)
        self.person_regions = RegionFeatures(shape.region_width, frames, shape.width)
        self.group_regions = RegionFeatures(shape.region_width, frames, shape.width)
        self.read_regions = nn.Linear(2 * shape.width, shape.width)
        self.read_states = nn.Linear(2 * shape.width, shape.width)
        self.scores = Mlp(shape.width, labels).starting_at(RARE_LOGIT)

    def forward(self, cells: Tensor, valid: Tensor, people: Found, groups: Found, belonging: Tensor) -> Tensor:
        """`cells` (B, T, h, w, C); `belonging` (B, P, G), how surely each person is in each group -> (L, B, P, K)."""
        local = self.region_map(cells)
        shares = belonging / belonging.sum(-1, keepdim=True).clamp(min=0.3)  # Near zero for those in no group.
        ahead = centre(groups.boxes)[:, None, :, 0] - centre(people.boxes)[..., :1]
        own = self.person_regions(local, valid, people.boxes, mirrored=(shares * ahead).sum(-1) < 0)
        count = groups.boxes.shape[1]
        mirrored = torch.arange(2 * count, device=cells.device) >= count
        both_ways = self.group_regions(local, valid, groups.boxes.repeat(1, 2, 1), mirrored)
        company = torch.cat([shares * (ahead >= 0), shares * (ahead < 0)], dim=-1) @ both_ways
        hidden = self.read_states(torch.cat([people.states, shares @ groups.states], dim=-1))
        return self.scores((hidden + self.read_regions(torch.cat([own, company], dim=-1))).relu()).float()
