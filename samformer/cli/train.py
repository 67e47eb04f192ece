"""`samformer train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samformer.errors import SamformerError
from samformer.files import whole_file

if TYPE_CHECKING:
    from omegaconf import DictConfig

    from samformer.train.run import Material

FREE_TO_CHANGE = ("output", "cache", "workers", "compile", "trainer")
"""Settings that may differ when a run resumes."""


def train_command(
    overrides: Annotated[list[str] | None, typer.Argument(help="Hydra overrides, such as data=ut.")] = None,
) -> None:
    """Train a model. Run the same command again to resume."""
    import torch
    from lightning.pytorch.utilities import rank_zero_only

    from samformer.cli.config import build, compose, plain_errors
    from samformer.model import detr
    from samformer.model.kinetics import load_kinetics
    from samformer.model.spec import ModelSpec
    from samformer.model.weights import start_from
    from samformer.train.module import Feed
    from samformer.train.run import examples_of, fit

    config = compose("train", overrides or [])
    with plain_errors():
        output, cache = Path(config.output), Path(config.cache) if config.cache else None
        _claim(output, config)
        material = read_material(config)
        solo, mutual = tuple(config.data.get("solo_labels", ())), material.train.mutual_labels
        spec = ModelSpec(material.train.labels, solo, mutual_labels=mutual, **build(config.model))
    torch.manual_seed(config.seed)
    model = detr.untrained(spec)
    if config.init:
        start_from(model, config.init)
    if config.kinetics:
        load_kinetics(model, Path(config.kinetics))
    train = examples_of(material.for_training(config.seed), model, cache)
    tune = examples_of(material.for_validation(), model, cache)
    if config.compile:
        model.compile()
    feed = Feed(train, tune, config.batch_size, config.workers, config.seed)
    best = fit(model, feed, build(config.schedule), output, build(config.trainer))
    rank_zero_only(typer.echo)(f"The model is {best}. Use it with: samformer detect VIDEO --model {best}")


def read_material(config: DictConfig) -> Material:
    from samformer.cli.config import build
    from samformer.train.run import Material

    splits = build(config.data.train), build(config.data.tune), build(config.data.get("backdrops")) or ()
    return Material(*splits, **build(config.material), further=build(config.further) or ())


def _claim(output: Path, config: DictConfig) -> None:
    """Record the settings, unless the folder holds a run with other ones, which resuming would mix with these."""
    from omegaconf import OmegaConf

    from samformer.train.run import BEST, LAST

    record = output / "config.yaml"
    settings = OmegaConf.create(OmegaConf.to_yaml(config, resolve=True))
    if record.exists() and any((output / name).exists() for name in (BEST, LAST)):
        before = OmegaConf.load(record)
        changed = [
            str(key)
            for key in config
            if key not in FREE_TO_CHANGE and OmegaConf.select(before, str(key)) != OmegaConf.select(settings, str(key))
        ]
        if changed:
            raise SamformerError(
                f"{output} holds a run with other settings for {', '.join(changed)}. Choose a new folder: output=DIR."
            )
    with whole_file(record) as scratch:
        OmegaConf.save(settings, scratch)
