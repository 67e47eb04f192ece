"""Which weights train, and how fast."""

import math
from dataclasses import dataclass

from torch import nn

from samformer.model import detr
from samformer.model.samformer import SaMFormer


@dataclass(frozen=True)
class Schedule:
    """Learning rates by kind of weight, with a linear warm-up and a cosine decay.

    backbone, transformer: what comes from the base model.
    bridges: the temporal and lateral layers that feed the transformer.
    adapters: low-rank adapters, and the gates and biases on time.
    new: the heads, the group queries, the Fast pathway; everything, without a base model.
    A rate of 0 freezes the weights.
    """

    backbone: float = 0.0
    transformer: float = 0.0
    bridges: float = 2e-5
    adapters: float = 2e-4
    new: float = 6e-4
    weight_decay: float = 0.05
    warmup_share: float = 0.04

    def parameter_groups(self, model: SaMFormer) -> list[dict]:
        """Freezes what does not train."""
        rates = {name: 0 if kind == "norms" else getattr(self, kind) for name, kind in _kinds(model).items()}
        groups: dict[tuple[float, float], list[nn.Parameter]] = {}
        for name, weights in model.named_parameters():
            weights.requires_grad_(rates[name] > 0)
            decay = self.weight_decay if weights.ndim > 1 and name.endswith("weight") else 0.0
            groups.setdefault((rates[name], decay), []).append(weights)
        return [{"params": group, "lr": lr, "weight_decay": decay} for (lr, decay), group in groups.items() if lr]

    def factor(self, step: int, steps: int) -> float:
        return min((step + 1) / max(self.warmup_share * steps, 1), (1 + math.cos(math.pi * min(step / steps, 1))) / 2)


def _kinds(model: SaMFormer) -> dict[str, str]:
    names = [name for name, _ in model.named_parameters()]
    if model.spec.architecture.base is None:
        return dict.fromkeys(names, "new")
    inherited = detr.base_state(model)
    norms = {path for path, module in model.named_modules() if isinstance(module, nn.BatchNorm3d)}
    kinds = {}
    for name in names:
        if name in inherited:
            # Batches are too small to estimate statistics from, so DETR's norms stay frozen, as it had them.
            frozen = name.rpartition(".")[0] in norms
            kinds[name] = "norms" if frozen else "backbone" if name.startswith("backbone.") else "transformer"
        elif name.startswith("neck."):
            kinds[name] = "bridges"
        else:
            kinds[name] = "adapters" if name.startswith(("encoder.", "positions.")) or "_decoder." in name else "new"
    return kinds
