"""Composes random scenes from clips.

In a clip, the group is everybody and fills the picture. A model trained on that alone learns nothing
about grouping, so scenes put several clips, at many sizes, on other backgrounds and among bystanders.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from samformer.boxes import as_box, centre, enclosing, iof, size
from samformer.data.annotations import Actor, Keyframe
from samformer.data.dataset import Dataset
from samformer.errors import AnnotationError
from samformer.train.collage import CANVAS, KEYFRAMES_S, WHOLE, Collage, Layer, Trio
from samformer.train.looks import Look
from samformer.train.takes import Take, takes_of

EVENTS = (0, 1, 2, 3), (0.08, 0.37, 0.45, 0.10)
BYSTANDERS = (0, 1, 2, 3), (0.35, 0.3, 0.25, 0.1)
UNCUT_SHARE = 0.22
BACKDROP_SHARE = 0.65
NEAR_SHARE = 0.7
MOST_COVER = 0.55
TRIES = 25


class ComposedScenes:
    """`count` scenes from the events of `clips`. Its other clips, and `backdrops`, lie behind them.

    `heights` are those of people, as shares of the canvas. In `trio_share` of the events, a third person joins in.
    """

    keyframes = len(KEYFRAMES_S)

    def __init__(
        self,
        clips: Dataset,
        backdrops: Sequence[Dataset],
        count: int,
        seed: int,
        heights: Sequence[float] = (0.25, 0.8),
        trio_share: float = 0.0,
    ) -> None:
        takes = takes_of(clips)
        self.events = [take for take in takes if _peak(take)]
        calm = [[take for take in takes if not _peak(take)], *map(takes_of, backdrops)]
        self.backdrops = [takes for takes in calm if takes]
        self.count, self.seed, self.heights, self.trio_share = count, seed, heights, trio_share
        if not self.events:
            raise AnnotationError("No clip shows an action, so there is nothing to compose scenes from.")

    def __len__(self) -> int:
        return self.count

    def scene(self, number: int) -> Collage:
        rng = np.random.default_rng([self.seed, number])
        height = float(np.exp(rng.uniform(*np.log(self.heights))))
        if rng.random() < UNCUT_SHARE:
            stage, events = self._uncut(rng), 0
            height = float(size(_boxes(stage[-1:]))[:, 1].max(initial=height))
        else:
            stage, events = [self._backdrop(rng)], rng.choice(EVENTS[0], p=EVENTS[1])
        wanted: list[Layer | None] = [self._event(rng) for _ in range(events)]
        wanted += [self._bystander(rng) for _ in range(rng.choice(BYSTANDERS[0], p=BYSTANDERS[1]))]
        cut_out: list[Layer] = []
        for layer in filter(None, wanted):
            cut_out += _placed(layer, height, _boxes(stage), _boxes(cut_out), rng)
        cut_out.sort(key=lambda layer: _boxes([layer])[:, 3].max())
        if self.trio_share:
            cut_out = [self._perhaps_joined(layer, rng) for layer in cut_out]
        x, y = rng.normal(0, 0.02, 2).round(3).tolist() if rng.random() < 0.3 else (0.0, 0.0)
        return Collage((*stage, *cut_out), replace(Look.of_camera(rng), mirrored=False), (x, y))

    def _event(self, rng: np.random.Generator) -> Layer:
        take = self.events[rng.integers(len(self.events))]
        peak, last = _peak(take), len(take.keyframes) - 1
        middle = int(rng.choice(peak) if rng.random() < 0.85 else rng.integers(last + 1))
        cast = tuple(a.person_id for a in take.keyframes[peak[0]].people if a.actions or a.group_id is not None)
        rate = _rate(take) * rng.uniform(0.85, 1.25)
        return Layer(take, cast, (0, last), middle, round(rate, 2), Look.of_clothes(rng))

    def _perhaps_joined(self, layer: Layer, rng: np.random.Generator) -> Layer:
        if len(layer.shows) != 2 or len(_pair(layer.take)) != 2 or rng.random() >= self.trio_share:
            return layer
        return with_third(layer, Look.of_clothes(rng))

    def _bystander(self, rng: np.random.Generator) -> Layer | None:
        """One of an event's people, before or after it."""
        event = self._event(rng)
        runs = groupby(range(len(event.take.keyframes)), lambda index: _is_idle(event.take.keyframes[index]))
        spans = [list(indices) for idle, indices in runs if idle]
        if not spans:
            return None
        span, person = spans[rng.integers(len(spans))], event.shows[rng.integers(len(event.shows))]
        return replace(event, shows=(int(person),), span=(span[0], span[-1]), middle=int(rng.choice(span)))

    def _uncut(self, rng: np.random.Generator) -> list[Layer]:
        """A clip as it was filmed, so that the model also meets people without a cut edge."""
        layer = replace(self._event(rng), shows="all")
        extent = _extent(layer.take) / _extent(layer.take).max() * rng.uniform(0.6, 1.15)
        corner = (1 - extent) * rng.random(2)
        return [_covering(replace(layer, shows="background"), rng), replace(layer, place=_place(corner, extent))]

    def _backdrop(self, rng: np.random.Generator) -> Layer:
        if not self.backdrops or rng.random() > BACKDROP_SHARE:
            return _covering(replace(self._event(rng), shows="background"), rng)
        takes = self.backdrops[rng.integers(len(self.backdrops))]
        take = takes[rng.integers(len(takes))]
        last = len(take.keyframes) - 1
        look = Look(mirrored=rng.random() < 0.5)
        return _covering(Layer(take, "all", (0, last), int(rng.integers(last + 1)), _rate(take), look), rng)


