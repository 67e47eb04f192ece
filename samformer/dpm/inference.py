"""The response space: the score of each tree's best arrangement, for each layer, keyframe and place of its root."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from samformer.dpm.features import BINS
from samformer.dpm.pyramid import Layer, Pyramid
from samformer.dpm.transforms import NEVER, across_plane, across_scale, across_time
from samformer.dpm.tree import REACH, Parts, Tree

DEPTH_OF_TREE = 2
CONTEXT = DEPTH_OF_TREE * REACH[1]
"""A root's score depends on this many keyframes before and after it."""


@dataclass(frozen=True, eq=False)
class Responses:
    """For each layer (T, P, H, W): the scores of the roots, of the bodies with their limbs, and of the limbs."""

    roots: list[Tensor]
    halves: list[Tensor]
    limbs: list[Tensor]


class Forest:
    """Trees that are searched for together. Each is followed by its mirror image, so tree n has roots 2n and 2n + 1."""

    def __init__(self, trees: Sequence[Tree], device: torch.device) -> None:
        self.trees = [view for tree in trees for view in (tree, tree.mirrored())]
        self.bodies = Parts.joined([tree.bodies for tree in self.trees], device)
        self.limbs = Parts.joined([tree.limbs for tree in self.trees], device)
        self._biases = torch.tensor([tree.bias for tree in self.trees], device=device)[:, None, None]
        used = sum(parts.filters.abs().sum((0, 2, 3)) for parts in (self.bodies, self.limbs))
        self._depth = BINS * (1 + max(torch.as_tensor(used).nonzero().flatten().tolist(), default=0) // BINS)
        self.needs_motion = self._depth > BINS

    def responses(self, pyramid: Pyramid) -> Responses:
        limbs = [self._filtered(layer.fine, self.limbs) for layer in pyramid.layers]
        halves = self._halves(self._bodies(pyramid), [across_plane(scores, self.limbs, 2) for scores in limbs])
        return Responses(self._roots(halves), halves, limbs)

    def body_roots(self, pyramid: Pyramid) -> list[Tensor]:
        """The roots' scores without any limbs, which is all that a scout has."""
        return self._roots(self._bodies(pyramid))

    def passing(self, pyramid: Pyramid, floors: Sequence[float]) -> Tensor:
        """The cascade's first stage: where each tree's bodies reach its floor, as (roots, layers, T)."""
        peaks = torch.stack([scores.amax((2, 3)) for scores in self.body_roots(pyramid)])
        return (peaks >= peaks.new_tensor(floors).repeat_interleave(2)).permute(2, 0, 1)

    def roots_near(self, pyramid: Pyramid, passed: Tensor) -> list[Tensor]:
        """The second stage. Roots have the scores of `responses` where they `passed`, and elsewhere that or less."""
        reach = DEPTH_OF_TREE * REACH[0], CONTEXT
        wanted = F.max_pool2d(passed.float(), [2 * side + 1 for side in reach], 1, reach).bool().unbind(1)
        bodies, limbs = (
            [self._tried(layer, parts, where) for layer, where in zip(pyramid.layers, wanted, strict=True)]
            for parts in (self.bodies, self.limbs)
        )
        return self._roots(self._halves(bodies, limbs))

    def _tried(self, layer: Layer, parts: Parts, wanted: Tensor) -> Tensor:
        """The scores of the bodies, or of the limbs on the bodies' lattice. `wanted` is (roots, T)."""
        times = wanted.any(0).nonzero()
        chosen = wanted.any(1).repeat_interleave(len(parts) // len(self.trees)).nonzero().flatten()
        count, _, height, width = layer.coarse.shape
        scores = layer.coarse.new_full((count, len(parts), height + 1, width + 1), NEVER)
        if len(times):
            fine, some = parts is self.limbs, parts[chosen]
            found = self._filtered((layer.fine if fine else layer.coarse)[times.flatten()], some)
            scores[times, chosen] = across_plane(found, some, 2) if fine else found
        return scores

    def _bodies(self, pyramid: Pyramid) -> list[Tensor]:
        return [self._filtered(layer.coarse, self.bodies) for layer in pyramid.layers]

    def _halves(self, bodies: Sequence[Tensor], limbs: Sequence[Tensor]) -> list[Tensor]:
        return list(map(torch.add, bodies, _gathered(limbs, self.limbs, len(self.bodies)), strict=True))

    def _roots(self, halves: Sequence[Tensor]) -> list[Tensor]:
        anchored = [across_plane(scores, self.bodies, 1) for scores in halves]
        return [scores + self._biases for scores in _gathered(anchored, self.bodies, len(self.trees))]

    def _filtered(self, maps: Tensor, parts: Parts) -> Tensor:
        height, width = parts.filters.shape[2:]
        # By default a GPU rounds to ten bits here, which is enough to move a tube.
        with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
            return F.conv2d(maps[:, : self._depth], parts.filters[:, : self._depth], padding=(height // 2, width // 2))


def _gathered(layers: Sequence[Tensor], parts: Parts, parents: int) -> list[Tensor]:
    """What each parent gets from its parts, whose scores are already transformed along y and x."""
    moved = across_scale([across_time(scores, parts) for scores in layers], parts)
    return [scores.unflatten(1, (parents, -1)).sum(2) for scores in moved]
