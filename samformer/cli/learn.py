"""`samformer learn`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from samformer.errors import ModelError, SamformerError


def learn_command(
    clips: Annotated[
        Path, typer.Argument(help="Has a folder of short clips for each label. The folder none holds calm ones.")
    ],
    output: Annotated[Path, Option("--output", "-o", dir_okay=False, help="The file for the model.")],
    keep: Annotated[bool, Option("--keep", help="Report the starting model's labels too.")] = False,
    model: Annotated[str, Option(help="The model to start from, which finds the people.")] = "default",
    device: Annotated[str, Option(help="auto, cpu, cuda, cuda:1, mps, ...")] = "auto",
    precision: Annotated[str, Option(help="auto (int8 on a CPU, bfloat16 on a GPU), or float32.")] = "auto",
) -> None:
    """Make a model for your own labels, from five clips of each."""
    from rich.console import Console

    from samformer.data.clips import NO_INTERACTION, list_clips

    listed = [clip for clip in list_clips(clips) if clip.split == "train"]

    from samformer.engines.choosing import choose_engine
    from samformer.model.checkpoint import load_model, locate, save_model
    from samformer.outputs.guess_table import guess_table
    from samformer.train.few_clips import learn

    if output.exists():
        try:
            replaceable = load_model(output.absolute()).learned is not None
        except ModelError:
            replaceable = False
        if not replaceable:
            raise SamformerError(f"{output}: exists, and was not made by learn. Choose another name.")
    output.parent.mkdir(parents=True, exist_ok=True)
    learned = learn(listed, load_model(model), keep, choose_engine(device, precision))
    save_model(learned.model, output)

    for clip, cause in learned.left_out.items():
        typer.echo(f"warning: {clip.path} is left out: {cause} in it.", err=True)
    if all(clip.label != NO_INTERACTION for clip in learned.guesses):
        typer.echo(
            f"warning: without calm clips, expect false alarms. Add some of that place to {clips / NO_INTERACTION}.",
            err=True,
        )
    solo = learned.model.learned.solo_labels if learned.model.learned else ()
    Console().print(guess_table(learned.guesses, solo))
    name = output if locate(str(output)) == output else output.absolute()
    typer.echo(f"Saved {output}. Use it with: samformer detect VIDEO --model {shlex.quote(str(name))}")
