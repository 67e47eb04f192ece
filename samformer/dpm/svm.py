"""A linear SVM with the hinge loss, solved by dual coordinate descent."""

import numpy as np

TOLERANCE = 1e-2
MOST_EPOCHS = 1000


def dual_weights(gram: np.ndarray, margins: np.ndarray, costs: np.ndarray, tolerance: float = TOLERANCE) -> np.ndarray:
    """The α for which w = Σ αᵢzᵢ minimises ½|w|² + Σ costsᵢ · max(0, marginsᵢ − w·zᵢ).

    zᵢ is example i times its sign, and `gram` holds all their products. With far fewer examples than features,
    a step on that matrix is much cheaper than a step on w. An example of cost 0 is left out.
    """
    alpha, slope = np.zeros(len(gram)), -margins.astype(float)
    rng = np.random.default_rng(0)
    for _ in range(MOST_EPOCHS):
        movable = ((slope < -tolerance) & (alpha < costs)) | ((slope > tolerance) & (alpha > 0))
        if not movable.any():
            break
        for i in rng.permutation(np.flatnonzero(movable)).tolist():
            new = min(max(alpha[i] - slope[i] / gram[i, i], 0), costs[i])
            if new != alpha[i]:
                slope += (new - alpha[i]) * gram[i]
                alpha[i] = new
    return alpha
