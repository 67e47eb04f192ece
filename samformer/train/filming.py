"""Films scenes again, through a camera that zooms, pans, shakes and cuts.

The clips all come from still cameras at a middle distance. Without this, any large motion would mean a fight.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from samformer.boxes import as_box, centre, enclosing, size
from samformer.data.annotations import Keyframe
from samformer.data.dataset import Dataset, Source
from samformer.train.collage import CANVAS, KEYFRAMES_S, in_view
from samformer.train.looks import Look
from samformer.train.scenes import Scene, Scenes
from samformer.video.reader import Picture, Size
from samformer.video.windows import Window

MOVING_SHARE = 0.5
CLOSE_SHARE = 0.3
CUT_SHARE = 0.1
PEAK_SHARE = 0.7
SHAKE_HZ = (1.3, 1.9)
LABEL_STEP_S = 0.125


@dataclass(frozen=True)
class Excerpt:
    """Three keyframes of a clip as it was filmed, around `middle_s`."""

    source: Source
    shown: Size
    keyframes: list[Keyframe]
    middle_s: float

    def __repr__(self) -> str:
        return repr((self.source.fingerprint, self.middle_s))

    def truth(self, keyframe: int) -> list[Keyframe]:
        return [min(self.keyframes, key=lambda k: abs(k.time_s - self.middle_s - KEYFRAMES_S[keyframe]))]

    def view(self, offsets_s: Sequence[float]) -> tuple[Size, list[Window]]:
        times_s = [max(self.middle_s + time_s, 0) for time_s in KEYFRAMES_S]
        times_s = [min(time_s, self.keyframes[-1].time_s) for time_s in times_s]
        return self.shown, list(self.source.windows(self.source.open(), times_s, offsets_s))


class Excerpts:
    """`count` excerpts, from each of the clips in turn, mostly where something happens."""

    keyframes = len(KEYFRAMES_S)

    def __init__(self, clips: Dataset, count: int, seed: int = 0) -> None:
        self.clips = [(clips.sources[name], keyframes) for name, keyframes in clips.by_video().items()]
        self.sizes = [source.open().size for source, _ in self.clips]
        self.count, self.seed = count, seed

    def __len__(self) -> int:
        return self.count

    def scene(self, number: int) -> Excerpt:
        rng, index = np.random.default_rng([self.seed, number]), number % len(self.clips)
        source, keyframes = self.clips[index]
        inner = [k for k in keyframes if 0.4 < k.time_s < keyframes[-1].time_s - 0.4] or keyframes
        busy = [k for k in inner if k.groups or any(actor.actions for actor in k.people)]
        choices = busy if busy and rng.random() < PEAK_SHARE else inner
        middle_s = round(choices[rng.integers(len(choices))].time_s / LABEL_STEP_S) * LABEL_STEP_S
        return Excerpt(source, self.sizes[index], keyframes, middle_s)


@dataclass(frozen=True)
class Camera:
    """At time 0 it sees `extent` around `middle`, in fractions of the scene. `pan` and `shake` are shares of that."""

    middle: tuple[float, ...]
    extent: tuple[float, ...]
    pan: tuple[float, ...] = (0, 0)
    shake: float = 0.0
    look: Look = Look()  # noqa: RUF009 (It is frozen.)

    def sees(self, time_s: float) -> np.ndarray:
        drift = np.multiply(self.pan, time_s) + self.shake * np.sin(2 * np.pi * time_s * np.array(SHAKE_HZ))
        middle = self.middle + drift * self.extent
        return np.concatenate([middle - np.divide(self.extent, 2), middle + np.divide(self.extent, 2)])


@dataclass(frozen=True)
class Shot:
    scene: Scene
    camera: Camera

    def truth(self, keyframe: int) -> list[Keyframe]:
        view = self.camera.sees(KEYFRAMES_S[keyframe])
        origin, extent, turn = np.tile(view[:2], 2), np.tile(size(view), 2), self.camera.look.turn_boxes
        return [
            in_view(replace(k, people=tuple(replace(a, box=as_box(turn((a.box - origin) / extent))) for a in k.people)))
            for k in self.scene.truth(keyframe)
        ]

    def view(self, offsets_s: Sequence[float]) -> tuple[Size, list[Window]]:
        shown, windows = self.scene.view(offsets_s)
        pictures = {
            time_s + offset: _ShotPicture(time_s + offset, time_s + offset, picture, shown, self.camera)
            for time_s, window in zip(KEYFRAMES_S, windows, strict=True)
            for offset, picture in window.pictures.items()
        }
        return CANVAS, [Window(t, {offset: pictures[t + offset] for offset in offsets_s}) for t in KEYFRAMES_S]


@dataclass(frozen=True, eq=False)
class _ShotPicture:
    time_s: float
    end_s: float
    original: Picture
    shown: Size
    camera: Camera

    def pixels(self, size: Size) -> np.ndarray:
        scale = min(size[0] / self.camera.extent[0] / self.shown[0], 1)
        width, height = max(round(self.shown[0] * scale), 2), max(round(self.shown[1] * scale), 2)
        region = self.camera.sees(self.time_s) * (width, height, width, height)
        image = Image.fromarray(self.original.pixels((width, height)))
        seen = image.transform(size, Image.Transform.EXTENT, region.tolist(), Image.Resampling.BILINEAR)
        return np.asarray(self.camera.look.apply(seen))


@dataclass(frozen=True)
class Cut:
    """One shot until `at_s`, and then another."""

    before: Shot
    after: Shot
    at_s: float

    def truth(self, keyframe: int) -> list[Keyframe]:
        return (self.before if KEYFRAMES_S[keyframe] < self.at_s else self.after).truth(keyframe)

    def view(self, offsets_s: Sequence[float]) -> tuple[Size, list[Window]]:
        both = zip(KEYFRAMES_S, self.before.view(offsets_s)[1], self.after.view(offsets_s)[1], strict=True)
        return CANVAS, [
            Window(t, {offset: (a if t + offset < self.at_s else b).pictures[offset] for offset in offsets_s})
            for t, a, b in both
        ]


class Filmed:
    """Each of `scenes`, which must have three keyframes, through a random camera."""

    keyframes = len(KEYFRAMES_S)

    def __init__(self, scenes: Scenes, seed: int = 0) -> None:
        self.scenes, self.seed = scenes, seed

    def __len__(self) -> int:
        return len(self.scenes)

    def scene(self, number: int) -> Shot | Cut:
        rng = np.random.default_rng([self.seed, number, 1])
        shot = self._shot(number, rng)
        if rng.random() >= CUT_SHARE:
            return shot
        return Cut(shot, self._shot(int(rng.integers(len(self))), rng), round(rng.uniform(-0.6, 0.6), 2))

    def _shot(self, number: int, rng: np.random.Generator) -> Shot:
        scene = self.scenes.scene(number)
        shape = np.divide(CANVAS, scene.shown if isinstance(scene, Excerpt) else CANVAS)
        people = [actor for part in scene.truth(1) for actor in part.people]
        parts = [[part.people[index] for index in group] for part in scene.truth(1) for group in part.groups]
        # Calm people are followed and closed in on as often as busy ones, so that the framing tells nothing.
        cast = parts[rng.integers(len(parts))] if parts else [people[rng.integers(len(people))]] if people else []
        subject = np.array(enclosing([actor.box for actor in cast]) if cast else (0.3, 0.3, 0.7, 0.7))
        moving, close = rng.random() < MOVING_SHARE, rng.random() < CLOSE_SHARE
        if close:
            extent = shape * max(size(subject)[1] * rng.uniform(0.55, 1.2) / shape[1], 0.3 / shape.max())
            extent *= max(0.8 * size(subject)[0] / extent[0], 1)
            middle = np.array([centre(subject)[0], min(subject[1] + 0.45 * extent[1], centre(subject)[1])])
        else:
            extent = shape / rng.uniform(shape.min(), shape.max()) * rng.uniform(0.7, 0.95 if moving else 1.15)
            extent *= max(*(size(subject) / extent), 1)
            middle = centre(subject) + rng.uniform(-0.5, 0.5, 2) * (extent - size(subject))
        middle = middle.clip(np.minimum(extent / 2, 0.5), np.maximum(1 - extent / 2, 0.5))
        pan, shake = moving * rng.normal(0, [0.14, 0.04]), moving * rng.uniform(0, 0.015)
        at, across, drift = (tuple(values.round(4).tolist()) for values in (middle, extent, pan))
        return Shot(scene, Camera(at, across, drift, round(shake, 4), Look.of_camera(rng)))
