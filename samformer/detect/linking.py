"""Links each keyframe's groups into interactions with a start and an end."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from scipy.ndimage import maximum_filter1d

from samformer.boxes import enclosing, iof
from samformer.detect.joining import joined
from samformer.result import Frame, Group, Interaction, TimedBox

BRIDGE_S = 0.5
"""A group may go unseen for this long, and always for one keyframe."""
HIDDEN_S = 4.0
"""And for this long while one member hides another."""
SWITCH_COST_S = 0.6
"""A group changes its label only if that gains as much as this many seconds of a certain action."""
DOER_SHARE = 0.5
"""Of the best member's action score."""
FAINT_SHARE, FAINT_S = 0.2, 1.5
"""Evidence below this share of what a group shows within this time is the lull around an event, and no part of it."""


@dataclass(frozen=True)
class Sighting:
    """A group on the keyframe `index`, with each member's score for each label."""

    index: int
    group: Group
    actions: np.ndarray

    @property
    def evidence(self) -> np.ndarray:
        """For each label, the group's score times its best member's action."""
        return self.group.score * self.actions.max(0)


@dataclass(frozen=True)
class Run:
    """One group's sightings while it does one thing, whose index among the labels is `label`."""

    label: int
    sightings: list[Sighting]

    @property
    def score(self) -> float:
        return max(float(sighting.evidence[self.label]) for sighting in self.sightings) ** 0.5

    @property
    def evidence(self) -> np.ndarray:
        """For each label: the best one has the run's peak, and the others less, by their share of the whole run."""
        totals = sum(sighting.evidence for sighting in self.sightings) + np.array(1e-9)
        return self.score**2 * totals / totals.max()

    @property
    def peak(self) -> Sighting:
        """Scores level off at the top, so the neighbours decide."""
        heights = np.convolve([sighting.evidence[self.label] for sighting in self.sightings], [0.7, 1, 0.7])[1:-1]
        return self.sightings[int(heights.argmax())]


