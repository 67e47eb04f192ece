"""A small result, written out so that tests can state what its exports must hold.

1 and 2 hug, then 2 kicks 3, while 1 has left. Person 7 stands by on the first keyframe. The last is empty.
"""

from dataclasses import replace

import numpy as np

from samformer.result import Frame, Group, Interaction, ModelInfo, Person, Result, VideoInfo
from tests.videos import write_video

SIZE = 400, 200
AWKWARD = '=1+1, "a" <b>&amp; --> é\x07\n\nend'
AWKWARD_AS_TEXT = '=1+1, "a" <b>&amp; --> é\ufffd end'


def person(number, left, **actions):
    return Person(number, (left, 80, left + 60, 180), 0.9, {"hug": 0.0, "kick": 0.0} | actions)


def interaction(label, start_s, end_s, people, doers=None):
    return Interaction(label, 0.75, start_s, end_s, people, doers or people, [])


def party(path="/films/party.mp4", **changes):
    hug, kick = Group([1, 2], (20, 80, 220, 180), 0.8), Group([2, 3], (160, 80, 300, 180), 0.7)
    frames = [
        Frame(0.0, [person(1, 20, hug=0.9), person(2, 160, hug=0.8), person(7, 320)], [hug]),
        Frame(1.0, [person(1, 60, hug=0.9), person(2, 160, hug=0.8)], [hug]),
        Frame(2.0, [person(2, 160, kick=0.6), person(3, 240)], [kick]),
        Frame(3.0, [], []),
    ]
    found = [interaction("hug", 0.0, 1.5, [1, 2]), interaction("kick", 1.5, 2.5, [2, 3], [2])]
    result = Result(VideoInfo(str(path), *SIZE, 4.0), ModelInfo("m", ["hug", "kick"]), frames, found)
    return replace(result, **changes)


def grey_video(path, times_s=None, size=SIZE):
    """Four pictures a second, for as long as `party` lasts."""
    times_s = np.arange(16) / 4 if times_s is None else times_s
    pictures = [np.full((size[1], size[0], 3), 100, np.uint8)] * len(times_s)
    return write_video(path, pictures, 4, times=times_s, options={"preset": "ultrafast", "bf": "0"})
