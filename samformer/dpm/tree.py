"""One interaction's tree: a virtual root, two bodies that hang on it, and the limbs that hang on each body.

Places are corners of cells, and a filter is centred on its place. Axes are in the order scale, time, y, x.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from samformer.dpm import features

BODY_CELLS = (12, 6)
LIMB_CELLS = (6, 6)
REACH = (1, 1, 2, 2)
"""How far a part may lie from its anchor: layers, keyframes, and cells of its own resolution."""


@dataclass(frozen=True, eq=False)
class Parts:
    """`filters` (P, C, h, w); `anchors` (P, 2), in cells from the parent; `springs` (P, 4, 2), the cost of d and d²."""

    filters: Tensor
    anchors: Tensor
    springs: Tensor

    def __len__(self) -> int:
        return len(self.filters)

    def __getitem__(self, chosen: Tensor | slice) -> Parts:
        return Parts(self.filters[chosen], self.anchors[chosen], self.springs[chosen])

    def costs(self, axis: int) -> Tensor:
        """Of each displacement within reach: (P, 2 * reach + 1)."""
        moves = torch.arange(-REACH[axis], REACH[axis] + 1, device=self.springs.device)
        return self.springs[:, axis, :1] * moves + self.springs[:, axis, 1:] * moves**2

    def mirrored(self) -> Parts:
        anchors, springs = self.anchors.clone(), self.springs.clone()
        anchors[:, 1] *= -1
        springs[:, 3, 0] *= -1
        return Parts(features.mirrored(self.filters), anchors, springs)

    @staticmethod
    def joined(sets: Sequence[Parts], device: torch.device) -> Parts:
        return Parts(*(torch.cat(same).to(device) for same in zip(*(vars(s).values() for s in sets), strict=True)))


@dataclass(frozen=True, eq=False)
class Tree:
    """The bodies are coarse, the limbs fine. The first body and the first half of the limbs are the doer's."""

    bodies: Parts
    limbs: Parts
    bias: float

    def mirrored(self) -> Tree:
        return Tree(self.bodies.mirrored(), self.limbs.mirrored(), self.bias)

    def without_limbs(self) -> Tree:
        return Tree(self.bodies, self.limbs[:0], self.bias)

    def vector(self) -> Tensor:
        """All that is learned, in a row."""
        return torch.cat([*(tensor.flatten() for tensor in self._learned()), torch.tensor([self.bias])])

    def with_vector(self, vector: Tensor) -> Tree:
        pieces = vector[:-1].split([tensor.numel() for tensor in self._learned()])
        a, b, c, d = (piece.view(old.shape) for piece, old in zip(pieces, self._learned(), strict=True))
        bodies, limbs = replace(self.bodies, filters=a, springs=b), replace(self.limbs, filters=c, springs=d)
        return Tree(bodies, limbs, float(vector[-1]))

    def _learned(self) -> list[Tensor]:
        return [self.bodies.filters, self.bodies.springs, self.limbs.filters, self.limbs.springs]
