"""X-CLIP's looks at a stream, which cannot be read a second time."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import batched

import numpy as np

from samformer.detect.viewing import Spot
from samformer.model.xclip import OFFSETS_S, WIDTH, XClip
from samformer.video.reader import Size
from samformer.video.windows import Window

HELD_S = (1.0, 4.0)
"""The least and the most. A scan looks back a second, and a run's peak rarely moves further than four."""
HELD_PIXEL_S = 1280 * 720 * 4.0


class Recall:
    """Holds the pictures of the last seconds, and beyond those only the crops that are still wanted."""

    def __init__(self, xclip: XClip, shown: Size) -> None:
        self.xclip, self.shown = xclip, shown
        self._held_s = np.clip(HELD_PIXEL_S / (shown[0] * shown[1]), *HELD_S)
        self._windows: deque[Window] = deque()
        self._films: dict[Spot, np.ndarray] = {}

    def add(self, window: Window) -> None:
        """It must have X-CLIP's offsets. It goes by the time of its keyframe's picture, as spots do."""
        time_s = round(window.pictures[0].time_s, 3)
        self._windows.append(Window(time_s, {offset: window.pictures[offset] for offset in OFFSETS_S}))

    def keep_only(self, wanted: Iterable[Spot]) -> None:
        """Lets go of old pictures, once the `wanted` spots are cut out of them."""
        since_s = self._windows[-1].time_s - self._held_s
        self._films = {spot: self._film(spot) for spot in wanted if spot.time_s <= since_s}
        while self._windows[0].time_s <= since_s:
            self._windows.popleft()

    def view(self, spots: Sequence[Spot]) -> np.ndarray:
        """(len(spots), 512)."""
        found = [self.xclip.embed(films) for films in batched(map(self._film, spots), self.xclip.engine.batch_size)]
        return np.concatenate([np.empty((0, WIDTH), np.float32), *found])

    def _film(self, spot: Spot) -> np.ndarray:
        """A spot that comes to be wanted when its pictures are gone gets the nearest that are left."""
        if spot in self._films:
            return self._films[spot]
        # As in a file, a window at the very start, where pictures would stand still, gives way to a later one.
        time_s = max(spot.time_s, OFFSETS_S[-1])
        return spot.film(min(self._windows, key=lambda window: abs(window.time_s - time_s)), self.shown)
