"""Rebuilds the default model: two stages of the network, the check, and its calibration. Run it again to resume."""

import os
from dataclasses import replace
from pathlib import Path

import typer

from samformer.cli.config import compose
from samformer.cli.train import read_material, train_command
from samformer.data.clips import NO_INTERACTION, list_clips
from samformer.engines.choosing import float_engine
from samformer.model.checkpoint import load_model, save_model
from samformer.model.xclip import XClip
from samformer.train.calibrating import Trial, calibrated
from samformer.train.check import BLOWS, fit_check
from samformer.train.check_examples import check_examples
from samformer.train.filming import Excerpts
from samformer.video.reader import Video

SCENES_A_KIND = 180
MEANINGS = {"fight": BLOWS, "point": (), NO_INTERACTION: ()}


def main(output: Path = Path("checkpoints/default.safetensors"), runs: Path = Path("runs")) -> None:
    train_command(["experiment=first_stage", f"output='{runs}/first_stage'"])
    train_command(["experiment=default", f"output='{runs}/default'", f"init='{runs}/first_stage/best.safetensors'"])
    add_check(runs / "default/best.safetensors", output)


def add_check(network: Path, output: Path) -> None:
    config, model, xclip = compose("train", ["experiment=default"]), load_model(network), XClip(float_engine())
    material = read_material(config)
    kinds = [*material.for_training(config.seed), Excerpts(material.train, SCENES_A_KIND)]
    scenes = [kind.scene(number) for kind in kinds for number in range(min(len(kind), SCENES_A_KIND))]
    examples = check_examples(scenes, xclip, Path(config.cache))
    model = replace(model, check=fit_check(examples, model.network.spec.labels, xclip))

    root = Path(os.environ.get("SAMFORMER_DATA", "datasets"))
    clips = [c for name in ("ut_interaction", "cctv_fights") for c in list_clips(root / name) if c.split == "tune"]
    trials = [Trial(Video(clip.path), MEANINGS.get(clip.label, (clip.label,))) for clip in clips]
    model = calibrated(model, trials, xclip)
    save_model(model, output)
    print(f"Saved {output}, with {model.blend}")


if __name__ == "__main__":
    typer.run(main)
