import av
import numpy as np
import pytest

from samformer.errors import VideoError
from samformer.video.reader import Video
from samformer.video.writer import reencode, write_video
from tests import videos
from tests.videos import CLOCK_SIZE, NTSC, beep, clock, heard_beeps, shown_time, with_sound, write_clock


def copy_of(source, size=CLOCK_SIZE, draw=None):
    path = source.with_name("copy.mp4")
    reencode(Video(source), path, size, draw)
    return path


def times(path):
    """Each picture's time, and the time that it shows."""
    return np.array([(picture.time_s, shown_time(picture)) for picture in Video(path).pictures()]).T


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.avi", "mpeg4"), ("a.ts", "mpeg2video")])
def test_copy_starts_at_zero_and_keeps_every_picture_and_the_length(tmp_path, name, codec):
    path = copy_of(write_clock(tmp_path / name, 1.001, NTSC, codec=codec))

    assert times(path) == pytest.approx(np.tile(np.arange(30) * 1.001 / 30, (2, 1)), abs=0.001)
    with av.open(path) as container:
        (stream,) = container.streams
        assert (stream.codec_context.name, stream.codec_context.pix_fmt, stream.start_time) == ("h264", "yuv420p", 0)
        assert container.duration / av.time_base == pytest.approx(1.001, abs=0.002)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_uneven_times_are_kept_and_given_to_draw(tmp_path):
    times_s = np.array([0, 0.02, 0.05, 0.9, 0.91, 2.5, 2.54, 4])
    source = videos.write_video(tmp_path / "a.mkv", map(clock, times_s), times=times_s + 7)

    path = copy_of(source, draw=lambda _, time_s: clock(time_s + 100))

    assert times(path) == pytest.approx(np.array([times_s, times_s + 100]), abs=0.001)
    assert Video(path).stated_duration_s == pytest.approx(4.04, abs=0.002)


def test_turned_source_comes_out_upright_in_its_own_colours_and_odd_sides_grow(tmp_path):
    pixels = np.full((32, 64, 3), (200, 90, 20), np.uint8)
    pixels[:, 32:] = (20, 200, 90)
    copy = Video(copy_of(videos.write_video(tmp_path / "a.mp4", [pixels] * 2, rotation=90), (33, 65)))

    seen = next(copy.pictures()).pixels(copy.size)
    assert copy.size == (34, 66)
    assert seen[[10, 55], 16].astype(int) == pytest.approx(np.array([(20, 200, 90), (200, 90, 20)]), abs=6)


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("a.mp4", "aac", 44100, "stereo"),
        ("a.ts", "ac3", 48000, "5.1"),
        ("a.mkv", "pcm_s16le", 8000, "stereo"),
        ("a.mov", "pcm_mulaw", 11025, "mono"),
    ],
)
def test_sound_of_any_kind_becomes_aac_in_step(tmp_path, name, codec, rate, layout):
    silent = write_clock(tmp_path / "silent.mp4", 1)

    path = copy_of(with_sound(tmp_path / name, silent, [(0, beep(0.5, 1, rate))], codec, rate, layout))

    assert heard_beeps(path) == pytest.approx([0.5], abs=0.01)
    with av.open(path) as container:
        assert container.streams.audio[0].codec_context.name == "aac"


@pytest.mark.parametrize(
    ("starts_s", "heard_s"), [([0, 1], [0.25]), ([1.5], [0.75]), ([1, 2.5], [0.25, 1.75])], ids=["early", "late", "gap"]
)
def test_sound_stays_in_step_with_pictures_that_start_at_one_second(tmp_path, starts_s, heard_s):
    silent = videos.write_video(tmp_path / "silent.mkv", [clock(0)] * 3, times=[1, 2, 3])
    stretches = [(start_s, beep(0.25, 0.5)) for start_s in starts_s]

    path = copy_of(with_sound(tmp_path / "a.mkv", silent, stretches, "pcm_s16le"))

    assert heard_beeps(path) == pytest.approx(heard_s, abs=0.01)


def test_broadcast_whose_sound_changes_kind_stays_in_step(tmp_path):
    source = tmp_path / "joined.ts"
    for start_s, rate, layout in [(1, 32000, "stereo"), (2, 44100, "5.1")]:
        silent = videos.write_video(tmp_path / "silent.mkv", [clock(0)] * 5, times=start_s + np.arange(5) / 5)
        part = with_sound(tmp_path / "part.ts", silent, [(start_s, beep(0.5, 0.9, rate))], "ac3", rate, layout)
        with source.open("ab") as file:
            file.write(part.read_bytes())

    assert heard_beeps(copy_of(source)) == pytest.approx([0.5, 1.5], abs=0.02)


def test_failure_on_the_way_leaves_no_file(tmp_path):
    def draw(pixels, time_s):
        if time_s > 2.5:
            raise VideoError("damaged")
        return pixels

    with pytest.raises(VideoError, match="damaged"):
        copy_of(write_clock(tmp_path / "a.mp4", 3), draw=draw)
    assert [path.name for path in tmp_path.iterdir()] == ["a.mp4"]


def test_pictures_are_written_at_a_steady_rate(tmp_path):
    write_video(tmp_path / "a.mp4", map(clock, [0, 0.1, 0.2]), CLOCK_SIZE, 10)

    assert times(tmp_path / "a.mp4") == pytest.approx(np.array([[0, 0.1, 0.2]] * 2))
