"""The merging stage: which person belongs to which group."""

import torch
from torch import Tensor, nn

from samformer.boxes import iof
from samformer.model.heads import Mlp
from samformer.model.spec import Architecture


class SemanticMerging(nn.Module):
    """The logit of θ, from the states of people (..., P, d) and groups (..., G, d): (..., P, G)."""

    def __init__(self, form: str, width: int) -> None:
        super().__init__()
        self.form = form
        inner = max(width // 4, 32)
        self.person, self.group = nn.Linear(width, inner), nn.Linear(width, inner)
        if form != "inner_product":
            self.mlp = Mlp(2 * inner if form == "concatenation" else inner, inner, 1)

    def forward(self, people: Tensor, groups: Tensor) -> Tensor:
        p, g = self.person(people), self.group(groups)
        if self.form == "inner_product":
            return p @ g.mT / p.shape[-1] ** 0.5
        p, g = torch.broadcast_tensors(p.unsqueeze(-2), g.unsqueeze(-3))
        return self.mlp(torch.cat([p, g], dim=-1) if self.form == "concatenation" else (p - g).abs())[..., 0]


def spatial_merging(people: Tensor, groups: Tensor) -> Tensor:
    """θ′, the share of each person's box inside each group's: (..., P, 4), (..., G, 4) -> (..., P, G)."""
    return iof(people.unsqueeze(-2), groups.unsqueeze(-3))


class Merging(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.semantic = SemanticMerging(architecture.semantic_merging, architecture.width)
        alpha = torch.tensor(architecture.alpha)
        if architecture.learn_alpha:
            self.alpha_logit = nn.Parameter(alpha.logit(eps=0.01))
        else:
            self.register_buffer("alpha_logit", alpha.logit())
        if architecture.group_query_kind == "pairs":
            self.anchor_bias = nn.Parameter(torch.tensor(3.0))

    def logits(self, people: Tensor, groups: Tensor, anchors: Tensor | None) -> Tensor:
        """The logit of θ. It leans, by a learned amount, towards the people that a query was made from."""
        logits = self.semantic(people, groups)
        return logits if anchors is None else logits + self.anchor_bias * (2 * anchors - 1)

    def blend(self, logits: Tensor, person_boxes: Tensor, group_boxes: Tensor) -> Tensor:
        """θ̂ = αθ + (1 − α)θ′. Of all its inputs, a loss on it moves α alone."""
        spatial = spatial_merging(person_boxes, group_boxes)
        return torch.lerp(spatial.detach(), logits.detach().sigmoid(), self.alpha_logit.sigmoid()).clamp(0, 1)
