"""A dataset's keyframes, decoded and scaled in worker processes, in one pass over each video."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from samformer.data.dataset import Source
from samformer.detect.runtime import GPU_BATCH
from samformer.errors import VideoError
from samformer.model.spec import ModelSpec
from samformer.video.reader import Picture, Size
from samformer.video.windows import Window


@dataclass(frozen=True)
class Film:
    """A video, and the rising annotation times of its keyframes."""

    name: str
    source: Source
    times_s: list[float]


@dataclass(frozen=True)
class Chunk:
    """The next keyframes of the film `name`. A film's chunks come in order, mixed with those of others."""

    name: str
    shown: Size
    windows: list[Window]


@dataclass(frozen=True, eq=False)
class ScaledPicture:
    """Unlike a decoder's frame, it can pass between processes."""

    time_s: float
    end_s: float
    scaled: dict[Size, np.ndarray] = field(default_factory=dict)

    def pixels(self, size: Size) -> np.ndarray:
        return self.scaled[size]


def decoded(films: Sequence[Film], spec: ModelSpec, workers: int) -> DataLoader[Chunk | VideoError]:
    """A film that cannot be read gives its error in place of its remaining chunks."""
    return DataLoader(_Chunks(films, spec), batch_size=None, num_workers=min(workers, len(films)))


class _Chunks(IterableDataset[Chunk | VideoError]):
    def __init__(self, films: Sequence[Film], spec: ModelSpec) -> None:
        self.films, self.spec = films, spec

    def __iter__(self) -> Iterator[Chunk | VideoError]:
        worker = get_worker_info()
        for film in self.films[worker.id :: worker.num_workers] if worker else self.films:
            try:
                yield from self._chunks(film)
            except VideoError as error:
                yield error

    def _chunks(self, film: Film) -> Iterator[Chunk]:
        footage = film.source.open()
        windows = film.source.windows(footage, film.times_s, self.spec.sampling.offsets_s)
        while chunk := self._scaled(islice(windows, GPU_BATCH), footage.size):
            yield Chunk(film.name, footage.size, chunk)

    def _scaled(self, windows: Iterator[Window], shown: Size) -> list[Window]:
        sampling = self.spec.sampling
        size = sampling.input_size(shown)
        pathways = (sampling.slow_offsets_s, size), (sampling.fast_offsets_s, self.spec.fast_size(size))
        copies: WeakKeyDictionary[Picture, ScaledPicture] = WeakKeyDictionary()
        found = []
        for window in windows:
            for offsets_s, pathway_size in pathways:
                for picture in window.at(offsets_s):
                    copy = copies.setdefault(picture, ScaledPicture(picture.time_s, picture.end_s))
                    if pathway_size not in copy.scaled:
                        copy.scaled[pathway_size] = picture.pixels(pathway_size)
            found.append(Window(window.time_s, {offset: copies[p] for offset, p in window.pictures.items()}))
        return found
