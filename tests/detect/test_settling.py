"""Keyframe by keyframe, with stand-ins for pictures and X-CLIP: a picture is flat, and its grey tells its time."""

import weakref
from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np
import pytest

from samformer.detect.concluding import Concluder
from samformer.detect.pipeline import Watched
from samformer.detect.recalling import Recall
from samformer.detect.settling import Settler
from samformer.detect.viewing import Spot
from samformer.model.checkpoint import Model
from samformer.model.classifier import Classifier
from samformer.model.samformer import SaMFormer
from samformer.model.weights import weights_of
from samformer.model.xclip import OFFSETS_S, WIDTH
from samformer.result import Frame, Group, Person
from samformer.video.windows import Window
from tests.small import small_spec

CALM, HUG, KICK, DANCE = np.eye(4, WIDTH)
BOXES = {1: (0, 0, 10, 30), 2: (10, 0, 20, 30), 3: (100, 0, 110, 30), 4: (110, 0, 120, 30)}
UHD = (3840, 2160)


@dataclass(eq=False)
class Moment:
    time_s: float


@pytest.fixture(autouse=True)
def films_that_tell_their_time_and_place(monkeypatch):
    monkeypatch.setattr(Spot, "film", lambda spot, window, shown: Spot(window.time_s, spot.box))


class Eyes:
    """Stands in for X-CLIP in a stream, and for the second pass over a file."""

    engine = SimpleNamespace(batch_size=2)

    def __init__(self, sees):
        self.sees, self.seen = sees, []

    def embed(self, films):
        self.seen += films
        return np.reshape([self.sees(film) for film in films], (-1, WIDTH))

    def view(self, spots, progress=None):
        return self.embed(spots)


def classifier(**looks):
    rows = 10 * np.array([CALM, *looks.values()])
    return Classifier(tuple(looks), rows, np.zeros(len(rows)), np.arange(len(rows)))


@pytest.fixture(scope="module")
def model():
    network = SaMFormer(replace(small_spec(), labels={1: "hug", 2: "kick"}))
    return Model(weights_of(network), check=classifier(hug=HUG, kick=KICK))


def keyframe(time_s, doings):
    """`doings` has the group's score, the hug's and the kick's for each pair that is a group."""
    scores = {id: doing[1:] for pair, doing in doings.items() for id in pair}
    people = [
        Person(id, box, 1, dict(zip(["hug", "kick"], scores.get(id, (0, 0)), strict=True))) for id, box in BOXES.items()
    ]
    groups = [Group(list(pair), (*BOXES[pair[0]][:2], *BOXES[pair[1]][2:]), doings[pair][0]) for pair in doings]
    return Frame(time_s, people, groups)


def hugging(length_s, strength):
    return [keyframe(t, {(1, 2): (0.9, strength(t), 0)} if strength(t) else {}) for t in np.arange(0, length_s, 0.5)]


def busy(seed):
    """Two pairs, each with events of up to 6 s that flicker, and pauses of any length between them."""
    rng, doings = np.random.default_rng(seed), [{} for _ in range(120)]
    for pair in [(1, 2), (3, 4)]:
        for start in range(3, 110, 20):
            for first in start + rng.integers(0, 7, 2):
                doing = np.array([rng.uniform(0.1, 1), *rng.permutation([rng.uniform(0.1, 1), 0.05])])
                for index in filter(lambda _: rng.random() < 0.85, range(first, first + rng.integers(1, 7))):
                    doings[index][pair] = (doing * rng.uniform(0.5, 1)).tolist()
    return [keyframe(index / 2, doing) for index, doing in enumerate(doings)]


def streamed(concluder, eyes, frames, shown=(640, 360), watch=lambda picture: None, dropped=0):
    """Each interaction with the time at which it was told."""
    settler, told = Settler(concluder, recall := Recall(eyes, shown)), []
    for frame in frames:
        watch(picture := Moment(frame.time_s))
        recall.add(Window(frame.time_s, dict.fromkeys((0, *OFFSETS_S), picture)))
        told += [(frame.time_s, interaction) for interaction in settler.add(frame, dropped)]
    end_s = frame.time_s + 0.5
    return told + [(end_s, interaction) for interaction in settler.finish(end_s)]


def by_turns(spot):
    return [CALM, HUG, KICK, DANCE, DANCE][int(spot.time_s / 3 + spot.box[0] / 50) % 5]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["checked", "pure", "find", "learned"])
def test_a_stream_lists_what_the_same_keyframes_do_in_a_file(model, kind, seed):
    changes = {"pure": {"check": None}, "learned": {"learned": classifier(dance=DANCE)}}.get(kind, {})
    concluder = Concluder(replace(model, **changes), [classifier(dancing=DANCE)] * (kind == "find"), 0.5)
    frames = busy(seed)

    expected = concluder.conclude(Watched(frames, 60), Eyes(by_turns))[1]
    found = [interaction for _, interaction in streamed(concluder, Eyes(by_turns), frames)]

    assert expected and sorted(map(repr, found)) == sorted(map(repr, expected))


def test_an_interaction_is_told_soon_after_its_end_from_one_look_at_its_peak_long_gone(model):
    frames, eyes = hugging(20, lambda t: (2 <= t < 12) * (0.9 - abs(t - 3) / 50)), Eyes(lambda spot: HUG)
    ((told_s, hug),) = streamed(Concluder(model, [], 0.5), eyes, frames, UHD)
    assert (hug.start_s, hug.end_s, told_s) == (1.75, 11.75, 13)
    assert [spot.time_s for spot in eyes.seen] == [3]


@pytest.mark.parametrize("check", [True, False])
def test_dropping_keyframes_gives_what_a_lower_rate_does(model, check):
    model, eyes = model if check else replace(model, check=None), Eyes(by_turns)
    expected = streamed(Concluder(model, [], 0.5), eyes, busy(0))
    assert expected and streamed(Concluder(model, [], 0.05), eyes, busy(0), dropped=9) == expected


def test_what_is_open_at_the_end_is_told_then(model):
    ((told_s, hug),) = streamed(Concluder(model, [], 0.5), Eyes(lambda spot: HUG), hugging(6, lambda t: t >= 3))
    assert (hug.start_s, hug.end_s, told_s) == (2.75, 5.75, 6)


def test_an_endless_interaction_comes_in_pieces_that_join_and_nothing_piles_up(model):
    pictures, keyframes, held = weakref.WeakSet(), [], []

    def endless():
        for time_s in np.arange(0, 200, 0.5):
            keyframes.append(weakref.ref(frame := keyframe(time_s, {(1, 2): (0.9, 0.9, 0)})))
            held.append((len(pictures), sum(ref() is not None for ref in keyframes)))
            yield frame

    told = streamed(Concluder(model, [], 0.5), Eyes(lambda spot: HUG), endless(), UHD, pictures.add)

    starts_s, ends_s = np.array([(hug.start_s, hug.end_s) for _, hug in told]).T
    assert (starts_s[0], ends_s[-1], starts_s[1:].tolist()) == (0, 199.75, ends_s[:-1].tolist())
    assert all(told_s - hug.start_s < 16 for told_s, hug in told)
    assert (np.max(held, axis=0) <= (3, 40)).all()
