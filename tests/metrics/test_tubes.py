import json
import math

import pytest

from samformer.errors import SamformerError
from samformer.metrics.tubes import Trial, score_tubes, tube_iou
from samformer.result import Interaction, ModelInfo, Result, TimedBox, VideoInfo
from tests.commands import invoke

SQUARE = (0, 0, 10, 10)


def tube(start_s=0.0, end_s=4.0, label="hug", score=1.0, boxes=(SQUARE,)):
    timed = [TimedBox(start_s + number * (end_s - start_s), box) for number, box in enumerate(boxes)]
    return Interaction(label, score, start_s, end_s, [0, 1], [0, 1], timed)


def save(path, *tubes):
    Result(VideoInfo("v.mp4", 20, 20, 9.0), ModelInfo("m", ["hug"]), [], list(tubes)).save(path)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (tube(), 1),
        (tube(2, 6), 1 / 3),
        (tube(4, 6), 0),
        (tube(0, 2, boxes=[(0, 0, 10, 5)]), 1 / 4),
        (tube(boxes=[SQUARE, (0, 0, 20, 10)]), math.log(2)),  # The integral of 1 / (1 + t).
    ],
)
def test_tube_iou_is_the_mean_box_iou_while_either_exists(other, expected):
    assert tube_iou(tube(), other) == pytest.approx(expected, abs=1e-5)
    assert tube_iou(other, tube()) == pytest.approx(expected, abs=1e-5)


def test_a_true_tube_is_found_once_and_an_overlap_of_exactly_sigma_counts():
    twice = Trial([tube()], [tube(score=0.9), tube(score=0.8)])
    short = Trial([tube(0, 10)], [tube(0, 3, score=0.7)])
    curve = score_tubes([twice, short]).single_class["hug"]
    assert curve[0.3] == pytest.approx((1 + 2 / 3) / 2)
    assert curve[0.4] == pytest.approx(1 / 2)


def test_a_tube_takes_the_best_true_tube_that_is_still_free():
    trial = Trial([tube(0, 4), tube(2, 6)], [tube(0, 4, score=0.9), tube(0, 4, score=0.8)])
    curve = score_tubes([trial]).single_class["hug"]
    assert (curve[0.3], curve[0.4]) == (1, 0.5)


def test_other_videos_count_in_the_multi_class_scenario_and_in_the_confusions():
    scores = score_tubes(
        [
            Trial([tube()], [tube(score=0.5)]),
            Trial([tube(label="push")], [tube(score=0.9)]),
            Trial([tube(label="kick")], [tube(score=0.1)]),
            Trial([], [tube(score=0.8)]),
        ]
    )
    assert scores.single_class["hug"][0.3] == 1
    assert scores.multi_class["hug"][0.3] == pytest.approx(1 / 3)
    assert scores.d_mAP["hug"] == {"hug": 0, "kick": 0, "push": 0.5}


def test_the_command_counts_a_missing_result_as_missed(tmp_path):
    for name in ("truth/a.json", "truth/b.json", "found/a.json", "found/c.json"):
        save(tmp_path / name, tube())
    (tmp_path / "found/a.coco.json").write_text("{}")
    options = "eval", "--tubes", "-g", tmp_path / "truth", "-d", tmp_path / "found"
    run = invoke(*options, "--json")
    assert json.loads(run.stdout)["AuC_multi_class"]["0.3"] == 0.5
    assert "b.json is not in the detections" in run.stderr
    assert "c.json is ignored" in run.stderr
    assert "| 0.50 | 0.50 | 0.50 | 0.50 | 0.50 |" in invoke(*options).stdout


@pytest.mark.parametrize(
    ("name", "truth", "options", "message"),
    [
        ("b.json", [tube()], [], "no file name in common"),
        ("a.json", [], [], "no result has an interaction"),
        ("a.json", [tube(boxes=[])], [], "interaction 1: has no boxes"),
        ("a.json", [tube(3, 1)], [], "before it starts"),
        ("a.json", [tube(boxes=[(9, 0, 1, 5)])], [], "swapped corners"),
        ("a.json", [tube()], ["--person-ap"], "--tubes goes with"),
    ],
)
def test_bad_input_is_named(tmp_path, name, truth, options, message):
    save(tmp_path / "truth" / name, *truth)
    save(tmp_path / "found/a.json", tube())
    with pytest.raises(SamformerError, match=message):
        invoke("eval", "--tubes", "-g", tmp_path / "truth", "-d", tmp_path / "found", *options)
