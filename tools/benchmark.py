"""Times `samformer detect` beside its peers, and prints Markdown tables. Run it on a quiet machine."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from typer import Argument, Option

import samformer
from samformer.speed.clocks import gpu_busy, run_command, timed
from samformer.speed.footage import looped

HD, UHD = (1280, 720), (3840, 2160)
PIPELINES: dict[str, dict[str, float]] = {
    "Faster R-CNN + Slow-R50": {"Faster R-CNN": 1, "Slow-R50": 1},
    "Faster R-CNN + SlowFast-R50": {"Faster R-CNN": 1, "SlowFast-R50": 1},
    "Slow-R50 alone": {"Slow-R50": 1},
    "SlowFast-R50 alone": {"SlowFast-R50": 1},
    "DETR + X-CLIP on one pair a second": {"DETR": 1, "X-CLIP": 0.5},
}
"""How often each network runs for a keyframe."""


def main(
    video: Annotated[Path, Argument(help="With people moving throughout. It is looped and scaled to 720p.")],
    length_s: Annotated[float, Option("--seconds")] = 60,
    model: str = "default",
    device: Annotated[str, Option(help="cpu, cuda, cuda:1, ...")] = "cpu",
    peers: Annotated[bool, Option(help="They take ten minutes on two cores.")] = True,
) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        main_video = looped(video, folder / "main.mp4", HD, length_s)
        command_s = commands(video, main_video, folder, "--model", model, "--device", device)
        model_s = stages(main_video, folder, model, device)
    if peers:
        compare(command_s, model_s, length_s, model, device)


def commands(source: Path, main_video: Path, folder: Path, *options: str) -> float:
    short, large = looped(source, folder / "short.mp4", HD, 3), looped(source, folder / "large.mp4", UHD, 10)
    detect = "detect", "-o", folder / "results", *options
    run_command(*detect, short)  # To fill the caches.
    runs = {
        "`--help`": run_command("--help"),
        "`detect`, 3 s of 720p": run_command(*detect, short),
        "`detect`, 10 s of 4K": run_command(*detect, large),
        "`detect --pure`, the 720p video": run_command(*detect, main_video, "--pure"),
        "`detect`, the 720p video": (whole := run_command(*detect, main_video)),
    }
    table(["Whole command", "Seconds", "Peak GB"], [[name, f"{s:.2f}", f"{gb:.2f}"] for name, (s, gb) in runs.items()])
    return whole[0]


def stages(video: Path, folder: Path, name: str, device: str) -> float:
    """Returns the time of our networks alone."""
    detector, start_s = timed(lambda: samformer.Detector(name, device=device))
    from samformer.engines.choosing import choose_engine
    from samformer.model.checkpoint import load_model
    from samformer.speed.stages import BACKBONE, TRANSFORMER, stage_seconds

    model, engine = load_model(name), choose_engine(device)
    seconds = {"Start": start_s} | stage_seconds(model, engine, video, folder)
    detector.detect(video)
    with gpu_busy(device) as busy:
        result, seconds["All at once, from Python, warm"] = timed(lambda: detector.detect(video))
    table(["Stage, alone", "Seconds"], [[stage, f"{s:.2f}"] for stage, s in seconds.items()])

    from samformer.speed.rates import matrix_rate, resnet_operations

    each = resnet_operations(model.network, model.network.spec.sampling.input_size(HD))
    rate, best = each * (len(result.frames) + 1) / seconds[BACKBONE], matrix_rate(device, engine.precision)
    print(f"The ResNet does {rate / 1e9:,.0f} G operations a second in {engine.precision}:", end=" ")
    print(f"{rate / best:.0%} of a matrix product's {best / 1e9:,.0f}.")
    print(f"The GPU is busy for {busy} of the warm run.\n" if busy.percents else "")
    return seconds[BACKBONE] + seconds[TRANSFORMER]


def compare(command_s: float, model_s: float, length_s: float, model: str, device: str) -> None:
    from samformer.detect.pipeline import FPS
    from samformer.model.checkpoint import load_model
    from samformer.speed.peers import compiled_s, eager_s, networks

    on_cpu, eager, compiled = device == "cpu", dict[str, float](), dict[str, float]()
    for name, network in networks(load_model(model).network.spec.sampling.input_size(HD)):
        eager[name] = eager_s(network.whole, device, reduced=not on_cpu, batch=1 if on_cpu else 32)
        if on_cpu:
            compiled[name] = sum(map(compiled_s, network.pieces))
    runtimes = {"torch, float32": eager, "ONNX Runtime, int8": compiled} if on_cpu else {"torch, bfloat16": eager}
    rows = []
    for pipeline, uses in PIPELINES.items():
        for runtime, each in runtimes.items():
            seconds = length_s * FPS * sum(times * each[name] for name, times in uses.items())
            rows.append([pipeline, runtime, f"{seconds:.2f}", f"{seconds / command_s:.1f}", f"{seconds / model_s:.1f}"])
    table(["Peer's networks alone", "Runtime", "Seconds", "÷ our command", "÷ our network"], rows)


def table(header: list[str], rows: list[list[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


if __name__ == "__main__":
    typer.run(main)
