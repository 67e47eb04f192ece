"""pytorchvideo's models, to compare ours with. It is in the extra `dev`, as it no longer imports by itself."""

from importlib import import_module
from types import ModuleType
from unittest import mock

import torch


def pytorchvideo_models() -> ModuleType:
    """Its fvcore scripts two losses, which the models do not use, with a function that torch has dropped."""
    with mock.patch.object(torch.jit, "script", lambda function: function, create=True):
        return import_module("pytorchvideo.models.hub")