def with_third(layer: Layer, look: Look) -> Trio:
    """A pair, and the doer's mirror image in the colours of `look` on the far side of the one that they do it to."""
    doer, other = sorted(_pair(layer.take), key=lambda actor: not actor.actions)
    pivot = centre(layer.look.turn_boxes(np.array(other.box)))[0]
    shift = (2 * pivot - 1) * (layer.place[2] - layer.place[0])
    place, look = (
        as_box(np.add(layer.place, (shift, 0, shift, 0)).round(4)),
        replace(look, mirrored=not layer.look.mirrored),
    )
    third = replace(layer, shows=(doer.person_id,), look=look, place=place, middle=max(layer.middle - 1, 0))
    return Trio(**vars(layer), third=third)


def _pair(take: Take) -> list[Actor]:
    """The group at the height of the event."""
    peak = _peak(take)
    return [actor for actor in take.keyframes[peak[len(peak) // 2]].people if actor.group_id is not None]


def _placed(
    layer: Layer, height: float, staged: np.ndarray, placed: np.ndarray, rng: np.random.Generator
) -> list[Layer]:
    """The layer, in view and hiding nobody, and mostly close to someone. Empty if no such place is found."""
    own, taken = _boxes([layer]), np.concatenate([staged, placed])
    for _ in range(TRIES if len(own) else 0):
        tall = height * rng.uniform(0.82, 1.2)
        extent = _extent(layer.take) / _extent(layer.take)[1] * tall / size(own)[:, 1].max()
        extent[0] *= rng.uniform(0.9, 1.1)
        if len(taken) and rng.random() < NEAR_SHARE:
            spot = centre(taken[rng.integers(len(taken))]) + tall * rng.normal(0, [0.4, 0.3])
        else:
            spot = rng.random(2)
        moved = replace(layer, place=_place(spot - centre(np.array(enclosing(own))) * extent, extent))
        boxes = _boxes([moved])
        hides, hidden = iof(taken[:, None], boxes).max(initial=0), iof(boxes[:, None], placed).max(initial=0)
        if iof(boxes, WHOLE).min() > 0.93 and max(hides, hidden) < MOST_COVER:
            return [moved]
    return []


def _covering(layer: Layer, rng: np.random.Generator) -> Layer:
    extent = _extent(layer.take) / _extent(layer.take).min() * rng.uniform(1.05, 1.3)
    return replace(layer, place=_place((1 - extent) * rng.uniform(0.2, 0.8, 2), extent))


def _place(corner: np.ndarray, extent: np.ndarray) -> tuple[float, float, float, float]:
    return as_box(np.concatenate([corner, corner + extent]).round(4))


def _extent(take: Take) -> np.ndarray:
    return np.divide(take.size, CANVAS)


def _boxes(layers: Sequence[Layer]) -> np.ndarray:
    return np.array([actor.box for layer in layers for actor in layer.truth(0).people]).reshape(-1, 4)


def _rate(take: Take) -> float:
    return round((len(take.keyframes) - 1) / max(take.keyframes[-1].time_s - take.keyframes[0].time_s, 1e-3), 2)


def _peak(take: Take) -> list[int]:
    return [index for index, keyframe in enumerate(take.keyframes) if any(a.actions for a in keyframe.people)]


def _is_idle(keyframe: Keyframe) -> bool:
    return keyframe.actions_known and not any(actor.actions for actor in keyframe.people)
