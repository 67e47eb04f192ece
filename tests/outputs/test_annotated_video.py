from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageColor

from samformer.outputs.annotated_video import write_annotated_video
from samformer.outputs.colours import GROUP_COLOURS
from samformer.outputs.overlay import Figure, Overlay, Party
from samformer.outputs.timeline import GroupNumbers
from samformer.result import Frame, Group
from samformer.video.reader import Video
from tests.outputs.party import AWKWARD, SIZE, grey_video, interaction, party, person
from tests.videos import beep, heard_beeps, with_sound

GREY = 100


def pictures(tmp_path, **changes):
    write_annotated_video(party(grey_video(tmp_path / "party.mp4"), **changes), tmp_path / "out.mp4")
    return {picture.time_s: picture.pixels(SIZE).astype(int) for picture in Video(tmp_path / "out.mp4").pictures()}


def box_sides(pixels):
    """Where a row through the legs crosses a line."""
    bright = np.flatnonzero(pixels[160].mean(axis=1) > GREY + 25)
    return bright[np.diff(bright, prepend=-9) > 3].tolist()


def has_colour(pixels, colour):
    return (np.abs(pixels - ImageColor.getrgb(colour)).max(axis=-1) < 30).sum() > 20


def test_boxes_move_evenly_between_keyframes_and_go_half_way_to_one_without_them(tmp_path):
    shown = pictures(tmp_path)

    assert list(shown) == [index / 4 for index in range(16)]
    assert box_sides(shown[0.25]) == pytest.approx([30, 90, 160, 220, 320, 380], abs=1)
    assert box_sides(shown[0.75]) == pytest.approx([50, 110, 160, 220], abs=1)
    assert box_sides(shown[2.25]) == pytest.approx([160, 220, 240, 300], abs=1)
    assert np.abs(shown[2.75] - GREY).max() < 15


def test_each_group_has_a_colour_and_a_line_between_its_members(tmp_path):
    shown = pictures(tmp_path)

    assert [has_colour(shown[1], colour) for colour in GROUP_COLOURS[:2]] == [True, False]
    assert [has_colour(shown[2], colour) for colour in GROUP_COLOURS[:2]] == [False, True]
    assert shown[1][110:117, 140].max() > GREY + 50


def test_interaction_without_a_group_has_a_caption_for_as_long_as_it_lasts(tmp_path):
    frames = [replace(frame, groups=[]) for frame in party().frames]

    shown = pictures(tmp_path, frames=frames, interactions=[interaction(AWKWARD * 9, 0.5, 1.25, [1, 2])])

    assert [time_s for time_s in shown if has_colour(shown[time_s][:65], GROUP_COLOURS[0])] == [0.5, 0.75, 1]


def test_one_persons_action_follows_their_name(tmp_path):
    frames = [Frame(0, [person(1, 20, point=0.4)], []), Frame(2, [person(1, 20, point=0.6)], [])]

    shown = pictures(tmp_path, frames=frames, interactions=[])

    assert [has_colour(shown[time_s][66:78, 36:60], "white") for time_s in (0, 2)] == [False, True]


def test_groups_on_screen_together_differ_in_colour_when_the_colours_come_round(tmp_path):
    def frame(index):
        people = [person(1, 10), person(2, 100), person(10 + index, 220), person(30 + index, 320)]
        return Frame(index / 4, people, [Group([a.id, b.id], a.box, 1) for a, b in (people[:2], people[2:])])

    shown = pictures(tmp_path, frames=list(map(frame, range(9))), interactions=[])

    assert all(has_colour(pixels[:, :200], GROUP_COLOURS[0]) for pixels in shown.values())
    assert not any(has_colour(pixels[:, 200:], GROUP_COLOURS[0]) for pixels in shown.values())


def test_sound_is_kept(tmp_path):
    source = with_sound(tmp_path / "party.mp4", grey_video(tmp_path / "silent.mp4"), [(0, beep(1, 2))])

    write_annotated_video(party(source), tmp_path / "out.mp4")

    assert heard_beeps(tmp_path / "out.mp4") == pytest.approx([1], abs=0.01)


@pytest.mark.parametrize(("size", "least_px"), [((160, 120), 12), ((1280, 720), 30), ((2160, 3840), 100)])
def test_captions_grow_with_the_picture_stay_inside_and_do_not_cover_each_other(size, least_px):
    corner = {1: Figure("1", (size[0] - 5, 0, size[0] + 50, 20))}
    parties = [Party([1], "#ff0000", ["hug"]), Party([1], "#0000ff", ["hug"])]

    pixels = Overlay(size).draw(np.zeros((size[1], size[0], 3), np.uint8), corner, parties)

    red, blue = ((pixels[:, :-8] == colour).all(axis=-1).any(axis=1) for colour in [(255, 0, 0), (0, 0, 255)])
    assert red[:least_px].all() and blue.sum() >= least_px


def test_group_keeps_its_number_while_two_members_stay():
    numbers = GroupNumbers()
    moments = [[[1, 2], [3, 4]], [[4, 3, 5]], [[1, 3]], [[1, 2, 6, 7]], [[6, 7], [1, 2]]]

    assert [numbers.next(groups) for groups in moments] == [[1, 2], [2], [3], [1], [1, 4]]