@dataclass(frozen=True)
class Linker:
    """`labels` are the actions that make interactions; `step_s` is the time between keyframes.

    An interaction shorter than `least_s` takes in the keyframes beside it. All its people do a mutual label.
    """

    labels: Sequence[str]
    threshold: float
    step_s: float
    least_s: float = 0.0
    mutual_labels: Sequence[str] = ()

    def link(self, frames: Sequence[Frame], duration_s: float) -> list[Interaction]:
        return joined(self.passing(self.runs(frames), frames, duration_s), frames)

    def passing(self, runs: Sequence[Run], frames: Sequence[Frame], duration_s: float) -> list[Interaction]:
        return [self.interaction(run, run.score, frames, duration_s) for run in runs if run.score >= self.threshold]

    def runs(self, frames: Sequence[Frame]) -> list[Run]:
        return [run for chain in self.chains(self.without_lulls(frames)) for run in self.split(chain)]

    def without_lulls(self, frames: Sequence[Frame]) -> list[Frame]:
        clear = [replace(frame, groups=[]) for frame in frames]
        for chain in self.chains(frames) if self.labels else []:
            for sighting in self._clear(chain):
                clear[sighting.index].groups.append(sighting.group)
        return clear

    def _clear(self, chain: list[Sighting]) -> list[Sighting]:
        heights = np.zeros(chain[-1].index - chain[0].index + 1)
        places = [sighting.index - chain[0].index for sighting in chain]
        heights[places] = [sighting.evidence.max() for sighting in chain]
        around = maximum_filter1d(heights, 2 * round(FAINT_S / self.step_s) + 1)
        return [s for s, place in zip(chain, places, strict=True) if heights[place] >= FAINT_SHARE * around[place]]

    def chains(self, frames: Sequence[Frame]) -> list[list[Sighting]]:
        chains: list[list[Sighting]] = []
        alive: list[list[Sighting]] = []
        for index, frame in enumerate(frames):
            alive = [chain for chain in alive if self._may_go_on(chain[-1], frames, index)]
            actions = {person.id: [person.actions[label] for label in self.labels] for person in frame.people}
            for group in frame.groups:
                same = (c for c in alive if c[-1].index < index and len({*c[-1].group.members} & {*group.members}) > 1)
                if (chain := next(same, None)) is None:
                    chains.append(chain := [])
                    alive.append(chain)
                chain.append(Sighting(index, group, np.array([actions[member] for member in group.members])))
        return chains

    def is_over(self, chain: list[Sighting], frames: Sequence[Frame]) -> bool:
        """No later keyframe could add to it, or show its end to be a lull."""
        quiet = len(frames) - 1 - chain[-1].index >= round(FAINT_S / self.step_s)
        return quiet and not self._may_go_on(chain[-1], frames, len(frames))

    def _may_go_on(self, last: Sighting, frames: Sequence[Frame], index: int) -> bool:
        between = frames[last.index + 1 : index]
        missed = sum(not _merged(last.group, frame) for frame in between)
        return missed <= max(round(BRIDGE_S / self.step_s), 1) and len(between) <= max(HIDDEN_S / self.step_s, 1)

    def split(self, chain: list[Sighting]) -> Iterator[Run]:
        path = best_path(np.array([sighting.evidence for sighting in chain]), SWITCH_COST_S / self.step_s)
        for label, run in groupby(zip(path, chain, strict=True), key=lambda step: step[0]):
            yield Run(label, [sighting for _, sighting in run])

    def interaction(self, run: Run, score: float, frames: Sequence[Frame], duration_s: float) -> Interaction:
        label, sightings = run.label, run.sightings
        acts: dict[int, list[float]] = {}
        for sighting in sightings:
            for member, act in zip(sighting.group.members, sighting.actions[:, label].tolist(), strict=True):
                acts.setdefault(member, []).append(act)
        # Someone who was counted in for no more than half of it walked past, or is a second box on a member.
        least = min(len(sightings) // 2 + 1, sorted(map(len, acts.values()))[-2])
        means = {member: np.mean(scores) for member, scores in sorted(acts.items()) if len(scores) >= least}
        least_mean = 0 if self.labels[label] in self.mutual_labels else DOER_SHARE * max(means.values())
        first, stop = sightings[0].index, sightings[-1].index + 1
        more = max(math.ceil((self.least_s / self.step_s - (stop - first)) / 2), 0)
        span = frames[max(first - more, 0) : stop + more]
        seen = [(frame.time_s, [p.box for p in frame.people if p.id in means]) for frame in span]
        return Interaction(
            label=self.labels[label],
            score=round(score, 4),
            start_s=round(max(span[0].time_s - self.step_s / 2, 0.0), 3),
            end_s=round(min(span[-1].time_s + self.step_s / 2, duration_s), 3),
            people=list(means),
            doers=[member for member, mean in means.items() if mean >= least_mean],
            boxes=[TimedBox(time_s, enclosing(boxes)) for time_s, boxes in seen if boxes],
        )


def best_path(evidence: np.ndarray, switch_cost: float) -> list[int]:
    """The label for each step of (steps, labels) that gathers the most evidence, by Viterbi's method."""
    totals = [evidence[0]]
    for row in evidence[1:]:
        totals.append(row + np.maximum(totals[-1], totals[-1].max() - switch_cost))
    path = [int(totals[-1].argmax())]
    for total in reversed(totals[:-1]):
        path.append(path[-1] if total[path[-1]] >= total.max() - switch_cost else int(total.argmax()))
    return path[::-1]


def _merged(group: Group, frame: Frame) -> bool:
    """One member is left, and still where the group was."""
    left = [person.box for person in frame.people if person.id in group.members]
    return len(left) == 1 and bool(iof(np.array(left[0]), np.array(group.box)) > 0.7)
