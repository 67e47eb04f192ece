"""Fits a classifier to X-CLIP's embeddings of a few examples."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp, softmax

from samformer.model.classifier import Classifier


def fitted(
    start: Classifier, embeddings: np.ndarray, classes: np.ndarray, kinds: np.ndarray, stiffness: float
) -> Classifier:
    """Move each class's rows together, as little as `stiffness` asks, so that what the texts know is kept.

    `classes` (N,) are as a classifier's. Each of the `kinds` (N,) weighs the same, however many examples it has.
    """
    _, kind, counts = np.unique(kinds, return_inverse=True, return_counts=True)
    weights, allowed = 1 / counts[kind] / len(counts), np.eye(1 + len(start.labels), dtype=bool)[classes]
    middle = weights @ embeddings
    inputs = np.column_stack([embeddings - middle, np.ones(len(embeddings))])
    prior, shape = start.logits(embeddings), (inputs.shape[1], allowed.shape[1])
    penalty = np.append(np.full(shape[0] - 1, stiffness), 1e-3)[:, None]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        change = flat.reshape(shape)
        value, slope = set_loss(prior + inputs @ change, allowed)
        gradient = inputs.T @ (weights[:, None] * slope) + penalty * change
        return weights @ value + (penalty * change**2).sum() / 2, gradient.ravel()

    change = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x.reshape(shape)
    rows, biases = change[:-1].T, change[-1] - middle @ change[:-1]
    return replace(
        start,
        rows=(start.rows + rows[start.classes]).astype(np.float32),
        biases=(start.biases + biases[start.classes]).astype(np.float32),
    )


def set_loss(logits: np.ndarray, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Minus the log of the chance of each row's allowed classes (N,), and its slope by the logits (N, classes)."""
    logs = log_softmax(logits, axis=1)
    within = np.where(allowed, logs, -np.inf)
    return -logsumexp(within, axis=1), np.exp(logs) - softmax(within, axis=1)
