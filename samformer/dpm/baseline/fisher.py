"""Fisher vectors: how a set of descriptors pulls on the means and spreads of a Gaussian mixture."""

import warnings

import numpy as np
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from samformer.dpm.features import CHANNELS

CLUSTERS = 256
MOST_WORDS = 25_600
ITERATIONS = 15


class Codebook:
    """A PCA that halves each kind of feature, and a mixture fitted to `descriptors` (N, DEPTH, cells)."""

    def __init__(self, descriptors: np.ndarray, clusters: int = CLUSTERS) -> None:
        words = descriptors[np.random.default_rng(0).permutation(len(descriptors))[:MOST_WORDS]]
        self._projections = [PCA(kind.shape[1] // 2, random_state=0).fit(kind) for kind in _kinds(words)]
        self.mixture = GaussianMixture(
            clusters,
            covariance_type="diag",
            reg_covar=1e-4,
            max_iter=ITERATIONS,
            init_params="random_from_data",
            random_state=0,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self.mixture.fit(self.reduced(words))

    def reduced(self, descriptors: np.ndarray) -> np.ndarray:
        kinds = zip(self._projections, _kinds(descriptors), strict=True)
        return np.hstack([(kind - pca.mean_) @ pca.components_.T for pca, kind in kinds])

    def encode(self, descriptors: np.ndarray, members: np.ndarray) -> np.ndarray:
        """A vector of 2KD numbers for each row of `members` (sets, N), after a signed root and of norm 1, or else 0."""
        means, variances = (values.astype(np.float32) for values in (self.mixture.means_, self.mixture.covariances_))
        vectors = np.zeros((len(members), 2, *means.shape), np.float32)
        if members.any():
            points = self.reduced(descriptors).astype(np.float32)
            shares = self.mixture.predict_proba(points).astype(np.float32)
            shares[shares < 1e-4] = 0
            for vector, chosen in zip(vectors, members, strict=True):
                used = np.flatnonzero(shares[chosen].any(0))
                mixture = means[used], variances[used], self.mixture.weights_[used, None].astype(np.float32)
                vector[:, used] = _pulls(points[chosen], shares[chosen][:, used], *mixture)
        return vectors.reshape(len(members), 2 * means.size)


def _pulls(
    points: np.ndarray, shares: np.ndarray, means: np.ndarray, variances: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    count, first, second = shares.sum(0)[:, None], shares.T @ points, shares.T @ points**2
    on_means = (first - count * means) / np.sqrt(variances * weights)
    on_spreads = ((second - 2 * means * first + count * means**2) / variances - count) / np.sqrt(2 * weights)
    pulls = np.stack([on_means, on_spreads])
    return np.copysign(np.sqrt(np.abs(pulls) / max(np.abs(pulls).sum(), 1e-12)), pulls)


def _kinds(descriptors: np.ndarray) -> list[np.ndarray]:
    return [descriptors[:, kind].reshape(len(descriptors), -1) for kind in CHANNELS.values()]
