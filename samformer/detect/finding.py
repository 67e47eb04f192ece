"""Interactions asked for in words.

X-CLIP says only which of some texts fits best, so a text has to beat a list of other things that people do.
Those that mean much the same as the text are taken out of the contest.
"""

from collections.abc import Sequence

import numpy as np

from samformer.errors import SamformerError
from samformer.model.classifier import CALM, Classifier
from samformer.model.xclip import LOGIT_SCALE, XClip

OTHERS = (
    *CALM,
    "two people shaking hands",
    "two people hugging",
    "two people kissing",
    "two people dancing",
    "two people arguing",
    "two people wrestling",
    "two people giving a high five",
    "a person kicking another person",
    "a person punching another person",
    "a person shoving another person",
    "a person pointing",
    "a person waving",
    "a person handing something to another person",
    "a person carrying something",
    "a person throwing something",
    "a person bending down",
    "a person using a phone",
    "people exercising",
    "people eating",
    "people working",
)
SYNONYM = 0.4
LEAD = 1.0
"""In log odds, over all the others together. A text with this lead scores 0.5."""


def searches_for(texts: Sequence[str], xclip: XClip) -> list[Classifier]:
    """A classifier for each distinct text, whose one label is the text."""
    texts = list(dict.fromkeys(text.strip() for text in texts))
    if "" in texts:
        raise SamformerError('A text to find is empty. Describe an interaction, such as "dancing together".')
    if not texts:
        return []
    others = xclip.read(OTHERS)
    return [_search(text, xclip.read([text, f"two people {text}"]).sum(0), others) for text in texts]


def _search(text: str, meaning: np.ndarray, others: np.ndarray) -> Classifier:
    # All texts lie close together, so likeness shows only once what they have in common is taken away.
    common, meaning = others.mean(0), _unit(meaning)
    rivals = others[_unit(others - common) @ _unit(meaning - common) < SYNONYM]
    classes = np.append(np.zeros(len(rivals), int), 1)
    return Classifier((text,), LOGIT_SCALE * np.vstack([rivals, meaning]), -LEAD * classes, classes)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
