"""Scenes as training examples: from their pixels, or from features cached on disk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch.utils.data import Dataset, DistributedSampler

from samformer.data.annotations import Keyframe
from samformer.files import name_for, whole_file
from samformer.model.clips import Batch, Clip, stack_pixels
from samformer.model.parts import Function
from samformer.model.samformer import SaMFormer
from samformer.model.spec import ModelSpec
from samformer.model.weights import weights_digest
from samformer.progress import with_progress
from samformer.train.scenes import Scene, Scenes
from samformer.train.targets import Target

DRAWING_VERSION = 1
"""Raise this when the same scene comes to be drawn differently, so that old features are not used."""


@dataclass
class Example:
    number: int
    clip: Clip
    truth: list[Keyframe]


@dataclass
class Lesson:
    """A batch of examples."""

    numbers: list[int]
    batch: Batch
    targets: list[Target]
    truths: list[list[Keyframe]]

    def to(self, device: torch.device) -> Lesson:
        return Lesson(self.numbers, self.batch.to(device), [t.to(device) for t in self.targets], self.truths)

    def pin_memory(self) -> Lesson:
        return replace(self, batch=self.batch.pin_memory())


class FeatureCache:
    """A file for each scene: the frozen ResNet's features of its Slow pictures, and its Fast pictures."""

    def __init__(self, folder: Path, model: SaMFormer) -> None:
        self.folder, self.spec = folder, model.spec
        self.settings = DRAWING_VERSION, model.spec.sampling, weights_digest(*model.backbone.slow_stages())

    def fill(self, scenes: Scenes, encode: Function) -> None:
        missing = [scene for scene in map(scenes.scene, range(len(scenes))) if not self._path(scene).exists()]
        for scene in with_progress(missing, "Caching features"):
            self._write(scene, encode)

    def clip(self, scene: Scene, keyframe: int) -> Clip:
        with safe_open(self._path(scene), "pt") as file:
            slow, fast = (file.get_tensor(name)[file.get_tensor(f"{name}_at")[keyframe]] for name in ("slow", "fast"))
            width, height = file.get_tensor("size").tolist()
        return Clip(slow.float(), fast, (width, height))

    def _write(self, scene: Scene, encode: Function) -> None:
        sampling = self.spec.sampling
        shown, windows = scene.view(sampling.offsets_s)
        size = sampling.input_size(shown)
        tensors = {"size": torch.tensor(size)}
        pathways = ("slow", sampling.slow_offsets_s, size), ("fast", sampling.fast_offsets_s, self.spec.fast_size(size))
        for name, offsets_s, pathway_size in pathways:
            clips = [window.at(offsets_s) for window in windows]
            pictures = list(dict.fromkeys(picture for clip in clips for picture in clip))
            tensors[name] = stack_pixels(pictures, pathway_size)
            tensors[f"{name}_at"] = torch.tensor([list(map(pictures.index, clip)) for clip in clips], dtype=torch.long)
        encoded = encode([[pixels] for pixels in tensors["slow"].permute(0, 2, 3, 1).numpy()])
        tensors["slow"] = torch.stack([features for (features,) in encoded]).bfloat16()
        with whole_file(self._path(scene)) as scratch:
            scratch.write_bytes(save({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}))

    def _path(self, scene: Scene) -> Path:
        return self.folder / f"{name_for(self.settings, scene)}.safetensors"


class Examples(Dataset[Example]):
    """Every keyframe of some scenes. Numbers from `len` upwards draw new variations, unless features are cached."""

    def __init__(self, sources: Sequence[Scenes], spec: ModelSpec, cache: FeatureCache | None = None) -> None:
        self.sources, self.spec, self.cache = sources, spec, cache

    def __len__(self) -> int:
        return sum(len(scenes) * scenes.keyframes for scenes in self.sources)

    def __getitem__(self, index: int) -> Example:
        epoch, number = divmod(index, len(self))
        for scenes in self.sources:
            if number < len(scenes) * scenes.keyframes:
                break
            number -= len(scenes) * scenes.keyframes
        number, keyframe = divmod(number, scenes.keyframes)
        scene = scenes.scene(number if self.cache else number + epoch * len(scenes))
        clip = self.cache.clip(scene, keyframe) if self.cache else self._drawn(scene, keyframe)
        return Example(index, clip, scene.truth(keyframe))

    def collate(self, examples: Sequence[Example]) -> Lesson:
        truths = [example.truth for example in examples]
        targets = [Target.of(truth, list(self.spec.labels)) for truth in truths]
        return Lesson([e.number for e in examples], Batch.of([e.clip for e in examples]), targets, truths)

    def _drawn(self, scene: Scene, keyframe: int) -> Clip:
        sampling = self.spec.sampling
        shown, windows = scene.view(sampling.offsets_s)
        size, window = sampling.input_size(shown), windows[keyframe]
        fast = stack_pixels(window.at(sampling.fast_offsets_s), self.spec.fast_size(size))
        return Clip(stack_pixels(window.at(sampling.slow_offsets_s), size), fast, size)


class EpochSampler(DistributedSampler[int]):
    """An order and variations that depend on the seed and the epoch alone, so that a resumed run repeats them."""

    def __init__(self, examples: Examples, processes: int, rank: int, seed: int) -> None:
        super().__init__(examples, processes, rank, seed=seed)
        self.count = len(examples)

    def __iter__(self) -> Iterator[int]:
        return (self.epoch * self.count + index for index in super().__iter__())
