"""Measures the figures of the model card, with `detect`'s default settings. Needs SAMFORMER_DATA."""

import logging
import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from samformer.card import figures
from samformer.card.contestants import Contest
from samformer.card.lineup import lineup
from samformer.cli.config import compose, read_splits
from samformer.data.clips import NO_INTERACTION, list_clips
from samformer.engines.choosing import choose_engine
from samformer.model.checkpoint import load_model
from samformer.model.xclip import XClip


def main(
    model: str = "default",
    split: Annotated[str, Option(help="tune to choose settings, test to report.")] = "test",
    calm: Annotated[list[Path] | None, Option(help="A further video without interactions.")] = None,
    part: Annotated[list[str] | None, Option(help="Only clips, scene, fights, people or hardships.")] = None,
    precision: str = "auto",
    verbose: Annotated[bool, Option(help="List what each finds in each video.")] = False,
) -> None:
    logging.basicConfig(format="%(message)s")
    figures.log.setLevel(logging.INFO if verbose else logging.WARNING)
    root, xclip = Path(os.environ["SAMFORMER_DATA"]), XClip(choose_engine(precision=precision))
    cctv, scenes = list_clips(root / "cctv_fights"), root / "ut_interaction/scene"
    examples = [*list_clips(root / "ut_interaction"), *(clip for clip in cctv if clip.label == NO_INTERACTION)]
    contestants = lineup(load_model(model), xclip, [clip for clip in examples if clip.split == "train"])
    contest, names = Contest(contestants, xclip), list(contestants)
    ut, coco = (read_splits(compose("train", [f"data={name}"]), [split])[split] for name in ("ut", "coco"))
    calm = [*([scenes / "idle.mp4"] if split == "test" else []), *(calm or [])]
    parts = {
        "clips": figures.ut_clips(contest, ut),
        "scene": figures.scene(contest, scenes / "two_pairs.mp4") if split == "test" else (),
        "fights": figures.fights_and_calm(contest, [clip for clip in cctv if clip.split == split], calm),
        "people": figures.people(contest, coco),
        "hardships": figures.hardships(contest, ut, names[:2]),
    }
    print(f"| | {' | '.join(names)} |\n|---|{'---|' * len(names)}")
    for name in part or parts:
        for title, cells in parts[name]:
            print(f"| {title} | {' | '.join(cells.get(name, '') for name in names)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
