from dataclasses import replace

import numpy as np
import pytest

from samformer.data.annotations import Actor, Keyframe
from samformer.data.ava_csv import read_detections, read_truth
from samformer.data.label_map import read_label_map
from samformer.data.rows import detection_rows, truth_rows
from samformer.errors import AnnotationError, SamformerError
from samformer.metrics import overlaps
from samformer.metrics.alignment import Coverage
from samformer.metrics.evaluation import evaluate
from samformer.metrics.ranking import Ranking
from samformer.result import Frame, Group, Person

LABELS = {1: "hug", 2: "kick"}


def box(place):
    return (place / 256, 0.0, (place + 1) / 256, 1.0)


def true(second, *groups, video="a", **known):
    """Everybody hugs. People are named by their place in a row."""
    people = [Actor(box(place), frozenset({1}), place, n) for n, group in enumerate(groups) for place in group]
    return Keyframe(video, second, tuple(people), **known)


def found(second, *groups, score=0.9, video="a"):
    people = [Person(place, box(place), score, {"hug": score}) for group in groups for place in group]
    return video, Frame(second, people, [Group(group, box(0), score - n / 1000) for n, group in enumerate(groups)])


def scored(keyframes, frames, labels=LABELS, **options):
    return evaluate(truth_rows(keyframes), detection_rows(frames, LABELS), labels, **options)


def test_three_of_five_members_pass_at_six_tenths():
    scores = scored([true(1, [0, 1, 2, 3])], [found(1, [0, 1, 2, 9])])
    assert scores.AP_G_at == {"0.5": 1, "0.6": 1, "0.7": 0, "0.8": 0, "0.9": 0, "1.0": 0}


def test_only_the_best_hundred_groups_of_a_keyframe_count():
    pairs = [[2 * n, 2 * n + 1] for n in range(101)]
    assert pytest.approx(0.01) == scored([true(1, pairs[99])], [found(1, *pairs)]).AP_G
    assert scored([true(1, pairs[100])], [found(1, *pairs)]).AP_G == 0


def test_the_baseline_joins_everyone_on_the_same_boxes():
    scores = scored([true(1, [0, 1], [2])], [found(1, [0, 1], [2])])
    assert (scores.AP_G, scores.AP_G_one_group) == (1, pytest.approx(2 / 6))


def test_groups_ignore_the_label_map_and_the_row_cap():
    scores = scored([true(1, [0, 1])], [found(1, [0, 1])], {2: "kick"}, max_rows=1)
    assert (scores.mAP, scores.per_class, scores.AP_G) == (None, {}, 1)


def test_the_row_cap_counts_only_rows_that_the_label_map_keeps():
    frame = Frame(1, [Person(0, box(0), 0.99, {"kick": 0.9, "hug": 0.1})], [])
    assert scored([true(1, [0])], [("a", frame)], {1: "hug"}, max_rows=1).mAP == 1
    assert scored([true(1, [0])], [("a", frame)], None, max_rows=1).mAP == 0


def test_without_true_groups_there_is_no_group_score():
    scores = scored([true(1, [0], [1])], [found(1, [0, 1])])
    assert (scores.mAP, scores.AP_G, scores.AP_G_at, scores.AP_G_one_group) == (1, None, {}, None)


@pytest.mark.parametrize(
    ("second_keyframe", "expected"),
    [
        (true(2), (0.5, 0.5)),
        (true(2, groups_known=False), (0.5, 1)),
        (true(2, [5, 6], groups_known=False, actions_known=False), (1, 1)),
        (true(3), (1, 1)),
    ],
)
def test_a_false_alarm_counts_only_where_the_truth_is_known(second_keyframe, expected):
    scores = scored([true(1, [0, 1]), second_keyframe], [found(1, [0, 1], score=0.5), found(2, [0, 1])])
    assert (scores.mAP, scores.AP_G) == expected


def test_left_out_and_missed_keyframes_are_counted():
    truth = [true(second, [0, 1]) for second in (1, 2, 3)]
    scores = scored(truth, [found(1.0001, [0, 1]), found(3, [7, 8]), found(4, [0, 1])], exclusions=[("a", 3.0)])
    assert scores.keyframes == Coverage(scored=2, not_in_detections=1, not_in_ground_truth=1, excluded=1)
    assert scores.mAP == 0.5


def test_finding_nobody_scores_zero():
    scores = scored([true(1, [0, 1])], [found(1)], person_ap=True, max_rows=50)
    assert {scores.mAP, scores.AP_G, scores.AP_G_one_group, scores.AP_P50_class_agnostic} == {0}


