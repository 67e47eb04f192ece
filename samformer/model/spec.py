"""Everything about a model but its weights. It travels with them in the checkpoint."""

import math
from dataclasses import field
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt
from pydantic.dataclasses import dataclass

from samformer.video.reader import Size

Share = Annotated[float, Field(ge=0, le=1)]
STRICT = ConfigDict(extra="forbid")
STRIDE = 32


@dataclass(frozen=True, config=STRICT)
class Architecture:
    """The network's shape. The sizes default to DETR's, and must keep to them while `base` is "detr"."""

    backbone: Literal["slowonly", "slowfast"] = "slowonly"
    per_frame: bool = True
    """The Slow ResNet mixes no frames, so all of its work can be shared between clips and cached."""
    encode_all_frames: bool = True
    """As in the paper. Otherwise the transformer gets the keyframe's cells, with the other frames mixed into them."""
    base: Literal["detr"] | None = "detr"
    stem_width: int = 64
    stage_blocks: tuple[int, int, int, int] = (3, 4, 6, 3)
    width: int = 256
    heads: int = 8
    hidden_width: int = 2048
    encoder_layers: int = 6
    decoder_layers: int = 6
    dropout: Share = 0.0
    adapter_rank: int = 0
    region_width: int = 64
    person_queries: int = 100
    group_queries: int = 20
    group_query_kind: Literal["learned", "pairs"] = "learned"
    semantic_merging: Literal["inner_product", "concatenation", "difference"] = "inner_product"
    alpha: Share = 0.6
    learn_alpha: bool = False


@dataclass(frozen=True, config=STRICT)
class Sampling:
    """Which pictures make a clip, and how large they are. Each pathway's middle picture is the keyframe."""

    pixels: PositiveInt = 320 * 512
    slow_frames: PositiveInt = 3
    slow_step_s: PositiveFloat = 0.5
    fast_frames: NonNegativeInt = 0
    fast_step_s: PositiveFloat = 0.125

    @property
    def slow_offsets_s(self) -> tuple[float, ...]:
        return _around_zero(self.slow_frames, self.slow_step_s)

    @property
    def fast_offsets_s(self) -> tuple[float, ...]:
        return _around_zero(self.fast_frames, self.fast_step_s)

    @property
    def offsets_s(self) -> tuple[float, ...]:
        return self.slow_offsets_s + self.fast_offsets_s

    def input_size(self, shown: Size) -> Size:
        """About `pixels` large and of nearly the same shape, in whole cells of the feature map."""
        scale = math.sqrt(self.pixels / (shown[0] * shown[1])) / STRIDE
        return STRIDE * max(round(shown[0] * scale), 1), STRIDE * max(round(shown[1] * scale), 1)


@dataclass(frozen=True, config=STRICT)
class Thresholds:
    """The scores from which a person, a group, a member and an interaction are reported."""

    person: Share = 0.7
    group: Share = 0.3
    member: Share = 0.65
    interaction: Share = 0.6


@dataclass(frozen=True, config=STRICT)
class ModelSpec:
    labels: dict[int, str]
    """Action ids and names, in the order of the model's outputs."""
    solo_labels: tuple[str, ...] = ()
    """One person's actions, which make no interaction."""
    architecture: Architecture = field(default_factory=Architecture)
    sampling: Sampling = field(default_factory=Sampling)
    thresholds: Thresholds = field(default_factory=Thresholds)
    mutual_labels: tuple[str, ...] = ()
    """Actions that all of a group do, such as a hug."""

    def __post_init__(self) -> None:
        slow, fast = self.sampling.slow_frames, self.sampling.fast_frames
        if (self.architecture.backbone == "slowfast") != (fast > 1):
            raise ValueError("fast_frames must be 2 or more for SlowFast, and 0 for SlowOnly")
        if not self.architecture.per_frame and fast % slow:
            raise ValueError(f"fast_frames ({fast}) must be a multiple of slow_frames ({slow})")

    def fast_size(self, input_size: Size) -> Size:
        """The Fast pathway that runs beside a per-frame ResNet takes pictures of half the size."""
        shrink = 2 if self.architecture.per_frame else 1
        return input_size[0] // shrink, input_size[1] // shrink


def _around_zero(count: int, step: float) -> tuple[float, ...]:
    return tuple((index - count // 2) * step for index in range(count))
