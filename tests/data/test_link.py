import pytest

from samformer.data.annotations import Actor, Keyframe
from samformer.data.link import link

STAND, FIGHT, WATCH = 12, 64, 80


def keyframe(*actions, video="film", time_s=902.0):
    people = tuple(Actor((n / 10, 0, n / 10 + 0.1, 1), frozenset({action}), n) for n, action in enumerate(actions))
    return Keyframe(video, time_s, people, groups_known=False)


@pytest.mark.parametrize(
    ("actions", "fate"),
    [
        ((), "dropped"),
        ((FIGHT,), "dropped"),
        ((FIGHT, WATCH), "linked"),
        ((FIGHT, FIGHT, WATCH), "left"),
        ((FIGHT, 63), "left"),
        ((STAND, STAND), "left"),
    ],
)
def test_the_number_of_interacting_people_decides(actions, fate):
    linking = link([keyframe(*actions), keyframe(FIGHT, time_s=903.0)])
    assert getattr(linking, fate)[0].time_s == 902
    assert [frame.groups_known for frame in linking.keyframes] == {"linked": [True], "left": [False]}.get(fate, [])


def test_a_bystander_stays_outside_the_pair():
    [linked] = link([keyframe(FIGHT, STAND, WATCH)]).linked
    assert linked.groups == [[0, 2]]


def test_videos_without_interactions_are_dropped_whole():
    linking = link([keyframe(STAND, STAND, video="calm"), keyframe(FIGHT, FIGHT)])
    assert linking.dropped_videos == {"calm"}
    assert [frame.video for frame in linking.keyframes] == ["film"]


def test_an_annotator_is_not_overruled():
    apart = Keyframe("film", 902.0, keyframe(WATCH, WATCH).people, groups_known=True)
    assert link([apart]).keyframes == [apart]
