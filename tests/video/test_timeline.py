from fractions import Fraction

import av
import pytest

from samformer.video.reader import Timing
from samformer.video.timeline import Timeline

AGAIN = "a new connection"


@pytest.mark.parametrize(
    ("arrivals", "times_s"),
    [
        ([(70, 0), (71, 0), (73, 9)], [0, 1, 3]),
        ([(70, 0), (71, 1), AGAIN, (900, 6), (901, 6)], [0, 1, 6, 7]),
        ([(70, 0), (71, 11), AGAIN, (0, 12)], [0, 1, 12]),
        ([(70, 0), AGAIN, (None, 6), (900, 6), (901, 6)], [0, 6, 7, 8]),
        ([(70, 0), (71, 0), (5, 0), (6, 0)], [0, 1, 2, 3]),
    ],
    ids=["timestamps", "outage", "stall", "unstamped start", "clock starts again"],
)
def test_times_follow_the_timestamps_and_across_a_break_the_wall_clock(arrivals, times_s):
    timeline, timing, found = Timeline(), Timing(Fraction(1), Fraction(1), False), []
    for arrival in arrivals:
        if arrival == AGAIN:
            timeline.reconnect(repeats=False)
        else:
            frame = av.VideoFrame(16, 16)
            frame.pts, arrived_s = arrival
            found.append(timeline.place(frame, timing, arrived_s).time_s)
    assert found == times_s
