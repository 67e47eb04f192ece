import numpy as np

from samformer.data.rows import NO_ACTION, NO_GROUP, concatenate, detection_rows, first_alike
from samformer.result import Frame, Group, Person

LABELS = {7: "hug", 2: "kick"}
BOX = (0.1, 0.2, 0.3, 0.4)


def lone(time_s, score):
    return Frame(time_s, [Person(0, BOX, score, {})], [])


def test_a_person_gives_a_row_of_their_own_and_one_for_each_labelled_action():
    people = [
        Person(4, BOX, 0.9, {"kick": 0.2, "hug": 0.7, "wave": 0.5}),
        Person(8, (-0.1, 0.2, 0.7, 1.2), 0.8, {}),
        Person(9, (0.8, 0.2, 0.9, 0.4), 0.6, {}),
    ]
    rows = detection_rows([("a", Frame(1.5, people, [Group([4, 9], BOX, 0.55)]))], LABELS)
    assert rows.moments == [("a", 1.5)]
    assert rows.action.tolist() == [NO_ACTION, 7, 2, NO_ACTION, NO_ACTION]
    assert rows.score.tolist() == [0.9, 0.7, 0.2, 0.8, 0.6]
    assert rows.group.tolist() == [0, 0, 0, NO_GROUP, 0]
    assert set(rows.group_score[rows.group == 0]) == {0.55}
    assert rows.box[3].tolist() == [0.0, 0.2, 0.7, 1.0]


def test_people_with_one_box_are_not_put_in_two_groups():
    people = [Person(n, box, 1, {}) for n, box in enumerate([BOX, (0, 0, 1, 1), BOX, (0, 0, 0.5, 1)])]
    rows = detection_rows([("a", Frame(0, people, [Group([0, 1], BOX, 0.9), Group([2, 3], BOX, 0.8)]))], LABELS)
    assert rows.group[0] == rows.group[2] != NO_GROUP


def test_joined_shards_keep_empty_keyframes_and_count_a_repeated_one_once():
    first = detection_rows([("a", Frame(0, [], [])), ("a", lone(1, 0.1)), ("a", lone(1, 0.4))], LABELS)
    second = detection_rows([("a", lone(1, 0.2)), ("b", lone(1, 0.3))], LABELS)
    rows = concatenate([first, detection_rows([], LABELS), second])
    assert rows.moments == [("a", 0), ("a", 1), ("b", 1)]
    assert (rows.keyframe.tolist(), rows.score.tolist()) == ([1, 2], [0.1, 0.3])


def test_alike_rows_are_found_wherever_they_lie():
    assert first_alike(np.array([5, 5, 5, 6, 5, 5]), np.array([0.0, 0, 1, 0, -0.0, 1])).tolist() == [0, 0, 2, 3, 0, 2]
