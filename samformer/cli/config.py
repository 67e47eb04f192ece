"""Hydra at the edge: overrides to a config, and its nodes to plain objects."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import hydra
from hydra.errors import HydraException, InstantiationException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException
from pydantic import ValidationError

from samformer.data.dataset import Dataset
from samformer.errors import SamformerError
from samformer.files import shipped


def compose(name: str, overrides: Sequence[str]) -> DictConfig:
    with plain_errors(), hydra.initialize_config_dir(str(shipped("configs")), version_base="1.3"):
        return hydra.compose(name, list(overrides))


def build(node: Any) -> Any:
    """A node with its `_target_`s called, in plain lists and dicts."""
    with plain_errors():
        return hydra.utils.instantiate(node, _convert_="all")


def read_splits(config: DictConfig, splits: Sequence[str] = ("train", "tune", "test")) -> dict[str, Dataset]:
    """Those of `splits` that the chosen dataset has."""
    data = config.data
    datasets = {split: dataset for split in splits if (dataset := build(data.get(split))) and dataset.keyframes}
    if not datasets:
        raise SamformerError(f"This dataset has no {' or '.join(splits)} split.")
    return datasets


@contextmanager
def plain_errors() -> Iterator[None]:
    """Mistakes in settings, as messages without a traceback."""
    try:
        yield
    except InstantiationException as error:
        with plain_errors():
            raise error.__cause__ or SamformerError(str(error)) from None
    except ValidationError as error:
        first = error.errors()[0]
        raise SamformerError(f"Bad setting {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
    except (HydraException, OmegaConfBaseException) as error:
        raise SamformerError(str(error).partition("\nConfig search path")[0].strip()) from error
