import pytest

from samformer.data.annotations import Actor
from samformer.data.ut import read_ut
from samformer.errors import AnnotationError, VideoError
from tests.videos import write_clock_frames

PEOPLE = "7 0 16 24 64 punch\n4 24 0 48 32 no_action\n9 48 0 96 64 be_punched\n"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "anno").mkdir()
    write_clock_frames(tmp_path / "frm/one", 3, 1, name="{:03d}.jpg")

    def read(text, split="train", listing="one, 1\ntwo, 0\nthree, 0\n"):
        (tmp_path / "train_test_split.txt").write_text(listing)
        (tmp_path / "anno/one.anno").write_text(text)
        return read_ut(tmp_path, split)

    return read


def test_the_header_names_the_pair_by_id_and_boxes_are_fractions_of_the_frames(read):
    dataset = read(f"#frame: 3 #people: 3 #interacting: 9 - 7\n{PEOPLE}")
    [keyframe] = dataset.keyframes
    assert (keyframe.video, keyframe.time_s, dataset.labels[5]) == ("one", 0.1, "hit")
    assert keyframe.people == (
        Actor((0.0, 0.25, 0.25, 1.0), frozenset({5}), 7, 0),
        Actor((0.25, 0.0, 0.5, 0.5), frozenset(), 4, None),
        Actor((0.5, 0.0, 1.0, 1.0), frozenset(), 9, 0),
    )


@pytest.mark.parametrize("rest", ["", "#idle:", "#interacting: -1 - -1"])
def test_without_a_pair_there_is_known_to_be_no_group(read, rest):
    [keyframe] = read(f"#frame: 1 #people: 3 {rest}\n{PEOPLE}").keyframes
    assert (keyframe.groups, keyframe.groups_known) == ([], True)


@pytest.mark.parametrize(
    ("header", "listing", "cause"),
    [
        ("1 #people: 3 #interacting: 9 - 2", "one, 1", "one.anno, line 1: person 2 is said to interact"),
        ("1 #people: 3 #interacting: 9", "one, 1", "one.anno, line 1: the second of the pair .* is missing"),
        ("50 #people: 3", "one, 1", "one.anno: none of its frame numbers has a picture"),
        ("1 #people: 3", "one, 1\none, 0", "split.txt, line 2: one is listed twice"),
        ("1 #people: 3", "one, train", "split.txt, line 1: the split .* is 'train'"),
        ("1 #people: 3", "one, 0", "split.txt: lists no train clip"),
    ],
)
def test_bad_files_give_file_line_and_cause(read, header, listing, cause):
    with pytest.raises(AnnotationError, match=cause):
        read(f"#frame: {header}\n{PEOPLE}", listing=listing)


def test_missing_clips_are_reported_together(read):
    with pytest.raises(VideoError, match=r"missing:\n.*two\n.*three"):
        read("", split="test")
