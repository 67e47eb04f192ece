import os
from dataclasses import fields

import numpy as np
import pytest

from samformer.data import csv_cells
from samformer.data.annotations import Actor, Keyframe
from samformer.data.ava_csv import (
    read_detections,
    read_exclusions,
    read_keyframes,
    read_truth,
    write_detections,
    write_keyframes,
)
from samformer.data.rows import detection_rows
from samformer.errors import AnnotationError
from samformer.result import Frame, Group, Person

LEFT, RIGHT = (0.1, 0.1, 0.4, 0.9), (0.5, 0.1, 0.8, 0.9)
HEADER = "video,second,x1,y1,x2,y2,action_id,person_id,group_id\n"
CLEAN = """\
-a,0901
-a,0902,0.1,0.1,0.4,0.9,1,0,3
-a,0902,0.1,0.1,0.4,0.9,2,0,3
-a,0902,0.5,0.1,0.8,0.9,,1,3
b,1.125,0.1,0.1,0.4,0.9,2,5,
"""
KEYFRAMES = [
    Keyframe("-a", 901),
    Keyframe("-a", 902, (Actor(LEFT, frozenset({1, 2}), 0, 3), Actor(RIGHT, frozenset(), 1, 3))),
    Keyframe("b", 1.125, (Actor(LEFT, frozenset({2}), 5),)),
]
SAVED_AS = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "header": HEADER + CLEAN,
    "other header": "Video ID,Timestamp,Left,Top,Right,Bottom,Action,Person,Group\n" + CLEAN,
    "title": "Labels for the test set\n\n" + CLEAN,
    "title with a year": "Labels, 2024\n,,,\n" + HEADER + CLEAN,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n , ,,\n  \n"),
    "tabs": (HEADER + CLEAN).replace(",", "\t"),
    "decimal commas": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("0.1", '"0,1"'),
    "spaces around": CLEAN.replace(",", " , "),
    "spaces between": CLEAN.replace(",", " "),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "padded": CLEAN.replace("0901", "0901,,,,,,,").replace("\n", ",,\n"),
    "other numbers": CLEAN.replace("0902", "902", 1).replace("0902", "902.0", 1).replace(",2,", ",2.0,"),
    "negative group": CLEAN.replace("5,\n", "5,-2\n"),
    "group on one row of a person": CLEAN.replace("1,0,3", "1,0,"),
}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "labels.csv").write_bytes(text.encode())
        return path

    return save


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved, form):
    assert read_keyframes(saved(SAVED_AS[form])) == KEYFRAMES


def test_ground_truth_is_written_in_the_documented_form(tmp_path):
    write_keyframes(tmp_path / "out.csv", KEYFRAMES)
    assert (tmp_path / "out.csv").read_text() == CLEAN


@pytest.mark.parametrize(
    "keyframes",
    [
        [Keyframe("a", 1, (Actor(LEFT),), groups_known=False), Keyframe("a", 2, (Actor(LEFT),))],
        [Keyframe("a", 1, (Actor(LEFT),), actions_known=False), Keyframe("a", 2, (Actor(LEFT, frozenset({0})),))],
        [Keyframe("a", 1, groups_known=False), Keyframe("a", 2, (Actor(LEFT),), groups_known=False)],
        [Keyframe('take 2, "é" again', 1 / 30, (Actor(LEFT),)), Keyframe("007", 0)],
    ],
)
def test_what_is_unknown_and_odd_names_survive_a_round_trip(tmp_path, keyframes):
    write_keyframes(tmp_path / "out.csv", keyframes)
    assert read_keyframes(tmp_path / "out.csv") == keyframes


@pytest.mark.parametrize(("end", "known"), [("", False), (",0.97", False), (",0,", True), (",0,?", False)])
def test_groups_are_known_only_from_a_group_column(saved, end, known):
    [keyframe] = read_keyframes(saved(f"a,1,0,0,1,1,4{end}\n"))
    assert keyframe.groups_known is known


@pytest.mark.parametrize(
    ("read", "row", "cause"),
    [
        (read_truth, "a,1,10,20,300,400,1,0", r"x1 \(10\) is above 1.*not pixels"),
        (read_truth, "a,1,-3,0,1,1,1,0", r"x1 \(-3\) is below 0"),
        (read_truth, "a,1,0.6,0,0.2,1,1,0", r"x1 \(0.6\) is above x2 \(0.2\)"),
        (read_truth, "a,1,0,0.6,1,0.2,1,0", r"y1 \(0.6\) is above y2 \(0.2\)"),
        (read_truth, "a,1,0,NaN,1,1,1,0", r"y1 \(NaN\) is not a finite number"),
        (read_truth, "a,15:02,0,0,1,1,1,0", r"second \(15:02\) is not a finite number"),
        (read_truth, "a,-1", r"second \(-1\) is negative"),
        (read_truth, "a,1,0,0", "x2 is missing"),
        (read_truth, ",1,0,0,1,1,1,0", "video is missing"),
        (read_truth, "a,1,0,0,1,1,hug,0", r"action_id \(hug\) is not"),
        (read_truth, "a,1,0,0,1,1,1.5,0", r"action_id \(1.5\) is not a whole number"),
        (read_truth, "a,1,0,0,1,1,-1,0", r"action_id \(-1\) is negative"),
        (read_truth, "a,1,0,0,1,1,1,0,1e30", r"group_id \(1e30\) is too large"),
        (read_truth, "a,1,0,0,1,1,1,0.9,0,0.8", "there are more than 9 columns.*detections file"),
        (read_truth, '"a,1,0,0,1,1,1,0', "a quotation mark is not closed"),
        (read_truth, '"a,1,0,0,1,1,1,0\na",1,0,0,1,1,1,0', "a quotation mark is not closed"),
        (read_detections, "a,1,0,0,1,1,1", "score is missing"),
        (read_detections, "a,1,0,0,1,1,1,inf", r"score \(inf\) is not a finite number"),
        (read_detections, "a,1,0,0,1,1,1,0.9,0", "group_score is missing"),
        (read_detections, "a,1,0,0,1,1,1,0.9,?,1", r"group_id \(\?\) is not"),
        (read_exclusions, "a,1,0,0,1,1,1,0", "there are more than 2 columns"),
    ],
)
def test_a_faulty_row_gets_file_line_and_cause(saved, read, row, cause):
    with pytest.raises(AnnotationError, match=f"labels.csv, line 5: {cause}"):
        read(saved(f"My labels\n\na,0\n\n{row}\na,2\n"))


