"""A clip filmed again in ways that the datasets lack: three people, close up, small, cut, panning, upright."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from samformer.boxes import as_box, centre, enclosing, size
from samformer.data.annotations import Keyframe
from samformer.data.dataset import Source
from samformer.train.collage import Layer, in_view
from samformer.train.composing import with_third
from samformer.train.looks import Look
from samformer.train.takes import Take
from samformer.video.reader import Size
from samformer.video.writer import write_video

RATE = 16
WIDE, UPRIGHT = (640, 360), (360, 640)
OTHER_CLOTHES = Look((0, 0, 1.2, 10, 1.2, 0, 0, 0, 0, 0.9, 0, 0))
CUT_S = 1.5


@dataclass(frozen=True)
class Framing:
    """The pair is `height` of the picture high, with its middle at `spot`."""

    height: float
    spot: tuple[float, float] = (0.5, 0.5)
    mirrored: bool = False


@dataclass(frozen=True)
class Hardship:
    shown: Size
    framing: Callable[[float], Framing]
    trio: bool = False


HARDSHIPS = {
    "Three people": Hardship(WIDE, lambda t: Framing(0.55), trio=True),
    "Close up": Hardship(WIDE, lambda t: Framing(1.5, (0.5, 0.8))),
    "Small people": Hardship((1280, 720), lambda t: Framing(1 / 6, (0.3, 0.6))),
    "Cuts": Hardship(WIDE, lambda t: Framing(0.9, mirrored=True) if t // CUT_S % 2 else Framing(0.45, (0.4, 0.55))),
    "Moving camera": Hardship(WIDE, lambda t: Framing(0.6, (0.5 + 0.15 * np.sin(2 * t), 0.5 + 0.02 * np.sin(9 * t)))),
    "Portrait": Hardship(UPRIGHT, lambda t: Framing(0.36)),
}


def refilm(source: Source, truth: Sequence[Keyframe], hardship: Hardship, path: Path) -> list[Keyframe]:
    """Write the video to `path`, and return its truth. Around the clip lies its own empty background."""
    times_s = (np.arange(int(truth[-1].time_s * RATE) + 1) / RATE).tolist()
    take = Take(source, [replace(min(truth, key=lambda k: abs(k.time_s - t)), time_s=t) for t in times_s])
    stages = [_layers(take, hardship, time_s) for time_s in times_s]

    def picture(layers: list[Layer], time_s: float) -> np.ndarray:
        canvas = Image.new("RGB", hardship.shown)
        for layer in layers:
            layer.draw(canvas, time_s, np.zeros(2))
        return np.asarray(canvas)

    write_video(path, map(picture, stages, times_s, strict=True), hardship.shown, RATE)
    return [in_view(layers[-1].truth(time_s)) for layers, time_s in zip(stages, times_s, strict=True)]


def _layers(take: Take, hardship: Hardship, time_s: float) -> list[Layer]:
    framing = hardship.framing(time_s)
    look = Look(mirrored=framing.mirrored)
    members = [actor for keyframe in take.keyframes for actor in keyframe.people if actor.group_id is not None]
    pair = look.turn_boxes(np.array(enclosing([actor.box for actor in members])))
    extent = np.divide(take.size, hardship.shown)
    extent *= framing.height / (size(pair)[1] * extent[1])
    corner = framing.spot - centre(pair) * extent
    clip = Layer(take, "all", (0, len(take.keyframes) - 1), 0, RATE, look, as_box([*corner, *(corner + extent)]))
    wall = replace(clip, shows="background", place=as_box(np.add(framing.spot * 2, (-0.8, -0.8, 0.8, 0.8))))
    if hardship.trio:
        return [wall, with_third(replace(clip, shows=tuple({actor.person_id for actor in members})), OTHER_CLOTHES)]
    return [wall, clip]