@pytest.mark.parametrize("frames", [[], [found(901, [0, 1])], [found(1, [0, 1], video="a.mp4")]])
def test_sharing_no_keyframe_is_an_error(frames):
    with pytest.raises(AnnotationError, match=r"share no keyframe.*'a' at second 1"):
        scored([true(1, [0, 1])], frames)


def test_a_box_without_area_is_no_false_alarm():
    people = [Person(0, (0.5, 0, 0.5, 1), 1, {"hug": 0.9}), Person(1, box(0), 1, {"hug": 0.1})]
    assert scored([true(1, [0])], [("a", Frame(1, people, []))]).mAP == 1


def test_the_order_of_keyframes_does_not_settle_ties():
    truth, frames = [true(1, [0, 1]), true(2, [0, 1])], [found(1, [0, 1]), found(2, [5, 6])]
    assert scored(truth, frames) == scored(truth[::-1], frames[::-1])


def test_person_ap_ranks_by_a_persons_own_score_or_else_their_best_action():
    people = [Person(0, box(0), 0.9, {"hug": 0.1, "kick": 0.2}), Person(1, box(5), 0.1, {"hug": 0.8})]
    truth, rows = truth_rows([true(1, [0])]), detection_rows([("a", Frame(1, people, []))], LABELS)
    scores = evaluate(truth, rows, person_ap=True)
    assert (scores.AP_P50_class_agnostic, scores.AP_P50_per_action) == pytest.approx((1, 0.5))
    assert evaluate(truth, rows[rows.action > 0], person_ap=True).AP_P50_class_agnostic == pytest.approx(0.5)


def test_intervals_resample_whole_videos():
    # A quarter of the resamples hold only the video that is all right, and a quarter only the other.
    truth = [true(second, [0, 1], video=video) for video in "ab" for second in range(20)]
    scores = scored(truth, [found(second, [0, 1]) for second in range(20)], resamples=100)
    assert scores.intervals == dict.fromkeys(["mAP", "AP_G", "AP_G_one_group"], pytest.approx((0, 1)))


def test_one_video_has_no_interval():
    with pytest.raises(SamformerError, match="only one"):
        scored([true(1, [0, 1])], [found(1, [0, 1])], resamples=10)


def test_a_repeated_keyframe_counts_as_its_copies_would():
    rng = np.random.default_rng(0)
    repeats, keyframe, hit = np.array([2, 0, 1, 3]), rng.integers(0, 4, 40), rng.random(40) < 0.5
    copies = repeats[keyframe]
    weighted = Ranking(hit, keyframe, keyframe).curve(repeats)
    copied = Ranking(hit.repeat(copies), keyframe.repeat(copies), keyframe.repeat(copies)).curve()
    assert (weighted.area(), weighted.sampled_area()) == pytest.approx((copied.area(), copied.sampled_area()))


def shared_case(shared_data, name, **options):
    ava = shared_data / "ava"
    labels = read_label_map(ava / "ava_action_list_v2.2_for_activitynet_2019.pbtxt")
    truth, detections = read_truth(ava / name / "groundtruth.csv"), read_detections(ava / name / "detections.csv")
    return evaluate(truth, detections, labels, **options)


@pytest.mark.parametrize(("max_rows", "official"), [(50, 0.2800), (None, 0.2838)])
def test_a_real_run_scores_as_with_the_official_evaluator(shared_data, max_rows, official):
    assert shared_case(shared_data, "slowfast_run", max_rows=max_rows).mAP == pytest.approx(official, abs=1e-3)


@pytest.mark.parametrize("max_rows", [50, None])
def test_the_grouped_case_scores_as_with_the_reference_evaluators(shared_data, max_rows, monkeypatch):
    monkeypatch.setattr(overlaps, "BLOCK", 100)
    scores = shared_case(shared_data, "grouped_case", max_rows=max_rows)
    assert (scores.mAP, scores.AP_G) == pytest.approx((0.42116228, 0.29177846), abs=1e-6)
    assert list(scores.AP_G_at.values()) == pytest.approx([0.40002422] * 2 + [0.23765558] * 4, abs=1e-6)


def test_social_cad_groups_score_one_against_themselves(shared_data):
    people = {}
    for path in (shared_data / "social_cad").glob("*_annotations.txt"):
        for frame, *corners, _, _, track, group in np.loadtxt(path, dtype=int).tolist():
            people.setdefault((path.stem, frame), []).append(Actor(tuple(corners), frozenset(), track, group))
    truth = truth_rows(Keyframe(*moment, tuple(actors)) for moment, actors in people.items())
    scores = evaluate(truth, replace(truth, group_score=1 / (2 + truth.group)))
    assert scores.AP_G == 1
    assert 0 < scores.AP_G_one_group < 1
