"""`samformer dpm`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from samformer.errors import SamformerError

if TYPE_CHECKING:
    from samformer.dpm.model import Model

app = typer.Typer(no_args_is_help=True, help="The deformable part model: train, recalibrate and draw one.")

Clips = Annotated[Path, Argument(help="Has a folder of short clips for each label. The folder none holds calm ones.")]
Stored = Annotated[Path, Argument(help="A model from dpm train.")]
Output = Annotated[Path, Option("--output", "-o", dir_okay=False, help="The file for the model.")]
People = Annotated[
    Path | None, Option(help="The CSV of person boxes, made on first use. By default people.csv in CLIPS.")
]
Margin = Annotated[float, Option(min=0, help="Seconds of calm at each end of every clip.")]
Smallest = Annotated[
    float | None,
    Option(
        min=0.1,
        max=1,
        help="The least height of people to search for, as a share of the picture's. By default 0.33, or the clips'.",
    ),
]
Device = Annotated[str, Option(help="auto, cpu, cuda, cuda:1, ...")]


@app.command("train")
def train_command(
    clips: Clips,
    output: Output,
    label: Annotated[list[str] | None, Option(help="Learn only this. Other clips serve as negatives.")] = None,
    features: Annotated[
        list[str] | None, Option(help="Any of hog,hof,mbh for all parts, or for one, as in lower_arm=hof,mbh.")
    ] = None,
    joints: Annotated[Path | None, Option(help="COCO keypoint JSON, or a folder of SBU skeleton files.")] = None,
    people: People = None,
    margin: Margin = 0.0,
    smallest: Smallest = None,
    device: Device = "auto",
) -> None:
    """Learn two-person interactions from five to fifteen clips of each."""
    from samformer.data.clips import list_clips
    from samformer.data.joints import read_joints

    listed = [clip for clip in list_clips(clips) if clip.split == "train"]
    poses = read_joints(joints, [clip.name for clip in listed]) if joints else None

    from samformer.dpm.layouts import features_by_part
    from samformer.dpm.model import Model
    from samformer.dpm.samples import labels_to_learn, read_samples, smallest_for
    from samformer.dpm.training import train
    from samformer.engines.devices import choose_device

    chosen, labels = features_by_part(features or []), labels_to_learn(listed, label or [])
    _require_replaceable(output)
    samples = read_samples(listed, people or clips / "people.csv", margin, choose_device(device))
    _save(Model(train(samples, labels, chosen, poses), smallest or smallest_for(samples, labels)), output)


@app.command("calibrate")
def calibrate_command(
    model: Stored, clips: Clips, output: Output, people: People = None, margin: Margin = 0.0, device: Device = "auto"
) -> None:
    """Fit a model's scores and tube edges to clips of a new place. Its filters stay as they are."""
    from samformer.data.clips import list_clips
    from samformer.dpm.calibration import recalibrated
    from samformer.dpm.model import load_model
    from samformer.dpm.samples import labels_to_learn, read_samples
    from samformer.engines.devices import choose_device

    loaded, listed = load_model(model), [clip for clip in list_clips(clips) if clip.split == "train"]
    labels_to_learn(listed, loaded.labels)
    _require_replaceable(output)
    samples = read_samples(listed, people or clips / "people.csv", margin, choose_device(device))
    _save(recalibrated(loaded, samples), output)


@app.command("show")
def show_command(
    model: Stored,
    output: Annotated[
        Path | None, Option("--output", "-o", dir_okay=False, help="A .png, .svg or .pdf. By default MODEL.png.")
    ] = None,
) -> None:
    """Draw the learned parts of each interaction."""
    from samformer.dpm.drawing import draw_parts
    from samformer.dpm.model import load_model

    output = output or model.with_name(f"{model.name}.png")
    draw_parts(load_model(model), output)
    typer.echo(f"Wrote {output}")


def _require_replaceable(output: Path) -> None:
    from samformer.dpm.header import is_dpm

    if output.exists() and not is_dpm(output):
        raise SamformerError(f"{output}: exists, and was not made by dpm train. Choose another name.")
    output.parent.mkdir(parents=True, exist_ok=True)


def _save(model: Model, output: Path) -> None:
    from samformer.dpm.model import save_model

    save_model(model, output)
    for template in model.templates:
        fit = template.calibration
        found = f"finds {fit.found} of {fit.events} clips, and fires on {fit.false_alarms} of {fit.others} others"
        typer.echo(f"{template.label}: {found}.")
        if not fit.others:
            typer.echo("warning: without calm clips in the folder none, expect false alarms.", err=True)
    typer.echo(f"Saved {output}. Use it with: samformer detect VIDEO --model {shlex.quote(str(output))}")
