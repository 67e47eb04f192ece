"""Where `detect`'s time goes. Its stages overlap, so here each runs alone, over the whole video."""

from itertools import batched, count
from pathlib import Path

from samformer.detect.concluding import Concluder
from samformer.detect.pipeline import FPS, Watched, tracked
from samformer.detect.runtime import Runtime
from samformer.detect.shots import shots_of
from samformer.detect.viewing import Viewer
from samformer.model.checkpoint import Model
from samformer.model.parts import Engine
from samformer.model.xclip import XClip
from samformer.outputs.formats import choose_formats
from samformer.result import ModelInfo, Result, VideoInfo
from samformer.speed.clocks import timed
from samformer.video.reader import Video
from samformer.video.windows import windows

BACKBONE, TRANSFORMER = "ResNet", "Fast pathway, transformer and heads"


def stage_seconds(model: Model, engine: Engine, path: Path, folder: Path) -> dict[str, float]:
    video, runtime, spec = Video(path), Runtime(model.network, engine), model.network.spec
    seconds, duration_s = {}, video.stated_duration_s or 0.0
    around = windows(video.pictures(), (index / FPS for index in count()), spec.sampling.offsets_s)
    shots, seconds["Decoding and scaling"] = timed(lambda: list(shots_of(around, spec, video.size)))
    chunks = list(batched(shots, engine.batch_size))
    list(map(runtime.answered, runtime.encoded(chunks[:2] + chunks[-1:])))  # To warm up.
    encoded, seconds[BACKBONE] = timed(lambda: list(runtime.encoded(chunks)))
    glances, seconds[TRANSFORMER] = timed(lambda: [glance for some in encoded for glance in runtime.answered(some)])
    frames, seconds["Tracking"] = timed(lambda: list(tracked(glances, spec, video.size)))

    viewer, seen = Viewer(XClip(engine), video, duration_s), Watched(frames, duration_s)
    found, seconds["Linking, and X-CLIP's check"] = timed(lambda: Concluder(model, [], 1 / FPS).conclude(seen, viewer))
    result = Result(VideoInfo(str(path), *video.size, duration_s), ModelInfo("", model.labels), *found)
    _, seconds["Writing"] = timed(lambda: _write(result, folder))
    return seconds


def _write(result: Result, folder: Path) -> None:
    for each in choose_formats("json,html").values():
        each.write(result, folder / f"stages{each.suffix}")
