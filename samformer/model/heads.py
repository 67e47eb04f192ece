"""Small networks that turn a query's state into scores and boxes."""

from itertools import pairwise

import torch
from torch import Tensor, nn

COCO_CLASSES, COCO_PERSON = 92, 1
RARE_LOGIT = -3.0


class Mlp(nn.Module):
    def __init__(self, *widths: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(inputs, outputs) for inputs, outputs in pairwise(widths))

    def forward(self, x: Tensor) -> Tensor:
        for layer in self.layers[:-1]:
            x = layer(x).relu()
        return self.layers[-1](x)

    def starting_at(self, value: float) -> Mlp:
        """Make every output `value` until trained."""
        weight, bias = self.layers[-1].parameters()
        nn.init.zeros_(weight)
        nn.init.constant_(bias, value)
        return self


class PersonScore(nn.Linear):
    """DETR's softmax over COCO's classes, read as one logit: person against everything else."""

    def __init__(self, width: int) -> None:
        super().__init__(width, COCO_CLASSES)

    def forward(self, states: Tensor) -> Tensor:
        logits = super().forward(states)
        others = torch.cat([logits[..., :COCO_PERSON], logits[..., COCO_PERSON + 1 :]], dim=-1)
        return logits[..., COCO_PERSON] - others.logsumexp(-1)


class BoxHead(Mlp):
    def __init__(self, width: int) -> None:
        super().__init__(width, width, width, 4)

    def forward(self, states: Tensor) -> Tensor:
        """(..., d) -> corners as fractions of the picture, (..., 4)."""
        centres, sizes = super().forward(states).sigmoid().chunk(2, dim=-1)
        return torch.cat([centres - sizes / 2, centres + sizes / 2], dim=-1)
