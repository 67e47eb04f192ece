import numpy as np
import pytest

from samformer.detect.tracking import Tracker

RED, BLUE, GREY = (200, 30, 30), (30, 30, 200), (90, 90, 90)


def follow(keyframes, step_s=0.5):
    """Each keyframe lists (x, colour) for people 100 high and 40 wide, the nearest last. Gives their ids."""
    tracker, ids = Tracker(), []
    for index, people in enumerate(keyframes):
        pixels = np.full((120, 600, 3), 160, np.uint8)
        for x, colour in people:
            pixels[10:110, x : x + 40] = colour
        boxes = np.array([[x / 600, 10 / 120, (x + 40) / 600, 110 / 120] for x, _ in people])
        found = tracker.update(index * step_s, boxes, pixels, np.ones(len(boxes)))
        ids.append([found.get(number) for number in range(len(people))])
    return ids


@pytest.mark.parametrize("colours", [(RED, BLUE), (GREY, GREY)])
def test_people_who_cross_keep_their_ids_even_in_the_same_clothes(colours):
    ids = follow([[(100 + 45 * n, colours[0]), (410 - 45 * n, colours[1])] for n in range(8)])
    assert ids == [[1, 2]] * 8


@pytest.mark.parametrize("after", [[(160, RED), (260, BLUE)], [(260, RED), (160, BLUE)]])
def test_people_keep_their_ids_through_a_hug_seen_as_one_whichever_side_they_leave_on(after):
    approach = [[(140, RED), (280, BLUE)], [(180, RED), (240, BLUE)]]
    assert follow([*approach, *[[(210, BLUE)]] * 5, after])[-1] == [1, 2]


def test_a_stranger_gets_a_new_id_and_a_second_box_on_someone_gets_none():
    assert follow([[(100, RED)], [], [(400, BLUE)], [(400, BLUE), (405, BLUE)]]) == [[1], [], [2], [2, None]]


def test_ids_hold_when_keyframes_are_far_apart():
    assert follow([[(100, RED)], [(120, RED)]], step_s=10) == [[1], [1]]


def ids_of(keyframes):
    """Each keyframe lists (box, score) in a grey picture of 200 × 200, the surest first."""
    tracker, pixels, ids = Tracker(), np.full((200, 200, 3), 90, np.uint8), []
    for index, people in enumerate(keyframes):
        boxes, scores = map(np.array, zip(*people, strict=True))
        found = tracker.update(index / 2, boxes / 200, pixels, scores)
        ids.append([found.get(number) for number in range(len(people))])
    return ids


def test_the_visible_half_and_the_whole_of_a_person_are_one_person():
    assert ids_of([[((50, 50, 80, 100), 1), ((50, 51, 80, 150), 0.95)]]) == [[1, None]]


@pytest.mark.parametrize(("score", "id"), [(0.95, 2), (0.75, None)])
def test_a_box_half_behind_someone_starts_a_track_only_if_it_is_sure(score, id):
    person = ((50, 50, 90, 150), 1)
    assert ids_of([[person], [person, ((70, 50, 110, 150), score)]])[-1] == [1, id]
