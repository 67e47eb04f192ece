import pytest

from samformer.detect.linking import Linker
from samformer.result import Frame, Group, Person

BOXES = {1: (0, 0, 10, 30), 2: (10, 0, 20, 30), 3: (50, 0, 60, 30), 4: (60, 0, 70, 30)}
LABELS = {"h": "hug", "k": "kick"}


def frame(index, mark):
    """h: 1 and 2 hug. k: 2 kicks 1. w: a weak hug. m: 1 and 2 are seen as one. A dot: nothing."""
    actions = {id: {"hug": 0.0, "kick": 0.0} for id in BOXES}
    for id in {"h": (1, 2), "w": (1, 2), "k": (2,)}.get(mark, ()):
        actions[id][LABELS.get(mark, "hug")] = 0.1 if mark == "w" else 0.9
    boxes = {1: (2, 0, 18, 30), 3: BOXES[3]} if mark == "m" else BOXES
    groups = [Group([1, 2], (0, 0, 20, 30), 0.9)] if mark in "hkw" else []
    return Frame(index / 2, [Person(id, box, 1.0, actions[id]) for id, box in boxes.items()], groups)


def link(marks):
    return Linker(["hug", "kick"], 0.4, 0.5).link([frame(*step) for step in enumerate(marks)], len(marks) / 2 - 0.4)


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        (".hhh..", [("hug", 0.25, 1.75)]),
        ("hh.hh", [("hug", 0, 2.1)]),
        ("h..h.", [("hug", 0, 0.25), ("hug", 1.25, 1.75)]),
        (".hmmmmh.", [("hug", 0.25, 3.25)]),
        (".hhkhh.", [("hug", 0.25, 2.75)]),
        (".hhhkk.", [("hug", 0.25, 1.75), ("kick", 1.75, 2.75)]),
        (".www.", []),
        ("wwhhww", [("hug", 0.75, 1.75)]),
        ("hwwwh.", [("hug", 0, 0.25), ("hug", 1.75, 2.25)]),
    ],
)
def test_groups_link_into_interactions(marks, expected):
    assert [(i.label, i.start_s, i.end_s) for i in link(marks)] == expected


def test_an_interaction_names_its_doers_and_has_a_box_on_bridged_keyframes_too():
    (kick,), (hug,) = link("k.k"), link("h")
    assert (kick.people, kick.doers, hug.doers, kick.score) == ([1, 2], [2], [1, 2], 0.9)
    assert [(box.time_s, box.box) for box in kick.boxes] == [(t, (0, 0, 20, 30)) for t in (0, 0.5, 1)]


def test_two_groups_at_once_stay_apart():
    people = [Person(id, box, 1.0, {"hug": 0.9}) for id, box in BOXES.items()]
    groups = [Group([1, 2], (0, 0, 20, 30), 0.9), Group([3, 4], (50, 0, 70, 30), 0.9)]
    found = Linker(["hug"], 0.4, 0.5).link([Frame(0, people, groups), Frame(0.5, people, groups[::-1])], 1)
    assert [(i.people, i.end_s) for i in found] == [([1, 2], 0.75), ([3, 4], 0.75)]


def test_one_sure_keyframe_outweighs_two_doubtful_ones():
    frames = [frame(*step) for step in enumerate("hkh")]
    for person in frames[0].people[:2] + frames[2].people[:2]:
        person.actions["hug"] = 0.4
    assert [found.label for found in Linker(["hug", "kick"], 0.4, 0.5).link(frames, 1.5)] == ["kick"]


@pytest.mark.parametrize(("joined", "people"), [(2, [1, 2]), (3, [1, 2, 3])])
def test_a_third_person_counts_if_in_the_group_for_most_of_the_time(joined, people):
    frames = [frame(*step) for step in enumerate("hhhh")]
    for crowded in frames[:joined]:
        crowded.groups[0].members.append(3)
    assert [found.people for found in Linker(["hug", "kick"], 0.4, 0.5).link(frames, 2.0)] == [people]


def test_a_brief_interaction_takes_in_the_keyframes_beside_it():
    (found,) = Linker(["hug", "kick"], 0.4, 0.5, least_s=1.5).link([frame(*step) for step in enumerate("..k..")], 2.5)
    assert (found.start_s, found.end_s, len(found.boxes)) == (0.25, 1.75, 3)


def test_everyone_does_a_mutual_label_whatever_their_own_score():
    (found,) = Linker(["hug", "kick"], 0.4, 0.5, mutual_labels=["kick"]).link([frame(0, "k")], 0.5)
    assert found.doers == [1, 2]
