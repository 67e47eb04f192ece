"""`samformer annotate`: make a project, serve its page, follow it, and export it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

if TYPE_CHECKING:
    from samformer.annotate.intake import Receipt

app = typer.Typer(no_args_is_help=True, help="Label groups in a browser, with two annotators and a reviewer.")

Project = Annotated[Path, Argument(dir_okay=False, help="The project's file, such as party.sqlite.")]
MEANINGS = {
    "skipped": "fewer than two people",
    "kept": "they came with their groups",
    "linked": "exactly two people interact",
    "queued": "waiting for annotators",
    "agreed": "both answers are equal",
    "disputed": "waiting for the reviewer",
    "settled": "the reviewer decided",
    "single": "one annotator's answer",
    "unfinished": "marked ?, so their groups count as unknown",
}
NAMES_SHOWN = 5


@app.command()
def add(
    project: Project,
    inputs: Annotated[list[Path], Argument(help="AVA-style CSV files, results, or folders of results.")],
    videos: Annotated[Path | None, Option(file_okay=False, exists=True, help="The folder of footage.")] = None,
    labelmap: Annotated[Path | None, Option("--labelmap", "-l", help="The actions, and their names.")] = None,
    exclusions: Annotated[Path | None, Option("--exclusions", "-e", help="A CSV's timestamps to leave out.")] = None,
    action: Annotated[
        list[int] | None,
        Option(help="An interaction class. May be repeated.", show_default="64 to 80; for results, all"),
    ] = None,
    queue_all: Annotated[bool, Option("--queue-all", help="Skip and link nothing.")] = False,
    offer_groups: Annotated[bool, Option("--offer-groups", help="Start from the results' groups.")] = False,
    offer_from: Annotated[Path | None, Option(help="Start from the groups of this detections CSV.")] = None,
    start_s: Annotated[float | None, Option(min=0, help="The second at which a CSV's footage starts.")] = None,
    frame_rate: Annotated[float, Option(min=0.001, help="The rate of extracted frames.")] = 30.0,
    skip_missing: Annotated[bool, Option("--skip-missing", help="Leave out videos without footage.")] = False,
) -> None:
    """Add videos to a project, which is made if it is new."""
    from samformer.annotate import intake
    from samformer.annotate.placing import Placing

    placing = Placing(videos, start_s, frame_rate, skip_missing)
    wanted = intake.Intake(inputs, placing, labelmap, exclusions, action or (), queue_all, offer_groups, offer_from)
    _print_receipt(intake.add(project, wanted))
    typer.echo(f"Next: samformer annotate serve {project}")


@app.command()
def serve(
    project: Project,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    videos: Annotated[Path | None, Option(file_okay=False, exists=True, help="Where footage has moved to.")] = None,
) -> None:
    """Serve the project's page, to this machine only."""
    from samformer.annotate import database, placing, server

    with database.transaction(project, writing=True) as db:
        if videos:
            placing.relocate(db, videos)
        _print_videos(placing.lost_videos(db), "lost their footage. Name its new folder with --videos")
    server.serve(project, port, lambda address: typer.echo(f"Open {address} in a browser. Ctrl+C stops the server."))


@app.command()
def status(project: Project, as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False) -> None:
    """Show progress and agreement."""
    from pydantic_core import to_json

    from samformer.annotate.database import transaction
    from samformer.annotate.tally import tally

    with transaction(project) as db:
        counted = tally(db)
    if as_json:
        typer.echo(to_json(counted))
        return
    _print_counts(counted.keyframes)
    for role, progress in counted.progress.items():
        typer.echo(f"{role}: {progress.done:,} done, {progress.left:,} left")
    if counted.agreement is not None:
        typer.echo(f"agreement: {counted.agreement:.1%} of the {counted.compared:,} keyframes with both answers")


@app.command()
def export(
    project: Project,
    output: Annotated[Path, Option("--output", "-o", dir_okay=False, help="The ground-truth CSV to write.")],
    accept_single: Annotated[bool, Option("--accept-single", help="Take an answer that has no second.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an earlier export.")] = False,
) -> None:
    """Write the ground-truth CSV, its label map, and the record of who or what labelled each keyframe."""
    from samformer.annotate.export import export

    exported = export(project, output, accept_single, overwrite)
    _print_counts(exported.outcomes)
    if exported.unseen:
        typer.echo(f"{exported.unseen:,} of the linked are model-labelled, and nobody has checked them")
    if exported.offered:
        typer.echo(f"{exported.offered:,} answered keyframes started from a model's groups")
    typer.echo(f"Saved {', '.join(map(str, exported.files))}")


def _print_receipt(receipt: Receipt) -> None:
    _print_videos(receipt.known, "are in the project already, and stay as they are")
    _print_videos(receipt.without_interactions, "have no interaction class, and were left out")
    _print_videos(receipt.without_footage, "have no footage, and were left out")
    _print_counts(receipt.keyframes)
    if receipt.offers:
        typer.echo(f"{receipt.offers:,} of the queued start from a model's groups")


def _print_videos(names: list[str], what: str) -> None:
    if names:
        shown = ", ".join(names[:NAMES_SHOWN] + ["..."] * (len(names) > NAMES_SHOWN))
        typer.echo(f"{len(names):,} video(s) {what}: {shown}")


def _print_counts(counts: dict) -> None:
    for name, meaning in MEANINGS.items():
        if counts.get(name):
            typer.echo(f"{counts[name]:,} {name}: {meaning}")
