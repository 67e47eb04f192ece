"""The engine for a device and a precision. torch takes seconds to import, so the CPU's default does without it."""

import shutil
import sys
from pathlib import Path

from samformer.errors import SamformerError
from samformer.model.parts import Engine

PRECISIONS = ("auto", "int8", "bfloat16", "float32")


def choose_engine(device: str = "auto", precision: str = "auto", compile: bool = False) -> Engine:
    """The precision "auto" is int8 on a CPU, and elsewhere as in `float_engine`."""
    if precision == "int8" and device not in ("auto", "cpu"):
        raise SamformerError(f"int8 runs on the CPU alone, not on {device!r}.")
    if precision == "int8" or (precision == "auto" and not compile and _is_cpu(device)):
        from samformer.engines.onnx_engine import OnnxEngine

        return OnnxEngine()
    return float_engine(device, precision, compile)


def float_engine(device: str = "auto", precision: str = "auto", compile: bool = False) -> Engine:
    """torch. The precision "auto" is bfloat16 where the hardware has it."""
    if precision not in PRECISIONS:
        raise SamformerError(f"The precision is {precision!r}, but must be one of {', '.join(PRECISIONS)}.")
    from samformer.engines.torch_engine import TorchEngine

    return TorchEngine(device, precision, compile)


def _is_cpu(device: str) -> bool:
    if device != "auto" or not _may_have_gpu():
        return device in ("auto", "cpu")
    from samformer.engines.devices import choose_device

    return choose_device().type == "cpu"


def _may_have_gpu() -> bool:
    drivers = any(Path("/dev", name).exists() for name in ("nvidiactl", "kfd", "dxg"))
    return drivers or sys.platform == "darwin" or any(map(shutil.which, ("nvidia-smi", "xpu-smi")))
