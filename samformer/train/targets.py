"""A keyframe's truth as tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import torch
from torch import Tensor

from samformer.boxes import enclosing
from samformer.data.annotations import Actor, Keyframe


@dataclass
class Target:
    """N people and M groups. What is not known of a person is left out of the losses."""

    boxes: Tensor  # (N, 4)
    actions: Tensor  # (N, K)
    actions_known: Tensor  # (N, K)
    group_boxes: Tensor  # (M, 4)
    members: Tensor  # (N, M)
    groups_known: Tensor  # (N,)
    boxes_sure: Tensor  # ()
    one_of: Tensor  # (S, N, K): in each of these sets, at least one person has at least one action

    @staticmethod
    def of(parts: Sequence[Keyframe], action_ids: Sequence[int]) -> Target:
        people = [(part, index, actor) for part in parts for index, actor in enumerate(part.people)]
        groups = [(part, group) for part in parts if part.groups_known for group in part.groups]
        actions = [[action in actor.actions for action in action_ids] for _, _, actor in people]
        members = [[part is home and index in group for home, group in groups] for part, index, _ in people]
        group_boxes = [enclosing([part.people[index].box for index in group]) for part, group in groups]
        known = [[_is_known(part, actor, action) for action in action_ids] for part, _, actor in people]
        is_known = torch.tensor(known, dtype=torch.bool).reshape(len(people), len(action_ids))
        is_member = torch.tensor(members, dtype=torch.bool).reshape(len(people), len(groups))
        narrowed = torch.tensor([actor.possible is not None for _, _, actor in people], dtype=torch.bool)
        one_of = is_member.T[..., None] & narrowed[:, None] & ~is_known
        return Target(
            boxes=torch.tensor([actor.box for _, _, actor in people]).reshape(-1, 4),
            actions=torch.tensor(actions).reshape(len(people), len(action_ids)).float(),
            actions_known=is_known,
            group_boxes=torch.tensor(group_boxes).reshape(-1, 4),
            members=is_member.float(),
            groups_known=torch.tensor([_is_placed(part, actor) for part, _, actor in people], dtype=torch.bool),
            boxes_sure=torch.tensor(all(part.boxes_sure for part in parts)),
            one_of=one_of[one_of.flatten(1).any(1)],
        )

    def to(self, device: torch.device) -> Target:
        return Target(*(getattr(self, field.name).to(device) for field in fields(self)))


def _is_known(part: Keyframe, actor: Actor, action: int) -> bool:
    return part.actions_known or (actor.possible is not None and action not in actor.possible)


def _is_placed(part: Keyframe, actor: Actor) -> bool:
    """Someone outside the labelled groups who may yet have an action may be in another group."""
    return part.groups_known and not (actor.possible and actor.group_id is None)
