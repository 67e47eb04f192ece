"""UT-Interaction's clips, their scenes, and the models trained on them. Scenes and models are kept in a folder."""

import logging
import time
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from samformer.data.clips import list_clips
from samformer.data.joints import read_joints
from samformer.dpm.baseline.fisher import Codebook
from samformer.dpm.baseline.sliding import WindowClassifier, train_classifier
from samformer.dpm.baseline.trajectories import Trajectories, trajectories_in
from samformer.dpm.calibration import recalibrated
from samformer.dpm.comparison.experiments import Experiment, Run, sequence_of
from samformer.dpm.comparison.scenes import CALM_FRAMES, RATE, Scene
from samformer.dpm.layouts import features_by_part
from samformer.dpm.model import Model, Template, load_model, save_model
from samformer.dpm.samples import Sample, read_samples
from samformer.dpm.training import train
from samformer.files import name_for
from samformer.train.labelling import people_in
from samformer.video.reader import Video

log = logging.getLogger(__name__)

SOLO = "point"
"""One person's action. It makes no tube, so its scenes are calm."""


class Material:
    def __init__(self, root: Path, labels: Path, work: Path, device: torch.device) -> None:
        """`labels` has the model-labelled boxes and joints."""
        self.root, self.work, self.device, self.clips = root, work, device, list_clips(root)
        self._people, self._joints = labels / "ut_interaction.csv", labels / "ut_interaction_joints.json"
        self._trajectories: dict[Sample, list[Trajectories]] = {}

    @cached_property
    def _samples(self) -> list[Sample]:
        return read_samples(self.clips, self._people, CALM_FRAMES / RATE, self.device)

    def samples(self, sequences: Collection[int]) -> list[Sample]:
        return [sample for sample in self._samples if sequence_of(sample.clip) in sequences]

    def scene_video(self, sample: Sample) -> Video:
        """Its idle neighbours are from the same sequence, so that no scene shows people of another fold."""
        path = self.work / "scenes" / f"{sample.clip.path.stem}.mp4"
        if not path.exists():
            same = self.samples([sequence_of(sample.clip)])
            place = same.index(sample)
            neighbour = next(other for other in same[place + 1 :] + same[:place] if other.clip.label != SOLO)
            Scene.around(sample).write(path, people_in([sample.clip], self._people)[sample.clip.name], neighbour)
        return Video(path)

    def template(self, experiment: Experiment, run: Run, label: str) -> Template:
        causes = experiment.method, experiment.features, run.train, run.calibrate, label
        path = self.work / "models" / f"{label}-{name_for(*causes)}.safetensors"
        if not path.exists():
            save_model(self._trained(experiment, run, label), path)
        return load_model(path).templates[0]

    def classifiers(self, run: Run, labels: Collection[str]) -> list[WindowClassifier]:
        for sample in set(self.samples(run.train)) - self._trajectories.keys():
            self._trajectories[sample] = list(trajectories_in(Video(sample.clip.path), sample.height_px))
        clips = {sample: self._trajectories[sample] for sample in self.samples(run.train)}
        codebook = Codebook(np.concatenate([found.descriptors for clip in clips.values() for found in clip]))
        return [train_classifier(label, clips, codebook) for label in labels]

    def _trained(self, experiment: Experiment, run: Run, label: str) -> Model:
        if run.calibrate:
            template = self.template(experiment, Run(run.train, run.test), label)
            return recalibrated(Model([template]), self.samples(run.calibrate))
        joints = (
            read_joints(self._joints, [clip.name for clip in self.clips]) if experiment.method == "joints" else None
        )
        samples, start_s = self.samples(run.train), time.process_time()
        model = Model(train(samples, [label], features_by_part([experiment.features]), joints))
        log.info("Trained %s on sequences %s in %.0f CPU seconds", label, run.train, time.process_time() - start_s)
        return model
