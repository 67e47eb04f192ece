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
from samformer.video.reader import Video

CELL = 8


def main(model: Path, video: Path, device: str = "cpu", repeats: int = 3) -> None:
    footage = Video(video)
    print(
        f"{footage.stated_duration_s:.1f} s of {footage.size[0]}×{footage.size[1]}, {torch.get_num_threads()} thread(s)"
    )
    for title, cascade in (("Localising", True), ("Localising without the cascade", False)):
        report(title, partial(Localiser(model, device, cascade=cascade).detect, footage), repeats)
    grey = cv2.cvtColor(next(footage.pictures()).pixels(footage.size), cv2.COLOR_RGB2GRAY).astype(np.float32)
    report("HOG of one picture", lambda: hog(edge_histograms(torch.from_numpy(grey)[None], CELL)), 10 * repeats)
    report("The same in scikit-image", lambda: their_hog(grey, BINS, (CELL, CELL), (3, 3)), 10 * repeats)


def report(title: str, work: Callable[[], object], repeats: int) -> None:
    spent = []
    for _ in range(repeats):
        start = time.perf_counter(), time.process_time()
        work()
        spent.append(np.subtract((time.perf_counter(), time.process_time()), start))
    wall_s, cpu_s = np.median(spent, 0)
    print(f"{title}: {wall_s:.3g} s, {cpu_s:.3g} CPU seconds")


if __name__ == "__main__":
    typer.run(main)
