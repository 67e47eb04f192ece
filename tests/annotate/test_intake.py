import shutil
import sqlite3
from contextlib import closing

import pytest

from samformer.errors import SamformerError
from tests.annotate.projects import BOXES, Worker, counts, exported, write_inputs, write_result
from tests.commands import invoke
from tests.videos import write_clock

GUESSES = [
    (["hug"], []),
    (["hug", "hug", None], [[0, 1]]),
    (["kick", None, "kick", None], [[0, 1], [2, 3]]),
    ([None, None], []),
]


def add(project, *arguments):
    return invoke("annotate", "add", project, *arguments).stdout


@pytest.fixture
def result(tmp_path):
    return write_result(tmp_path / "results/yard.json", write_clock(tmp_path / "yard.mp4", 4, rate=4), GUESSES)


def test_one_person_is_skipped_a_pair_linked_and_the_rest_queued(project):
    assert counts(project) == {"skipped": 1, "linked": 1, "queued": 3}


def test_queue_all_skips_and_links_nothing(tmp_path, inputs):
    add(tmp_path / "p", *inputs, "--queue-all")
    assert counts(tmp_path / "p") == {"queued": 5}


def test_action_option_says_who_interacts(tmp_path, inputs):
    add(tmp_path / "p", *inputs, "--action", 12)
    assert {second: origin["outcome"] for second, origin in exported(tmp_path / "p")[1].items()}[5] == "linked"


def test_real_ava_labels_are_routed_as_the_paper_says(tmp_path, shared_data):
    labels = shared_data / "ava/ava_val_v2.1_head.csv"
    for video in {line.partition(",")[0] for line in labels.read_text().splitlines()}:
        write_clock(tmp_path / f"videos/{video}.mp4", 1, rate=2)
    add(tmp_path / "p", labels, "--videos", tmp_path / "videos", "--start-s", 900)
    assert counts(tmp_path / "p") == {"skipped": 3457, "linked": 1560, "queued": 565 + 494 + 394}


def test_two_kickers_of_a_result_are_not_taken_for_a_pair(tmp_path, result):
    result.with_suffix(".coco.json").write_text("{}")
    add(tmp_path / "p", result.parent)
    lines, origins = exported(tmp_path / "p")
    assert [origin["outcome"] for origin in origins.values()] == ["linked", "unfinished", "unfinished"]
    assert lines[:3] == [
        "yard,0001,0.0,0.25,0.125,0.75,1,0,0",
        "yard,0001,0.25,0.25,0.375,0.75,1,1,0",
        "yard,0001,0.5,0.25,0.625,0.75,,2,",
    ]
    assert lines[3] == "yard,0002,0.0,0.25,0.125,0.75,?,0,?"
    assert origins[1]["model_labelled_by"] == "tiny"


def test_a_results_groups_are_offered_only_on_request_and_then_recorded(tmp_path, result):
    add(tmp_path / "blank", result)
    add(tmp_path / "p", result, "--offer-groups")
    assert Worker(tmp_path / "blank", "Ana").groups(3) == [None] * 4
    for worker in Worker(tmp_path / "p", "Ana"), Worker(tmp_path / "p", "Ben"):
        assert worker.groups(3) == [0, 0, 1, 1]
        worker.answer(3, [5, 5, 2, 2])
        worker.answer(4, [0, 0])
    offers = [(origin["groups_offered_by"], origin["offer_kept"]) for origin in exported(tmp_path / "p")[1].values()]
    assert offers == [(None, None), ("tiny", True), ("tiny", False)]


def test_confident_detected_groups_are_offered_on_the_true_boxes(tmp_path, inputs):
    rows = ["0.06,0.2,0.21,0.9,,1,7,0.9", "0.79,0.2,0.94,0.9,,1,7,0.9", "0.3,0,0.45,0.3,,1,7,0.9"]
    rows += [f"{box},,1,8,0.2" for box in BOXES[1:3]]
    (tmp_path / "found.csv").write_text("".join(f"party,3,{row}\n" for row in rows))
    add(tmp_path / "p", *inputs, "--offer-from", tmp_path / "found.csv")
    ana = Worker(tmp_path / "p", "Ana")
    assert ana.groups(3) == [0, None, None, 0]
    assert (ana.view(3)["offered_by"], ana.view(4)["offered_by"]) == ("found.csv", None)


def test_adding_again_keeps_answers_and_takes_only_new_videos(tmp_path, inputs, project, team):
    team[0].answer(3, [0, 0, 1, 1])
    assert "in the project already" in add(project, inputs[0], *write_inputs(tmp_path, "ball"))
    assert counts(project) == {"skipped": 2, "linked": 2, "queued": 6}
    assert team[0].groups(3) == [0, 0, 1, 1]


def test_a_label_map_cannot_change_what_stored_answers_mean(tmp_path, inputs, project):
    (tmp_path / "labels.pbtxt").write_text('item { name: "kiss" id: 70 }')
    with pytest.raises(SamformerError, match="action 70 is 'kiss' here"):
        add(project, *inputs)


def test_another_video_of_a_known_name_is_refused(tmp_path, project):
    twin = write_result(tmp_path / "twin.json", write_clock(tmp_path / "other/party.mp4", 1), GUESSES)
    with pytest.raises(SamformerError, match="another video named party"):
        add(project, twin)


def test_missing_footage_stops_everything_unless_it_may_be_left_out(tmp_path, inputs):
    both = [write_inputs(tmp_path, "ball")[0], *inputs]
    (tmp_path / "videos/ball.mp4").unlink()
    with pytest.raises(SamformerError, match="1 of 2 videos is missing"):
        add(tmp_path / "p", *both)
    assert not (tmp_path / "p").exists()
    assert "1 video(s) have no footage, and were left out: ball" in add(tmp_path / "p", *both, "--skip-missing")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("p party.csv", "needs --videos"),
        ("p videos/party.mp4", "is a video"),
        ("p videos", "holds no results"),
        ("p party.csv --videos videos --action 1", "no video has an interaction class"),
        ("p party.csv --videos videos --offer-groups", "use --offer-from"),
        ("p party.csv --videos videos --offer-from party.csv", "has no group column"),
        ("p party.csv copy.csv --videos videos", "has a video named party too"),
        ("copy.csv party.csv --videos videos", "is not an annotation project"),
    ],
)
def test_mistakes_are_named_and_change_nothing(tmp_path, inputs, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    shutil.copy("party.csv", "copy.csv")
    with pytest.raises(SamformerError, match=message):
        add(*arguments.split())
    assert not (tmp_path / "p").exists()
    assert (tmp_path / "copy.csv").read_text() == inputs[0].read_text()


@pytest.mark.parametrize(
    ("pragma", "message"), [("user_version = 2", "format 2, from a newer"), ("application_id = 0", "not an annotation")]
)
def test_newer_projects_and_other_databases_are_refused(project, pragma, message):
    with closing(sqlite3.connect(project)) as db:
        db.execute(f"PRAGMA {pragma}")
    with pytest.raises(SamformerError, match=message):
        counts(project)
