"""`samformer detect`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from samformer.errors import SamformerError, VideoError

if TYPE_CHECKING:
    from samformer.detect.batches import Job
    from samformer.detector import Detector

RESULTS = Path("results")


def detect_command(
    inputs: Annotated[list[Path], typer.Argument(help="Videos, or folders of them.", readable=False)],
    output: Annotated[Path, Option("--output", "-o", file_okay=False, help="Folder for results.")] = RESULTS,
    formats: Annotated[str, Option("--format", help="What to write: json.")] = "json",
    model: Annotated[str, Option(help="A shipped model's name, or a checkpoint's path.")] = "default",
    find: Annotated[list[str] | None, Option(help="Also list what fits this text. Can be repeated.")] = None,
    pure: Annotated[bool, Option("--pure", help="The network alone, without X-CLIP's check.")] = False,
    fps: Annotated[float, Option(help="Keyframes a second.")] = 2.0,
    device: Annotated[str, Option(help="auto, cpu, cuda, cuda:1, mps, ...")] = "auto",
    devices: Annotated[int, Option(min=1, help="Share the videos among this many devices on each machine.")] = 1,
    nodes: Annotated[int, Option(min=1, help="Machines, under SLURM or torchrun.")] = 1,
) -> None:
    """Find the people, actions, groups and interactions in videos."""
    from samformer.detect.batches import plan
    from samformer.video.folders import videos_in

    if unknown := {name.strip().lower() for name in formats.split(",")} - {"json"}:
        raise SamformerError(f"--format {', '.join(sorted(unknown))}: the only format is json.")
    empty = [path for path in inputs if path.is_dir() and not videos_in(path)]
    jobs = plan(inputs, output)

    def load(device: str) -> "Detector":
        from samformer.detector import Detector

        return Detector(model, fps=fps, device=device, find=find or (), pure=pure)

    if devices * nodes == 1:
        failed = _run_all(jobs, lambda: load(device))
    else:
        from samformer.detect.shards import launch

        shard = launch(device, devices, nodes)
        mine = shard.share(jobs, lambda job: job.video.stat().st_size if job.video.exists() else 1)
        failed = shard.gather(_run_all(mine, lambda: load(str(shard.device))))
        if shard.rank:
            return  # The first process speaks for all. Lightning would kill it if another ended in failure.
    for folder in empty:
        typer.echo(f"error: {folder}: the folder holds no videos.", err=True)
    if empty or failed:
        raise typer.Exit(1)


def _run_all(jobs: list["Job"], load: Callable[[], "Detector"]) -> list["Job"]:
    """Returns the jobs that failed."""
    done = set()
    if readable := [job for job in jobs if _opens(job.video)]:
        readable[0].output.parent.mkdir(parents=True, exist_ok=True)
        detector = load()
        done = {job for job in readable if _run(detector, job)}
    return [job for job in jobs if job not in done]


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
    Console().print(interaction_table(result), soft_wrap=True)
    typer.echo(f"Saved {job.output}")
    return True
