"""Shares whole videos among processes, one a device, on one machine or several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

import torch

from samformer.errors import SamformerError

PATIENCE = timedelta(days=30)
"""How long a process that is done waits for the others."""


@dataclass(frozen=True)
class Shard:
    """This process, the `rank`th of `count`."""

    device: str = "cpu"
    rank: int = 0
    count: int = 1

    def share[T](self, items: Sequence[T], cost: Callable[[T], float]) -> list[T]:
        """This process's part of `items`, in their order. The costliest are dealt first, each to the least busy."""
        loads, mine = [0.0] * self.count, []
        for index in sorted(range(len(items)), key=lambda index: -cost(items[index])):
            rank = loads.index(min(loads))
            loads[rank] += cost(items[index])
            if rank == self.rank:
                mine.append(index)
        return [items[index] for index in sorted(mine)]

    def gather[T](self, items: list[T]) -> list[T]:
        """Wait for all processes, and join their lists."""
        lists = [items] * self.count
        if self.count > 1:
            torch.distributed.all_gather_object(lists, items)
        return [item for part in lists for item in part]


def launch(accelerator: str, devices: int | str | list[int], nodes: int) -> Shard:
    """Run this command once more for each further device, unless SLURM or torchrun has done so."""
    from lightning.fabric import Fabric
    from lightning.fabric.strategies import DDPStrategy

    # Only lists of failures pass between the processes, so they need no link between GPUs.
    strategy = "auto" if devices == nodes == 1 else DDPStrategy(process_group_backend="gloo", timeout=PATIENCE)
    try:
        fabric = Fabric(accelerator=accelerator, strategy=strategy, devices=devices, num_nodes=nodes)
    except Exception as error:  # Lightning refuses settings with errors of several types.
        raise SamformerError(f"Cannot use {devices} devices of kind {accelerator!r}: {error}") from error
    fabric.launch()
    return Shard(str(fabric.device), fabric.global_rank, fabric.world_size)
