import numpy as np
import pytest

from samformer.detect.keyframes import assign, read_keyframe
from samformer.model.parts import Answer
from tests.small import small_spec


def test_people_come_surest_first_without_the_doubtful_and_the_doubles():
    boxes = np.array([(0, 0, 0.2, 1), (0.01, 0, 0.2, 1), (0.1, 0, 0.3, 1), (0.5, 0, 0.7, 1)])
    answer = Answer(np.array([0.8, 0.9, 0.99, 0.6]), boxes, np.zeros((4, 2)), np.zeros(1), np.zeros((4, 1)))
    assert [person.box[0] for person in read_keyframe(answer, small_spec(), 0).people] == [0.1, 0.01]


@pytest.mark.parametrize(
    ("similarity", "scores", "expected"),
    [
        ([[0.9, 0.1], [0.8, 0.2], [0.1, 0.9], [0.6, 0.9]], [0.9, 0.9], {0: [0, 1], 1: [2, 3]}),
        ([[0.9], [0.4]], [0.9], {}),  # A group of one.
        ([[0.95, 0.96], [0.96, 0.95]], [0.9, 0.4], {0: [0, 1]}),  # One pair, found twice.
        ([[0.9, 0.1], [0.9, 0.9], [0.1, 0.9]], [0.9, 0.4], {0: [0, 1, 2]}),  # Two pairs that share someone.
        ([[0.9, 0.1], [0.9, 0.9], [0.1, 0.9]], [0.9, 0.05], {0: [0, 1]}),
        ([[], []], [], {}),
    ],
)
def test_each_person_joins_at_most_one_group(similarity, scores, expected):
    assert assign(np.array(similarity), np.array(scores), 0.5) == expected
