from threading import Thread

import pytest

from samformer.video.backlog import MOST_BYTES, Backlog
from tests.servers import Clock


def filled(waits_s, size=100):
    """With packets of 0.1 s that come after these waits. Every tenth is a key."""
    backlog = Backlog(clock=(clock := Clock()).monotonic)
    for number, wait_s in enumerate(waits_s):
        clock.now_s += wait_s
        backlog.put(number, size, 0.1 if number else 0.0, number % 10 == 0)
    return backlog, clock


def rest(backlog):
    return [entry.item for entry in iter(lambda: backlog.get(0), None)]


@pytest.mark.parametrize(
    ("waits_s", "live"),
    [
        ([0.1] * 30, True),
        ([0.0] * 30 + [0.1] * 40, True),
        (([6.0] + [0.0] * 59) * 3, True),
        ([0.03] * 300, False),
        ([60.0] + [0.0] * 30, False),
        ([0.0] * 5 + [2.0] + [0.0] * 60, False),
    ],
    ids=["camera", "after a burst", "segments", "quick encoder", "slow to start", "download with a hitch"],
)
def test_a_source_is_live_if_it_sets_the_pace(waits_s, live):
    assert filled(waits_s)[0].is_live == live


def test_a_recording_loses_nothing_however_late_it_is_read():
    backlog, clock = filled([0.0] * 50)
    clock.now_s += 1000
    assert backlog.lag_s(backlog.get(0)) == 0
    assert rest(backlog) == list(range(1, 50))


def test_a_recording_waits_for_room():
    backlog, _ = filled([0.0], size=MOST_BYTES)
    writer = Thread(target=backlog.put, args=("next",))
    writer.start()
    writer.join(0.05)
    assert writer.is_alive()
    assert [backlog.get(60).item for _ in range(2)] == [0, "next"]


def test_a_live_source_never_waits_and_keeps_its_newest():
    backlog, _ = filled([2.0] + [0.1] * 19)
    rest(backlog)
    for number in range(5):
        backlog.put(number, MOST_BYTES // 2, 0.1)
    assert rest(backlog) == [3, 4]


@pytest.mark.parametrize(("packets", "first", "lag_s"), [(35, 0, 3.4), (75, 70, 0.4)])
def test_a_reader_far_behind_a_live_source_goes_on_from_its_newest_key(packets, first, lag_s):
    backlog, _ = filled([0.1] * packets)
    entry = backlog.get(0)
    assert (entry.item, backlog.lag_s(entry)) == (first, pytest.approx(lag_s))


def test_reading_a_segment_as_fast_as_it_plays_is_not_being_behind():
    backlog, clock = filled([0.1] * 20)
    rest(backlog)
    clock.now_s += 6
    for number in range(60):
        backlog.put(number, 100, 0.1, True)
    for number in range(60):
        entry = backlog.get(0)
        assert entry.item == number and backlog.lag_s(entry) < 1
        clock.now_s += 0.1
