"""Times a part model on a video, with and without its cascade, and our HOG against scikit-image's."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
import typer
from skimage.feature import hog as their_hog

from samformer.dpm.features import BINS, edge_histograms, hog
from samformer.dpm.localiser import Localiser
from samformer.metrics.tubes import tube_iou
from samformer.video.reader import Video

CELL = 8


def main(model: Path, video: Path, device: str = "cpu", repeats: int = 3) -> None:
    footage, threads = Video(video), torch.get_num_threads()
    cv2.setNumThreads(threads)
    print(f"{footage.stated_duration_s:.1f} s of {footage.size[0]}×{footage.size[1]}, {threads} thread(s), {device}")
    if device != "cpu":
        compare_with_cpu(model, footage, device)
    for title, cascade in (("Localising", True), ("Localising without the cascade", False)):
        report(title, partial(Localiser(model, device, cascade=cascade).detect, footage), repeats)
    grey = cv2.cvtColor(next(footage.pictures()).pixels(footage.size), cv2.COLOR_RGB2GRAY).astype(np.float32)
    report("HOG of one picture on the CPU", lambda: hog(edge_histograms(torch.from_numpy(grey)[None], CELL)), 30)
    report("The same in scikit-image", lambda: their_hog(grey, BINS, (CELL, CELL), (3, 3)), 30)


def compare_with_cpu(model: Path, footage: Video, device: str) -> None:
    here, there = (Localiser(model, name).detect(footage)[1] for name in ("cpu", device))
    print(f"{len(here)} tubes on the CPU, and {len(there)} on {device}")
    for a, b in zip(here, there, strict=False):
        print(f"  {a.label} {a.score:.4f} and {b.label} {b.score:.4f}: tube IoU {tube_iou(a, b):.3f}")


def report(title: str, work: Callable[[], object], repeats: int) -> None:
    """The median."""
    spent = []
    for _ in range(repeats):
        start = time.perf_counter(), time.process_time()
        work()
        spent.append(np.subtract((time.perf_counter(), time.process_time()), start))
    wall_s, cpu_s = np.median(spent, 0)
    print(f"{title}: {wall_s:.3g} s, {cpu_s:.3g} CPU seconds")


if __name__ == "__main__":
    typer.run(main)
