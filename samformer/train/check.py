"""Fits the default model's check: X-CLIP's classifier for its labels."""

from collections.abc import Mapping, Sequence

import numpy as np

from samformer.model.classifier import Classifier
from samformer.model.xclip import XClip
from samformer.train.check_examples import CheckExample
from samformer.train.fitting import fitted

TEXTS = {
    "handshake": ["two people shaking hands"],
    "hug": ["two people hugging"],
    "kick": ["a person kicking another person"],
    "hit": ["a person punching another person", "people fighting", "two people wrestling"],
    "push": ["a person shoving another person"],
}
FIGHT, BLOWS = "fight", ("kick", "hit", "push")
TEXT_SCALE = 40.0
STIFFNESS = 7e-5


def fit_check(examples: Sequence[CheckExample], labels: Mapping[int, str], xclip: XClip) -> Classifier:
    """It starts from the texts and stays near them, as they hold on footage that no example shows."""
    kinds = [FIGHT if len(e.actions) > 1 else labels[min(e.actions)] if e.actions else "" for e in examples]
    # A fight is any of the blows. Taught as `hit`, it is told from calm better, and gets the word that fits most.
    classes = [["", *TEXTS].index("hit" if kind == FIGHT else kind) for kind in kinds]
    start, embeddings = Classifier.of_texts(xclip, TEXTS, TEXT_SCALE), [example.embedding for example in examples]
    return fitted(start, np.array(embeddings), np.array(classes), np.array(kinds), STIFFNESS)
