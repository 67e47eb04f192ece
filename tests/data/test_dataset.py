import pytest

from samformer.data.annotations import Actor, Keyframe
from samformer.data.dataset import Dataset, Source
from samformer.errors import VideoError
from tests.videos import write_clock


def dataset_of(folder, **last_s):
    keyframes = [Keyframe(video, time_s) for video in last_s for time_s in (last_s[video], 0.0)]
    return Dataset({}, keyframes, {video: Source(folder / f"{video}.mp4") for video in last_s})


def test_missing_videos_are_reported_together(tmp_path):
    (tmp_path / "here.mp4").touch()
    dataset_of(tmp_path, here=1).require_footage()
    with pytest.raises(VideoError) as error:
        dataset_of(tmp_path, gone=1, here=1, lost=1).require_footage()
    assert str(error.value).splitlines() == [
        "The footage of 2 of 3 videos is missing:",
        f"  {tmp_path / 'gone.mp4'}",
        f"  {tmp_path / 'lost.mp4'}",
    ]


def test_labels_alone_do_not_pass_for_footage():
    with pytest.raises(VideoError, match="labels only"):
        Dataset({}, [Keyframe("seq01", 1.0)], {}).require_footage()


def test_damaged_and_short_videos_are_reported_together(tmp_path):
    write_clock(tmp_path / "good.mp4", 2)
    write_clock(tmp_path / "short.mp4", 2)
    (tmp_path / "empty.mp4").touch()
    with pytest.raises(VideoError, match=r"2 of 3 .*\n.*short.mp4: ends before .* 9 s.*\n.*empty.mp4: .*empty\.$"):
        dataset_of(tmp_path, good=1, short=9, empty=1).probe_footage()


def test_a_label_is_mutual_if_no_member_of_a_group_ever_lacks_it():
    def pair(first, second):
        return Keyframe("v", 0, tuple(Actor((0, 0, 1, 1), frozenset(own), group_id=0) for own in (first, second)))

    keyframes = [pair([1], [1]), pair([1, 2], [1, 2]), pair([2], [])]
    assert Dataset({1: "hug", 2: "kick", 3: "point"}, keyframes, {}).mutual_labels == ("hug",)