def test_a_faulty_first_row_is_not_taken_for_a_header(saved):
    with pytest.raises(AnnotationError, match="line 1: second"):
        read_truth(saved("a,9o2,0,0,1,1,1,0\na,903,0,0,1,1,1,0\n"))


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("a,1,0,0,1,1,2,0.5,1,0.8", "group 1 here and in group 0 on line 1"),
        ("a,1,0,0,0.5,1,2,0.5,0,0.7", "group_score 0.7 here and 0.8 on line 1"),
    ],
)
def test_rows_that_disagree_on_a_group_are_both_named(saved, last, cause):
    with pytest.raises(AnnotationError, match=f"line 4: .*{cause}"):
        read_detections(saved(f"a,1,0,0,1,1,1,0.5,0,0.8\na,2\na,3,0,0,1,1,1,0.5,1,0.1\n{last}\n"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "has no rows"),
        (HEADER.encode(), "has no rows"),
        (CLEAN.encode("utf-16"), "is not UTF-8"),
        ((HEADER.replace("x1,y1", "y1,x1") + CLEAN).encode(), "line 1: y1 is column 3"),
    ],
)
def test_an_unusable_file_is_refused(tmp_path, content, cause):
    (tmp_path / "labels.csv").write_bytes(content)
    with pytest.raises(AnnotationError, match=f"labels.csv.*{cause}"):
        read_truth(tmp_path / "labels.csv")


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_a_pipe_is_refused_and_not_read_in_part():
    reader, writer = os.pipe()
    os.write(writer, CLEAN.encode())
    os.close(writer)
    with os.fdopen(reader), pytest.raises(AnnotationError, match="is a pipe"):
        read_truth(f"/dev/fd/{reader}")


def test_reading_in_pieces_keeps_keyframes_whole_and_lines_right(saved, monkeypatch):
    monkeypatch.setattr(csv_cells, "CHUNK_CHARACTERS", 20)
    assert read_keyframes(saved(HEADER + CLEAN)) == KEYFRAMES
    with pytest.raises(AnnotationError, match="line 8: x1"):
        read_truth(saved(HEADER + CLEAN + "\nb,2,5,5,9,9,1,0"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [("video,second\na,0902\nb,7.0\n", {("a", 902), ("b", 7)}), ("a;1,5", {("a", 1.5)}), ("", set())],
)
def test_exclusions_are_pairs_of_video_and_second(saved, text, expected):
    assert read_exclusions(saved(text)) == expected


@pytest.fixture
def detections():
    people = [Person(0, LEFT, 0.9, {"hug": 1 / 3}), Person(1, RIGHT, 0.8, {})]
    pair = [Person(0, (1 / 7, 0, 1, 1), 0.7, {"hug": 1e-5}), Person(1, RIGHT, 0.6, {})]
    frames = [Frame(2, people, []), Frame(3, [], []), Frame(4, pair, [Group([0, 1], LEFT, 2 / 3)])]
    return detection_rows([("a", frame) for frame in frames], {2: "hug"})


def test_written_detections_read_back_exactly(tmp_path, detections):
    write_detections(tmp_path / "out.csv", detections)
    again = read_detections(tmp_path / "out.csv")
    assert again.moments == [("a", 2), ("a", 3), ("a", 4)]
    for name in {field.name for field in fields(again)} - {"moments", "person_id"}:
        np.testing.assert_array_equal(getattr(again, name), getattr(detections, name), name)


def test_plain_detections_have_eight_columns_and_an_action_on_every_row(tmp_path, detections):
    write_detections(tmp_path / "out.csv", detections, plain=True)
    rows = [line.split(",") for line in (tmp_path / "out.csv").read_text().splitlines()]
    assert rows[0] == ["a", "0002", "0.1", "0.1", "0.4", "0.9", "2", "0.333333"]
    assert [len(row) for row in rows] == [8, 8]


def test_the_official_labels_have_their_known_counts(shared_data):
    keyframes = read_keyframes(shared_data / "ava/ava_val_v2.1_head.csv")
    assert len(keyframes) == 6470
    assert sum(len(keyframe.people) == 1 for keyframe in keyframes) == 3457
    assert sum(len(actor.actions) for keyframe in keyframes for actor in keyframe.people) == 27163
