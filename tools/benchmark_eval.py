"""Time `samformer eval` as a whole command, on generated files the size of an AVA run. Needs Linux or macOS."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from samformer.data.ava_csv import write_detections, write_keyframes
from samformer.data.rows import NO_GROUP, Rows, to_keyframes

KEYFRAMES = 14_000
DETECTED_ROWS = 413_000
KEYFRAMES_A_VIDEO = 900
CLASSES = 60
TRUE_ACTIONS = 3
DETECTED_ACTIONS = 10


def true_people(keyframes: int, rng: np.random.Generator) -> Rows:
    """One to four people a keyframe, most of them in one of two groups."""
    keyframe = np.arange(keyframes).repeat(rng.integers(1, 5, keyframes))
    count = len(keyframe)
    corner = rng.uniform(0, 0.6, (count, 2))
    return Rows(
        [(f"video{n // KEYFRAMES_A_VIDEO:06d}", 902.0 + n % KEYFRAMES_A_VIDEO) for n in range(keyframes)],
        actions_known=np.ones(keyframes, dtype=bool),
        groups_known=np.ones(keyframes, dtype=bool),
        keyframe=keyframe,
        box=np.hstack([corner, corner + rng.uniform(0.2, 0.4, (count, 2))]).round(3),
        action=rng.integers(0, CLASSES, count),
        score=np.ones(count),
        person_id=np.arange(count),
        group=rng.choice([NO_GROUP, 0, 1], count, p=[0.2, 0.6, 0.2]),
        group_score=np.ones(count),
    )


def detected_people(true: Rows, count: int, rng: np.random.Generator) -> Rows:
    """Every true person and some duplicates, with shifted boxes and now and then the wrong group."""
    people = true[np.sort(np.append(np.arange(len(true)), rng.integers(0, len(true), count - len(true))))]
    group = np.where(rng.random(count) < 0.2, rng.integers(0, 2, count), people.group)
    return replace(
        people,
        box=(people.box + rng.uniform(-0.05, 0.05, (count, 4))).clip(0, 1).round(6),
        group=group,
        group_score=rng.random((len(true.moments), 2)).round(6)[people.keyframe, group],
    )


def with_actions(people: Rows, actions: int, rng: np.random.Generator) -> Rows:
    rows = people[np.arange(len(people)).repeat(actions)]
    action = 1 + (rows.action + np.arange(len(rows)) % actions) % CLASSES
    return replace(rows, action=action, score=rng.random(len(rows)).round(6))


def generate(folder: Path, scale: int) -> None:
    rng = np.random.default_rng(0)
    true = true_people(scale * KEYFRAMES, rng)
    detected = detected_people(true, scale * DETECTED_ROWS // DETECTED_ACTIONS, rng)
    write_keyframes(folder / "groundtruth.csv", to_keyframes(with_actions(true, TRUE_ACTIONS, rng)))
    write_detections(folder / "detections.csv", with_actions(detected, DETECTED_ACTIONS, rng))


def run(folder: Path) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes of one run."""
    command = [sys.executable, str(Path(__file__).with_name("eval_apg.py"))]
    command += ["-g", str(folder / "groundtruth.csv"), "-d", str(folder / "detections.csv")]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The evaluation failed.")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6


def main(
    scale: Annotated[list[int] | None, typer.Option(min=1, help="Times 413,000 rows. Default: 1 and 10.")] = None,
    runs: Annotated[int, typer.Option(min=1, help="Runs to take the median of.")] = 5,
    keep: Annotated[Path | None, typer.Option(help="Folder to keep the generated files in.")] = None,
) -> None:
    print("| Detection rows | Keyframes | Wall time | CPU time | Peak memory |\n|---|---|---|---|---|")
    for times in scale or [1, 10]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (keep or Path(scratch)) / f"x{times}"
            # In a process of its own, because a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(generate, folder, times).result()
            wall, cpu, peak = map(statistics.median, zip(*(run(folder) for _ in range(runs)), strict=True))
        print(f"| {times * DETECTED_ROWS:,} | {times * KEYFRAMES:,} | {wall:.2f} s | {cpu:.2f} s | {peak:,.0f} MB |")


if __name__ == "__main__":
    typer.run(main)
