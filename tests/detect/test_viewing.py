from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

from samformer.detect.viewing import Spot, Viewer
from samformer.model.xclip import WIDTH
from samformer.video.crops import crops
from samformer.video.reader import Video
from tests.videos import CLOCK_SIZE, shown_time, write_clock, write_video


class ClockReader:
    """Its embedding is the time in the middle of the window, as the pictures show it."""

    looks, engine = 0, SimpleNamespace(batch_size=2)

    def embed(self, films):
        self.looks += len(films)
        return [np.full(WIDTH, np.mean([shown_time(Crop(crop)) for crop in film])) for film in films]


class Crop(NamedTuple):
    crop: np.ndarray

    def pixels(self, size):
        return np.asarray(Image.fromarray(self.crop).resize(size))


@pytest.mark.parametrize(
    ("length_s", "times_s", "seen_s"), [(30, [25, 0, 2, 25, 29.9], [25, 0.7, 2, 25, 29.3]), (0.1, [0], [0])]
)
def test_each_spot_is_seen_once_at_its_time_or_just_inside_the_video(tmp_path, length_s, times_s, seen_s):
    reader = ClockReader()
    viewer = Viewer(reader, Video(write_clock(tmp_path / "clock.mp4", length_s, 10)), length_s)
    spots = [Spot(time_s, (0, 0, *CLOCK_SIZE)) for time_s in times_s]
    viewer.view(spots[:2])
    assert viewer.view(spots)[:, 0] == pytest.approx(seen_s, abs=0.06)
    assert reader.looks == len(set(times_s))


@pytest.mark.parametrize(
    ("box", "lit"), [((0.5, 0.25, 0.75, 0.75), 1 / 1.15**2), ((0, 0, 1, 1), 1 / 8), ((0, 0, 0, 0), 0)]
)
def test_crop_is_a_square_around_the_box_that_stays_in_the_picture(tmp_path, box, lit):
    pixels = np.zeros((1, 400, 800, 3), np.uint8)
    pixels[:, 100:300, 400:600] = 255
    video = Video(write_video(tmp_path / "block.mp4", pixels))
    (crop,) = crops(list(video.pictures()), video.size, box, 100)
    assert crop.shape == (100, 100, 3) and crop.mean() / 255 == pytest.approx(lit, abs=0.02)
