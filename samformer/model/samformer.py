"""SaMFormer: encode a clip, split it into people and groups, and merge the two."""

from dataclasses import dataclass, fields

import numpy as np
import torch
from einops import rearrange
from torch import Tensor, nn

from samformer.boxes import centre, size
from samformer.model.actions import ActionHead, Found
from samformer.model.backbone import FeatureMaps, build_backbone
from samformer.model.clips import Batch
from samformer.model.heads import RARE_LOGIT, BoxHead, Mlp, PersonScore
from samformer.model.merging import Merging
from samformer.model.parts import Answer
from samformer.model.positions import Positions
from samformer.model.queries import GroupQueries, LearnedQueries, PairQueries, People
from samformer.model.regions import RegionFeatures, RegionMap
from samformer.model.spec import STRIDE, ModelSpec
from samformer.model.transformer import Decoder, Encoder


@dataclass
class Prediction:
    """Every field starts with (L, B): the decoder layers (outside training, the last alone) and the clips.

    Boxes are corners, as fractions of the unpadded picture.
    """

    person_logits: Tensor  # (P,)
    person_boxes: Tensor  # (P, 4)
    action_logits: Tensor  # (P, K)
    group_logits: Tensor  # (G,)
    group_boxes: Tensor  # (G, 4)
    member_logits: Tensor  # (P, G): the logit of θ
    similarity: Tensor  # (P, G): θ̂

    def __getitem__(self, index: int | tuple[int | slice, int]) -> Prediction:
        return Prediction(*(getattr(self, field.name)[index] for field in fields(self)))

    def answer(self) -> Answer[Tensor]:
        """The last layer's, for each clip."""
        people, actions, groups = (x[-1].sigmoid() for x in (self.person_logits, self.action_logits, self.group_logits))
        return Answer(people, self.person_boxes[-1].clamp(0, 1), actions, groups, self.similarity[-1])

    def answers(self) -> list[Answer[np.ndarray]]:
        return [Answer(*arrays) for arrays in zip(*(x.float().cpu().numpy() for x in self.answer()), strict=True)]


class Neck(nn.Module):
    """Reduces the backbone's channels to tokens. What reads the Fast pathway or other frames starts at zero."""

    def __init__(self, slow_width: int, fast_width: int, width: int) -> None:
        super().__init__()
        self.projection = nn.Linear(slow_width, width)
        self.lateral = Mlp(fast_width, width).starting_at(0) if fast_width else None
        self.temporal = nn.Conv3d(width, width, (3, 1, 1), padding=(1, 0, 0), bias=False)
        nn.init.zeros_(self.temporal.weight)

    def forward(self, maps: FeatureMaps) -> Tensor:
        x = self.projection(maps.slow)
        if self.lateral is not None:
            x = x + self.lateral(maps.fast)
        return x + rearrange(self.temporal(rearrange(x, "b t h w d -> b d t h w")), "b d t h w -> b t h w d")


