"""Confidence intervals from resampling whole videos, since the keyframes of one video are not independent."""

from collections.abc import Callable, Sequence

import numpy as np

from samformer.errors import SamformerError

PERCENTILES = (2.5, 97.5)


def interval(
    metric: Callable[[np.ndarray], float | None], videos: Sequence[str], resamples: int, seed: int
) -> tuple[float, float] | None:
    """The 95% percentile interval. `videos` names each keyframe's; `metric` takes how often each keyframe counts.

    Resamples on which the metric is undefined are left out. One seed gives every metric the same resamples.
    """
    names, video = np.unique(videos, return_inverse=True)
    if len(names) < 2:
        raise SamformerError("Bootstrap intervals resample videos, and the ground truth has only one.")
    draws = np.random.default_rng(seed).multinomial(len(names), np.full(len(names), 1 / len(names)), size=resamples)
    values = [value for counts in draws if (value := metric(counts[video])) is not None]
    if not values:
        return None
    low, high = np.percentile(values, PERCENTILES).tolist()
    return low, high
