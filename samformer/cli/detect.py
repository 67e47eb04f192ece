"""`samformer detect`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samformer.errors import SamformerError, VideoError

if TYPE_CHECKING:
    from samformer.detect.batches import Job
    from samformer.detector import Detector


def detect_command(
    inputs: Annotated[list[Path], typer.Argument(help="Videos, or folders of them.", readable=False)],
    output: Annotated[Path, typer.Option("--output", "-o", file_okay=False, help="Folder for results.")] = Path(
        "results"
    ),
    formats: Annotated[str, typer.Option("--format", help="What to write: json.")] = "json",
    model: Annotated[str, typer.Option(help="A shipped model's name, or a checkpoint's path.")] = "default",
    fps: Annotated[float, typer.Option(help="Keyframes a second.")] = 2.0,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda, cuda:1, mps, ...")] = "auto",
) -> None:
    """Find the people, actions, groups and interactions in videos."""
    from samformer.detect.batches import plan
    from samformer.video.folders import videos_in

    if unknown := {name.strip().lower() for name in formats.split(",")} - {"json"}:
        raise SamformerError(f"--format {', '.join(sorted(unknown))}: the only format is json.")
    empty = [path for path in inputs if path.is_dir() and not videos_in(path)]
    for folder in empty:
        typer.echo(f"error: {folder}: the folder holds no videos.", err=True)
    jobs = plan(inputs, output)
    readable = [job for job in jobs if _opens(job.video)]
    done = []
    if readable:
        from samformer.detector import Detector

        output.mkdir(parents=True, exist_ok=True)
        detector = Detector(model, fps=fps, device=device)
        done = [job for job in readable if _run(detector, job)]
    if empty or len(done) < len(jobs):
        raise typer.Exit(1)


def _opens(path: Path) -> bool:
    """Bad inputs are reported at once: before the model loads, and not hours into a batch."""
    from samformer.video.reader import Video

    try:
        Video(path)
    except VideoError as error:
        typer.echo(f"error: {error}", err=True)
        return False
    return True


def _run(detector: "Detector", job: "Job") -> bool:
    from rich.console import Console

    from samformer.outputs.interaction_table import interaction_table
    from samformer.progress import progress_bar

    try:
        with progress_bar() as bar:
            task = bar.add_task(job.video.name, total=None)
            result = detector.detect(job.video, lambda done_s, all_s: bar.update(task, completed=done_s, total=all_s))
    except VideoError as error:
        typer.echo(f"error: {error}", err=True)
        return False
    result.save(job.output)
    Console().print(interaction_table(result))
    typer.echo(f"Saved {job.output}")
    return True
