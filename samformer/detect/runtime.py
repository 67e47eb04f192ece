"""Runs the network over keyframes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, groupby
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from samformer.detect.shots import Scaled, Shot
from samformer.model.checkpoint import Weights
from samformer.model.parts import Answer, Engine, Part
from samformer.threads import ahead

Glance = tuple[Shot, Answer[np.ndarray]]
Encoded = tuple[Sequence[Shot], list[list[Any]]]


class Runtime:
    """`others` are parts that will be needed later. They are got ready now, beside the network's."""

    def __init__(self, weights: Weights, engine: Engine, others: Iterable[Part] = ()) -> None:
        self.weights, self.spec, self.engine = weights, weights.spec, engine
        network, resnet = Part("network", weights), Part("resnet", weights)
        engine.prepare(network, *others, resnet)
        self.encode, self.answer = engine.load(resnet), engine.load(network)

    def run(self, shots: Iterable[Shot]) -> Iterator[Glance]:
        """For throughput: making the shots, the ResNet, the rest of the network and the caller work side by side."""
        alike = (list(same) for some in batched(shots, self.engine.batch_size) for _, same in groupby(some, _size))
        for glances in ahead(map(self.answered, ahead(self.encoded(ahead(alike))))):
            yield from glances

    def run_promptly(self, shots: Iterable[Shot]) -> Iterator[Glance]:
        """For live video: a shot is taken only when the one before it is answered."""
        for encoded in self.encoded([shot] for shot in shots):
            yield from self.answered(encoded)

    def encoded(self, chunks: Iterable[Sequence[Shot]]) -> Iterator[Encoded]:
        """With each shot's inputs to the network. A picture goes through the ResNet once."""
        known: WeakKeyDictionary[Scaled, Any] = WeakKeyDictionary()
        for shots in chunks:
            new = list(dict.fromkeys(picture for shot in shots for picture in shot.slow if picture not in known))
            known.update(zip(new, (found for (found,) in self.encode([[p.pixels] for p in new])), strict=True))
            yield shots, [_inputs(shot, [known[picture] for picture in shot.slow]) for shot in shots]

    def answered(self, encoded: Encoded) -> list[Glance]:
        shots, inputs = encoded
        return [(shot, Answer(*outputs)) for shot, outputs in zip(shots, self.answer(inputs), strict=True)]


def _inputs(shot: Shot, features: list[Any]) -> list[Any]:
    fast = [picture.pixels for picture in shot.fast]
    return [features, np.array(shot.size, np.int64), *([fast] if fast else [])]


def _size(shot: Shot) -> tuple[int, int]:
    return shot.size
