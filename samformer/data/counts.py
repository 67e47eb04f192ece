"""How much of what a dataset holds."""

from collections import Counter
from dataclasses import dataclass

from samformer.data.dataset import Dataset


@dataclass(frozen=True)
class Counts:
    """`by_class` counts people, and lists empty classes too; `by_group_size` counts groups."""

    totals: dict[str, int]
    by_class: dict[str, int]
    by_group_size: dict[int, int]


def count(dataset: Dataset) -> Counts:
    keyframes = dataset.keyframes
    people = [actor for keyframe in keyframes for actor in keyframe.people]
    actions = Counter(action for actor in people for action in actor.actions)
    sizes = Counter(len(group) for keyframe in keyframes for group in keyframe.groups)
    totals = {
        "videos": len(dataset.videos),
        "keyframes": len(keyframes),
        "keyframes without people": sum(not keyframe.people for keyframe in keyframes),
        "keyframes with actions unknown": sum(not keyframe.actions_known for keyframe in keyframes),
        "keyframes with groups unknown": sum(not keyframe.groups_known for keyframe in keyframes),
        "people": len(people),
        "groups": sizes.total(),
    }
    by_class = {f"{action} {name}": actions[action] for action, name in dataset.labels.items()}
    return Counts(totals, by_class, dict(sorted(sizes.items())))
