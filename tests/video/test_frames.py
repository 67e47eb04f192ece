import pytest
from PIL import ExifTags, Image

from samformer.data.dataset import Source
from samformer.errors import VideoError
from samformer.video.frames import Frames, Still
from tests.videos import shown_time, write_clock_frames


def shown_at(footage, time_s):
    return shown_time(Source(footage.path).window(footage, time_s).pictures[0.0])


@pytest.mark.parametrize(("name", "first"), [("img_{:05d}.jpg", 1), ("1j20qq1JyX4_{:06d}.JPG", 1), ("{}.png", 0)])
def test_frames_are_timed_by_their_numbers(tmp_path, name, first):
    folder = write_clock_frames(tmp_path / "clip", 3, 10, name=name, first_number=first)
    (folder / name.format(5)).unlink()
    (folder / f"._{name.format(7)}").touch()
    (folder / "Thumbs.db").touch()
    frames = Frames(folder, rate=10)
    assert (frames.size, frames.stated_duration_s) == ((96, 64), 3.0)
    assert [shown_at(frames, time_s) for time_s in (0, 0.9, 1.0, 2.05, 2.95)] == [0, 0.9, 1.0, 2.0, 2.9]


def test_a_given_first_number_is_at_zero(tmp_path):
    folder = write_clock_frames(tmp_path / "clip", 1, 10, shown_start_s=2, first_number=20)
    assert shown_at(Frames(folder, rate=10, first_number=0), 2.5) == 2.5


def test_a_still_is_upright_and_rgb(tmp_path):
    image = Image.new("L", (40, 20))
    image.paste(255, (0, 0, 20, 20))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # Shown turned clockwise, so the left half is on top.
    image.save(tmp_path / "photo.jpg", exif=exif)
    still = Still(tmp_path / "photo.jpg")
    [picture] = still.pictures()
    assert still.size == (20, 40)
    assert (picture.pixels((1, 2)) > 127).tolist() == [[[True] * 3], [[False] * 3]]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["cover.jpg"], "no images whose names end in a frame number"),
        (["img_1.jpg", "flow_1.jpg"], "same frame number"),
        (["img_1.jpg"], "img_1.jpg: not a picture"),
    ],
)
def test_unusable_folders_say_why(tmp_path, names, cause):
    for name in names:
        (tmp_path / name).write_text("no picture")
    with pytest.raises(VideoError, match=cause):
        Frames(tmp_path)


@pytest.mark.parametrize("reader", [Frames, Still])
def test_a_missing_path_is_a_video_error(tmp_path, reader):
    with pytest.raises(VideoError, match="gone: "):
        reader(tmp_path / "gone")
