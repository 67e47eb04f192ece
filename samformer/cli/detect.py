"""`samformer detect`."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from samformer.cli.convert import FORMATS
from samformer.errors import VideoError

if TYPE_CHECKING:
    from samformer.detect.batches import Job
    from samformer.detector import Detector
    from samformer.outputs.delivery import Delivery
    from samformer.outputs.naming import Target
    from samformer.result import Result

RESULTS = Path("results")

Done = tuple["Job", dict[str, Path]]
"""A job whose result is saved, and its other files by format."""


def detect_command(
    inputs: Annotated[list[Path], typer.Argument(help="Videos, or folders of them.", readable=False)],
    output: Annotated[Path, Option("--output", "-o", file_okay=False, help="Folder for results.")] = RESULTS,
    formats: Annotated[str, Option("--format", help=f"{FORMATS} The JSON is always written.")] = "json,html",
    model: Annotated[str, Option(help="A shipped model's name, or a checkpoint's path.")] = "default",
    find: Annotated[list[str] | None, Option(help="Also list what fits this text. Can be repeated.")] = None,
    pure: Annotated[bool, Option("--pure", help="The network alone, without X-CLIP's check.")] = False,
    fps: Annotated[float, Option(help="Keyframes a second.")] = 2.0,
    device: Annotated[str, Option(help="auto, cpu, cuda, cuda:1, mps, ...")] = "auto",
    precision: Annotated[str, Option(help="auto (int8 on a CPU, bfloat16 on a GPU), or float32.")] = "auto",
    compile: Annotated[bool, Option("--compile", help="Use torch.compile: for hours of video on a GPU.")] = False,
    devices: Annotated[int, Option(min=1, help="Share the videos among this many devices on each machine.")] = 1,
    nodes: Annotated[int, Option(min=1, help="Machines, under SLURM or torchrun.")] = 1,
) -> None:
    """Find the people, actions, groups and interactions in videos."""
    from samformer.detect.batches import plan, videos_of
    from samformer.outputs.delivery import Delivery
    from samformer.outputs.formats import choose_formats
    from samformer.outputs.naming import Target, owner_of
    from samformer.outputs.receipts import is_ours

    chosen = {name: found for name, found in choose_formats(formats).items() if name != "json"}
    videos = {path: videos_of(path, is_ours) for path in inputs}
    jobs = plan(chain(*videos.values()), output)
    targets = {job: Target(output, job.output.stem, owner_of(job.video)) for job in jobs}
    delivery = Delivery(chosen, targets.values(), kept=[path for job in jobs for path in (job.video, job.output)])

    def load(device: str) -> "Detector":
        from samformer.detector import Detector

        return Detector(model, fps=fps, device=device, find=find or (), pure=pure, precision=precision, compile=compile)

    if devices * nodes == 1:
        done = _run_all(targets, lambda: load(device), delivery)
    else:
        from samformer.detect.shards import launch

        shard = launch(device, devices, nodes)
        mine = shard.share(jobs, lambda job: job.video.stat().st_size if job.video.exists() else 1)
        done = shard.gather(_run_all({job: targets[job] for job in mine}, lambda: load(shard.device), delivery))
        if shard.rank:
            return  # The first process speaks for all. Lightning would kill it if another ended in failure.
    if len(jobs) > 1:
        _write_index(jobs, done, delivery)
    empty = [folder for folder, found in videos.items() if not found]
    for folder in empty:
        typer.echo(f"error: {folder}: the folder holds no videos.", err=True)
    if empty or delivery.failed or len(done) < len(jobs) or any(len(files) < len(chosen) for _, files in done):
        raise typer.Exit(1)


def _run_all(targets: dict["Job", "Target"], load: Callable[[], "Detector"], delivery: "Delivery") -> list[Done]:
    if not (readable := [job for job in targets if _opens(job.video)]):
        return []
    readable[0].output.parent.mkdir(parents=True, exist_ok=True)
    detector = load()
    return [(job, delivery.write(result, targets[job])) for job in readable if (result := _run(detector, job))]


def _write_index(jobs: list["Job"], done: list[Done], delivery: "Delivery") -> None:
    """From the saved results, as other processes may have made them."""
    from samformer.result import Result

    pages = {job: files["html"] for job, files in done if "html" in files}
    if pages:
        reports = ((Result.load(job.output), pages[job]) for job in jobs if job in pages)
        delivery.write_index(reports, jobs[0].output.parent)


def _opens(path: Path) -> bool:
    """Bad inputs are reported at once: before the model loads, and not hours into a batch."""
    from samformer.video.reader import Video

    try:
        Video(path)
    except VideoError as error:
        typer.echo(f"error: {error}", err=True)
        return False
    return True


def _run(detector: "Detector", job: "Job") -> "Result | None":
    """The result, saved before any other output can fail."""
    from rich.console import Console

    from samformer.outputs.interaction_table import interaction_table
    from samformer.outputs.words import one_line
    from samformer.progress import progress_bar

    try:
        with progress_bar() as bar:
            task = bar.add_task(job.video.name, total=None)
            result = detector.detect(job.video, lambda done_s, all_s: bar.update(task, completed=done_s, total=all_s))
    except VideoError as error:
        typer.echo(f"error: {error}", err=True)
        return None
    result.save(job.output)
    Console().print(interaction_table(result), soft_wrap=True)
    typer.echo(one_line(f"Saved {job.output}"))
    return result
