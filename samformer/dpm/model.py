"""A trained model, and its file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter
from safetensors.torch import load_file, save_file
from scipy.special import expit, logit
from torch import Tensor

from samformer.boxes import Box, enclosing
from samformer.dpm.features import DEPTH
from samformer.dpm.header import KEY, header_of
from samformer.dpm.tree import BODY_CELLS, LIMB_CELLS, Parts, Tree
from samformer.errors import ModelError
from samformer.files import whole_file

FORMAT = 1
THRESHOLD = 0.5
SMALLEST = 0.33


@dataclass(frozen=True)
class Shape:
    """The boxes of the doer and of the other, in coarse cells from the root. The doer is on the left."""

    halves: tuple[Box, Box]

    def people(self, mirrored: bool) -> np.ndarray:
        boxes = np.array(self.halves)
        return boxes[:, [2, 1, 0, 3]] * (-1, 1, -1, 1) if mirrored else boxes

    def root(self, mirrored: bool) -> np.ndarray:
        return np.array(enclosing(self.people(mirrored)))


@dataclass(frozen=True)
class Calibration:
    """Platt's sigmoid; the raw score at which a tube ends; and the cascade's floor.

    Of the clips that it was fitted to, `found` of the `events` and `false_alarms` of the `others` reach `THRESHOLD`.
    """

    slope: float
    offset: float
    edge: float
    floor: float
    found: int = 0
    events: int = 0
    false_alarms: int = 0
    others: int = 0

    def chance(self, score: float) -> float:
        return float(expit(self.slope * score + self.offset))

    def score_for(self, chance: float) -> float:
        return float(logit(chance) - self.offset) / self.slope


@dataclass(frozen=True, eq=False)
class Template:
    """All that finds one interaction. If it is not `mutual`, only the first half of the tree has the action.

    `scout` is the cascade's first stage: two bodies without limbs, trained to find the interaction on their own.
    """

    label: str
    tree: Tree
    scout: Tree
    shape: Shape
    calibration: Calibration
    mutual: bool = True


@dataclass(frozen=True, eq=False)
class Model:
    """`smallest` is the least height of people to search for, as a share of the picture's."""

    templates: list[Template]
    smallest: float = SMALLEST

    @property
    def labels(self) -> list[str]:
        return [template.label for template in self.templates]


@dataclass(frozen=True)
class _Entry:
    label: str
    bias: float
    scout_bias: float
    shape: Shape
    calibration: Calibration
    mutual: bool


@dataclass(frozen=True)
class _Header:
    format: int
    smallest: float
    templates: list[_Entry]


def save_model(model: Model, path: Path) -> None:
    entries = [_Entry(t.label, t.tree.bias, t.scout.bias, t.shape, t.calibration, t.mutual) for t in model.templates]
    tensors = {
        f"{number}.{kind}.{name}": tensor.contiguous().clone()
        for number, t in enumerate(model.templates)
        for kind, parts in {"bodies": t.tree.bodies, "limbs": t.tree.limbs, "scout": t.scout.bodies}.items()
        for name, tensor in vars(parts).items()
    }
    with whole_file(path) as scratch:
        save_file(tensors, scratch, {KEY: json.dumps(asdict(_Header(FORMAT, model.smallest, entries)))})


def load_model(path: str | Path) -> Model:
    if (text := header_of(path)) is None:
        cause = "is not a model from `samformer dpm train`" if Path(path).exists() else "no such file"
        raise ModelError(f"{path}: {cause}.")
    try:
        if (number := json.loads(text)["format"]) > FORMAT:
            raise ModelError(f"{path}: has format {number}, from a newer samformer. Upgrade to read it.")
        header, tensors = TypeAdapter(_Header).validate_json(text), load_file(path)
        return Model([_template(entry, n, tensors) for n, entry in enumerate(header.templates)], header.smallest)
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path}: the model is damaged ({str(error).splitlines()[0]}).") from error


def _template(entry: _Entry, number: int, tensors: dict[str, Tensor]) -> Template:
    def parts(kind: str, cells: tuple[int, int]) -> Parts:
        found = Parts(*(tensors[f"{number}.{kind}.{name}"] for name in ("filters", "anchors", "springs")))
        if [tensor.shape for tensor in vars(found).values()] != [
            (len(found), *shape) for shape in ((DEPTH, *cells), (2,), (4, 2))
        ]:
            raise ValueError(f"the {kind} of {entry.label} have the wrong size")
        return found

    tree = Tree(parts("bodies", BODY_CELLS), parts("limbs", LIMB_CELLS), entry.bias)
    scout = Tree(parts("scout", BODY_CELLS), tree.limbs, entry.scout_bias).without_limbs()
    return Template(entry.label, tree, scout, entry.shape, entry.calibration, entry.mutual)
