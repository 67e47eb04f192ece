"""From tracked keyframes to interactions: the network's, the learned ones, and those asked for in words."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from samformer.detect.checking import Checking
from samformer.detect.joining import joined
from samformer.detect.linking import Linker
from samformer.detect.pipeline import Watched, with_groups_from
from samformer.detect.scanning import Subject, marked, subjects_in
from samformer.detect.viewing import Viewer
from samformer.model.checkpoint import Model
from samformer.model.classifier import Classifier
from samformer.result import Frame, Interaction

SCAN_THRESHOLD = 0.5
LEAST_LENGTH_S = 1.5
"""The network sees a blow for a keyframe or two. People count its wind-up and recoil too."""


class Concluder:
    """`searches` are classifiers of one text each. `step_s` is the time between keyframes."""

    def __init__(self, model: Model, searches: Sequence[Classifier], step_s: float) -> None:
        self.model, self.searches, self.step_s = model, searches, step_s
        spec = model.network.spec
        shared = [label for label in model.network_labels if label not in spec.solo_labels]
        self.linker = Linker(shared, spec.thresholds.interaction, step_s, LEAST_LENGTH_S, spec.mutual_labels)
        self.check = model.check if shared else None
        self.scans = bool(model.learned or searches)
        self.looks = bool(self.check or self.scans)

    def conclude(
        self, seen: Watched, viewer: Viewer, progress: Callable[[float], None] | None = None
    ) -> tuple[list[Frame], list[Interaction]]:
        """The frames, with the groups that are sure or confirmed, and the interactions."""
        model, frames, duration_s = self.model, seen.frames, seen.duration_s
        least = model.network.spec.thresholds.group
        sure = [self.sure(frame) for frame in frames]
        checking = Checking(self.linker, frames) if self.check else None
        subjects = self.subjects(sure) if self.scans else []
        spots = [subject.spot for subject in subjects]
        viewer.view([*(checking.spots if checking else ()), *spots], progress)

        if checking and self.check:
            scored, found = checking.verdicts(viewer.view(checking.spots), self.check, model.blend, duration_s)
        else:
            scored, found = sure, self.linker.link(sure, duration_s)
        shown = [_reported(frame, model.network_labels, least, found) for frame in scored]
        if model.learned:
            scanned, learned = self._scan(model.learned, frames, subjects, viewer.view(spots), duration_s)
            shown = [_with_learned(*pair, learned) for pair in zip(shown, scanned, strict=True)]
            found += learned
        for search in self.searches:
            found += self._scan(search, frames, subjects, viewer.view(spots), duration_s)[1]
        return shown, joined(found, frames)

    def sure(self, frame: Frame) -> Frame:
        return with_groups_from(frame, self.model.network.spec.thresholds.group)

    def unchecked(self, frame: Frame) -> Frame:
        """The keyframe as it can be reported before X-CLIP has looked."""
        return _reported(frame, self.model.network_labels, self.model.network.spec.thresholds.group, [])

    def subjects(self, sure: Sequence[Frame]) -> list[Subject]:
        return subjects_in(sure, bool(self.model.learned and self.model.learned.solo_labels))

    def scan_linker(self, classifier: Classifier) -> Linker:
        shared = [label for label in classifier.labels if label not in classifier.solo_labels]
        return Linker(shared, SCAN_THRESHOLD, self.step_s)

    def _scan(
        self,
        classifier: Classifier,
        frames: Sequence[Frame],
        subjects: Sequence[Subject],
        embeddings: np.ndarray,
        duration_s: float,
    ) -> tuple[list[Frame], list[Interaction]]:
        scanned = marked(frames, subjects, classifier.labels, classifier.chances(embeddings))
        return scanned, self.scan_linker(classifier).link(scanned, duration_s)


def _reported(frame: Frame, labels: Sequence[str], least: float, found: Sequence[Interaction]) -> Frame:
    people = [replace(person, actions={label: person.actions[label] for label in labels}) for person in frame.people]
    groups = [g for g in frame.groups if (labels and g.score >= least) or _takes_part(g.members, frame.time_s, found)]
    return Frame(frame.time_s, people, groups)


def _with_learned(frame: Frame, scanned: Frame, found: Sequence[Interaction]) -> Frame:
    people = [replace(a, actions=a.actions | b.actions) for a, b in zip(frame.people, scanned.people, strict=True)]
    taken = {member for group in frame.groups for member in group.members}
    added = [g for g in scanned.groups if taken.isdisjoint(g.members) and _takes_part(g.members, frame.time_s, found)]
    return Frame(frame.time_s, people, [*frame.groups, *added])


def _takes_part(members: Sequence[int], time_s: float, found: Sequence[Interaction]) -> bool:
    return any(i.start_s <= time_s <= i.end_s and len({*members} & {*i.people}) > 1 for i in found)
