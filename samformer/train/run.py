"""A training run, from datasets to a model's file."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lightning import Trainer
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.loggers import CSVLogger

from samformer.data.dataset import Dataset
from samformer.engines.devices import choose_device, has_fast_bfloat16
from samformer.engines.modules import PerFrame
from samformer.engines.torch_engine import TorchEngine
from samformer.errors import SamformerError
from samformer.model.checkpoint import SUFFIX
from samformer.model.samformer import SaMFormer
from samformer.train.composing import ComposedScenes
from samformer.train.examples import Examples, FeatureCache
from samformer.train.module import Feed, Training
from samformer.train.optimizer import Schedule
from samformer.train.scenes import RealScenes, Scenes

BEST, LAST = f"best{SUFFIX}", "last.ckpt"


@dataclass(frozen=True)
class Material:
    """With `scenes`, training sees that many scenes composed from `train`; with 0, its keyframes as they are.

    It also sees the `further` scenes.
    Validation sees up to `tune_keyframes` of `tune`, and `tune_scenes` composed from it.
    """

    train: Dataset
    tune: Dataset | None = None
    backdrops: Sequence[Dataset] = ()
    scenes: int = 0
    tune_scenes: int = 0
    tune_keyframes: int | None = None
    further: Sequence[Scenes] = ()

    def __post_init__(self) -> None:
        if not self.train.keyframes:
            raise SamformerError("The train split has no keyframes.")
        for dataset in filter(None, [self.train, self.tune, *self.backdrops]):
            dataset.require_footage()

    def for_training(self, seed: int) -> list[Scenes]:
        if self.scenes:
            return [ComposedScenes(self.train, self.backdrops, self.scenes, seed), *self.further]
        return [RealScenes(self.train, seed), *self.further]

    def for_validation(self) -> list[Scenes]:
        if self.tune is None or not self.tune.keyframes:
            return []
        known = [keyframe for keyframe in self.tune.keyframes if keyframe.actions_known or keyframe.groups_known]
        step = -(-len(known) // self.tune_keyframes) if self.tune_keyframes else 1
        real = RealScenes(replace(self.tune, keyframes=known[:: max(step, 1)]))
        return [real, ComposedScenes(self.tune, (), self.tune_scenes, 0)] if self.tune_scenes else [real]


def examples_of(sources: list[Scenes], model: SaMFormer, cache_folder: Path | None) -> Examples:
    if cache_folder is None:
        return Examples(sources, model.spec)
    cache, encode = FeatureCache(cache_folder, model), TorchEngine().wrap(PerFrame(model.backbone))
    for scenes in sources:
        cache.fill(scenes, encode)
    return Examples(sources, model.spec, cache)


def fit(model: SaMFormer, feed: Feed, schedule: Schedule, output: Path, options: Mapping[str, Any]) -> Path:
    """Train, going on from where a run in `output` stopped. `options` go to Lightning's `Trainer`."""
    if feed.train.cache and (schedule.backbone or model.spec.architecture.base is None):
        raise SamformerError("Features can be cached only from a frozen backbone. Set cache=null.")
    settings = dict(options)
    if settings.get("precision") == "auto":
        device = choose_device("cpu" if settings.get("accelerator") == "cpu" else "auto")
        settings["precision"] = "bf16-mixed" if has_fast_bfloat16(device) else "32-true"
    if not len(feed.tune):
        settings["limit_val_batches"] = 0
    settings.setdefault("logger", CSVLogger(output, name="logs"))
    last = ModelCheckpoint(output, Path(LAST).stem, enable_version_counter=False, save_on_train_epoch_end=True)
    trainer = Trainer(default_root_dir=output, callbacks=[last, *settings.pop("callbacks", [])], **settings)
    resumed = output / LAST if (output / LAST).exists() else None
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Checkpoint directory|.*LeafSpec")  # Neither is the user's to mend.
        trainer.fit(Training(model, feed, schedule, output / BEST), ckpt_path=resumed, weights_only=True)
    return output / BEST
