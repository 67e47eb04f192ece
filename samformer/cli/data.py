"""`samformer data`: inspect a dataset, and add the groups that follow from AVA's labels."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samformer.cli.label import label_command
from samformer.errors import SamformerError

if TYPE_CHECKING:
    from samformer.data.dataset import Dataset

app = typer.Typer(no_args_is_help=True, help="Inspect and prepare datasets.")
app.command("label")(label_command)


class Split(StrEnum):
    train = "train"
    tune = "tune"
    test = "test"


@app.command()
def check(
    overrides: Annotated[list[str] | None, typer.Argument(help="Hydra overrides, such as data=ava_i.")] = None,
    split: Annotated[list[Split] | None, typer.Option(help="Only this split. May be repeated.")] = None,
    samples: Annotated[int, typer.Option(min=0, help="Keyframes to draw from each split.")] = 12,
    output: Annotated[Path, typer.Option("--output", "-o", help="Folder for the drawings.")] = Path("results/check"),
) -> None:
    """Count a dataset's classes and groups, try each of its videos, and draw sample keyframes."""
    from rich.console import Console

    from samformer.cli.config import compose, read_splits
    from samformer.data.counts import count
    from samformer.outputs.count_table import count_table

    datasets = read_splits(compose("train", overrides or []), [name.value for name in split or Split])
    Console().print(count_table({name: count(dataset) for name, dataset in datasets.items()}))
    failures = []
    for name, dataset in datasets.items():
        try:
            typer.echo(f"{name}: {_check_footage(dataset, samples, output / f'{name}.jpg')}")
        except SamformerError as error:
            failures.append(f"{name}: {error}")
    if failures:
        raise SamformerError("\n".join(failures))


@app.command()
def link(
    annotations: Annotated[Path, typer.Argument(help="AVA ground truth CSV.")],
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="The CSV to write, with groups.")],
    todo: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="The CSV of keyframes left to annotate.", show_default="OUTPUT as .todo.csv"),
    ] = None,
    exclusions: Annotated[Path | None, typer.Option("--exclusions", "-e", help="Timestamps to leave out.")] = None,
    action: Annotated[
        list[int] | None, typer.Option(help="An interaction class. May be repeated.", show_default="64 to 80")
    ] = None,
) -> None:
    """Add the groups that follow from AVA's labels, and list the keyframes that need an annotator."""
    from samformer.data import link as rules
    from samformer.data.ava import read_included
    from samformer.data.ava_csv import write_keyframes

    todo = todo or output.with_suffix(".todo.csv")
    if len({path.resolve() for path in (annotations, output, todo)}) < 3:
        raise SamformerError(f"{annotations}, {output} and {todo} must be three files, or one would overwrite another.")
    linking = rules.link(read_included(annotations, exclusions), action or rules.INTERACTION_CLASSES)
    if not linking.keyframes:
        raise SamformerError(f"{annotations}: no video has both an interaction class and two people. See --action.")
    write_keyframes(output, linking.keyframes)
    write_keyframes(todo, linking.left)
    videos = f", or in {len(linking.dropped_videos):,} video(s) without interactions" if linking.dropped_videos else ""
    typer.echo(f"{len(linking.dropped):,} keyframes dropped: fewer than two people{videos}")
    if linking.kept:
        typer.echo(f"{len(linking.kept):,} kept with the groups that they had")
    typer.echo(f"{len(linking.linked):,} linked: exactly two people interact")
    typer.echo(f"{len(linking.left):,} left for annotation: listed in {todo}, and marked ? in {output}")


def _check_footage(dataset: Dataset, samples: int, sheet: Path) -> str:
    from samformer.outputs.sheets import contact_sheet, sample_keyframes

    if not dataset.sources:
        return "labels only, no footage to draw."
    dataset.probe_footage()
    if not samples:
        return "every video reaches its last keyframe."
    contact_sheet(dataset, sample_keyframes(dataset, samples), sheet)
    return f"every video reaches its last keyframe. Samples are in {sheet}"