class SaMFormer(nn.Module):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        self.spec = spec
        shape, offsets_s = spec.architecture, spec.sampling.slow_offsets_s
        width, frames, keyframe = shape.width, len(offsets_s), offsets_s.index(0)
        self.encoded = slice(None) if shape.encode_all_frames else slice(keyframe, keyframe + 1)
        encoded_s = offsets_s[self.encoded]

        self.backbone = build_backbone(spec)
        self.neck = Neck(self.backbone.slow_width, self.backbone.fast_width, width)
        self.positions = Positions(width, encoded_s)
        self.encoder = Encoder(shape, len(encoded_s))
        channels = self.backbone.slow_width + self.backbone.fast_width
        self.region_map = RegionMap(channels, shape.region_width)

        self.person_queries = nn.Embedding(shape.person_queries, width)
        self.person_decoder = Decoder(shape, len(encoded_s), encoded_s.index(0))
        self.person_regions = RegionFeatures(shape.region_width, frames, width)
        self.person_score = PersonScore(width)
        self.person_box = BoxHead(width)
        self.actions = ActionHead(shape, channels, frames, len(spec.labels))

        anchored = shape.group_query_kind == "pairs"
        self.group_queries = (PairQueries if anchored else LearnedQueries)(shape.group_queries, width)
        self.group_decoder = Decoder(shape, len(encoded_s), encoded_s.index(0))
        self.group_regions = RegionFeatures(shape.region_width, frames, width)
        self.group_score = Mlp(width, width, 1).starting_at(RARE_LOGIT)
        self.group_box = Mlp(width, width, 4).starting_at(0) if anchored else BoxHead(width)
        self.merging = Merging(shape)
        for module in self.modules():
            if isinstance(module, nn.Conv3d):
                module.to(memory_format=torch.channels_last_3d)

    def forward(self, batch: Batch) -> Prediction:
        maps = self._feature_maps(batch)
        valid = _valid_cells(batch.sizes, *maps.slow.shape[2:4])
        cells = (batch.sizes / STRIDE).repeat(1, 2)[:, None]
        memory = self.encoder(self.neck(maps)[:, self.encoded], self.positions(valid), valid)
        features = torch.cat([maps.slow, maps.fast], dim=-1)
        local = self.region_map(features)
        layers = slice(None) if self.training else slice(-1, None)

        positions = self.person_queries.weight.expand(len(valid), -1, -1)
        people = self.person_decoder(torch.zeros_like(positions), positions, memory)[layers].float()
        with _full_precision(people):
            person_logits, person_boxes = self.person_score(people), self.person_box(people)
        found = person_boxes[-1].detach() * cells
        people = people + self.person_regions(local, valid, found)

        queries = self.group_queries(People(people[-1], positions, person_logits[-1].detach().sigmoid(), found))
        groups = self.group_decoder(queries.content, queries.positions, memory)[layers].float() + queries.content
        with _full_precision(groups):
            group_boxes = self._group_boxes(groups, queries, cells)
        around = group_boxes[-1].detach() * cells
        groups = groups + self.group_regions(local, valid, around)

        with _full_precision(groups):
            group_logits = self.group_score(groups)[..., 0]
            member_logits = self.merging.logits(people, groups, queries.anchors)
            similarity = self.merging.blend(member_logits, person_boxes, group_boxes)
        belonging = (member_logits[-1].sigmoid() * group_logits[-1, :, None].sigmoid()).detach()
        actions = self.actions(features, valid, Found(people, found), Found(groups, around), belonging)
        return Prediction(person_logits, person_boxes, actions, group_logits, group_boxes, member_logits, similarity)

    def train(self, mode: bool = True) -> SaMFormer:
        """A frozen batch norm keeps its statistics too."""
        super().train(mode)
        for module in self.modules():
            if isinstance(module, nn.BatchNorm3d) and not module.weight.requires_grad:
                module.eval()
        return self

    def _feature_maps(self, batch: Batch) -> FeatureMaps:
        slow = batch.slow
        if slow.dtype == torch.uint8:
            slow = self.backbone.per_frame(slow.flatten(0, 1)).unflatten(0, slow.shape[:2])
        return self.backbone(slow, batch.fast)

    def _group_boxes(self, groups: Tensor, queries: GroupQueries, cells: Tensor) -> Tensor:
        if queries.boxes is None:
            return self.group_box(groups)
        # The head scales the distance from the middle of the pair's box to each of its sides.
        reach = size(queries.boxes).repeat(1, 1, 2) / 2 * self.group_box(groups).tanh().exp()
        middle = centre(queries.boxes)
        return torch.cat([middle - reach[..., :2], middle + reach[..., 2:]], dim=-1) / cells


def _valid_cells(sizes: Tensor, height: int, width: int) -> Tensor:
    """(B, 2) pixel sizes -> (B, h, w), false on padding."""
    rows, columns = (STRIDE * torch.arange(count, device=sizes.device) for count in (height, width))
    return (rows < sizes[:, 1:])[:, :, None] & (columns < sizes[:, :1])[:, None]


def _full_precision(like: Tensor) -> torch.autocast:
    """bfloat16 would place a box only to 1/256 of the picture."""
    return torch.autocast(like.device.type, enabled=False)
