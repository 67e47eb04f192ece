"""A model in one safetensors file: its spec, and the weights that differ from its base."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import torch
from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import nn

from samformer.errors import ModelError
from samformer.files import shipped, whole_file
from samformer.model import detr
from samformer.model.samformer import SaMFormer
from samformer.model.spec import ModelSpec

FORMAT = 1
SUFFIX = ".safetensors"


def save_model(model: SaMFormer, path: Path) -> None:
    base = detr.base_state(model)
    state = {name: tensor.cpu().contiguous() for name, tensor in model.state_dict().items()}
    changed = {name: tensor for name, tensor in state.items() if name not in base or not tensor.equal(base[name])}
    header = {"format": FORMAT, "spec": asdict(model.spec), "base_sha256": detr.SHA256 if base else None}
    with whole_file(path) as scratch:
        scratch.write_bytes(save(changed, {"samformer": json.dumps(header)}))


def load_model(name: str | Path) -> SaMFormer:
    """A shipped model by its name, or any by its path."""
    path = _locate(name)
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["samformer"])
            if header["format"] > FORMAT:
                raise ModelError(f"{path}: has format {header['format']}, from a newer samformer. Upgrade to load it.")
            if header["base_sha256"] not in (None, detr.SHA256):
                raise ModelError(f"{path}: was trained from other base weights than {detr.REPOSITORY}.")
            with torch.device("meta"):  # Random starting values would only be overwritten.
                model = SaMFormer(TypeAdapter(ModelSpec).validate_python(header["spec"]))
        model.to_empty(device="cpu").load_state_dict(detr.base_state(model) | load_file(path))
    except (SafetensorError, KeyError, ValueError, RuntimeError) as error:
        raise ModelError(f"{path}: damaged, or not a samformer model ({str(error).splitlines()[0]}).") from error
    return model.eval()


def weights_digest(*modules: nn.Module) -> bytes:
    """For the keys of stored work that depends on these weights."""
    digest = hashlib.sha256()
    for module in modules:
        for weights in module.state_dict().values():
            digest.update(weights.cpu().numpy().tobytes())
    return digest.digest()


def _locate(name: str | Path) -> Path:
    models = {path.stem: path for path in shipped("checkpoints").glob(f"*{SUFFIX}")}
    path = models.get(str(name), Path(name))
    if not path.is_file():
        raise ModelError(f"{name}: neither a model's file nor a shipped model ({', '.join(models)}).")
    return path
