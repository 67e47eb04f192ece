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
    "hit": ["a person punching another person", "people fighting"],
    "push": ["a person shoving another person", "two people wrestling"],
}
BLOWS = ("kick", "hit", "push")
TEXT_SCALE = 60.0
STIFFNESS = 2e-4


def fit_check(examples: Sequence[CheckExample], labels: Mapping[int, str], xclip: XClip) -> Classifier:
    """It starts from the texts and stays near them, as they hold on footage that no example shows."""
    names = [{labels[action] for action in example.actions} for example in examples]
    allowed = np.array([[not done, *(label in done for label in TEXTS)] for done in names])
    embeddings = np.array([example.embedding for example in examples])
    return fitted(Classifier.of_texts(xclip, TEXTS, TEXT_SCALE), embeddings, allowed, STIFFNESS)
