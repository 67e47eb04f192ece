"""A keyframe's truth as tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import torch
from torch import Tensor

from samformer.boxes import enclosing
from samformer.data.annotations import Keyframe


@dataclass
class Target:
    """N people and M groups. What is not known of a person is left out of the losses."""

    boxes: Tensor  # (N, 4)
    actions: Tensor  # (N, K)
    actions_known: Tensor  # (N,)
    group_boxes: Tensor  # (M, 4)
    members: Tensor  # (N, M)
    groups_known: Tensor  # (N,)

    @staticmethod
    def of(parts: Sequence[Keyframe], action_ids: Sequence[int]) -> "Target":
        people = [(part, index, actor) for part in parts for index, actor in enumerate(part.people)]
        groups = [(part, group) for part in parts if part.groups_known for group in part.groups]
        actions = [[action in actor.actions for action in action_ids] for _, _, actor in people]
        members = [[part is home and index in group for home, group in groups] for part, index, _ in people]
        group_boxes = [enclosing([part.people[index].box for index in group]) for part, group in groups]
        return Target(
            boxes=torch.tensor([actor.box for _, _, actor in people]).reshape(-1, 4),
            actions=torch.tensor(actions).reshape(len(people), len(action_ids)).float(),
            actions_known=torch.tensor([part.actions_known for part, _, _ in people], dtype=torch.bool),
            group_boxes=torch.tensor(group_boxes).reshape(-1, 4),
            members=torch.tensor(members).reshape(len(people), len(groups)).float(),
            groups_known=torch.tensor([part.groups_known for part, _, _ in people], dtype=torch.bool),
        )

    def to(self, device: torch.device) -> "Target":
        return Target(*(getattr(self, field.name).to(device) for field in fields(self)))
