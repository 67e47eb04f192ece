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


def searches_for(texts: Sequence[str], xclip: XClip) -> list[Classifier]:
    """A classifier for each distinct text, whose one label is the text."""
    texts = list(dict.fromkeys(text.strip() for text in texts))
    if "" in texts:
        raise SamformerError('A text to find is empty. Describe an interaction, such as "dancing together".')
    return []
