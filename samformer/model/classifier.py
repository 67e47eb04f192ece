"""Labels from X-CLIP's embeddings. Texts, the default model's check and learned labels all take this one form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp, softmax

from samformer.model.xclip import XClip

CALM = (
    "people walking",
    "two people walking past each other",
    "two people walking side by side",
    "people standing",
    "two people standing and waiting",
    "two people talking",
    "people running",
    "people sitting",
    "a person standing alone",
    "an empty street",
)
"""What people near each other mostly do. No place is named: it would outweigh any action that happens there."""
LEAST_DOUBT = 0.03


@dataclass(frozen=True)
class Classifier:
    """A softmax over `rows` (R, 512) and `biases` (R,). Row r counts for label `classes[r]` - 1, or with 0 for none."""

    labels: tuple[str, ...]
    rows: np.ndarray
    biases: np.ndarray
    classes: np.ndarray
    solo_labels: tuple[str, ...] = ()

    @staticmethod
    def of_texts(
        xclip: XClip, texts: Mapping[str, Sequence[str]], scale: float, calm: Sequence[str] = CALM
    ) -> Classifier:
        """With no training. `texts` describes each label in one or more ways."""
        described = [calm, *texts.values()]
        classes = np.repeat(np.arange(len(described)), [len(ways) for ways in described])
        rows = scale * xclip.read([text for ways in described for text in ways])
        return Classifier(tuple(texts), rows, np.zeros(len(rows), np.float32), classes)

    def logits(self, embeddings: np.ndarray, labels: Sequence[str] | None = None) -> np.ndarray:
        """(N, 512) -> (N, 1 + labels): none, and then `labels` or all of them."""
        numbers = [0, *(1 + self.labels.index(label) for label in labels or self.labels)]
        each = embeddings @ self.rows.T + self.biases
        return np.stack([logsumexp(each[:, self.classes == n], axis=1) for n in numbers], axis=1)

    def chances(self, embeddings: np.ndarray) -> np.ndarray:
        """(N, 512) -> (N, labels)."""
        return softmax(self.logits(embeddings), axis=1)[:, 1:]


@dataclass(frozen=True)
class Blend:
    """A label's log odds against none: `network` × log evidence + `xclip` × the classifier's log odds + `bias`."""

    network: float = 1.0
    xclip: float = 1.0
    bias: float = 0.0

    def logits(self, evidence: np.ndarray, seen: np.ndarray) -> np.ndarray:
        """The network's `evidence` (N, labels) and the classifier's logits (N, 1 + labels) -> (N, 1 + labels)."""
        # A network that is in doubt has seen something, but may well have the wrong name for it.
        best = evidence.max(1, keepdims=True)
        evidence = np.maximum(evidence, best * (1 + LEAST_DOUBT - best))
        odds = self.network * np.log(evidence) + self.xclip * (seen[:, 1:] - seen[:, :1]) + self.bias
        return np.pad(odds, ((0, 0), (1, 0)))
