"""A dataset's keyframes, decoded and scaled in worker processes, in one pass over each video."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched

from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from samformer.data.dataset import Source
from samformer.detect.shots import Shot, shots_of
from samformer.errors import VideoError
from samformer.model.spec import ModelSpec

CHUNK = 32
"""Shots that pass between processes together. Only within a chunk do they still share their pictures."""


@dataclass(frozen=True)
class Film:
    """A video, and the rising annotation times of its keyframes."""

    name: str
    source: Source
    times_s: list[float]


def decoded(films: Sequence[Film], spec: ModelSpec, workers: int) -> DataLoader[Sequence[Shot] | VideoError]:
    """A film's chunks come in order, mixed with those of others. An error stands for all its remaining ones."""
    return DataLoader(_Chunks(films, spec), batch_size=None, num_workers=min(workers, len(films)))


class _Chunks(IterableDataset[Sequence[Shot] | VideoError]):
    def __init__(self, films: Sequence[Film], spec: ModelSpec) -> None:
        self.films, self.spec = films, spec

    def __iter__(self) -> Iterator[Sequence[Shot] | VideoError]:
        worker = get_worker_info()
        for film in self.films[worker.id :: worker.num_workers] if worker else self.films:
            try:
                footage = film.source.open()
                windows = film.source.windows(footage, film.times_s, self.spec.sampling.offsets_s)
                yield from batched(shots_of(windows, self.spec, footage.size, film.name), CHUNK)
            except VideoError as error:
                yield error
