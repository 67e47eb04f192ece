"""Between the torch network and the weights that a checkpoint stores of it."""

import hashlib
from pathlib import Path

import torch
from torch import nn

from samformer.errors import ModelError
from samformer.model import detr
from samformer.model.checkpoint import Weights, damaged, load_model
from samformer.model.samformer import SaMFormer
from samformer.model.spec import ModelSpec


def weights_of(network: SaMFormer) -> Weights:
    base = detr.base_state(network)
    state = {name: tensor.cpu().contiguous() for name, tensor in network.state_dict().items()}
    changed = {name: tensor for name, tensor in state.items() if name not in base or not tensor.equal(base[name])}
    return Weights(network.spec, {name: tensor.numpy().copy() for name, tensor in changed.items()})


def network_of(weights: Weights) -> SaMFormer:
    tensors = {name: torch.tensor(array) for name, array in weights.arrays.items()}
    try:
        with torch.device("meta"):  # Random starting values would only be overwritten.
            network = SaMFormer(weights.spec)
        network.to_empty(device="cpu").load_state_dict(detr.base_state(network) | tensors)
    except (ValueError, RuntimeError) as error:
        raise damaged(weights.origin, error) from error
    return network.eval()


def plain_detr(spec: ModelSpec) -> Weights:
    """It finds people as DETR does. Its other heads are noise, but the same noise each time, so it compiles once."""
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        return weights_of(detr.untrained(spec))


def start_from(network: SaMFormer, name: str | Path) -> None:
    """Give `network` the weights of another of the same kind."""
    other = load_model(name).network
    for part in ("labels", "architecture", "sampling"):
        if repr(getattr(other.spec, part)) != repr(getattr(network.spec, part)):
            raise ModelError(f"{name}: cannot start from it, as it has other {part}: {getattr(other.spec, part)}.")
    network.load_state_dict(network_of(other).state_dict())


def weights_digest(*modules: nn.Module) -> bytes:
    """For the keys of stored work that depends on these weights."""
    digest = hashlib.sha256()
    for module in modules:
        for weights in module.state_dict().values():
            digest.update(weights.cpu().numpy().tobytes())
    return digest.digest()
