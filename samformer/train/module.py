"""The model as Lightning trains it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from lightning import LightningModule
from torch import Tensor
from torch.utils.data import DataLoader

from samformer.detect.keyframes import read_keyframe, wide_open
from samformer.detect.shards import Shard
from samformer.model.checkpoint import Model, save_model
from samformer.model.samformer import SaMFormer
from samformer.model.weights import weights_of
from samformer.train.examples import EpochSampler, Examples, Lesson
from samformer.train.losses import losses
from samformer.train.optimizer import Schedule
from samformer.train.validation import Seen, validation_figures


@dataclass(frozen=True)
class Feed:
    """The examples to train and to validate on, and how they are loaded."""

    train: Examples
    tune: Examples
    batch_size: int
    workers: int = 0
    seed: int = 0


class Training(LightningModule):
    """After each validation it writes the model to `best_path` if it is the best so far."""

    def __init__(self, model: SaMFormer, feed: Feed, schedule: Schedule, best_path: Path) -> None:
        super().__init__()
        self.model, self.feed, self.schedule, self.best_path = model, feed, schedule, best_path
        self.parameter_groups = schedule.parameter_groups(model)
        self.best_score, self.first_epoch = -1.0, 0
        self.seen: Seen = {}

    def train_dataloader(self) -> DataLoader:
        sampler = EpochSampler(self.feed.train, self.trainer.world_size, self.global_rank, self.feed.seed)
        # On a resume, workers start to draw before Lightning has restored its count of epochs.
        sampler.set_epoch(self.first_epoch)
        return self._loader(self.feed.train, sampler)

    def val_dataloader(self) -> DataLoader:
        return self._loader(self.feed.tune, None)

    def transfer_batch_to_device(self, batch: Lesson, device: torch.device, dataloader_idx: int) -> Lesson:
        return batch.to(device)

    def on_train_epoch_start(self) -> None:
        self.model.train()
        # Dropout then repeats after a resume, although no generator's state is stored.
        torch.manual_seed(
            int(np.random.default_rng([self.feed.seed, self.current_epoch, self.global_rank]).integers(2**31))
        )

    def training_step(self, lesson: Lesson) -> Tensor:
        parts = losses(self.model(lesson.batch), lesson.targets)
        total = torch.stack(list(parts.values())).sum()
        for name, loss in {"total": total, **parts}.items():
            self.log(f"loss/{name}", loss, on_epoch=True, prog_bar=name == "total", batch_size=1, sync_dist=True)
        return total

    def validation_step(self, lesson: Lesson) -> None:
        answers, spec = self.model(lesson.batch).answers(), wide_open(self.model.spec)
        for number, truth, answer in zip(lesson.numbers, lesson.truths, answers, strict=True):
            self.seen[number] = truth, read_keyframe(answer, spec, 0.0)

    def on_validation_epoch_end(self) -> None:
        shard = Shard(str(self.device), self.global_rank, self.trainer.world_size)
        seen, self.seen = dict(shard.gather(list(self.seen.items()))), {}
        if self.trainer.sanity_checking:
            return
        figures = validation_figures(seen, self.model.spec.labels)
        self.log_dict({f"tune/{name}": value for name, value in figures.items()}, prog_bar=True, sync_dist=True)
        if figures["score"] >= self.best_score:
            self.best_score = figures["score"]
            if self.trainer.is_global_zero:
                save_model(Model(weights_of(self.model)), self.best_path)

    def on_train_end(self) -> None:
        if self.best_score < 0 and self.trainer.is_global_zero:  # Never validated, so the last is the best known.
            save_model(Model(weights_of(self.model)), self.best_path)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["best_score"] = self.best_score

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.best_score, self.first_epoch = checkpoint["best_score"], checkpoint["epoch"] + 1

    def configure_optimizers(self) -> Any:
        optimizer = torch.optim.AdamW(self.parameter_groups, foreach=True)  # Lightning cannot clip for a fused one.
        steps = max(int(self.trainer.estimated_stepping_batches), 1)
        scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: self.schedule.factor(step, steps))
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": scheduler, "interval": "step"}}

    def _loader(self, examples: Examples, sampler: EpochSampler | None) -> DataLoader:
        return DataLoader(
            examples,
            self.feed.batch_size,
            sampler=sampler,
            num_workers=self.feed.workers,
            collate_fn=examples.collate,
            pin_memory=self.device.type == "cuda",
            generator=torch.Generator(),  # The loader would otherwise draw from the generator that dropout uses.
        )
