import numpy as np
import pytest

from samformer.data.annotations import Actor, Keyframe
from samformer.train.roles import Event, with_roles

PASSER_BY = Actor((0.0, 0.0, 0.1, 0.2), person_id=9)


def meeting(people=3):
    """Four seconds in which person 5 comes from the right, touches person 7 at 2 s, and leaves."""
    times = np.arange(33) / 8
    walkers = [Actor((x, 0.1, x + 0.2, 0.9), person_id=5) for x in 0.3 + 0.2 * np.abs(times - 2)]
    stander = Actor((0.1, 0.1, 0.3, 0.9), person_id=7)
    return [Keyframe("v", t, (walker, stander, PASSER_BY)[:people]) for t, walker in zip(times, walkers, strict=True)]


@pytest.mark.parametrize(
    ("solo", "main_actor", "doers", "members"),
    [
        (False, "both", {5, 7}, {5, 7}),
        (False, "left", {7}, {5, 7}),
        (False, "right", {5}, {5, 7}),
        (True, "left", {7}, set()),
    ],
)
def test_the_doer_has_the_action_and_both_are_in_the_group(solo, main_actor, doers, members):
    at_contact = with_roles(meeting(), Event(3, solo, main_actor, 0.5))[16]
    assert {actor.person_id for actor in at_contact.people if actor.actions == {3}} == doers
    assert {actor.person_id for actor in at_contact.people if actor.group_id is not None} == members


def test_the_time_around_the_contact_is_unknown_and_the_rest_calm():
    keyframes = with_roles(meeting(), Event(3, False, "both", 0.5))
    marks = "".join("#" if k.groups else "." if k.groups_known else "?" for k in keyframes)
    assert marks == ".........?????#####?????........."


def test_an_interaction_needs_two_people():
    assert with_roles(meeting(people=1), Event(3, False, "both", 0.5)) is None


def test_in_the_wind_up_the_doer_may_have_the_action_and_nobody_another():
    wind_up = with_roles(meeting(), Event(3, False, "right", 0.5))[11]
    assert {actor.person_id: actor.possible for actor in wind_up.people} == {5: {3}, 7: set(), 9: set()}
