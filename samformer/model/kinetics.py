"""Starting the backbone from pytorchvideo's Kinetics weights: `SLOW_8x8_R50.pyth` or `SLOWFAST_8x8_R50.pyth`."""

import pickle
from pathlib import Path

import torch

from samformer.errors import ModelError
from samformer.model.samformer import SaMFormer


def load_kinetics(model: SaMFormer, path: Path) -> None:
    """Replace the whole backbone. The file's classifier is not used, and no code in it is run."""
    if model.spec.architecture.per_frame:
        raise ModelError("Kinetics weights mix frames inside the ResNet. Use them with experiment=full.")
    try:
        stored = torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, KeyError) as error:
        raise ModelError(f"{path}: damaged, or holds more than weights.") from error
    state = stored.get("model_state", stored) if isinstance(stored, dict) else {}
    needed = model.backbone.state_dict()
    for name, weights in needed.items():
        if getattr(state.get(name), "shape", None) != weights.shape:
            raise ModelError(
                f"{path}: not pytorchvideo's R50 weights for {model.spec.architecture.backbone}: "
                f"it has no {name} of shape {tuple(weights.shape)}."
            )
    model.backbone.load_state_dict({name: state[name] for name in needed})
