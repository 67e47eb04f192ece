"""The device that a name stands for."""

import torch

from samformer.errors import SamformerError


def device_named(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=torch.device(name)).device
    except (RuntimeError, AssertionError) as error:
        raise SamformerError(f"Cannot use the device {name!r}: {str(error).splitlines()[0]}") from error
