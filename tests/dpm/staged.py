"""Drawn people who shake hands or kick, and trees with random weights.

`python -m tests.dpm.staged FOLDER` draws clips to train on and a scene, for timing where no footage is at hand.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch

from samformer.data.annotations import Actor, Keyframe
from samformer.data.ava_csv import write_keyframes
from samformer.dpm.features import DEPTH
from samformer.dpm.model import Calibration, Model, Shape, Template
from samformer.dpm.pyramid import LAYER_RATIO, Layer, Pyramid
from samformer.dpm.tree import BODY_CELLS, LIMB_CELLS, Parts, Tree
from tests.videos import write_video

CPU = torch.device("cpu")
CLIP_SIZE = (144, 112)


@dataclass(frozen=True)
class Act:
    """Two people around (x, y). The doer is on the left, or with `side` -1 on the right."""

    label: str
    start_s: float
    end_s: float
    x: float = 72
    y: float = 56
    height: float = 88
    side: int = 1

    def strokes(self, time_s):
        """For each person, (lines, 2, 2) in pixels. The first line is the head."""
        on = np.clip(min(time_s - self.start_s, self.end_s - time_s) / 0.2, 0, 1)
        swing, people = 0.06 * on * np.sin(time_s * 14), []
        for doer, facing in ((True, self.side), (False, -self.side)):
            arm, leg = on * (self.label == "shake"), on * (self.label == "kick" and doer)
            hand, foot = (
                (0.08 + 0.3 * arm, 0.05 - 0.2 * arm + swing * arm),
                (0.06 + 0.55 * leg, 0.5 - (0.45 + swing) * leg),
            )
            lines = [
                [(0, -0.44), (0, -0.4)],
                [(0, -0.3), (0, 0.05)],
                [(0, -0.27), hand],
                [(0, 0.05), foot],
                [(0, 0.05), (-0.06, 0.5)],
            ]
            people.append((np.array(lines) - (0.4, 0)) * (facing, 1) * self.height + (self.x, self.y))
        return people

    def boxes(self, time_s):
        margin = 0.06 * self.height
        return np.array([[*(s.min((0, 1)) - margin), *(s.max((0, 1)) + margin)] for s in self.strokes(time_s)])


def film(path, acts, size, duration_s, rate=30, seed=0):
    noise = np.random.default_rng(seed).integers(120, 200, (size[1] // 8, size[0] // 8, 3), np.uint8)
    ground = cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC)

    def picture(time_s):
        pixels = ground.copy()
        for act in acts:
            for lines in act.strokes(time_s):
                for number, (a, b) in enumerate(lines.round().astype(int).tolist()):
                    cv2.line(
                        pixels, a, b, (30, 30, 60), round(act.height * (0.13 if number < 2 else 0.06)), cv2.LINE_AA
                    )
        return pixels

    frames = (picture(number / rate) for number in range(round(duration_s * rate)))
    return write_video(path, frames, rate, options={"preset": "ultrafast"})


def clip_act(label, number):
    return Act(label, 0.5, 2.0, x=70 + 2 * number, height=84 + 3 * number, side=(-1) ** number)


def clip_folder(folder, counts):
    """Clips of 2.5 s with margins of 0.5 s, and the people.csv that spares them the detector."""
    keyframes = []
    for label, count in counts.items():
        for number in range(count):
            act, name = clip_act(label, number), f"{label}/{number}.mp4"
            film(folder / name, [act], CLIP_SIZE, 2.5, seed=len(keyframes))
            for time_s in np.arange(0, 2.5, 0.125).tolist():
                boxes = (act.boxes(time_s) / (CLIP_SIZE * 2)).clip(0, 1).tolist()
                people = tuple(Actor(tuple(box), person_id=id) for id, box in enumerate(boxes))
                keyframes.append(Keyframe(name, time_s, people, actions_known=False, groups_known=False))
    write_keyframes(folder / "people.csv", keyframes)
    return folder


def random_tree(seed, limbs=2):
    generator = torch.Generator().manual_seed(seed)

    def parts(count, cells):
        filters = torch.randn(count, DEPTH, *cells, generator=generator) / 50
        springs = (torch.rand(count, 4, 2, generator=generator) - torch.tensor([0.5, 0])) / 10
        return Parts(filters, torch.randint(-2, 3, (count, 2), generator=generator), springs)

    return Tree(parts(2, BODY_CELLS), parts(2 * limbs, LIMB_CELLS), -0.3)


def random_model(edge=0.0):
    shape, calibration = Shape(((-4, -5, 0, 5), (0, -5, 4, 5))), Calibration(1, 0, edge, -100)
    trees = {label: (random_tree(seed, 4), random_tree(seed + 2).without_limbs()) for seed, label in enumerate("ab")}
    return Model([Template(label, *both, shape, calibration) for label, both in trees.items()])


def random_pyramid(times, sizes):
    generator = torch.Generator().manual_seed(9)

    def maps(height, width):
        return torch.rand(times, DEPTH, height, width, generator=generator)

    return Pyramid([Layer(maps(h, w), maps(2 * h, 2 * w), 8 * LAYER_RATIO**n) for n, (h, w) in enumerate(sizes)], 1.0)


if __name__ == "__main__":
    clip_folder(Path(sys.argv[1], "clips"), {"shake": 4, "kick": 4, "none": 2})
    both = [Act("shake", 3, 8, 190, 220, height=220), Act("kick", 12, 16, 520, 280, height=190, side=-1)]
    film(Path(sys.argv[1], "scene.mp4"), both, (720, 480), 20)
