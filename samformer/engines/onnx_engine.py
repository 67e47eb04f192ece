"""Runs parts on the CPU in ONNX Runtime, from int8 files that are compiled once."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime as ort

from samformer.engines.store import compiled
from samformer.model.parts import Function, Part
from samformer.threads import cores


class OnnxEngine:
    precision, batch_size = "int8", 1

    def prepare(self, *parts: Part) -> None:
        compiled(*parts)

    def load(self, part: Part) -> Function:
        return function_of(*compiled(part))


def function_of(path: Path) -> Function:
    options = ort.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = cores(), 3
    # A thread that spins as it waits would keep the decoder and the other parts off its core.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # It would keep a block of memory for each size of picture.
    session = ort.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    names = [given.name for given in session.get_inputs()]

    def run(inputs: Sequence[Any]) -> Sequence[np.ndarray]:
        batch = {name: np.asarray(array)[None] for name, array in zip(names, inputs, strict=True)}
        return [output[0] for output in session.run(None, batch)]

    return lambda items: list(map(run, items))
