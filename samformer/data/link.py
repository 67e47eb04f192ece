"""The paper's rules for the groups that follow from AVA's action labels alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from samformer.data.annotations import Keyframe

INTERACTION_CLASSES = range(64, 81)


@dataclass
class Linking:
    """What became of each keyframe. `kept` had their groups already; `left` need an annotator."""

    dropped_videos: set[str]
    dropped: list[Keyframe] = field(default_factory=list)
    kept: list[Keyframe] = field(default_factory=list)
    linked: list[Keyframe] = field(default_factory=list)
    left: list[Keyframe] = field(default_factory=list)

    @property
    def keyframes(self) -> list[Keyframe]:
        """All that were not dropped, by video and time."""
        return sorted(self.kept + self.linked + self.left, key=lambda keyframe: (keyframe.video, keyframe.time_s))


def link(keyframes: Sequence[Keyframe], classes: Collection[int] = INTERACTION_CLASSES) -> Linking:
    """Drop videos without interactions and keyframes of fewer than two people; link where exactly two interact."""
    with_interactions = {keyframe.video for keyframe in keyframes if _interacting(keyframe, classes) or keyframe.groups}
    linking = Linking(dropped_videos={keyframe.video for keyframe in keyframes} - with_interactions)
    for keyframe in keyframes:
        if keyframe.video in linking.dropped_videos or len(keyframe.people) < 2:
            linking.dropped.append(keyframe)
        elif keyframe.groups_known:
            linking.kept.append(keyframe)
        elif len(pair := _interacting(keyframe, classes)) == 2:
            linking.linked.append(_with_group(keyframe, pair))
        else:
            linking.left.append(keyframe)
    return linking


def _interacting(keyframe: Keyframe, classes: Collection[int]) -> list[int]:
    return [index for index, actor in enumerate(keyframe.people) if not actor.actions.isdisjoint(classes)]


def _with_group(keyframe: Keyframe, members: list[int]) -> Keyframe:
    people = (replace(actor, group_id=0 if index in members else None) for index, actor in enumerate(keyframe.people))
    return replace(keyframe, people=tuple(people), groups_known=True)
