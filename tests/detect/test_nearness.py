import numpy as np
import pytest

from samformer.detect.nearness import close_pairs

PERSON = (100, 100, 140, 200)


@pytest.mark.parametrize(
    ("other", "close"),
    [
        ((180, 100, 220, 200), True),
        ((220, 100, 260, 200), False),  # Out of reach.
        ((140, 140, 160, 200), True),  # A child.
        ((140, 100, 150, 130), False),  # Far behind.
        ((100, 190, 140, 290), False),  # In front.
        ((101, 101, 141, 201), False),  # A second box on the same person.
    ],
)
def test_close_means_within_reach_and_at_about_the_same_depth(other, close):
    assert close_pairs(np.array([PERSON, other])) == [(0, 1)] * close


def test_nearest_come_first_and_nobody_makes_no_pair():
    assert close_pairs(np.array([PERSON, (190, 100, 230, 200), (235, 100, 275, 200)])) == [(1, 2), (0, 1)]
    assert close_pairs(np.array([])) == []
