"""Grows tubes through a response space, from its best candidates outwards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import maximum_filter

from samformer.boxes import area, intersection, iou
from samformer.dpm.glimpses import STRIDE_S, TAU_S

STEPS = 4
"""Tubes grow in this many steps from one keyframe to the next."""
STEP_S = STRIDE_S / STEPS
OVERLAP = 0.5
NEAR_SCALE = 0.15
"""A tube lives on the scores of the layers whose size is within this share of its epitome's: two either way."""
LOWEST = -10.0
"""Stands for the score of a place that was not tried, when interpolating."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """One layer of one view of a model. `scores` is (T, H, W), and `box` is in cells from the root."""

    scores: np.ndarray
    cell_px: float
    box: np.ndarray
    mirrored: bool = False

    def boxes(self, y: np.ndarray | int, x: np.ndarray | int) -> np.ndarray:
        return (np.stack([x, y, x, y], -1) + self.box) * self.cell_px

    def at(self, step: int) -> np.ndarray:
        time, share = step // STEPS, step % STEPS / STEPS
        before, after = self.scores[[time, time + (share > 0)]].clip(min=LOWEST)
        return before + share * (after - before)

    def pooled(self, sheets: Sequence[Sheet]) -> Sheet:
        """With the best score at each place of those of `sheets` that are near in scale, mirrored or not."""
        scores = self.scores
        for other in sheets:
            if abs(np.log(ratio := self.cell_px / other.cell_px)) <= NEAR_SCALE:
                y, x = ((np.arange(side) * ratio).round().astype(int) for side in scores.shape[1:])
                scores = np.maximum(scores, other.scores.take(y, 1, mode="clip").take(x, 2, mode="clip"))
        return replace(self, scores=scores)


@dataclass(frozen=True, eq=False)
class Tube:
    """The root's (y, x) on `sheet` at each step. `score` is the epitome's."""

    sheet: Sheet
    score: float
    places: dict[int, tuple[int, int]]

    def covers(self, step: int, box: np.ndarray) -> bool:
        if step not in self.places:
            return False
        own = self.sheet.boxes(*self.places[step])
        return bool(intersection(own, box) > OVERLAP * min(area(own), area(box)))


def grow_tubes(sheets: Sequence[Sheet], least: float, edge: float) -> list[Tube]:
    """From candidates that score `least` or more, for as long as the score stays at `edge`. The best come first."""
    tubes: list[Tube] = []
    for score, sheet, step, place in sorted(_candidates(sheets, max(least, edge)), key=lambda found: -found[0]):
        # This also suppresses the candidates that a better one on the same keyframe overlaps.
        if not any(tube.covers(step, sheet.boxes(*place)) for tube in tubes):
            space = sheet.pooled(sheets)
            earlier, later = (dict(_followed(space, step, place, way, edge, tubes)) for way in (-1, 1))
            tubes.append(Tube(sheet, score, dict(sorted({**earlier, step: place, **later}.items()))))
    return [tube for tube in tubes if len(tube.places) * STEP_S >= TAU_S]


def _candidates(sheets: Sequence[Sheet], least: float) -> Iterator[tuple[float, Sheet, int, tuple[int, int]]]:
    for sheet in sheets:
        for time in np.flatnonzero(sheet.scores.max((1, 2)) >= least).tolist():
            scores = sheet.scores[time]
            for y, x in np.argwhere((scores >= least) & (scores == maximum_filter(scores, 3))).tolist():
                yield float(scores[y, x]), sheet, time * STEPS, (y, x)


def _followed(
    sheet: Sheet, start: int, place: tuple[int, int], way: int, edge: float, others: Sequence[Tube]
) -> Iterator[tuple[int, tuple[int, int]]]:
    boxes = sheet.boxes(*np.indices(sheet.scores.shape[1:]))
    for step in range(start + way, (len(sheet.scores) - 1) * STEPS + 1 if way > 0 else -1, way):
        nearby = np.where(iou(boxes, boxes[place]) >= OVERLAP, sheet.at(step), -np.inf)
        place = divmod(int(nearby.argmax()), nearby.shape[1])
        if nearby[place] < edge or any(tube.covers(step, boxes[place]) for tube in others):
            return
        yield step, place
