"""The score, box, action and membership losses, on every decoder layer."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from samformer.boxes import iof
from samformer.model.samformer import Prediction
from samformer.train.matcher import box_cost, match
from samformer.train.targets import Target

NOBODY_WEIGHT = 0.1
"""DETR's weight for queries without a person. Keeping it keeps the meaning of its scores."""
INSIDE = 0.7


def losses(prediction: Prediction, targets: Sequence[Target]) -> dict[str, Tensor]:
    """Each loss, averaged over the layers and over the people or groups of the batch."""
    clips = [_clip_losses(prediction[:, index], target) for index, target in enumerate(targets)]
    # At least one a clip, so that a batch of nearly empty keyframes does not take a huge step.
    people = max(sum(len(target.boxes) for target in targets), len(targets))
    groups = max(sum(len(target.group_boxes) for target in targets), len(targets))
    layers = len(prediction.person_logits)
    return {
        name: torch.stack([clip[name] for clip in clips]).sum() / layers / (groups if "group" in name else people)
        for name in clips[0]
    }


def _clip_losses(found: Prediction, target: Target) -> dict[str, Tensor]:
    """Sums over the layers. People and groups beyond the number of queries are left out."""
    n, m = found.person_logits.shape[1], found.group_logits.shape[1]
    boxes, group_boxes, members = target.boxes[:n], target.group_boxes[:m], target.members[:n, :m]
    layer = torch.arange(len(found.person_logits), device=boxes.device)[:, None]
    people = layer, match(found.person_logits, found.person_boxes, boxes)
    groups = layer, match(found.group_logits, found.group_boxes, group_boxes)
    pairs = layer[..., None], people[1][..., None], groups[1][:, None]
    nobody = torch.full_like(found.person_logits, NOBODY_WEIGHT)
    actions = found.action_logits[people]
    return {
        "person_score": _score_loss(found.person_logits, people, nobody) * target.boxes_sure,
        "person_box": box_cost(found.person_boxes[people], boxes).sum() * target.boxes_sure,
        "action": _binary_loss(actions, target.actions[:n], target.actions_known[:n])
        + one_of_loss(actions, target.one_of[:, :n]),
        "group_score": _score_loss(found.group_logits, groups, _surely_no_group(found.group_boxes, target)),
        "group_box": box_cost(found.group_boxes[groups], group_boxes).sum(),
        "membership": membership_loss(found.member_logits[pairs], found.similarity[pairs], members),
    }


def one_of_loss(logits: Tensor, sets: Tensor) -> Tensor:
    """The best of each set must be true: (L, N, K), (S, N, K)."""
    best = [logits[:, chosen].amax(1) for chosen in sets if chosen.any()]
    return F.softplus(-torch.stack(best)).sum() if best else logits.new_zeros(())


def membership_loss(logits: Tensor, similarity: Tensor, members: Tensor) -> Tensor:
    """On θ, and on θ̂, which trains α where it is learned: (L, N, M), (L, N, M), (N, M)."""
    blended = torch.logit(similarity.clamp(1e-3, 1 - 1e-3))
    return _binary_loss(logits, members) + _binary_loss(blended, members)


def _score_loss(logits: Tensor, matched: tuple[Tensor, Tensor], unmatched_weights: Tensor) -> Tensor:
    is_matched = torch.zeros_like(logits).index_put_(matched, logits.new_ones(()))
    return _binary_loss(logits, is_matched, is_matched.maximum(unmatched_weights))


def _surely_no_group(group_boxes: Tensor, target: Target) -> Tensor:
    """1 for each unmatched query that is known to be wrong; 0 where it may have found a group that nobody labelled."""
    unknown = target.boxes[~target.groups_known]
    if len(unknown) == len(target.boxes) > 1:
        return group_boxes.new_zeros(group_boxes.shape[:2])
    return ((iof(unknown, group_boxes.detach()[:, :, None]) > INSIDE).sum(-1) < 2).float()


def _binary_loss(logits: Tensor, truth: Tensor, weights: Tensor | float = 1.0) -> Tensor:
    return (weights * F.binary_cross_entropy_with_logits(logits, truth.expand_as(logits), reduction="none")).sum()
