"""Compares the part model's configurations, its baseline and SaMFormer on UT-Interaction. Needs SAMFORMER_DATA."""

import logging
import os
from functools import cache
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from samformer import Detector
from samformer.dpm.comparison.experiments import experiments
from samformer.dpm.comparison.material import SOLO, Material
from samformer.dpm.comparison.running import Runner
from samformer.dpm.comparison.tables import counts_table, score_tables, uncut_table
from samformer.dpm.model import THRESHOLD
from samformer.engines.devices import choose_device

LABELS = Path(__file__).parents[1] / "datasets" / "labels"


def main(
    part: Annotated[list[str] | None, Option(help="Only this experiment. By default all but tune.")] = None,
    label: Annotated[list[str] | None, Option(help="Train and score only this. All scenes are still shown.")] = None,
    work: Annotated[Path, Option(help="Keeps scenes, models and results. Empty it to start anew.")] = Path("cache/dpm"),
    device: str = "auto",
) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("samformer.dpm").setLevel(logging.INFO)
    root = Path(os.environ.get("SAMFORMER_DATA", "datasets")) / "ut_interaction"
    material = Material(root, LABELS, work, choose_device(device))
    known, known_labels = experiments(material.clips), sorted({clip.label for clip in material.clips} - {SOLO})
    for asked, choices in ((part, list(known)), (label, known_labels)):
        if unknown := set(asked or []) - set(choices):
            raise typer.BadParameter(f"{unknown.pop()!r} is none of {', '.join(choices)}.")
    chosen, labels = {name: known[name] for name in part or known if part or name != "tune"}, label or known_labels
    detector = cache(lambda: Detector(device=device))
    runner = Runner(material, labels, lambda path: detector().detect(path).interactions)
    runner.complete(chosen)
    trials = {name: runner.trials(name, each) for name, each in chosen.items()}
    print(*score_tables(trials, labels), counts_table(trials, labels, THRESHOLD), sep="\n\n")
    if uncut := {name: runner.uncut(name, each) for name, each in chosen.items() if name.startswith("test-")}:
        print(f"\n{uncut_table(uncut, labels, THRESHOLD)}")


if __name__ == "__main__":
    typer.run(main)
