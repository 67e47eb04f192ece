"""A model in one safetensors file: its spec, the weights that differ from its base, and its classifiers."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from samformer.errors import ModelError
from samformer.files import shipped, whole_file
from samformer.model.classifier import Blend, Classifier
from samformer.model.pretrained import DETR, XCLIP
from samformer.model.spec import ModelSpec

FORMAT = 2
SUFFIX = ".safetensors"
CLASSIFIERS = ("check", "learned")
ARRAYS = ("rows", "biases", "classes")


@dataclass(frozen=True, eq=False)
class Weights:
    """A network without torch: its spec, and the entries of its state that differ from its base."""

    spec: ModelSpec
    arrays: dict[str, np.ndarray]
    origin: str = "The model"

    def digest(self, prefix: str = "") -> bytes:
        """For the keys of stored work that depends on the entries whose names start with `prefix`."""
        digest = hashlib.sha256()
        for name in sorted(name for name in self.arrays if name.startswith(prefix)):
            digest.update(name.encode() + self.arrays[name].tobytes())
        return digest.digest()


@dataclass(frozen=True)
class Model:
    """A network, and what X-CLIP adds to it.

    `check` looks again at the network's candidates, and `blend` weighs the two. `learned` has labels of its
    own. `hidden_labels` are those of the network that the model does not report.
    """

    network: Weights
    check: Classifier | None = None
    blend: Blend = Blend()  # noqa: RUF009 (It is frozen.)
    learned: Classifier | None = None
    hidden_labels: tuple[str, ...] = ()

    @property
    def network_labels(self) -> list[str]:
        return [label for label in self.network.spec.labels.values() if label not in self.hidden_labels]

    @property
    def labels(self) -> list[str]:
        return list(self.labels_by_id.values())

    @property
    def labels_by_id(self) -> dict[int, str]:
        """Learned labels are numbered on from the last of the network's."""
        own = {id: label for id, label in self.network.spec.labels.items() if label not in self.hidden_labels}
        return own | dict(enumerate(self.learned.labels if self.learned else (), max(own, default=0) + 1))


def save_model(model: Model, path: Path) -> None:
    classifiers = {role: classifier for role in CLASSIFIERS if (classifier := getattr(model, role))}
    arrays = {f"{role}.{name}": getattr(c, name).copy() for role, c in classifiers.items() for name in ARRAYS}
    header = {
        "format": FORMAT,
        "spec": asdict(model.network.spec),
        "base_sha256": DETR.sha256 if model.network.spec.architecture.base else None,
        "xclip_sha256": XCLIP.sha256 if classifiers else None,
        "classifiers": {role: {"labels": c.labels, "solo_labels": c.solo_labels} for role, c in classifiers.items()},
        "blend": asdict(model.blend),
        "hidden_labels": model.hidden_labels,
    }
    with whole_file(path) as scratch:
        scratch.write_bytes(save(model.network.arrays | arrays, {"samformer": json.dumps(header)}))


def load_model(name: str | Path) -> Model:
    """A shipped model by its name, or any by its path."""
    path = locate(name)
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})["samformer"])
        if header["format"] > FORMAT:
            raise ModelError(f"{path}: has format {header['format']}, from a newer samformer. Upgrade to load it.")
        for key, base in {"base_sha256": DETR, "xclip_sha256": XCLIP}.items():
            if header.get(key) not in (None, base.sha256):
                raise ModelError(f"{path}: was trained from other base weights than {base.repository}.")
        arrays = load_file(path)
        classifiers = {
            role: _classifier(role, arrays, **names) for role, names in header.get("classifiers", {}).items()
        }
        network = Weights(TypeAdapter(ModelSpec).validate_python(header["spec"]), arrays, str(path))
        blend, hidden = Blend(**header.get("blend", {})), tuple(header.get("hidden_labels", ()))
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise damaged(path, error) from error
    return Model(network, classifiers.get("check"), blend, classifiers.get("learned"), hidden)


def damaged(path: str | Path, error: Exception) -> ModelError:
    return ModelError(f"{path}: damaged, or not a samformer model ({str(error).splitlines()[0]}).")


def locate(name: str | Path) -> Path:
    models = {path.stem: path for path in shipped("checkpoints").glob(f"*{SUFFIX}")}
    path = models.get(str(name), Path(name))
    if not path.is_file():
        raise ModelError(f"{name}: neither a model's file nor a shipped model ({', '.join(models)}).")
    return path


def _classifier(role: str, arrays: dict[str, np.ndarray], labels: list[str], solo_labels: list[str]) -> Classifier:
    """Takes its arrays out of `arrays`."""
    rows, biases, classes = (arrays.pop(f"{role}.{name}") for name in ARRAYS)
    return Classifier(tuple(labels), rows, biases, classes, tuple(solo_labels))
