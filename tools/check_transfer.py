"""Trains the first stage on one of UT's two sets, and scores it on the other. Run it again to resume."""

import csv
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from samformer.card import figures
from samformer.card.contestants import Contest, Contestant
from samformer.cli.config import compose, read_splits
from samformer.cli.train import train_command
from samformer.data.clips import LISTING, list_clips
from samformer.engines.choosing import float_engine
from samformer.model.checkpoint import load_model
from samformer.model.xclip import XClip

SHORT_RUN = ["data.scenes=600", "trainer.max_epochs=4"]
"""Half of the shipped first stage, as there are half as many clips."""


def main(
    number: Annotated[int, Argument(min=1, max=2, help="The set to train on.")], runs: Path = Path("runs")
) -> None:
    run = runs / f"transfer_{number}"
    settings = ["experiment=first_stage", f"data.root='{relisted(number, run / 'clips')}'", *SHORT_RUN]
    train_command([*settings, f"output='{run}'"])
    contest = Contest({"network": Contestant(load_model(run / "best.safetensors"))}, XClip(float_engine()))
    for title, cells in figures.ut_clips(contest, read_splits(compose("train", settings), ["test"])["test"]):
        print(f"{title}: {cells['network']}")


def relisted(number: int, folder: Path) -> Path:
    """A folder in which the set has its `train` and `tune` clips, and all of the other set is `test`."""
    source = Path(os.environ.get("SAMFORMER_DATA", "datasets"), "ut_interaction").absolute()
    clips = list_clips(source)
    own = [clip for clip in clips if clip.name.startswith(f"segmented_set{number}/")]
    clips = [c for c in own if c.split != "test"] + [replace(c, split="test") for c in clips if c not in own]
    folder.mkdir(parents=True, exist_ok=True)
    for videos in source.glob("segmented_set*"):
        if not (folder / videos.name).exists():
            (folder / videos.name).symlink_to(videos, target_is_directory=True)
    with (folder / LISTING).open("w", newline="") as file:
        rows = ((clip.name, clip.label, clip.main_actor, clip.split) for clip in clips)
        csv.writer(file).writerows([("file", "label", "main_actor", "split"), *rows])
    return folder


if __name__ == "__main__":
    typer.run(main)
