"""Runs a model over a video of any length, in bounded memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from samformer.dpm.glimpses import STRIDE_S
from samformer.dpm.inference import CONTEXT, Forest
from samformer.dpm.model import THRESHOLD, Model, load_model
from samformer.dpm.pyramid import Pyramid, search_pyramids
from samformer.dpm.reporting import Find, frames_of, interactions_of
from samformer.dpm.tubes import Sheet, grow_tubes
from samformer.engines.devices import choose_device
from samformer.result import Frame, Interaction
from samformer.video.reader import Footage, Size

RUN = 32
STRETCH = 256
"""Features are held for about `RUN` keyframes, and responses for about `STRETCH`."""


@dataclass(frozen=True, eq=False)
class _Stretch:
    """The roots' scores from keyframe `first` on: (T, roots, H, W) for each layer."""

    first: int
    scores: list[np.ndarray]
    cells_px: list[float]
    until_s: float

    def __len__(self) -> int:
        return len(self.scores[0])

    def __add__(self, later: _Stretch) -> _Stretch:
        scores = [np.concatenate(both) for both in zip(self.scores, later.scores, strict=True)]
        return _Stretch(self.first, scores, self.cells_px, later.until_s)

    def part(self, start: int, stop: int) -> _Stretch:
        return _Stretch(self.first + start, [layer[start:stop] for layer in self.scores], self.cells_px, self.until_s)


class Localiser:
    """Finds the interactions of a model or model file, whose chance is `threshold` or more."""

    fps = 1 / STRIDE_S

    def __init__(
        self, path: str | Path | Model, device: str = "auto", *, threshold: float = THRESHOLD, cascade: bool = True
    ) -> None:
        self.model = path if isinstance(path, Model) else load_model(path)
        self.device, self.threshold = choose_device(device), threshold
        self.labels_by_id = dict(enumerate(self.model.labels, 1))
        self._forest = Forest([template.tree for template in self.model.templates], self.device)
        self._scouts = Forest([template.scout for template in self.model.templates], self.device)
        self._cascade = cascade
        self._floors = [template.calibration.floor for template in self.model.templates]

    def detect(
        self, video: Footage, progress: Callable[[float], None] = lambda done_s: None
    ) -> tuple[list[Frame], list[Interaction], float]:
        """Frames, interactions and the video's length. `progress` is told how many seconds of the video are read."""

        def runs() -> Iterator[Pyramid]:
            for run in search_pyramids(video, self.model.smallest, self.device, self._forest.needs_motion):
                progress(run.until_s)
                yield run

        return self.search(runs(), video.size)

    def search(self, runs: Iterable[Pyramid], shown: Size) -> tuple[list[Frame], list[Interaction], float]:
        """The same from features, which several models can share."""
        finds: list[Find] = []
        for stretch in self._stretches(runs):
            finds += self._finds(stretch, shown)
        finds.sort(key=lambda find: find.start_s)
        frames = frames_of(finds, self.model.labels, stretch.first + len(stretch))
        return frames, interactions_of(finds, stretch.until_s), stretch.until_s

    def _stretches(self, runs: Iterable[Pyramid]) -> Iterator[_Stretch]:
        """Cut where the least is going on, so that only a tube of half a stretch or more can be split."""
        edges = np.repeat([template.calibration.edge for template in self.model.templates], 2)
        responses = self._responses(runs)
        held = next(responses)
        for later in responses:
            held += later
            if len(held) >= STRETCH:
                unrest = np.max([(layer.max((2, 3)) - edges).max(1) for layer in held.scores], 0)
                cut = STRETCH // 2 + int(unrest[STRETCH // 2 :].argmin())
                yield held.part(0, cut + 1)
                held = held.part(cut, len(held))
        yield held

    def _responses(self, runs: Iterable[Pyramid]) -> Iterator[_Stretch]:
        """Runs overlap, so that a root that passes the scout scores what it would in the whole video at once."""
        waiting: list[Pyramid] = []
        first = done = 0
        for run in runs:
            if sum(map(len, waiting)) >= RUN:
                pyramid = Pyramid.joined(waiting)
                yield self._scored(pyramid, first).part(done, len(pyramid) - CONTEXT)
                waiting, first, done = [pyramid.last(2 * CONTEXT)], first + len(pyramid) - 2 * CONTEXT, CONTEXT
            waiting.append(run)
        pyramid = Pyramid.joined(waiting)
        yield self._scored(pyramid, first).part(done, len(pyramid))

    def _scored(self, pyramid: Pyramid, first: int) -> _Stretch:
        if self._cascade:
            roots = self._forest.roots_near(pyramid, self._scouts.passing(pyramid, self._floors))
        else:
            roots = self._forest.responses(pyramid).roots
        scores = [layer.cpu().numpy() for layer in roots]
        return _Stretch(first, scores, [layer.cell_px for layer in pyramid.layers], pyramid.until_s)

    def _finds(self, stretch: _Stretch, shown: Size) -> Iterator[Find]:
        for number, template in enumerate(self.model.templates):
            fit, shape = template.calibration, template.shape
            sheets = [
                Sheet(scores[:, 2 * number + mirrored], cell_px, shape.root(mirrored), mirrored)
                for scores, cell_px in zip(stretch.scores, stretch.cells_px, strict=True)
                for mirrored in (False, True)
            ]
            for tube in grow_tubes(sheets, fit.score_for(self.threshold), fit.edge):
                chance = fit.chance(tube.score)
                yield Find.of(tube, template.label, chance, shape, template.mutual, shown, stretch.first)
