"""Grouping by a rule on distances, in place of the learned merging."""

from dataclasses import replace

import numpy as np

from samformer.boxes import enclosing
from samformer.detect.nearness import close_pairs
from samformer.result import Frame, Group

REACH = 0.3


def grouped_by_distance(frame: Frame) -> Frame:
    """Close people pair off, the nearest first."""
    groups: list[Group] = []
    for pair in close_pairs(np.array([person.box for person in frame.people]), REACH):
        members = [frame.people[index] for index in pair]
        if not any(person.id in group.members for person in members for group in groups):
            groups.append(Group([person.id for person in members], enclosing([person.box for person in members]), 1.0))
    return replace(frame, groups=groups)
