"""Detections for every keyframe of a dataset. Each finished video is kept on disk until all are."""

import logging
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from samformer.data.ava_csv import read_detections, write_detections
from samformer.data.dataset import Dataset
from samformer.data.rows import concatenate, detection_rows
from samformer.detect.decoding import Film, decoded
from samformer.detect.keyframes import read_keyframe, wide_open
from samformer.detect.runtime import Runtime
from samformer.detect.shards import Shard
from samformer.detect.shots import Shot
from samformer.errors import VideoError
from samformer.files import name_for
from samformer.progress import progress_bar
from samformer.result import Frame

log = logging.getLogger(__name__)


def predict(runtime: Runtime, dataset: Dataset, output: Path, shard: Shard, workers: int, plain: bool = False) -> None:
    """Write the detections CSV `output`. The model's actions get the ids that their names have in the dataset."""
    model = runtime.weights
    if shard.rank == 0 and (unknown := [n for n in dataset.labels.values() if n not in model.spec.labels.values()]):
        log.warning("The model lacks these labels of the dataset, which will score 0: %s.", ", ".join(unknown))
    films = [
        Film(name, dataset.sources[name], [keyframe.time_s for keyframe in keyframes])
        for name, keyframes in dataset.by_video().items()
    ]
    folder = output.with_suffix(".parts")
    settings = (model.digest(), model.spec, dataset.labels, runtime.engine.precision)
    parts = {film.name: folder / f"{name_for(settings, film, film.source.fingerprint)}.csv" for film in films}
    mine = [film for film in shard.share(films, lambda film: len(film.times_s)) if not parts[film.name].exists()]
    failures: list[str] = []
    for found in _run(runtime, mine, workers, failures):
        write_detections(parts[found[0][0]], detection_rows(found, dataset.labels))
    failures = shard.gather(failures)
    if shard.rank == 0:
        if failures:
            raise VideoError.listing("Mend these videos, and run the command again to go on", failures)
        write_detections(output, concatenate(map(read_detections, parts.values())), plain)
        shutil.rmtree(folder)


def _run(runtime: Runtime, films: list[Film], workers: int, failures: list[str]) -> Iterator[list[tuple[str, Frame]]]:
    """Each film's keyframes, once it has them all. Those that cannot be read go to `failures`."""
    spec, times_s = wide_open(runtime.spec), {film.name: film.times_s for film in films}
    unfinished: dict[str, list[tuple[str, Frame]]] = defaultdict(list)
    chunks = iter(decoded(films, spec, workers))  # Workers start here, before any thread does.

    def shots() -> Iterator[Shot]:
        for chunk in chunks:
            if isinstance(chunk, VideoError):
                failures.append(str(chunk))
            else:
                yield from chunk

    with progress_bar() as bar:
        for shot, answer in bar.track(runtime.run(shots()), sum(map(len, times_s.values())), description="Predicting"):
            frames = unfinished[shot.video]
            frames.append((shot.video, read_keyframe(answer, spec, times_s[shot.video][len(frames)])))
            if len(frames) == len(times_s[shot.video]):
                yield unfinished.pop(shot.video)
