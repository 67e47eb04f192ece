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
from samformer.errors import VideoError
from samformer.files import name_for
from samformer.model.checkpoint import weights_digest
from samformer.model.samformer import SaMFormer
from samformer.progress import progress_bar
from samformer.result import Frame

log = logging.getLogger(__name__)


def predict(model: SaMFormer, dataset: Dataset, output: Path, shard: Shard, workers: int, plain: bool = False) -> None:
    """Write the detections CSV `output`. The model's actions get the ids that their names have in the dataset."""
    if shard.rank == 0 and (unknown := [n for n in dataset.labels.values() if n not in model.spec.labels.values()]):
        log.warning("The model lacks these labels of the dataset, which will score 0: %s.", ", ".join(unknown))
    films = [
        Film(name, dataset.sources[name], [keyframe.time_s for keyframe in keyframes])
        for name, keyframes in dataset.by_video().items()
    ]
    folder, settings = output.with_suffix(".parts"), (weights_digest(model), model.spec, dataset.labels)
    parts = {film.name: folder / f"{name_for(settings, film, film.source.fingerprint)}.csv" for film in films}
    mine = [film for film in shard.share(films, lambda film: len(film.times_s)) if not parts[film.name].exists()]
    failures = []
    for found in _run(Runtime(model, shard.device), mine, workers):
        if isinstance(found, VideoError):
            failures.append(str(found))
        else:
            write_detections(parts[found[0][0]], detection_rows(found, dataset.labels))
    failures = shard.gather(failures)
    if shard.rank == 0:
        if failures:
            raise VideoError.listing("Mend these videos, and run the command again to go on", failures)
        write_detections(output, concatenate(map(read_detections, parts.values())), plain)
        shutil.rmtree(folder)


def _run(runtime: Runtime, films: list[Film], workers: int) -> Iterator[list[tuple[str, Frame]] | VideoError]:
    """Each film's keyframes, once it has them all."""
    spec, times_s = wide_open(runtime.spec), {film.name: film.times_s for film in films}
    unfinished: dict[str, list[tuple[str, Frame]]] = defaultdict(list)
    chunks = iter(decoded(films, spec, workers))  # Workers are forked here, before the bar has a thread.
    with progress_bar() as bar:
        task = bar.add_task("Predicting", total=sum(map(len, times_s.values())))
        for chunk in chunks:
            if isinstance(chunk, VideoError):
                yield chunk
                continue
            frames = unfinished[chunk.name]
            for glance in runtime.run(chunk.windows, chunk.shown):
                frames.append((chunk.name, read_keyframe(glance.prediction, spec, times_s[chunk.name][len(frames)])))
                bar.advance(task)
            if len(frames) == len(times_s[chunk.name]):
                yield unfinished.pop(chunk.name)
