"""`samformer detect`."""

import sys
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from samformer.cli.convert import FORMATS
from samformer.errors import SamformerError, VideoError

if TYPE_CHECKING:
    from samformer.detect.batches import Job
    from samformer.detector import Detector
    from samformer.outputs.delivery import Delivery
    from samformer.outputs.naming import Target
    from samformer.result import Result

RESULTS = Path("results")
FOR_FILES = {"output": "--output", "formats": "--format", "devices": "--devices", "nodes": "--nodes"}

Done = tuple["Job", dict[str, Path]]
"""A job whose result is saved, and its other files by format."""


def detect_command(
    context: typer.Context,
    inputs: Annotated[
        list[str], typer.Argument(help="Videos, or folders of them. Or one stream: a URL, camera:0, or - for a pipe.")
    ],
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
    reconnect: Annotated[float, Option(min=0, help="Seconds to keep trying when a stream is lost.")] = 30.0,
) -> None:
    """Find the people, actions, groups and interactions in videos, or print a stream's as JSON Lines."""

    def load(device: str) -> Detector:
        from samformer.detector import Detector

        return Detector(model, fps=fps, device=device, find=find or (), pure=pure, precision=precision, compile=compile)

    if _is_stream(inputs, context):
        from samformer.cli.live import print_events

        detector = load(device)
        print_events(lambda stop: detector.stream(inputs[0], reconnect_s=reconnect, stop=stop))
    else:
        _detect_files(list(map(Path, inputs)), output, formats, load, device, devices, nodes)


def _is_stream(inputs: list[str], context: typer.Context) -> bool:
    """Refuses the options that would be ignored. No message repeats an input, which may be part of a password."""
    from samformer.video.addresses import address_of

    given = {name for name in context.params if getattr(context.get_parameter_source(name), "name", "") != "DEFAULT"}
    if all(address_of(text).kind == "file" for text in inputs):
        if "reconnect" in given:
            raise SamformerError("--reconnect is for a stream, but the inputs are files.")
        return False
    if len(inputs) > 1:
        raise SamformerError("A stream must be the only input. If its URL has spaces, put it in quotes.")
    if idle := [option for name, option in FOR_FILES.items() if name in given]:
        raise SamformerError(f"{idle[0]} is for files. One process reads a stream, and prints JSON Lines.")
    if inputs == ["-"] and sys.stdin.isatty():
        raise SamformerError("Standard input is a terminal. Pipe a video into it.")
    return True


def _detect_files(
    inputs: list[Path],
    output: Path,
    formats: str,
    load: Callable[[str], Detector],
    device: str,
    devices: int,
    nodes: int,
) -> None:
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


def _run_all(targets: dict[Job, Target], load: Callable[[], Detector], delivery: Delivery) -> list[Done]:
    if not (readable := [job for job in targets if _opens(job.video)]):
        return []
    readable[0].output.parent.mkdir(parents=True, exist_ok=True)
    detector = load()
    return [(job, delivery.write(result, targets[job])) for job in readable if (result := _run(detector, job))]


def _write_index(jobs: list[Job], done: list[Done], delivery: Delivery) -> None:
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


def _run(detector: Detector, job: Job) -> Result | None:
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
