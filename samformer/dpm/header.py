"""The header of a model's file. It is read without torch, which a SaMFormer on the CPU does not wait for."""

from pathlib import Path

from safetensors import SafetensorError, safe_open

KEY = "samformer_dpm"


def is_dpm(path: str | Path) -> bool:
    return header_of(path) is not None


def header_of(path: str | Path) -> str | None:
    """Its JSON, or None for any other file."""
    try:
        with safe_open(path, "numpy") as file:
            return (file.metadata() or {}).get(KEY)
    except OSError, SafetensorError:
        return None
