"""The model and its rivals, run on one video with the work that they share done once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from samformer.detect.concluding import Concluder
from samformer.detect.pipeline import FPS, watch
from samformer.detect.runtime import Runtime
from samformer.detect.viewing import Viewer
from samformer.model.checkpoint import Model
from samformer.model.classifier import Classifier
from samformer.model.xclip import XClip
from samformer.result import Frame, ModelInfo, Result, VideoInfo
from samformer.video.reader import Video


@dataclass(frozen=True)
class Contestant:
    """`regroup` replaces each keyframe's groups before they are linked."""

    model: Model
    searches: Sequence[Classifier] = ()
    regroup: Callable[[Frame], Frame] = lambda frame: frame


class Contest:
    """Gives what `Detector` would, at its default settings."""

    def __init__(self, contestants: dict[str, Contestant], xclip: XClip) -> None:
        self.contestants, self.xclip = contestants, xclip
        networks = {contestant.model.network for contestant in contestants.values()}
        self.runtimes = {network: Runtime(network, xclip.engine) for network in networks}

    def run(self, path: Path, names: Iterable[str] | None = None) -> dict[str, Result]:
        video = Video(path)
        chosen = {name: self.contestants[name] for name in names or self.contestants}
        seen = {n: watch(self.runtimes[n], video, FPS) for n in {c.model.network for c in chosen.values()}}
        duration_s = next(iter(seen.values())).duration_s
        viewer, info, results = Viewer(self.xclip, video, duration_s), VideoInfo(str(path), *video.size, duration_s), {}
        for name, contestant in chosen.items():
            watched = seen[contestant.model.network]
            watched = replace(watched, frames=list(map(contestant.regroup, watched.frames)))
            frames, found = Concluder(contestant.model, contestant.searches, 1 / FPS).conclude(watched, viewer)
            results[name] = Result(info, ModelInfo(name, contestant.model.labels), frames, found)
        return results
