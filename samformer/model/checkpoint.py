"""A model in one safetensors file: its spec, the weights that differ from its base, and its classifiers."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn

from samformer.errors import ModelError
from samformer.files import shipped, whole_file
from samformer.model import detr
from samformer.model.classifier import Blend, Classifier
from samformer.model.samformer import SaMFormer
from samformer.model.spec import ModelSpec
from samformer.model.xclip import XCLIP

FORMAT = 2
SUFFIX = ".safetensors"
CLASSIFIERS = ("check", "learned")
ARRAYS = ("rows", "biases", "classes")


@dataclass(frozen=True)
class Model:
    """A network, and what X-CLIP adds to it.

    `check` looks again at the network's candidates, and `blend` weighs the two. `learned` has labels of its
    own. `hidden_labels` are those of the network that the model does not report.
    """

    network: SaMFormer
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
    base = detr.base_state(model.network)
    state = {name: tensor.cpu().contiguous() for name, tensor in model.network.state_dict().items()}
    tensors = {name: tensor for name, tensor in state.items() if name not in base or not tensor.equal(base[name])}
    classifiers = {role: classifier for role in CLASSIFIERS if (classifier := getattr(model, role))}
    tensors |= {f"{role}.{name}": torch.tensor(getattr(c, name)) for role, c in classifiers.items() for name in ARRAYS}
    header = {
        "format": FORMAT,
        "spec": asdict(model.network.spec),
        "base_sha256": detr.DETR.sha256 if base else None,
        "xclip_sha256": XCLIP.sha256 if classifiers else None,
        "classifiers": {role: {"labels": c.labels, "solo_labels": c.solo_labels} for role, c in classifiers.items()},
        "blend": asdict(model.blend),
        "hidden_labels": model.hidden_labels,
    }
    with whole_file(path) as scratch:
        scratch.write_bytes(save(tensors, {"samformer": json.dumps(header)}))


def load_model(name: str | Path) -> Model:
    """A shipped model by its name, or any by its path."""
    path = locate(name)
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["samformer"])
        if header["format"] > FORMAT:
            raise ModelError(f"{path}: has format {header['format']}, from a newer samformer. Upgrade to load it.")
        for key, base in {"base_sha256": detr.DETR, "xclip_sha256": XCLIP}.items():
            if header.get(key) not in (None, base.sha256):
                raise ModelError(f"{path}: was trained from other base weights than {base.repository}.")
        tensors = load_file(path)
        classifiers = {
            role: _classifier(role, tensors, **names) for role, names in header.get("classifiers", {}).items()
        }
        with torch.device("meta"):  # Random starting values would only be overwritten.
            network = SaMFormer(TypeAdapter(ModelSpec).validate_python(header["spec"]))
        network.to_empty(device="cpu").load_state_dict(detr.base_state(network) | tensors)
        blend, hidden = Blend(**header.get("blend", {})), tuple(header.get("hidden_labels", ()))
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise ModelError(f"{path}: damaged, or not a samformer model ({str(error).splitlines()[0]}).") from error
    return Model(network.eval(), classifiers.get("check"), blend, classifiers.get("learned"), hidden)


def start_from(network: SaMFormer, name: str | Path) -> None:
    """Give `network` the weights of another of the same kind."""
    other = load_model(name).network
    for part in ("labels", "architecture", "sampling"):
        if repr(getattr(other.spec, part)) != repr(getattr(network.spec, part)):
            raise ModelError(f"{name}: cannot start from it, as it has other {part}: {getattr(other.spec, part)}.")
    network.load_state_dict(other.state_dict())


def weights_digest(*modules: nn.Module) -> bytes:
    """For the keys of stored work that depends on these weights."""
    digest = hashlib.sha256()
    for module in modules:
        for weights in module.state_dict().values():
            digest.update(weights.cpu().numpy().tobytes())
    return digest.digest()


def locate(name: str | Path) -> Path:
    models = {path.stem: path for path in shipped("checkpoints").glob(f"*{SUFFIX}")}
    path = models.get(str(name), Path(name))
    if not path.is_file():
        raise ModelError(f"{name}: neither a model's file nor a shipped model ({', '.join(models)}).")
    return path


def _classifier(role: str, tensors: dict[str, Tensor], labels: list[str], solo_labels: list[str]) -> Classifier:
    """Takes its arrays out of `tensors`."""
    rows, biases, classes = (tensors.pop(f"{role}.{name}").numpy().copy() for name in ARRAYS)
    return Classifier(tuple(labels), rows, biases, classes, tuple(solo_labels))
