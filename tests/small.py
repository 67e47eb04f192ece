"""The real architecture, small, and generated scenes that it can learn in a minute."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from PIL import Image, ImageDraw

from samformer.data.annotations import Actor, Keyframe
from samformer.model.clips import Clip
from samformer.model.spec import Architecture, ModelSpec, Sampling
from samformer.video.windows import Window

SIZE = (256, 32)
LABELS = {1: "red", 2: "green"}
COLOURS = {None: (60, 60, 255), 1: (255, 40, 40), 2: (40, 255, 40)}
SMALL = Architecture(
    base=None,
    stem_width=8,
    stage_blocks=(1, 1, 1, 1),
    width=64,
    heads=4,
    hidden_width=128,
    encoder_layers=1,
    decoder_layers=2,
    region_width=16,
    person_queries=8,
    group_queries=4,
)


def small_spec(sampling=None, **architecture):
    fast_frames = 6 if architecture.get("backbone") == "slowfast" else 0
    sampling = sampling or Sampling(pixels=SIZE[0] * SIZE[1], fast_frames=fast_frames)
    return ModelSpec(LABELS, architecture=replace(SMALL, **architecture), sampling=sampling)


@dataclass(frozen=True)
class Lineup:
    """Blocks in a row. Those of one colour are a group, wherever they stand; blue ones are bystanders."""

    people: tuple[Actor, ...]

    def truth(self, keyframe):
        return [Keyframe("lineup", 0.0, self.people)]

    def view(self, offsets_s):
        return SIZE, [Window(0.0, dict.fromkeys(offsets_s, self))]

    def pixels(self, size):
        # Attention carries content, not position, so on a plain wall a query could not tell where it looked.
        image = Image.linear_gradient("L").rotate(90).resize(size).convert("RGB")
        for actor in self.people:
            ImageDraw.Draw(image).rectangle(list(np.multiply(actor.box, size * 2)), COLOURS[actor.group_id])
        return np.asarray(image)


class Lineups:
    """A red pair, a green group of three and one or two bystanders, shuffled, so that group boxes hold strangers."""

    keyframes = 1

    def __init__(self, count, seed):
        self.count, self.seed = count, seed

    def __len__(self):
        return self.count

    def scene(self, number):
        rng = np.random.default_rng([self.seed, number])
        groups = [1, 1, 2, 2, 2, *[None] * rng.integers(1, 3)]
        people = []
        for person, (group, slot) in enumerate(zip(groups, rng.permutation(8), strict=False)):
            left, top = (slot + rng.uniform(0.1, 0.2)) / 8, rng.uniform(0.05, 0.15)
            box = (float(left), top, float(left) + 0.7 / 8, top + 0.8)
            people.append(Actor(box, frozenset([group] if group else []), person, group))
        return Lineup(tuple(people))


def random_clip(spec, size):
    def noise(frames, width, height):
        return torch.randint(256, (frames, 3, height, width), dtype=torch.uint8)

    return Clip(noise(spec.sampling.slow_frames, *size), noise(spec.sampling.fast_frames, *spec.fast_size(size)), size)


def stirred(model, spread=0.05):
    """With noise on every weight, so that the paths that start shut are open, as after training."""
    generator = torch.Generator().manual_seed(0)
    for weights in model.parameters():
        weights.data += spread * torch.randn(weights.shape, generator=generator)
    return model.eval()
