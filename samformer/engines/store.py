"""Compiled parts on disk, each named by all that it depends on."""

import logging
import os
import pickle
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from samformer.errors import ModelError
from samformer.files import name_for
from samformer.model.parts import Part

log = logging.getLogger(__name__)

LIBRARIES = ("numpy", "onnx", "onnxruntime", "onnxscript", "pillow", "torch", "transformers")
UNUSED_DAYS = 60


def compiled(*parts: Part) -> list[Path]:
    """The parts' files. Those that are missing are built, side by side."""
    folder = Path(os.environ.get("SAMFORMER_CACHE") or user_cache_path("samformer")).expanduser() / "compiled"
    paths = {part: folder / f"{part.name}-{_key(part)}.onnx" for part in parts}
    if missing := {part: path for part, path in paths.items() if not path.exists()}:
        for base in filter(None, (part.base for part in missing)):
            base.folder()  # A download shows its progress only in this process.
        log.warning("Compiling the model for the CPU. This takes a minute or two, and is done once.")
        folder.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(_build, missing, missing.values()))
    with suppress(OSError):  # The folder may be read-only.
        for path in paths.values():
            os.utime(path)
        _drop_unused(folder)
    return [paths[part] for part in parts]


def _key(part: Part) -> str:
    """Labels' names and thresholds are no part of it, so a model from `learn` uses the files of its start."""
    base = part.base and part.base.sha256
    if part.weights is None:
        return name_for(_tools(), base)
    shape, sampling = part.weights.spec.architecture, part.weights.spec.sampling
    if part.name == "resnet":  # All models with DETR's frozen ResNet share it.
        layout = shape.per_frame or shape.backbone, shape.stem_width, shape.stage_blocks
        return name_for(_tools(), base, layout, part.weights.digest("backbone.blocks."))
    return name_for(_tools(), base, shape, sampling, part.weights.digest())


@cache
def _tools() -> str:
    package = Path(__file__).parents[1]
    sources = [package / "boxes.py", *package.glob("model/*.py"), *package.glob("engines/*.py")]
    return name_for([path.read_bytes() for path in sorted(sources)], list(map(version, LIBRARIES)))


def _build(part: Part, path: Path) -> None:
    """In a process of its own, which gives back the gigabytes that torch and the exporter take."""
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            return
        command = [sys.executable, "-P", "-m", "samformer.engines.compiling", str(path)]
        paths = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        done = subprocess.run(command, input=pickle.dumps(part), capture_output=True, env=os.environ | paths)
    if done.returncode:
        cause = (done.stderr.decode(errors="replace").strip() or f"exit status {done.returncode}").splitlines()[-1]
        raise ModelError(f"Cannot compile the model (the precision float32 needs no compiling): {cause}")


def _drop_unused(folder: Path) -> None:
    """An old scratch folder was left by a build that was killed."""
    for path in folder.iterdir():
        age_days = (time.time() - path.stat().st_mtime) / 86_400
        if path.suffix == ".scratch" and age_days > 1:
            shutil.rmtree(path)
        elif path.suffix == ".onnx" and age_days > UNUSED_DAYS:
            path.unlink()
