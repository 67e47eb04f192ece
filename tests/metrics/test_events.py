import pytest

from samformer.data.annotations import Actor, Keyframe
from samformer.data.events import Event
from samformer.metrics.events import Verdict, find_events, judge_clip, roc_auc
from samformer.result import Frame, Interaction, ModelInfo, Person, Result, TimedBox, VideoInfo

BOXES = {1: (0, 0, 20, 100), 2: (30, 0, 50, 100), 3: (70, 0, 90, 100), 4: (1, 0, 21, 100), 5: (55, 0, 65, 20)}
KICKER, KICKED = Actor((0, 0, 0.2, 1), frozenset([3]), 7, 0), Actor((0.3, 0, 0.5, 1), person_id=8, group_id=0)
TRUTH = [Keyframe("clip", 1.0, (KICKER, KICKED, Actor((0.7, 0, 0.9, 1), person_id=9)))]


def kick(people=(1, 2), doers=(1,), score=0.9, label="kick"):
    return Interaction(label, score, 0.75, 1.25, list(people), list(doers), [TimedBox(1.0, (0, 0, 50, 100))])


def result(*interactions):
    frame = Frame(1.0, [Person(id, box, 1.0, {}) for id, box in BOXES.items()], [])
    return Result(VideoInfo("clip", 100, 100, 2.0), ModelInfo("any", []), [frame], list(interactions))


@pytest.mark.parametrize(
    ("interactions", "verdict"),
    [
        ([], Verdict()),
        ([kick(label="hug", score=0.5), kick()], Verdict("kick", True, True)),
        ([kick(doers=[2])], Verdict("kick", True, False)),
        ([kick(people=[1, 3])], Verdict("kick", False, True)),  # With the bystander.
        ([kick(people=[1, 4])], Verdict("kick", False, True)),  # With a second box on the kicker.
        ([kick(people=[1, 2, 5])], Verdict("kick", False, True)),  # With someone who is not there.
    ],
)
def test_clip_is_judged_by_its_top_interaction(interactions, verdict):
    assert judge_clip(result(*interactions), TRUTH) == verdict


def test_event_needs_its_label_time_and_place_and_counts_once():
    here, best = (0, 0, 60, 100), kick()
    wrong = [Event("hug", 0, 1.5, here), Event("kick", 1.5, 2, here), Event("kick", 0, 1.5, (40, 0, 100, 100))]
    wrong.append(Event("kick", 0, 2, here))  # It shares a quarter of its time.
    right = Event("kick", 0, 1.5, here)
    assert find_events(result(kick(score=0.5), best), [*wrong, right]) == {right: best}


def test_roc_auc_counts_the_pairs_in_order_and_half_of_the_ties():
    assert roc_auc([0.9, 0.4], [0.1, 0.4, 0.5]) == pytest.approx((3 + 1.5) / 6)
