"""Which keyframes are skipped, linked or queued."""

from collections.abc import Collection
from dataclasses import replace

from samformer.annotate.cases import Status
from samformer.annotate.films import Film
from samformer.data.annotations import Keyframe
from samformer.data.link import INTERACTION_CLASSES, link

Routed = list[tuple[Keyframe, Status]]


def route(film: Film, classes: Collection[int], queue_all: bool) -> Routed:
    """The keyframes in order. None at all for a CSV's video without interactions, which the paper discards."""
    if queue_all:
        return [(k, Status.kept) if k.groups_known else _queued(k) for k in film.keyframes]
    if film.model is not None:
        return [_route_guess(keyframe, film.guesses[keyframe.time_s], classes) for keyframe in film.keyframes]
    linking = link(film.keyframes, classes or INTERACTION_CLASSES)
    if linking.dropped_videos:
        return []
    routed = [(keyframe, Status.skipped) for keyframe in linking.dropped]
    routed += [(keyframe, Status.kept) for keyframe in linking.kept]
    routed += [(keyframe, Status.linked) for keyframe in linking.linked]
    return sorted(routed + [_queued(keyframe) for keyframe in linking.left], key=lambda pair: pair[0].time_s)


def _route_guess(keyframe: Keyframe, guess: Keyframe, classes: Collection[int]) -> tuple[Keyframe, Status]:
    """A model gives a kick to the kicker alone, so two with an action are a pair only if it grouped just them."""
    if len(keyframe.people) < 2:
        return keyframe, Status.skipped
    linked = link([keyframe], classes or {action for actor in keyframe.people for action in actor.actions}).linked
    return (linked[0], Status.linked) if linked and linked[0].groups == guess.groups else _queued(keyframe)


def _queued(keyframe: Keyframe) -> tuple[Keyframe, Status]:
    people = tuple(actor if actor.group_id is None else replace(actor, group_id=None) for actor in keyframe.people)
    return replace(keyframe, people=people), Status.queued
