import sqlite3
from contextlib import closing

import pytest

from tests.annotate.projects import HUG, Worker, counts, status


def state(reviewer, keyframe):
    return reviewer.view(keyframe)["status"]


@pytest.mark.parametrize(
    ("second", "correction", "expected"),
    [
        ([0, 0, None, None], None, "agreed"),
        ([7, 7, None, None], None, "agreed"),
        ([1, 1, 0, None], None, "agreed"),
        ([0, 0, 0, None], None, "disputed"),
        ([None, None, 0, 0], None, "disputed"),
        ([0, 0, None, None], {"actions": [HUG]}, "disputed"),
        ([0, 0, None, None], {"box": [0.06, 0.2, 0.2, 0.9]}, "disputed"),
    ],
)
def test_equal_answers_are_accepted_whatever_their_numbering(team, second, correction, expected):
    ana, ben, cleo = team
    ana.answer(3, [0, 0, None, None])
    ben.answer(3, second, first=correction)
    assert state(cleo, 3) == expected


def test_a_draft_is_stored_but_is_no_answer(team):
    ana, ben, cleo = team
    ana.answer(3, [0, 0, 1, 1])
    ben.answer(3, [0, 0, 1, 1], done=False)
    assert (ben.groups(3), state(cleo, 3)) == ([0, 0, 1, 1], "queued")
    assert [worker.get("keyframes/0/waiting").json["id"] for worker in (ana, ben)] == [4, 3]


def test_nothing_that_an_annotator_gets_depends_on_the_others_answers(team):
    ana, ben, _ = team
    ben.answer(3, [0, 0, 1, 1])
    paths = ["keyframes/3", "keyframes/4", "keyframes/5/before", "keyframes/3/waiting", "progress", "videos"]
    before = [ben.get(path).json for path in paths]
    ana.answer(3, [0, 1, 0, 1])
    ana.answer(4, [0, 0, 0, 0])
    assert [ben.get(path).json for path in paths] == before


def test_a_name_keeps_its_role_however_it_is_typed(team):
    reply = team[0].client.post("/api/annotators", json={"name": " ANA ", "role": "reviewer"})
    assert (reply.status_code, reply.json["error"]) == (400, "Ana already has the role “first”, and keeps it.")


def test_a_team_shares_its_answers(project, team):
    team[0].answer(3, [0, 0, 1, 1])
    assert Worker(project, "Abe", "first").get("keyframes/0/waiting").json["id"] == 4


def test_a_decision_holds_until_an_annotator_changes_an_answer(team):
    ana, ben, cleo = team
    ana.answer(3, [0, 0, 1, 1])
    ben.answer(3, [0, 0, 0, 0])
    cleo.answer(3, [0, 0, 0, None])
    assert state(cleo, 3) == "settled"
    seen = cleo.view(3)["revision"]
    ben.answer(3, [0, 0, 1, 1])
    assert state(cleo, 3) == "disputed"
    assert cleo.answer(3, [0, 0, 0, None], revision=seen).status_code == 409


def test_only_a_reviewer_overrules_the_linking_rule(team):
    ana, _, cleo = team
    assert ana.answer(2, [0, 0, 0]).status_code == 400
    cleo.answer(2, [0, 0, 0], done=False)
    assert state(cleo, 2) == "disputed"
    cleo.answer(2, [0, 0, 0])
    assert state(cleo, 2) == "settled"


def test_a_stale_change_is_refused_and_a_repeated_one_is_stored_once(project, team):
    ana = team[0]
    assert [ana.answer(3, [0, 0, 1, 1], revision=0).json for _ in range(2)] == [1, 1]
    assert ana.answer(3, [0, 0, 0, 0], revision=0).status_code == 409
    assert ana.groups(3) == [0, 0, 1, 1]
    ana.answer(3, [0, 0, 0, 0])
    with closing(sqlite3.connect(project)) as db:
        query = "SELECT json_extract(people, '$[3].group') FROM answers ORDER BY revision"
        assert db.execute(query).fetchall() == [(1,), (0,)]


@pytest.mark.parametrize(
    "correction",
    [{"box": [0.5, 0.2, 0.1, 0.9]}, {"box": [0, 0, 96, 64]}, {"actions": [5]}, {"box": [0.8, 0.2, 0.95, 0.9]}],
)
def test_what_a_ground_truth_file_cannot_hold_is_refused(team, correction):
    assert team[0].answer(3, [0, 0, 1, 1], first=correction).status_code == 400
    assert not team[0].view(3)["stored"]


def test_passed_over_keyframes_come_round_again(team):
    team[0].answer(4, [0, 0, 1, 1])
    assert team[0].view(4)["upcoming"] == [5, 3]


def test_status_counts_progress_and_agreement(project, team):
    ana, ben, cleo = team
    for keyframe, second in (3, [1, 1, 0, 0]), (4, [0, 0, 0, 0]):
        ana.answer(keyframe, [0, 0, 1, 1])
        ben.answer(keyframe, second)
    ana.answer(5, [0, 0, None])
    cleo.answer(4, [0, 0, 1, 1])
    assert counts(project) == {"skipped": 1, "linked": 1, "queued": 1, "agreed": 1, "settled": 1}
    found = status(project)
    assert (found["compared"], found["agreement"]) == (2, 0.5)
    assert [(role["done"], role["left"]) for role in found["progress"].values()] == [(3, 0), (2, 1), (1, 0)]
