"""Running the commands as users do."""

import os
import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

from samformer.cli.main import app
from tests.small import SMALL

SIZES = [
    "stem_width",
    "width",
    "heads",
    "hidden_width",
    "encoder_layers",
    "decoder_layers",
    "region_width",
    "person_queries",
]
SMALL_MODEL = [
    *(f"++model.architecture.{name}={getattr(SMALL, name)}" for name in SIZES),
    "++model.architecture.stage_blocks=[1,1,1,1]",
    "model.architecture.base=null",
    "model.architecture.group_queries=4",
    "model.sampling.pixels=6144",
    "cache=null",
    "trainer.accelerator=cpu",
    "trainer.precision=32-true",
    "+trainer.enable_progress_bar=false",
]


def invoke(*arguments):
    """In this process, so that errors arrive as exceptions."""
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def start(*arguments):
    """In a process of its own, with one thread, as the last digits of sums depend on the number of threads."""
    command = [Path(sys.executable).with_name("samformer"), *map(str, arguments)]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def finish(*processes, status=0):
    outputs = [process.communicate(timeout=600)[0] for process in processes]
    assert [process.returncode for process in processes] == [status] * len(processes), outputs
    return outputs
