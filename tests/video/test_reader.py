import csv
import wave
from itertools import islice

import numpy as np
import pytest

from samformer.data.dataset import Source
from samformer.errors import VideoError
from samformer.video.reader import Video
from samformer.video.windows import windows
from tests.videos import NTSC, clock, shown_time, write_clock, write_video

FORMATS = [
    ("mp4", "libx264"),
    ("mkv", "libx264"),
    ("ts", "libx264"),
    ("h264", "libx264"),
    ("avi", "libx264"),
    ("avi", "mpeg4"),
    ("webm", "libvpx"),
]


@pytest.fixture(scope="module", params=FORMATS, ids="-".join)
def ntsc_clock(request, tmp_path_factory):
    suffix, codec = request.param
    return write_clock(tmp_path_factory.mktemp("clock") / f"clock.{suffix}", 6, NTSC, codec=codec)


def shown_around(source, time_s, offsets):
    at_s = time_s - source.start_s
    [window] = windows(source.open().pictures(at_s - 0.5), [at_s], offsets)
    return [shown_time(window.pictures[offset]) for offset in offsets]


def test_every_picture_has_the_time_that_it_shows(ntsc_clock):
    pictures = list(Video(ntsc_clock).pictures())
    expected = pytest.approx([index * 1.001 / 30 for index in range(180)], abs=0.0011)
    assert [picture.time_s for picture in pictures] == expected
    assert [shown_time(picture) for picture in pictures] == expected


@pytest.mark.parametrize(
    ("time_s", "frames"),
    [(900, [0, 0, 7]), (901, [15, 30, 37]), (903, [74, 89, 97]), (905, [134, 149, 157]), (906, [164, 179, 179])],
)
def test_a_seek_at_29_97_finds_the_frames_on_screen(ntsc_clock, time_s, frames):
    shown = shown_around(Source(ntsc_clock, start_s=900), time_s, [-0.5, 0.0, 0.25])
    assert shown == pytest.approx([frame * 1.001 / 30 for frame in frames], abs=0.001)


def test_a_seek_skips_the_start_of_the_video(tmp_path):
    first = next(Video(write_clock(tmp_path / "clock.mp4", 6)).pictures(5.0))
    assert 4.0 < shown_time(first) <= 5.0


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
@pytest.mark.parametrize(("time_s", "shown"), [(1, [0.5, 0.98]), (3, [0.98, 0.98]), (4, [3.5, 4.0]), (6, [5.5, 5.9])])
def test_a_seek_at_a_variable_rate_finds_the_frames_on_screen(tmp_path, suffix, time_s, shown):
    times = [*np.arange(50) / 50, *np.arange(35, 60) / 10, 6.3, 7.0]
    path = write_video(tmp_path / f"variable.{suffix}", map(clock, times), times=times)
    assert shown_around(Source(path), time_s, [-0.5, 0.0]) == shown


def test_times_count_from_the_first_picture(tmp_path):
    times = np.arange(100) / 25
    path = write_video(tmp_path / "late.mkv", map(clock, times), times=times + 7)
    assert shown_around(Source(path), 3, [0.0]) == [3.0]


def white_top_left():
    pixels = np.zeros((32, 64, 3), np.uint8)
    pixels[:16, :32] = 255
    return [pixels] * 2


@pytest.mark.parametrize(
    ("anticlockwise", "pixel_shape", "size", "quarters"),
    [
        (0, None, (64, 32), [[1, 0], [0, 0]]),
        (90, None, (32, 64), [[0, 0], [1, 0]]),
        (180, None, (64, 32), [[0, 0], [0, 1]]),
        (-90, None, (32, 64), [[0, 1], [0, 0]]),
        (0, 2, (128, 32), [[1, 0], [0, 0]]),
        (90, 2, (32, 128), [[0, 0], [1, 0]]),
    ],
)
def test_pictures_are_as_a_player_shows_them(tmp_path, anticlockwise, pixel_shape, size, quarters):
    video = Video(write_video(tmp_path / "a.mp4", white_top_left(), rotation=anticlockwise, pixel_shape=pixel_shape))
    pixels = next(video.pictures()).pixels((12, 8))
    assert video.size == size
    assert pixels.shape == (8, 12, 3)
    assert (pixels[2::4, 3::6, 0] > 127).tolist() == quarters


def test_pixels_are_rgb(tmp_path):
    video = Video(write_video(tmp_path / "red.mp4", [np.full((16, 16, 3), (200, 90, 20), np.uint8)]))
    assert next(video.pictures()).pixels((4, 4))[0, 0].tolist() == pytest.approx([200, 90, 20], abs=6)


def write_sound(path):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("missing.mp4", lambda path: None, "No such file"),
        ("empty.mp4", lambda path: path.touch(), "is empty"),
        ("page.mp4", lambda path: path.write_text("<html>Not found</html>"), "not a video"),
        ("notes.txt", lambda path: path.write_text("a line of notes\n" * 500), "not a video"),
        ("sound.wav", write_sound, "no picture stream"),
        ("cut.mp4", lambda path: path.write_bytes(write_clock(path, 1).read_bytes()[:1500]), "damaged"),
    ],
)
def test_what_is_no_video_gets_one_line_with_its_name_and_the_cause(tmp_path, name, write, cause):
    write(tmp_path / name)
    with pytest.raises(VideoError, match=f"^.*{name}: .*{cause}.*$"):
        Video(tmp_path / name)


def test_ut_clips_with_packed_b_frames_have_rising_times_and_seek_right(shared_data):
    with (shared_data / "ut_interaction/clips.csv").open() as file:
        clips = list(csv.DictReader(file))[::16]
    for clip in clips:
        source = Source(shared_data / "ut_interaction" / clip["file"])
        video = source.open()
        pictures = list(video.pictures())
        steps = np.diff([picture.time_s * 30 for picture in pictures]).round(6).tolist()
        assert len(pictures) == int(clip["frames"])
        assert steps.count(1) + min(steps.count(2), 1) == len(steps)  # Some clips have one dropped frame.
        for picture in pictures[-12:-9]:
            sought = source.window(video, picture.time_s).pictures[0.0]
            assert np.array_equal(sought.pixels((64, 64)), picture.pixels((64, 64)))


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("decord/video_90.mov", (320, 568)),
        ("decord/unordered.mov", (50, 50)),
        ("mediabunny/sar_2x1.mp4", (1280, 360)),
        ("mediabunny/no-initial-keyframe.ts", (626, 352)),
        ("moviepy/no_duration.webm", (1280, 720)),
        ("torchcodec/av1_video.mkv", (640, 360)),
        ("torchcodec/h265_10bits.mp4", (200, 200)),
    ],
)
def test_files_that_trip_readers_start_at_zero_and_rise(shared_data, name, size):
    video = Video(shared_data / "video_formats" / name)
    pictures = list(islice(video.pictures(), 10))
    assert video.size == size
    assert pictures[0].time_s == 0
    assert np.diff([picture.time_s for picture in pictures]).min() > 0
    assert pictures[-1].pixels((8, 6)).shape == (6, 8, 3)
