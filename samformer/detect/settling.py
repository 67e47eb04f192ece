"""Concludes a stream's interactions as they end, by the rules for files, from its last seconds alone."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from samformer.detect.checking import Checking
from samformer.detect.concluding import Concluder
from samformer.detect.joining import PAUSE_S, joined
from samformer.detect.linking import FAINT_S, Linker, Run
from samformer.detect.recalling import Recall
from samformer.detect.scanning import marked, starts_a_second
from samformer.result import Frame, Group, Interaction

LONGEST_S = 15.0
"""What goes on for longer is told in pieces, so that neither the news nor memory waits for its end."""
EVERY_S = 0.4
"""Linking goes over all the keyframes that are held, which is too slow for each of many a second."""


class Ledger:
    """One linker's recent keyframes. Each of their runs is handed out once."""

    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self.frames: list[Frame] = []
        self.open: list[Run] = []
        self._done: dict[float, list[Group]] = {}
        self._since_s = -math.inf

    def finished(self, final: bool) -> list[Run]:
        """Their indices, and those of the `open` runs, hold for `frames` until the next call."""
        self._forget()
        if not self.frames:
            return []
        frames = [self._undone(frame) for frame in self.linker.without_lulls(self.frames)]
        self._since_s, self.open = frames[-1].time_s - LONGEST_S, []
        finished: list[Run] = []
        for chain in self.linker.chains(frames):
            if final or frames[chain[0].index].time_s <= self._since_s or self.linker.is_over(chain, frames):
                finished += self.linker.split(chain)
                for sighting in chain:
                    self._done.setdefault(frames[sighting.index].time_s, []).append(sighting.group)
            else:
                self.open += self.linker.split(chain)
        return finished

    def may_extend(self, interaction: Interaction) -> bool:
        """Whether an open run could turn out to be part of it."""
        reach_s = interaction.end_s + PAUSE_S + (self.linker.least_s + self.linker.step_s) / 2
        near = (s for run in self.open for s in run.sightings if self.frames[s.index].time_s <= reach_s)
        return any({*sighting.group.members} & {*interaction.people} for sighting in near)

    def _undone(self, frame: Frame) -> Frame:
        done = frame.groups if frame.time_s <= self._since_s else self._done.get(frame.time_s, [])
        return replace(frame, groups=[group for group in frame.groups if group not in done])

    def _forget(self) -> None:
        """Keyframes that are done with stay a little, as they tell whether the next ones are a lull."""
        self.frames = [frame for frame in self.frames if frame.time_s > self._since_s - FAINT_S]
        self._done = {time_s: groups for time_s, groups in self._done.items() if time_s > self._since_s}


class Settler:
    """For one unbroken stretch of a stream. `recall` must have each keyframe's window before the keyframe is added."""

    def __init__(self, concluder: Concluder, recall: Recall) -> None:
        self.concluder, self.recall = concluder, recall
        self._network = Ledger(concluder.linker)
        classifiers = filter(None, [concluder.model.learned, *concluder.searches])
        self._scans = [(classifier, Ledger(concluder.scan_linker(classifier))) for classifier in classifiers]
        self._ledgers = [self._network, *(ledger for _, ledger in self._scans)]
        self._steps: dict[float, int] = {}
        self._second: list[Frame] = []
        self._waiting: list[Interaction] = []
        self._settled_s = -math.inf

    def add(self, frame: Frame, dropped: int = 0) -> list[Interaction]:
        """The interactions that are over by this keyframe. `dropped` keyframes were left out just before it."""
        self._keep_step(frame.time_s, 1 + dropped)
        self._network.frames.append(frame if self.concluder.check else self.concluder.sure(frame))
        if self._scans:
            if self._second and starts_a_second(frame, self._second[0]):
                self._scan()
            self._second.append(self.concluder.sure(frame))
        if frame.time_s < self._settled_s + EVERY_S:
            return []
        self._settled_s = frame.time_s
        found = self._conclude(math.inf, final=False)
        if self.concluder.looks:
            self.recall.keep_only(self._checking(self._network.open).spots if self.concluder.check else [])
        self._waiting = [interaction for interaction in found if self._may_grow(interaction)]
        return [interaction for interaction in found if interaction not in self._waiting]

    def finish(self, end_s: float) -> list[Interaction]:
        """Those that are still open."""
        if self._second:
            self._scan()
        return self._conclude(end_s, final=True)

    def _keep_step(self, time_s: float, steps: int) -> None:
        """Linkers measure time by counting keyframes, so they must know how far apart the recent ones really are."""
        self._steps = {at_s: each for at_s, each in self._steps.items() if at_s > time_s - LONGEST_S} | {time_s: steps}
        for ledger in self._ledgers:
            ledger.linker = replace(ledger.linker, step_s=self.concluder.step_s * fmean(self._steps.values()))

    def _conclude(self, end_s: float, final: bool) -> list[Interaction]:
        found = self._judged(self._network.finished(final), end_s)
        for _, ledger in self._scans:
            found += ledger.linker.passing(ledger.finished(final), ledger.frames, end_s)
        return joined([*self._waiting, *found], self._network.frames)

    def _judged(self, runs: Sequence[Run], end_s: float) -> list[Interaction]:
        concluder = self.concluder
        if not concluder.check:
            return self._network.linker.passing(runs, self._network.frames, end_s)
        if not (checking := self._checking(runs)).runs:
            return []
        return checking.verdicts(self.recall.view(checking.spots), concluder.check, concluder.model.blend, end_s)[1]

    def _checking(self, runs: Sequence[Run]) -> Checking:
        return Checking(self._network.linker, self._network.frames, runs)

    def _scan(self) -> None:
        second, self._second = self._second, []
        subjects = self.concluder.subjects(second)
        embeddings = self.recall.view([subject.spot for subject in subjects])
        for classifier, ledger in self._scans:
            ledger.frames += marked(second, subjects, classifier.labels, classifier.chances(embeddings))

    def _may_grow(self, interaction: Interaction) -> bool:
        ledgers = [ledger for ledger in self._ledgers if interaction.label in ledger.linker.labels]
        extended = any(ledger.may_extend(interaction) for ledger in ledgers)
        return extended and interaction.start_s > self._settled_s - LONGEST_S
