import weakref
from dataclasses import dataclass
from itertools import count

import pytest

from samformer.video.windows import windows


@dataclass(eq=False)
class Picture:
    time_s: float
    end_s: float


def ten_a_second(numbers):
    return (Picture(number / 10, (number + 1) / 10) for number in numbers)


@pytest.mark.parametrize(
    ("times", "offsets", "expected"),
    [
        ([0.5], [-0.25, 0, 0.25], [[0.2, 0.5, 0.7]]),
        ([0.0, 0.9], [-0.3, 0, 0.3], [[0.0, 0.0, 0.3], [0.6, 0.9, 0.9]]),
        ([0.31, 0.32], [0], [[0.3], [0.3]]),
        ([0.499], [0], [[0.5]]),
        ([0.5], [0.1, -0.1, 0.1], [[0.6, 0.4, 0.6]]),
        ([0.95, 1.0, 7.0], [-0.3, 0], [[0.6, 0.9]]),
        ([], [0], []),
    ],
    ids=["on screen", "ends stand in", "one picture twice", "rounding", "any order", "past the end", "no times"],
)
def test_each_offset_gets_the_picture_on_screen(times, offsets, expected):
    found = windows(ten_a_second(range(10)), times, offsets)
    assert [[window.pictures[offset].time_s for offset in offsets] for window in found] == expected


def test_neighbours_share_picture_objects():
    first, second = windows(ten_a_second(range(10)), [0.2, 0.4], [0.0, 0.2])
    assert first.pictures[0.2] is second.pictures[0.0]


def test_reading_stops_after_the_last_window():
    pictures = ten_a_second(range(100))
    list(windows(pictures, [0.5], [0.0, 0.2]))
    assert next(pictures).time_s < 1


def test_pictures_of_finished_windows_are_freed():
    stream = windows(ten_a_second(count()), count(1), [-0.5, 0.0, 0.5])
    early = weakref.ref(next(stream).pictures[0.0])
    next(stream), next(stream)
    assert early() is None
