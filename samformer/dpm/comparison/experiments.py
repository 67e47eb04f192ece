"""What is trained on which of UT-Interaction's sequences, and tested on which. A sequence is one pair of actors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from samformer.data.clips import LabelledClip

FOLDS = 4
LAST_OF_SET_1 = 10
FEATURE_SETS = ("hog", "hof", "hog,mbh", "hog,hof", "hog,hof,mbh")


@dataclass(frozen=True)
class Run:
    """Sequences by number. The model is recalibrated on `calibrate`, if that names any."""

    train: tuple[int, ...]
    test: tuple[int, ...]
    calibrate: tuple[int, ...] = ()


@dataclass(frozen=True)
class Experiment:
    """Its scores are the mean over its runs, or those of all their scenes together if it is `pooled`."""

    runs: list[Run]
    method: Literal["boxes", "joints", "trajectories", "samformer", "whole scene", "whole clip"] = "boxes"
    features: str = FEATURE_SETS[-1]
    pooled: bool = False


def sequence_of(clip: LabelledClip) -> int:
    """Clips are named `<number>_<sequence>_<class>.avi`."""
    return int(clip.path.stem.split("_")[1])


def experiments(clips: Sequence[LabelledClip]) -> dict[str, Experiment]:
    def sequences(*splits: str) -> tuple[int, ...]:
        return tuple(sorted({sequence_of(clip) for clip in clips if clip.split in splits}))

    every, test = sequences("train", "tune", "test"), [Run(sequences("train"), sequences("test"))]
    sets = {1: tuple(n for n in every if n <= LAST_OF_SET_1), 2: tuple(n for n in every if n > LAST_OF_SET_1)}
    folds = _folds(every)
    found = {"tune": Experiment([Run(sequences("train"), sequences("tune"))])}
    found |= {features.replace(",", "+"): Experiment(folds, features=features) for features in FEATURE_SETS}
    found |= {"joints": Experiment(folds, "joints"), "trajectories": Experiment(folds, "trajectories")}
    found |= {"whole-scene": Experiment(folds, "whole scene"), "whole-clip": Experiment(folds, "whole clip")}
    found |= {f"{count}-clips": Experiment([_with_fewer(run, count) for run in folds]) for count in (5, 10)}
    for source, target in ((1, 2), (2, 1)):
        recalibrated = [Run(sets[source], run.test, run.train) for run in _folds(sets[target])]
        found[f"set{source}-to-set{target}"] = Experiment([Run(sets[source], sets[target])])
        found[f"set{source}-to-set{target}-recalibrated"] = Experiment(recalibrated, pooled=True)
    return found | {"test-dpm": Experiment(test), "test-samformer": Experiment(test, "samformer")}


def _folds(sequences: tuple[int, ...]) -> list[Run]:
    held_out = [sequences[fold::FOLDS] for fold in range(FOLDS)]
    return [Run(tuple(number for number in sequences if number not in test), test) for test in held_out]


def _with_fewer(run: Run, count: int) -> Run:
    """Evenly spread, so that both sets take part."""
    return replace(
        run, train=tuple(run.train[n] for n in np.linspace(0, len(run.train) - 1, count).round().astype(int))
    )
