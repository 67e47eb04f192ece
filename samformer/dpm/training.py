"""Learns a template for each label: a first model from the epitomes, then rounds of latent refinement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from samformer.data.joints import Poses
from samformer.dpm import layouts
from samformer.dpm.calibration import Fold, calibration_from
from samformer.dpm.inference import Forest
from samformer.dpm.layouts import Features, Layout
from samformer.dpm.model import Template
from samformer.dpm.placing import Arrangement, evidence
from samformer.dpm.probing import Probe
from samformer.dpm.samples import OWN_LAYER, Sample, showing
from samformer.dpm.svm import dual_weights
from samformer.dpm.tree import Tree
from samformer.progress import with_progress

ROUNDS = (slice(0, None, 2), slice(1, None, 2), slice(None))
"""Which of the other labels' clips each round mines. For the rough early models, half are enough."""
FOLDS = 4
POSITIVES_A_CLIP = 6
NEGATIVES_A_CLIP = 6
RANDOM_NEGATIVES = 200
HARD = -1.05
"""A negative that scores less lies outside the margin, and would teach nothing."""
MOST_NEGATIVES = 2000
COST, POSITIVE_WEIGHT = 0.03, 2.0
BIAS_SCALE = 10.0
"""The bias is learned as the weight of a feature this large, so that it is hardly held back."""
LEAST_STIFFNESS = 0.002


@dataclass(frozen=True, eq=False)
class Example:
    evidence: Tensor
    sign: int
    sample: Sample


def train(
    samples: Sequence[Sample],
    labels: Sequence[str],
    features: Features,
    joints: Mapping[str, Sequence[Poses]] | None = None,
) -> list[Template]:
    """A label's negatives come from calm clips, from clips of other labels, and from its own idle times and places."""
    # A label that lacks clips should fail before any other is trained.
    clips = {label: showing(label, samples) for label in labels}
    return [_template(label, *clips[label], features, joints) for label in with_progress(labels, "Training")]


def _template(
    label: str,
    own: list[Sample],
    others: list[Sample],
    features: Features,
    joints: Mapping[str, Sequence[Poses]] | None,
) -> Template:
    prime = [x for x in (layouts.from_boxes(own) if joints is None else layouts.from_joints(own, joints)) if x.prime]
    start, shape = layouts.untrained_tree(prime), layouts.shape_of(prime)
    mask = layouts.learnable(start, prime, features)
    positives = [Example(evidence(start, x.sample.pyramid, x.arrangement()), 1, x.sample) for x in prime]
    negatives = _random_negatives(start, prime, others)
    problem = _Problem(start, mask, positives + negatives)
    for mined in ROUNDS:
        tree = problem.solved()
        positives, negatives = [], _hardest(negatives, tree)
        forest = Forest([tree], own[0].device)
        for probe in (Probe(forest, shape, sample, label) for sample in own + others[mined]):
            positives += [Example(x, 1, probe.sample) for x in probe.positives(POSITIVES_A_CLIP)]
            negatives += [Example(x, -1, probe.sample) for x in probe.negatives(NEGATIVES_A_CLIP, HARD)]
        problem = _Problem(start, mask, positives + negatives)
    scouting, unseen = problem.without_limbs(), [own[fold::FOLDS] + others[fold::FOLDS] for fold in range(FOLDS)]
    folds = (Fold(problem.solved(without=clips), scouting.solved(without=clips), clips) for clips in unseen)
    mutual = any(sample.clip.main_actor == "both" for sample in own)
    return Template(label, problem.solved(), scouting.solved(), shape, calibration_from(folds, shape, label), mutual)


class _Problem:
    """An SVM over filters, springs and bias. It holds them near those of `start`, not near zero."""

    def __init__(self, start: Tree, mask: Tensor, examples: Sequence[Example]) -> None:
        self.start, self.examples = start, examples
        self.scales = torch.cat([mask[:-1], torch.tensor([BIAS_SCALE])])
        signed = torch.stack([example.evidence * example.sign for example in examples])
        self.margins = (1 - signed @ start.vector()).numpy()
        self.rows = signed.mul_(self.scales)
        self.gram = (self.rows @ self.rows.T).double().numpy()

    def without_limbs(self) -> _Problem:
        def cut(vector: Tensor) -> Tensor:
            return self.start.with_vector(vector).without_limbs().vector()

        examples = [replace(example, evidence=cut(example.evidence)) for example in self.examples]
        return _Problem(self.start.without_limbs(), cut(self.scales), examples)

    def solved(self, without: Sequence[Sample] = ()) -> Tree:
        weights = [0 if x.sample in without else POSITIVE_WEIGHT if x.sign > 0 else 1 for x in self.examples]
        alpha = torch.from_numpy(dual_weights(self.gram, self.margins, COST * np.array(weights))).float()
        tree = self.start.with_vector(self.start.vector() + alpha @ self.rows * self.scales)
        for parts in (tree.bodies, tree.limbs):
            parts.springs[..., 1].clamp_(min=LEAST_STIFFNESS)
        return tree


def _hardest(negatives: Sequence[Example], tree: Tree) -> list[Example]:
    vector = tree.vector()
    return sorted(negatives, key=lambda example: -float(example.evidence @ vector))[:MOST_NEGATIVES]


def _random_negatives(tree: Tree, prime: Sequence[Layout], others: Sequence[Sample]) -> list[Example]:
    """The epitomes' arrangements at random times and places: of other clips, or else off the pair in their own."""
    rng, examples = np.random.default_rng(0), []
    for number in range(RANDOM_NEGATIVES):
        layout = prime[number % len(prime)]
        sample = others[int(rng.integers(len(others)))] if others else layout.sample
        shift = rng.integers(-2, 3, 2) if others else rng.integers(3, 7, 2) * rng.choice([-1, 1], 2)
        moved = _moved(layout.arrangement(), sample, int(rng.integers(len(sample.pyramid))), shift)
        examples.append(Example(evidence(tree, sample.pyramid, moved), -1, sample))
    return examples


def _moved(arrangement: Arrangement, sample: Sample, time: int, shift: np.ndarray) -> Arrangement:
    """By `shift` coarse cells, as far as the sample's picture allows."""
    moved, limits = [], np.array(sample.pyramid.layers[OWN_LAYER].coarse.shape[2:])
    for parts, stride in ((arrangement.bodies, 1), (arrangement.limbs, 2)):
        places = (np.array([part.place[2:] for part in parts]) + shift * stride).clip(0, limits * stride).tolist()
        moved.append(
            [replace(p, place=p.place._replace(time=time, y=y, x=x)) for p, (y, x) in zip(parts, places, strict=True)]
        )
    return Arrangement(moved[0], moved[1], arrangement.mirrored)
