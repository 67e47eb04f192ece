"""The epitome: in each sequence, the frame whose pose is most like those of the other sequences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

PRIME_DISTANCE = 0.5


@dataclass(frozen=True)
class Epitome:
    """`distance` is the root mean square distance of the normalised joints from the seed pose's."""

    frame: int
    distance: float

    @property
    def prime(self) -> bool:
        return self.distance < PRIME_DISTANCE


def find_epitomes(sequences: Sequence[np.ndarray]) -> list[Epitome]:
    """One for each (frames, joints, 2). Every frame is tried as the seed, and the seed with the least sum wins."""
    poses = [normalised(sequence).reshape(len(sequence), -1) for sequence in sequences]
    distances = [cdist(np.concatenate(poses), own) / np.sqrt(sequences[0].shape[1]) for own in poses]
    seed = np.sum([to_frames.min(1) for to_frames in distances], 0).argmin()
    return [Epitome(int(to_frames[seed].argmin()), float(to_frames[seed].min())) for to_frames in distances]


def normalised(poses: np.ndarray) -> np.ndarray:
    """Kabsch's translation and scaling. There is no rotation, as the direction of a limb tells interactions apart."""
    centred = poses - poses.mean(-2, keepdims=True)
    return centred / np.sqrt((centred**2).sum(-1, keepdims=True).mean(-2, keepdims=True)).clip(min=1e-9)
