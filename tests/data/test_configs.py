"""Each data config, on the layout that the docs give for it. AVA-I's is tested through `samformer data check`."""

import pytest
from hydra.utils import instantiate

from samformer.cli.config import compose
from tests.videos import write_clock_frames


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMFORMER_DATA", str(tmp_path))
    return tmp_path


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def videos_by_split(name, footage=True):
    data = compose("train", [f"data={name}"]).data
    splits = [instantiate(data[split]) for split in ("train", "tune", "test")]
    for dataset in splits if footage else []:
        dataset.require_footage()
    videos = [video for dataset in splits for video in dataset.videos]
    assert len(videos) == len(set(videos)), "a video is in two splits"
    return [dataset.videos for dataset in splits]


def test_ava_tunes_on_training_films(root):
    write(root / "ava/ava_action_list_v2.2_for_activitynet_2019.pbtxt", 'item { name: "hug" id: 70 }')
    for split, films in {"train": "abx", "val": "cy"}.items():
        write(root / f"ava/ava_{split}_v2.2.csv", "".join(f"{film},902,0,0,1,1,70,0\n" for film in films))
        write(root / f"ava/ava_{split}_excluded_timestamps_v2.2.csv", f"{films[-1]},902\n")
    train, tune, test = videos_by_split("ava", footage=False)
    assert (sorted(train + tune), len(tune), test) == (["a", "b"], 1, ["c"])


def test_bit_tests_from_clip_35(root):
    clips = [f"hug_{number:04d}" for number in (1, 30, 31, 34, 35, 50)]
    for clip in clips:
        write(root / f"BIT/BIT-anno/tidy_anno/hug/{clip}.txt", "frame: 1 people: 1\n0 1 2 30 40 hug\n")
        write_clock_frames(root / "BIT/Bit-frames/hug" / clip, 1, 1)
    assert videos_by_split("bit") == [clips[:2], clips[2:4], clips[4:]]


def test_ut_anno_tunes_on_training_clips(root):
    write(root / "ut120/train_test_split.txt", "a, 1\nb, 0\nc, 1\n")
    for clip in "abc":
        write(root / f"ut120/anno/{clip}.anno", "#frame: 1 #people: 1 #idle:\n0 1 2 30 40 no_action\n")
        write_clock_frames(root / "ut120/frm" / clip, 1, 1)
    train, tune, test = videos_by_split("ut_anno")
    assert (sorted(train + tune), len(tune), test) == (["a", "c"], 1, ["b"])


@pytest.mark.parametrize(("name", "counts"), [("coco", [72, 8, 87]), ("social_cad", [28, 4, 12])])
def test_real_sets_are_split_whole(shared_data, name, counts):
    assert [len(videos) for videos in videos_by_split(name, footage=name == "coco")] == counts
