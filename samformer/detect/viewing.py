"""A second pass over a video, in which X-CLIP looks at chosen places and times."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np

from samformer.boxes import Box, as_box
from samformer.model.xclip import OFFSETS_S, WIDTH, XClip, film_of
from samformer.threads import ahead
from samformer.video.reader import Footage, Size
from samformer.video.windows import Window, windows

SEEK_GAP_S = 8.0
"""Over a longer stretch with nothing to see, seeking is faster than decoding."""


@dataclass(frozen=True)
class Spot:
    """`box` is in pixels."""

    time_s: float
    box: Box

    def film(self, window: Window, shown: Size) -> np.ndarray:
        return film_of(window, shown, as_box(np.divide(self.box, shown * 2)))


class Viewer:
    """Embeds each spot of one video once."""

    def __init__(self, xclip: XClip, footage: Footage, duration_s: float) -> None:
        self.xclip, self.footage, self.duration_s = xclip, footage, duration_s
        self._seen: dict[Spot, np.ndarray] = {}

    def view(self, spots: Sequence[Spot], progress: Callable[[float], None] | None = None) -> np.ndarray:
        """(len(spots), 512). `progress` gets the share that is done."""
        new, before = [spot for spot in dict.fromkeys(spots) if spot not in self._seen], len(self._seen)
        for batch in ahead(batched(self._films(new), self.xclip.engine.batch_size)):
            embeddings = self.xclip.embed([film for _, film in batch])
            self._seen.update(zip((spot for spot, _ in batch), embeddings, strict=True))
            if progress:
                progress((len(self._seen) - before) / len(new))
        return np.reshape([self._seen[spot] for spot in spots], (-1, WIDTH))

    def _films(self, spots: Sequence[Spot]) -> Iterator[tuple[Spot, np.ndarray]]:
        waiting: dict[float, list[Spot]] = {}
        for spot in spots:
            waiting.setdefault(self._inside(spot.time_s), []).append(spot)
        shown = self.footage.size
        for times_s in _stretches(sorted(waiting)):
            for window in windows(self.footage.pictures(times_s[0] + OFFSETS_S[0]), times_s, OFFSETS_S):
                for spot in waiting[window.time_s]:
                    yield spot, spot.film(window, shown)

    def _inside(self, time_s: float) -> float:
        """The nearest time whose window lies in the video. Beyond the ends, pictures would stand still."""
        margin_s = min(OFFSETS_S[-1], self.duration_s / 2)
        return min(max(time_s, margin_s), self.duration_s - margin_s)


def _stretches(times_s: Iterable[float]) -> Iterator[list[float]]:
    stretch: list[float] = []
    for time_s in times_s:
        if stretch and time_s - stretch[-1] > SEEK_GAP_S:
            yield stretch
            stretch = []
        stretch.append(time_s)
    if stretch:
        yield stretch
