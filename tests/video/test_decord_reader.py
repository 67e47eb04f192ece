import sys
from importlib.util import find_spec

import numpy as np
import pytest

from samformer.data.dataset import Source
from samformer.errors import VideoError
from samformer.video.decord_reader import DecordVideo
from samformer.video.reader import Video
from tests.videos import NTSC, clock, shown_time, write_clock, write_video

needs_decord = pytest.mark.skipif(find_spec("decord") is None, reason="needs the decord extra")


@needs_decord
@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
@pytest.mark.parametrize(
    ("times", "first_stamp_s"),
    [(np.arange(150) / float(NTSC), 0), (np.arange(50) ** 2 / 400, 0), (np.arange(125) / 25, 7)],
    ids=["29.97", "variable", "late start"],
)
def test_decord_and_pyav_pick_the_same_frames(tmp_path, suffix, times, first_stamp_s):
    source = Source(write_video(tmp_path / f"clock.{suffix}", map(clock, times), times=times + first_stamp_s))
    decord, pyav = DecordVideo(source.path), Video(source.path)
    for time_s in (4, 0, 2, 1):
        ours, theirs = (source.window(video, time_s, [-0.5, 0, 0.25]).pictures.values() for video in (decord, pyav))
        assert [shown_time(picture) for picture in ours] == [shown_time(picture) for picture in theirs]
        assert [picture.time_s for picture in ours] == pytest.approx([picture.time_s for picture in theirs], abs=1e-5)


@needs_decord
@pytest.mark.parametrize("settings", [{"rotation": 90}, {"rotation": 180}, {"rotation": -90}, {"pixel_shape": 2}])
def test_decord_and_pyav_show_the_same_pixels(tmp_path, settings):
    pixels = np.zeros((64, 96, 3), np.uint8)
    pixels[:32, :48] = (250, 120, 0)
    path = write_video(tmp_path / "a.mp4", [pixels] * 3, **settings)
    ours, theirs = (next(video.pictures()).pixels(video.size) for video in (DecordVideo(path), Video(path)))
    assert np.abs(ours.astype(int) - theirs).mean() < 3


@needs_decord
def test_a_codec_that_decord_lacks_points_to_pyav(shared_data):
    with pytest.raises(VideoError, match=r"av1_video\.mkv: decord cannot decode it\. Use decoder=pyav"):
        DecordVideo(shared_data / "video_formats/torchcodec/av1_video.mkv")


@pytest.mark.parametrize("suffix", ["avi", "ts"])
def test_formats_in_which_decord_loses_its_place_are_refused(tmp_path, suffix):
    with pytest.raises(VideoError, match="Use decoder=pyav"):
        DecordVideo(write_clock(tmp_path / f"clock.{suffix}", 0.2))


def test_without_decord_the_error_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "decord", None)
    with pytest.raises(VideoError, match=r"samformer-hid\[decord\]"):
        DecordVideo(write_clock(tmp_path / "clock.mp4", 0.2))
