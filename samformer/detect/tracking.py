"""Keeps each person's id from keyframe to keyframe, by place, size and the colours of their clothes."""

from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment

from samformer.boxes import centre, iof, iou, overlap, size

MEMORY_S = 4.0
"""How long an unseen person is waited for. A hug can hide one for that long."""
MOST_COST = 1.6
LAST_CHANCE_COST = 2.4
"""For someone who would otherwise vanish just as a new person appears in their place, as in a lunge."""
SURE = 0.9
COLOUR_WEIGHT = 2.0
COLOUR_LEVELS = 6
BANDS = ((0.15, 0.5), (0.55, 0.9))
"""Chest and legs, as shares of a box's height."""


@dataclass
class Track:
    id: int
    time_s: float
    box: np.ndarray
    colours: np.ndarray
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(2))

    def costs(self, time_s: float, boxes: np.ndarray, colours: np.ndarray) -> np.ndarray:
        elapsed_s = time_s - self.time_s
        height, heights = max(size(self.box)[1], 1), size(boxes)[:, 1].clip(min=1)
        # People stop as often as they walk on, so anywhere on the way ahead is a good place.
        ahead = centre(self.box) + np.linspace(0, min(elapsed_s, 2), 5)[2 * (elapsed_s < 0.75) :, None] * self.velocity
        distance = np.linalg.norm(centre(boxes)[:, None] - ahead, axis=-1).min(1) / np.maximum(height, heights)
        feet = np.abs(boxes[:, 3] - self.box[3]) / np.maximum(height, heights)
        place = (distance + feet / 2) / (0.35 + 0.6 * min(elapsed_s, 1.5))
        return place + np.abs(np.log(heights / height)) / 2 + COLOUR_WEIGHT * colour_distance(self.colours, colours)

    def move(self, time_s: float, box: np.ndarray, colours: np.ndarray, clear_share: float) -> None:
        step = (centre(box) - centre(self.box)) / max(time_s - self.time_s, 1e-3)
        self.velocity += min(0.2 + time_s - self.time_s, 0.8) * (step - self.velocity)
        # Where others cover the box, its colours are partly theirs.
        self.colours += 0.4 * clear_share**4 * (colours - self.colours)
        self.time_s, self.box = time_s, box


class Tracker:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._count = 0

    def update(self, time_s: float, boxes: np.ndarray, pixels: np.ndarray, scores: np.ndarray) -> dict[int, int]:
        """Ids, from 1, by index into `boxes` (N, 4), which are fractions of `pixels` (H, W, 3). Doubles get none.

        The surest boxes must come first.
        """
        boxes = boxes.reshape(-1, 4) * np.tile(pixels.shape[1::-1], 2)
        colours = np.array([clothes_colours(pixels, box) for box in boxes])
        matched = self._match(time_s, boxes, colours)
        followed = list(matched)
        for index in range(len(boxes)):
            if index in matched or _is_double(boxes[index], boxes[followed], scores[index]):
                continue
            if not _shares_a_head(boxes[index], boxes[list(matched)]):
                self._count += 1
                matched[index] = Track(self._count, time_s, boxes[index], colours[index])
        for index, track in matched.items():
            covered = iof(boxes[index], boxes[[other for other in matched if other != index]]).max(initial=0)
            track.move(time_s, boxes[index], colours[index], 1 - covered)
        waiting = [track for track in self._tracks if 0 < time_s - track.time_s < MEMORY_S]
        self._tracks = [*matched.values(), *waiting]
        return {index: track.id for index, track in matched.items()}

    def _match(self, time_s: float, boxes: np.ndarray, colours: np.ndarray) -> dict[int, Track]:
        if not self._tracks or not len(boxes):
            return {}
        # A small charge for absence lets a track that was just seen win over an old double of it.
        latest_s = max(track.time_s for track in self._tracks)
        absence = np.array([0.25 * (track.time_s < latest_s) for track in self._tracks])
        costs = np.array([track.costs(time_s, boxes, colours) for track in self._tracks]) + absence[:, None]
        rows = _cheapest(costs, MOST_COST)
        costs[iou(np.array([track.box for track in self._tracks])[:, None], boxes) < 0.15] = np.inf
        costs[list(rows.values())] = costs[:, list(rows)] = np.inf
        return {column: self._tracks[row] for column, row in (rows | _cheapest(costs, LAST_CHANCE_COST)).items()}


def _cheapest(costs: np.ndarray, limit: float) -> dict[int, int]:
    """The row for each column that gets one."""
    pairs = zip(*linear_sum_assignment(costs.clip(max=limit)), strict=True)
    return {int(column): int(row) for row, column in pairs if costs[row, column] < limit}


def _is_double(box: np.ndarray, followed: np.ndarray, score: float) -> bool:
    """Nobody new appears inside people of their own size. Around tangled bodies a detector adds such boxes."""
    alike = followed[size(followed)[:, 1] < size(box)[1] / 0.6]
    return bool(iof(box, alike).sum() > (0.75 if score >= SURE else 0.4))


def _shares_a_head(box: np.ndarray, others: np.ndarray) -> bool:
    """Someone half hidden often gets one box for what shows, and one for their whole body."""
    small, large = np.minimum(size(box), size(others)), np.maximum(size(box), size(others))
    level = np.abs(others[:, 1] - box[1]) < 0.08 * large[:, 1]
    return bool((level & (overlap(box, others)[:, 0] > 0.8 * small[:, 0]) & (small[:, 1] < 0.85 * large[:, 1])).any())


def clothes_colours(pixels: np.ndarray, box: np.ndarray) -> np.ndarray:
    """A colour histogram for each band down the middle of the box: (bands, bins)."""
    (width, height), grid = size(box), np.linspace(0, 1, 16)
    columns = (box[0] + width * (0.25 + grid / 2)).astype(int).clip(0, pixels.shape[1] - 1)
    rows = np.array([box[1] + height * (top + grid * (bottom - top)) for top, bottom in BANDS])
    samples = pixels[rows.astype(int).clip(0, pixels.shape[0] - 1)[..., None], columns].reshape(len(BANDS), -1, 3)
    # Each sample is shared between the two nearest levels, so that a slight change of light moves little.
    levels = np.sqrt(samples / 255)[..., None] * (COLOUR_LEVELS - 1)
    red, green, blue = np.moveaxis((1 - np.abs(levels - np.arange(COLOUR_LEVELS))).clip(min=0), 2, 0)
    return np.einsum("nsr,nsg,nsb->nrgb", red, green, blue).reshape(len(BANDS), -1) / samples.shape[1]


def colour_distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Hellinger distance, from 0 to 1, averaged over the bands."""
    return np.sqrt((1 - np.sqrt(a * b).sum(-1)).clip(min=0)).mean(-1)
