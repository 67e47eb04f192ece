"""The second pass, with a stand-in for X-CLIP's eyes: an embedding is (calm, hug, kick, dance), by place and time."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from samformer.detect.concluding import Concluder
from samformer.detect.pipeline import Watched
from samformer.model.checkpoint import Model
from samformer.model.classifier import Classifier
from samformer.model.samformer import SaMFormer
from samformer.model.weights import weights_of
from samformer.result import Frame, Group, Person
from tests.small import small_spec

CALM, HUG, KICK, DANCE = np.eye(4)
BOXES = {1: (0, 0, 10, 30), 2: (10, 0, 20, 30), 3: (26, 0, 36, 30), 4: (200, 0, 210, 30)}
PAIR = (0, 0, 20, 30)


def classifier(**looks):
    rows = 10 * np.array([CALM, *looks.values()])
    return Classifier(tuple(looks), rows, np.zeros(len(rows)), np.arange(len(rows)))


@dataclass
class Eyes:
    sees: object
    looks: int = 0

    def view(self, spots, progress=None):
        self.looks = max(self.looks, len(set(spots)))
        return np.reshape([self.sees(spot) for spot in spots], (-1, 4))


@pytest.fixture(scope="module")
def model():
    network = SaMFormer(replace(small_spec(), labels={1: "hug", 2: "kick"}))
    return Model(weights_of(network), check=classifier(hug=HUG, kick=KICK))


def video(hug=0.0, group=0.0):
    """Six seconds. From 2 to 3.5 s the network gives 1 and 2 these scores, and 2 a slight kick."""
    frames = []
    for index in range(12):
        on = 4 <= index < 8
        actions = {id: {"hug": hug * (on and id < 3), "kick": 0.1 * (on and id == 2)} for id in BOXES}
        people = [Person(id, box, 1.0, actions[id]) for id, box in BOXES.items()]
        frames.append(Frame(index / 2, people, [Group([1, 2], PAIR, group)] if on and group else []))
    return Watched(frames, 6.0)


def summary(found):
    return [(i.label, i.start_s, i.end_s, i.people, i.doers) for i in found]


def peak(frames, label):
    return max(person.actions[label] for frame in frames for person in frame.people)


def test_a_doubtful_candidate_is_looked_at_once_and_confirmed_with_its_group(model):
    eyes = Eyes(lambda spot: HUG)
    frames, found = Concluder(model, [], 0.5).conclude(video(hug=0.5, group=0.2), eyes)
    assert (summary(found), eyes.looks) == ([("hug", 1.75, 3.75, [1, 2], [1, 2])], 1)
    assert [len(frame.groups) for frame in frames] == [0] * 4 + [1] * 4 + [0] * 4
    assert peak(frames, "hug") == pytest.approx(found[0].score, abs=1e-3)


def test_the_check_can_change_the_label_and_the_network_still_names_the_doer(model):
    _, found = Concluder(model, [], 0.5).conclude(video(hug=0.9, group=0.9), Eyes(lambda spot: KICK))
    assert summary(found) == [("kick", 1.75, 3.75, [1, 2], [2])]


def test_what_the_check_refuses_is_gone_from_the_actions_too_but_not_from_the_pure_model(model):
    frames, found = Concluder(model, [], 0.5).conclude(video(hug=0.9, group=0.9), Eyes(lambda spot: CALM))
    assert not found and peak(frames, "hug") < 0.01

    eyes = Eyes(lambda spot: CALM)
    frames, found = Concluder(replace(model, check=None), [], 0.5).conclude(video(hug=0.9, group=0.9), eyes)
    assert ([i.label for i in found], peak(frames, "hug"), eyes.looks) == (["hug"], 0.9, 0)


def dancing(spot):
    """1 and 2 dance from 1 to 4 s, and any crop with one of them shows some of it."""
    share = {PAIR: 1, (10, 0, 36, 30): 0.7}.get(spot.box, 0) * (1 <= spot.time_s < 4)
    return share * DANCE + (1 - share) * CALM


def test_a_text_is_found_where_the_network_sees_no_group_and_the_neighbour_is_left_out(model):
    frames, found = Concluder(model, [classifier(dancing=DANCE)], 0.5).conclude(video(), Eyes(dancing))
    assert summary(found) == [("dancing", 0.75, 3.75, [1, 2], [1, 2])]
    assert set(frames[0].people[0].actions) == {"hug", "kick"}


def test_texts_that_both_fit_are_both_listed_and_one_that_does_not_is_silent(model):
    searches = [classifier(waltz=DANCE), classifier(dancing=DANCE), classifier(kicking=KICK * 0.5)]
    _, found = Concluder(model, searches, 0.5).conclude(video(), Eyes(lambda spot: dancing(spot) + 0.2 * CALM))
    assert sorted(interaction.label for interaction in found) == ["dancing", "waltz"]


@pytest.mark.parametrize(("hidden", "labels"), [(("hug", "kick"), {"dance"}), (("hug",), {"kick", "dance"})])
def test_learned_labels_have_actions_and_groups_and_hidden_ones_are_gone(model, hidden, labels):
    learned = replace(model, learned=classifier(dance=DANCE), hidden_labels=hidden)
    frames, found = Concluder(learned, [], 0.5).conclude(video(), Eyes(dancing))
    assert [i.label for i in found] == ["dance"]
    assert all(set(person.actions) == labels for frame in frames for person in frame.people)
    assert [person.actions["dance"] > 0.9 for person in frames[4].people] == [True, True, False, False]
    assert [[group.members for group in frames[index].groups] for index in (0, 4)] == [[], [[1, 2]]]


def test_a_learned_action_of_one_person_makes_no_interaction(model):
    learned = replace(model, learned=replace(classifier(spin=DANCE), solo_labels=("spin",)))
    eyes = Eyes(lambda spot: DANCE if spot.box == BOXES[4] else CALM)
    frames, found = Concluder(learned, [], 0.5).conclude(video(), eyes)
    assert ([person.actions["spin"] > 0.9 for person in frames[0].people], found) == ([False, False, False, True], [])
