"""Who interacts with whom in a video, how, and when."""

from importlib import import_module
from typing import Any

__all__ = ["Detector", "Result", "SamformerError"]

_HOMES = {"Detector": "detector", "Result": "result", "SamformerError": "errors"}


def __getattr__(name: str) -> Any:
    # On demand, because `Detector` brings in torch, which takes seconds.
    if name not in _HOMES:
        raise AttributeError(f"module 'samformer' has no attribute {name!r}")
    return getattr(import_module(f"samformer.{_HOMES[name]}"), name)
