import pickle

import pytest

from samformer.data.ava import read_ava
from samformer.errors import SamformerError, VideoError
from samformer.video.decord_reader import DecordVideo
from tests.videos import NTSC, clock, shown_time, write_clock, write_clock_frames, write_video

LABEL_MAP = 'item { name: "stand" id: 12 } item { name: "hug" id: 70 } item { name: "kiss" id: 72 }'


@pytest.fixture
def read(tmp_path):
    (tmp_path / "labels.pbtxt").write_text(LABEL_MAP)

    def read(rows, **options):
        (tmp_path / "truth.csv").write_text("\n".join(rows))
        return read_ava(tmp_path / "truth.csv", tmp_path / "labels.pbtxt", tmp_path / "videos", **options)

    return read


def hugs(*seconds, video="film"):
    return [f"{video},{second:04d},0.1,0.2,0.5,0.9,70,0" for second in seconds]


def shown_at_keyframes(dataset):
    sources = [dataset.sources[keyframe.video] for keyframe in dataset.keyframes]
    pairs = zip(sources, dataset.keyframes, strict=True)
    return [shown_time(source.window(source.open(), keyframe.time_s).pictures[0.0]) for source, keyframe in pairs]


def write_sparse(path, length_s, shown_start_s=0):
    """A long film in few pictures: the seconds that the tests ask for, their neighbours, and the end."""
    wanted = {second - shown_start_s + near for second in (902, 903, 1798) for near in (-1, 0, 1)}
    times = sorted({0, length_s - 0.08, length_s - 0.04} | {time for time in wanted if time < length_s})
    clocks = [clock(shown_start_s + time) for time in times]
    return write_video(path, clocks, times=times, options={"bf": "0", "g": "3"})


def test_films_cuts_and_frames_in_one_folder_each_show_the_keyframe(tmp_path, read):
    write_sparse(tmp_path / "videos/film.mkv", 5400)
    write_sparse(tmp_path / "videos/cut.mp4", 901, shown_start_s=900)
    write_clock_frames(tmp_path / "videos/frames", 3.1, 30, shown_start_s=900)
    (tmp_path / "videos/film.json").touch()
    dataset = read([*hugs(902, 1798), *hugs(902, 1798, video="cut"), *hugs(902, 903, video="frames")])
    assert shown_at_keyframes(pickle.loads(pickle.dumps(dataset))) == [902, 1798, 902, 1798, 902, 903]


def test_a_cut_at_29_97_does_not_drift(tmp_path, read):
    write_clock(tmp_path / "videos/film.mp4", 41, NTSC, shown_start_s=900)
    assert shown_at_keyframes(read(hugs(940))) == [939.973]  # Frame 1198; 40 s × 30 would be frame 1200.


def test_keyframes_before_second_900_count_from_the_start(tmp_path, read):
    write_clock_frames(tmp_path / "videos/film", 3, 5)
    assert shown_at_keyframes(read(hugs(1, 2), frame_rate=5)) == [1, 2]


@pytest.mark.parametrize(
    ("length_s", "seconds"), [(1000, (902, 903)), (600, (902, 1798)), (1500, (902, 1798)), (901, (900,))]
)
def test_a_length_that_does_not_settle_the_start_is_an_error(tmp_path, read, length_s, seconds):
    for video in ("film", "other"):
        write_sparse(tmp_path / f"videos/{video}.mp4", length_s)
    with pytest.raises(VideoError, match=rf"2 of 2 .*\n.*film.mp4: is {length_s} s long.*set start_s.*\n.*other.mp4"):
        read([*hugs(*seconds), *hugs(*seconds, video="other")])


@pytest.mark.parametrize("start_s", [0, 900])
def test_start_s_settles_it(tmp_path, read, start_s):
    write_sparse(tmp_path / "videos/film.mp4", 1000, shown_start_s=start_s)
    assert shown_at_keyframes(read(hugs(902, 903), start_s=start_s)) == [902, 903]


def test_classes_choose_the_actions_and_keep_the_people(tmp_path, read):
    (tmp_path / "excluded.csv").write_text("film,0903\n")
    rows = ["film,902,.1,.2,.5,.9,70,0,3", "film,902,.1,.2,.5,.9,12,0,3", "film,902,.5,.2,.9,.9,12,1,3", "film,903"]
    dataset = read(rows, classes=[72, 70], exclusions=tmp_path / "excluded.csv")
    [keyframe] = dataset.keyframes
    assert list(dataset.labels.items()) == [(72, "kiss"), (70, "hug")]
    assert [actor.actions for actor in keyframe.people] == [{70}, set()]
    assert keyframe.groups == [[0, 1]]


def test_labels_read_without_footage_and_the_check_lists_it(read):
    dataset = read([*hugs(902), *hugs(902, video="other")])
    with pytest.raises(VideoError, match=r"2 of 2 videos is missing:\n.*film\n.*other"):
        dataset.require_footage()


def test_decord_can_be_chosen(read):
    assert read(hugs(902), decoder="decord").sources["film"].reader is DecordVideo


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"classes": [70, 71]}, "labels.pbtxt: has no class with id 71"),
        ({"decoder": "opencv"}, "must be one of: pyav, decord"),
        ({"start_s": 900}, "keyframe at 5 s, before start_s"),
    ],
)
def test_bad_options_say_why(read, options, cause):
    with pytest.raises(SamformerError, match=cause):
        read(hugs(5), **options)


def test_two_candidates_for_one_video_are_an_error(tmp_path, read):
    (tmp_path / "videos/film").mkdir(parents=True)
    (tmp_path / "videos/film.mp4").touch()
    with pytest.raises(VideoError, match=r"film\.mp4 lies beside it"):
        read(hugs(902))


def test_the_official_file_has_its_known_counts(shared_data, tmp_path):
    folder = shared_data / "ava"
    labels = folder / "ava_action_list_v2.2.pbtxt"
    dataset = read_ava(folder / "ava_val_v2.1_head.csv", labels, tmp_path, classes=range(64, 81))
    interacting = [sum(bool(actor.actions) for actor in k.people) for k in dataset.keyframes if len(k.people) > 1]
    assert (len(dataset.videos), len(dataset.keyframes), len(dataset.labels)) == (8, 6470, 17)
    assert [interacting.count(people) for people in (0, 1, 2)] == [394, 494, 1560]
    assert not any(keyframe.groups_known for keyframe in dataset.keyframes)
