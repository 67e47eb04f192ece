"""X-CLIP's second opinion on the network's candidates: one look at each, at its height."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from samformer.detect.linking import Linker, Run
from samformer.detect.viewing import Spot
from samformer.model.classifier import Blend, Classifier
from samformer.result import Frame, Interaction

LEAST_SCORE = 0.15
"""Of a candidate. Lower finds more on footage that is new to the network, and takes more looks."""
THRESHOLD = 0.5
UNCHECKED_SHARE = 0.1
"""What is left of an action's score where the network saw nobody to do it with."""


class Checking:
    """The check of a video's `runs`, or all. Its `spots` must be viewed, and their embeddings given to `verdicts`."""

    def __init__(self, linker: Linker, frames: Sequence[Frame], runs: Sequence[Run] | None = None) -> None:
        self.linker, self.frames = linker, frames
        self.runs = [run for run in (linker.runs(frames) if runs is None else runs) if run.score >= LEAST_SCORE]
        self.spots = [Spot(frames[run.peak.index].time_s, run.peak.group.box) for run in self.runs]
        self.evidence = np.reshape([run.evidence for run in self.runs], (-1, len(linker.labels)))

    def verdicts(
        self, embeddings: np.ndarray, classifier: Classifier, blend: Blend, duration_s: float
    ) -> tuple[list[Frame], list[Interaction]]:
        """The frames with their actions brought into line with the check, and the interactions that pass it."""
        chances = softmax(blend.logits(self.evidence, classifier.logits(embeddings, self.linker.labels)), axis=1)
        factors: dict[tuple[int, int], np.ndarray] = {}
        found = []
        for run, (nothing, *each) in zip(self.runs, chances.tolist(), strict=True):
            label = int(np.argmax(each))
            # A blow that may be a hit or a push is no less sure to be an interaction.
            each[label] = 1 - nothing
            factors |= _factors(run, np.array(each))
            if each[label] >= THRESHOLD:
                found.append(self.linker.interaction(replace(run, label=label), each[label], self.frames, duration_s))
        return [self._rescored(index, factors) for index in range(len(self.frames))], found

    def _rescored(self, index: int, factors: dict[tuple[int, int], np.ndarray]) -> Frame:
        frame, labels, people = self.frames[index], self.linker.labels, []
        for person in frame.people:
            scores = np.array([person.actions[label] for label in labels])
            factor = factors.get((index, person.id))
            scores = scores * UNCHECKED_SHARE if factor is None else (scores + 1e-4) * factor
            people.append(
                replace(person, actions=person.actions | dict(zip(labels, scores.round(4).tolist(), strict=True)))
            )
        return replace(frame, people=people)


def _factors(run: Run, chances: np.ndarray) -> dict[tuple[int, int], np.ndarray]:
    """By keyframe and person. They bring each label's peak to its chance, and keep who has it and when."""
    factor = chances / (np.concatenate([sighting.actions for sighting in run.sightings]).max(0) + 1e-4)
    return {(sighting.index, member): factor for sighting in run.sightings for member in sighting.group.members}
