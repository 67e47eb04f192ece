"""Distance transforms: for each place of a parent, the best that a part scores nearby, less the cost of the move.

Scores are (T, P, H, W): keyframes, parts, rows and columns. The cost is a sum over the axes, so each axis is
transformed on its own. Moves are bounded, which makes a transform a few shifted maxima over a whole tensor.
"""

from collections.abc import Sequence
from functools import lru_cache

import torch
import torch.nn.functional as F
from torch import Tensor

from samformer.dpm.pyramid import LAYER_RATIO
from samformer.dpm.tree import REACH, Parts

NEVER = -torch.inf


def transform(scores: Tensor, costs: Tensor, dim: int, stride: int = 1) -> Tensor:
    """`out[i]` is the greatest `scores[stride * i + k] - costs[:, k]` along `dim`."""
    shifted = scores.unfold(dim, costs.shape[1], stride).unbind(-1)
    best = shifted[0] - costs[:, 0, None, None]
    for number in range(1, len(shifted)):
        best.clamp_(min=shifted[number] - costs[:, number, None, None])
    return best


def across_plane(scores: Tensor, parts: Parts, stride: int) -> Tensor:
    """Around each part's anchor. The result is on the parent's lattice, which has every `stride`-th place."""
    height, width = scores.shape[2] + 2 * REACH[2], scores.shape[3] + 2 * REACH[3]
    anchors = parts.anchors.tolist()
    far = max(abs(offset) for anchor in anchors for offset in anchor)
    padded = F.pad(scores.contiguous(), [far + REACH[3]] * 2 + [far + REACH[2]] * 2, value=NEVER)
    moved = [padded[:, p, far + y : far + y + height, far + x : far + x + width] for p, (y, x) in enumerate(anchors)]
    return transform(transform(torch.stack(moved, 1), parts.costs(2), 2, stride), parts.costs(3), 3, stride)


def across_time(scores: Tensor, parts: Parts) -> Tensor:
    return transform(F.pad(scores, [0] * 6 + [REACH[1]] * 2, value=NEVER), parts.costs(1), 0)


def across_scale(layers: Sequence[Tensor], parts: Parts) -> list[Tensor]:
    """A place stands for the nearest place on another layer."""
    costs, results = parts.costs(0), []
    for number, scores in enumerate(layers):
        best = scores.clone()
        for other in layers_in_reach(number, len(layers)):
            if move := other - number:
                rows, columns = (
                    torch.tensor(nearest(scores.shape[dim], move, layers[other].shape[dim]), device=scores.device)
                    for dim in (2, 3)
                )
                resampled = layers[other].index_select(2, rows).gather(3, columns.expand(scores.shape))
                best.clamp_(min=resampled.sub_(costs[:, move + REACH[0], None, None]))
        results.append(best)
    return results


def layers_in_reach(layer: int, count: int) -> range:
    return range(max(layer - REACH[0], 0), min(layer + REACH[0] + 1, count))


@lru_cache(1024)
def nearest(count: int, move: int, count_there: int) -> list[int]:
    """Where each of `count` places along an axis lies `move` layers on."""
    return [min(round(place / LAYER_RATIO**move), count_there - 1) for place in range(count)]
