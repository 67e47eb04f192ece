"""From a clip's one label to who has the action, who is in the group, and when."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samformer.boxes import centre, overlap, size
from samformer.data.annotations import Keyframe

CONTACT_S = 0.3
"""An interaction is surely on this long before and after its people are nearest."""
DOUBT_S = 0.9
"""Out to here lie wind-up and aftermath, where the action may be on, but no other. Further out, nothing happens."""


@dataclass(frozen=True)
class Event:
    """What a clip shows. It starts `margin_s` into the clip, and ends that long before the end."""

    action: int
    solo: bool
    main_actor: str
    margin_s: float


def without_interaction(keyframes: Sequence[Keyframe]) -> list[Keyframe]:
    return [replace(keyframe, actions_known=True, groups_known=True) for keyframe in keyframes]


def with_roles(keyframes: Sequence[Keyframe], event: Event) -> list[Keyframe] | None:
    """None if the clip does not show the people that its event needs."""
    times = np.array([keyframe.time_s for keyframe in keyframes])
    during = (times >= event.margin_s) & (times <= times[-1] - event.margin_s)
    cast = _leading_people([k for k, inside in zip(keyframes, during, strict=True) if inside], event.solo)
    doers = {"both": cast[:1] if event.solo else cast, "left": cast[:1], "right": cast[-1:]}[event.main_actor]
    if len(cast) < (1 if event.solo else 2):
        return None
    peak = during & (_middle(times) if event.solo else _nearest(keyframes, cast, during))
    if not peak.any():
        return None
    away_s = np.abs(times[:, None] - times[peak]).min(1)
    sure, idle = during & (away_s <= CONTACT_S), ~during | (away_s > DOUBT_S)
    group = [] if event.solo else cast
    return [
        _acting(keyframe, event.action, doers, group) if on else _resting(keyframe, event.action, doers, off)
        for keyframe, on, off in zip(keyframes, sure.tolist(), idle.tolist(), strict=True)
    ]


def _leading_people(keyframes: Sequence[Keyframe], solo: bool) -> list[int]:
    """The two who are in view largest and longest, from left to right as they first stand."""
    presence: Counter[int] = Counter()
    first_x: dict[int, float] = {}
    for actor in (actor for keyframe in keyframes for actor in keyframe.people):
        presence[actor.person_id] += size(np.array(actor.box))[1] ** 2
        first_x.setdefault(actor.person_id, centre(np.array(actor.box))[0])
    leading = presence.most_common(2)
    # Someone who acts alone may be the only one in the clip, but for passers-by.
    least = 0.7 * leading[0][1] if solo and leading else 0
    return sorted((id for id, amount in leading if amount >= least), key=first_x.__getitem__)


def _middle(times: np.ndarray) -> np.ndarray:
    return np.abs(times / max(times[-1], 1e-3) - 0.52) <= 0.12


def _nearest(keyframes: Sequence[Keyframe], pair: list[int], during: np.ndarray) -> np.ndarray:
    """Where the pair's boxes touch or, if they never do, come nearest."""
    gaps = np.full(len(keyframes), np.nan)
    for index in np.flatnonzero(during).tolist():
        boxes = np.array([actor.box for actor in keyframes[index].people if actor.person_id in pair])
        if len(boxes) == 2:
            gaps[index] = max(-overlap(boxes[0], boxes[1])[0] / size(boxes)[:, 0].mean(), 0)
    return gaps <= np.fmin.reduce(gaps) + 0.05


def _resting(keyframe: Keyframe, action: int, doers: list[int], surely: bool) -> Keyframe:
    if surely:
        return replace(keyframe, actions_known=True, groups_known=True)
    people = [replace(a, possible=frozenset([action] if a.person_id in doers else [])) for a in keyframe.people]
    return replace(keyframe, people=tuple(people), actions_known=False, groups_known=False)


def _acting(keyframe: Keyframe, action: int, doers: list[int], group: list[int]) -> Keyframe:
    if not {*doers, *group} <= {actor.person_id for actor in keyframe.people}:
        return keyframe
    people = tuple(
        replace(
            actor,
            actions=frozenset([action] if actor.person_id in doers else []),
            group_id=0 if actor.person_id in group else None,
        )
        for actor in keyframe.people
    )
    return Keyframe(keyframe.video, keyframe.time_s, people)
