import numpy as np

from samformer.dpm.tubes import Sheet, grow_tubes

BOX = np.array([-4, -5, 4, 5])


def sheet(*courses, cell_px=8.0):
    """Each course maps keyframes to (x, score). All else scores -1."""
    scores = np.full((12, 3, 40), -1.0)
    for course in courses:
        for time, (x, score) in course.items():
            scores[time, 1, x] = score
    return Sheet(scores, cell_px, BOX)


def test_a_tube_ends_between_keyframes_where_the_score_crosses_the_edge():
    (tube,) = grow_tubes([sheet({3: (5, 1), 4: (5, 2), 5: (5, 1)})], 1.5, 0)
    assert (tube.score, list(tube.places)) == (2, list(range(10, 23)))


def test_a_tube_follows_a_drift_but_not_a_jump():
    (tube,) = grow_tubes([sheet({2: (5, 2), 3: (6, 1), 4: (7, 1), 5: (20, 1), 6: (20, 1)})], 1.5, 0)
    assert [tube.places[step][1] for step in (8, 12, 16)] == [5, 6, 7]
    assert max(tube.places) == 18


def test_one_event_on_two_layers_gives_one_tube_and_a_far_one_its_own():
    near, far = (dict.fromkeys(range(2, 8), (x, score)) for x, score in ((10, 2), (30, 1)))
    tubes = grow_tubes([sheet(far), sheet(near), sheet(dict.fromkeys(range(3, 7), (9, 1.5)), cell_px=8.6)], 0.5, 0)
    assert [(tube.score, tube.places[16]) for tube in tubes] == [(2, (1, 10)), (1, (1, 30))]


def test_a_tube_shorter_than_half_a_second_is_dropped():
    assert grow_tubes([sheet({4: (5, 1)})], 0.5, 0) == []


def test_a_near_layer_carries_a_tube_over_a_dip_and_a_far_one_does_not():
    dipping = sheet({time: (20, 2 - time / 100) for time in (1, 2, 3, 7, 8, 9)})
    for cell_px, count in ((8.6, 1), (10, 2)):
        bridge = sheet(dict.fromkeys(range(4, 7), (round(160 / cell_px), 0.5)), cell_px=cell_px)
        assert len(grow_tubes([dipping, bridge], 1, 0)) == count
