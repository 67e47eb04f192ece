import pytest

from samformer.detect.joining import joined
from samformer.result import Frame, Interaction, Person, TimedBox

FRAMES = [Frame(step / 2, [Person(id, (0, 0, 1, 1), 1, {}) for id in (1, 2, 3, 4)], []) for step in range(20)]


def push(doer, other, start_s, end_s, label="push"):
    boxes = [TimedBox(2.0, (doer, 0, doer + 1, 1))]
    return Interaction(label, 0.9, start_s, end_s, sorted([doer, other]), [doer], boxes)


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (push(1, 2, 3, 4), [([1, 2], [1], 4)]),  # It goes on.
        (push(1, 2, 4, 5), [([1, 2], [1], 3), ([1, 2], [1], 5)]),  # After a pause.
        (push(3, 2, 1.5, 3.5), [([1, 2, 3], [1, 3], 3.5)]),  # Two against one.
        (push(1, 3, 2.5, 4.5), [([1, 2], [1], 3), ([1, 3], [1], 4.5)]),  # One after the other.
        (push(9, 2, 1.5, 3.5), [([1, 2], [1], 3), ([2, 9], [9], 3.5)]),  # 9 is never seen beside 1.
        (push(3, 4, 1.5, 3.5), [([1, 2], [1], 3), ([3, 4], [3], 3.5)]),
        (push(3, 2, 1.5, 3.5, "hit"), [([1, 2], [1], 3), ([2, 3], [3], 3.5)]),
    ],
)
def test_only_what_is_one_event_is_joined(second, expected):
    assert [(i.people, i.doers, i.end_s) for i in joined([second, push(1, 2, 1, 3)], FRAMES)] == expected


def test_the_joined_box_holds_all_three():
    (found,) = joined([push(1, 2, 1, 3), push(3, 2, 1, 3)], FRAMES)
    assert found.boxes == [TimedBox(2.0, (1, 0, 4, 1))]
