"""Hungarian matching of queries to true people or groups."""

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from samformer.boxes import centre, giou, size

L1_WEIGHT, GIOU_WEIGHT = 5, 2


def box_cost(found: Tensor, true: Tensor) -> Tensor:
    """5·L1 of centre and size, and 2·(1 − GIoU). It is the box loss too."""
    l1 = (centre(found) - centre(true)).abs().sum(-1) + (size(found) - size(true)).abs().sum(-1)
    return L1_WEIGHT * l1 + GIOU_WEIGHT * (1 - giou(found, true))


@torch.no_grad()
def match(logits: Tensor, boxes: Tensor, true: Tensor) -> Tensor:
    """For each decoder layer, the query that answers for each true box: (L, Q), (L, Q, 4), (N ≤ Q, 4) -> (L, N)."""
    costs = box_cost(boxes[:, None], true[:, None]) - logits.sigmoid()[:, None]
    queries = [linear_sum_assignment(layer)[1] for layer in costs.cpu().numpy()]
    return torch.from_numpy(np.array(queries)).to(logits.device)
