"""Runs experiments. What each finds in each scene is kept as a result file, so that a run can be resumed."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from samformer.boxes import as_box
from samformer.data.events import read_events
from samformer.dpm.baseline.trajectories import trajectories_in
from samformer.dpm.comparison.experiments import Experiment, Run, sequence_of
from samformer.dpm.comparison.material import SOLO, Material
from samformer.dpm.comparison.scenes import CANVAS, RATE, SMALLEST, Scene
from samformer.dpm.localiser import Localiser
from samformer.dpm.model import Model
from samformer.dpm.pyramid import search_pyramids
from samformer.dpm.reporting import interactions_of
from samformer.dpm.samples import Sample
from samformer.metrics.tubes import Trial
from samformer.result import Interaction, ModelInfo, Result, TimedBox, VideoInfo
from samformer.video.reader import Video

log = logging.getLogger(__name__)

LEAST_CHANCE = 0.02
"""Far below what a user would want, since a precision-recall curve needs the doubtful tubes too."""

Rival = Callable[[Path], Sequence[Interaction]]


class Runner:
    """`rival` runs SaMFormer on a video."""

    def __init__(self, material: Material, labels: Sequence[str], rival: Rival) -> None:
        self.material, self.labels, self.rival = material, labels, rival

    def complete(self, chosen: Mapping[str, Experiment]) -> None:
        """The part models go through the scenes together, so that they share each one's features."""
        for name, experiment in chosen.items():
            if experiment.method == "trajectories":
                for run in experiment.runs:
                    self._slide(name, run)
        jobs = [(name, e, run) for name, e in chosen.items() if e.method != "trajectories" for run in e.runs]
        for sample in self.material.samples({number for _, _, run in jobs for number in run.test}):
            self._search(sample, [job for job in jobs if sequence_of(sample.clip) in job[2].test])

    def trials(self, name: str, experiment: Experiment) -> list[list[Trial]]:
        """A list for each group of scenes that is scored together."""
        runs = [[self._trial(name, experiment, s) for s in self.material.samples(run.test)] for run in experiment.runs]
        return [[trial for run in runs for trial in run]] if experiment.pooled else runs

    def uncut(self, name: str, experiment: Experiment) -> Trial:
        """The set's own scene of two pairs, with its own labels, at the default settings."""
        path = self.material.root / "scene" / "two_pairs.mp4"
        video = Video(path)
        if missing := self._missing(name, path):
            rival = experiment.method == "samformer"
            found = (
                self.rival(path) if rival else self._localiser(experiment, experiment.runs[0], missing).detect(video)[1]
            )
            self._keep(name, video, missing, found)
        events = read_events(path.with_suffix(".csv"), RATE)
        truth = [_still(event.label, event.start_s, event.end_s, event.box) for event in events if event.label != SOLO]
        return Trial(truth, self._kept(name, path))

    def _search(self, sample: Sample, jobs: Sequence[tuple[str, Experiment, Run]]) -> None:
        video = self.material.scene_video(sample)
        features = cache(lambda: list(search_pyramids(video, SMALLEST, self.material.device)))
        for name, experiment, run in jobs:
            if experiment.method.startswith("whole") or not (missing := self._missing(name, video.path)):
                continue
            log.info("%s: %s", name, sample.clip.name)
            if experiment.method == "samformer":
                self._keep(name, video, missing, self.rival(video.path))
            else:
                self._keep(
                    name, video, missing, self._localiser(experiment, run, missing).search(features(), CANVAS)[1]
                )

    def _localiser(self, experiment: Experiment, run: Run, labels: Sequence[str]) -> Localiser:
        model = Model([self.material.template(experiment, run, label) for label in labels])
        return Localiser(model, str(self.material.device), threshold=LEAST_CHANCE)

    def _slide(self, name: str, run: Run) -> None:
        videos = {Scene.around(s): self.material.scene_video(s) for s in self.material.samples(run.test)}
        videos = {scene: video for scene, video in videos.items() if self._missing(name, video.path)}
        classifiers = self.material.classifiers(run, self.labels) if videos else []
        for scene, video in videos.items():
            log.info("%s: %s", name, scene.sample.clip.name)
            height_px = scene.sample.height_px * scene.zoom
            keyframes = list(trajectories_in(video, height_px))
            finds = [find for each in classifiers for find in each.finds(keyframes, CANVAS, height_px, LEAST_CHANCE)]
            self._keep(name, video, self.labels, interactions_of(finds, scene.duration_s))

    def _trial(self, name: str, experiment: Experiment, sample: Sample) -> Trial:
        scene = Scene.around(sample)
        truth = [] if sample.clip.label == SOLO else [scene.truth()]
        if experiment.method.startswith("whole"):
            return Trial(truth, list(self._trivial(scene, experiment.method == "whole clip")))
        return Trial(truth, self._kept(name, self.material.scene_video(sample).path))

    def _trivial(self, scene: Scene, cropped: bool) -> Iterator[Interaction]:
        """A tube of each label that fills the scene, or just the clip in it. Their order is arbitrary."""
        tube = (
            _still("", *scene.clip_span_s, scene.clip_box)
            if cropped
            else _still("", 0, scene.duration_s, (0, 0, *CANVAS))
        )
        return (replace(tube, label=label) for label in self.labels)

    def _path(self, name: str, label: str, video: Path) -> Path:
        return self.material.work / "results" / name / label / f"{video.stem}.json"

    def _missing(self, name: str, video: Path) -> list[str]:
        return [label for label in self.labels if not self._path(name, label, video).exists()]

    def _keep(self, name: str, video: Video, labels: Sequence[str], found: Sequence[Interaction]) -> None:
        info = VideoInfo(str(video.path), *video.size, video.stated_duration_s or 0)
        for label in labels:
            tubes = [tube for tube in found if tube.label == label]
            Result(info, ModelInfo(name, [label]), [], tubes).save(self._path(name, label, video.path))

    def _kept(self, name: str, video: Path) -> list[Interaction]:
        return [tube for label in self.labels for tube in Result.load(self._path(name, label, video)).interactions]


def _still(label: str, start_s: float, end_s: float, box: Sequence[float]) -> Interaction:
    return Interaction(label, 1.0, start_s, end_s, [0, 1], [0, 1], [TimedBox(start_s, as_box(box))])
