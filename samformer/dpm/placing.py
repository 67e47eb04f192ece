"""Where the parts lie for one root, and what they see there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import sub
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from samformer.dpm.inference import Forest, Responses
from samformer.dpm.pyramid import Pyramid
from samformer.dpm.transforms import layers_in_reach, nearest
from samformer.dpm.tree import REACH, Parts, Tree


class Place(NamedTuple):
    layer: int
    time: int
    y: int
    x: int


@dataclass(frozen=True)
class Placed:
    """A part, and how far it has moved from its anchor along each axis."""

    place: Place
    move: tuple[int, ...] = (0, 0, 0, 0)


@dataclass(frozen=True)
class Arrangement:
    bodies: list[Placed]
    limbs: list[Placed]
    mirrored: bool


class Placer:
    """Follows the distance transforms back, from a root to its parts."""

    def __init__(self, forest: Forest, responses: Responses) -> None:
        self._bodies = _Search(forest.bodies, responses.halves, responses.halves, 1)
        self._limbs = _Search(forest.limbs, responses.limbs, responses.halves, 2)
        self._limbs_a_body = len(forest.limbs) // len(forest.bodies)

    def arrangement(self, root: int, place: Place) -> Arrangement:
        bodies = {part: self._bodies.best(part, place) for part in (2 * root, 2 * root + 1)}
        count = self._limbs_a_body
        limbs = [self._limbs.best(part * count + n, body.place) for part, body in bodies.items() for n in range(count)]
        return Arrangement(list(bodies.values()), limbs, root % 2 == 1)


def evidence(tree: Tree, pyramid: Pyramid, arrangement: Arrangement) -> Tensor:
    """The vector whose product with `tree.vector()` is the arrangement's score."""
    bodies = _seen(tree.bodies, [layer.coarse for layer in pyramid.layers], arrangement.bodies)
    seen = Tree(bodies, _seen(tree.limbs, [layer.fine for layer in pyramid.layers], arrangement.limbs), 1.0)
    return (seen.mirrored() if arrangement.mirrored else seen).vector()


class _Search:
    def __init__(self, parts: Parts, scores: Sequence[Tensor], parents: Sequence[Tensor], stride: int) -> None:
        self.scores, self.stride = [layer.cpu().numpy() for layer in scores], stride
        self.lattices = [layer.shape[2:] for layer in parents]
        self.anchors = parts.anchors.tolist()
        s, t, y, x = (parts.costs(axis).cpu().numpy() for axis in range(4))
        self.scale_costs, self.costs = s, t[:, :, None, None] + y[:, None, :, None] + x[:, None, None]

    def best(self, part: int, parent: Place) -> Placed:
        options = [self._best_on(layer, part, parent) for layer in layers_in_reach(parent.layer, len(self.scores))]
        return max(options, key=lambda option: option[0])[1]

    def _best_on(self, layer: int, part: int, parent: Place) -> tuple[float, Placed]:
        scores, step, anchor = self.scores[layer][:, part], layer - parent.layer, self._anchor(layer, part, parent)
        corner = [middle - reach for middle, reach in zip(anchor, REACH[1:], strict=True)]
        spans = zip(corner, self.costs.shape[1:], strict=True)
        near = scores[tuple(slice(max(start, 0), max(start + length, 0)) for start, length in spans)]
        if not near.size:
            return -np.inf, Placed(parent)
        cut = [max(-start, 0) for start in corner]
        net = near - self.costs[part][tuple(slice(a, a + length) for a, length in zip(cut, near.shape, strict=True))]
        index = np.unravel_index(net.argmax(), net.shape)
        best = [start + a + int(b) for start, a, b in zip(corner, cut, index, strict=True)]
        placed = Placed(Place(layer, *best), (step, *map(sub, best, anchor, strict=True)))
        return net[index] - self.scale_costs[part, step + REACH[0]], placed

    def _anchor(self, layer: int, part: int, parent: Place) -> list[int]:
        """Time, y and x on `layer`."""
        axes = zip(parent[2:], self.lattices[parent.layer], self.lattices[layer], self.anchors[part], strict=True)
        step = layer - parent.layer
        return [parent.time, *(nearest(here, step, there)[at] * self.stride + shift for at, here, there, shift in axes)]


def _seen(parts: Parts, maps: Sequence[Tensor], placed: Sequence[Placed]) -> Parts:
    windows = [_window(maps[part.place.layer], part.place, *parts.filters.shape[2:]) for part in placed]
    moves = torch.tensor([part.move for part in placed]).float()
    return replace(parts, filters=torch.stack(windows).cpu(), springs=-torch.stack([moves, moves**2], -1))


def _window(maps: Tensor, place: Place, height: int, width: int) -> Tensor:
    """With zeros beyond the picture."""
    top, left = place.y - height // 2, place.x - width // 2
    inside = maps[place.time, :, max(top, 0) : top + height, max(left, 0) : left + width]
    above, before = max(-top, 0), max(-left, 0)
    return F.pad(inside, (before, width - before - inside.shape[2], above, height - above - inside.shape[1]))
