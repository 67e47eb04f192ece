import re

import pytest
from PIL import Image
from typer.testing import CliRunner

from samformer.cli.main import app
from samformer.data.ava_csv import read_keyframes
from samformer.errors import AnnotationError, SamformerError
from tests.videos import write_clock

PAIR = ["0.1,0.1,0.4,0.9,70,0", "0.5,0.1,0.9,0.9,70,1"]
THIRD = "0.4,0.1,0.5,0.9,80,2"


def run(*arguments):
    return CliRunner().invoke(app, ["data", *map(str, arguments)], catch_exceptions=False).output


def write_films(path, *films):
    seconds = {902: PAIR, 903: [*PAIR, THIRD], 904: PAIR[:1]}
    path.write_text("".join(f"{f},{second},{row}\n" for f in films for second in seconds for row in seconds[second]))
    return path


def cells(table, row):
    return re.search(rf"^ *{row}((?: +[\d,]+)+) *$", table, re.MULTILINE)[1].split()


@pytest.fixture
def ava_i(tmp_path, monkeypatch):
    """AVA-I as `link` makes it, in the layout that the config expects."""
    monkeypatch.setenv("SAMFORMER_DATA", str(tmp_path))
    root = tmp_path / "ava"
    for split, films in {"train": "abc", "val": "d"}.items():
        run("link", write_films(tmp_path / "plain.csv", *films), "-o", root / f"ava_i_{split}.csv")
        (root / f"ava_{split}_excluded_timestamps_v2.2.csv").write_text("d,0903\n")
    (root / "ava_action_list_v2.2.pbtxt").write_text("".join(f'item {{name: "[c{n}]" id: {n}}}' for n in range(1, 81)))
    for film in "abcd":
        write_clock(root / f"videos/{film}.mp4", 4, 5)
    return root


def test_check_counts_each_split_and_draws_samples(ava_i, tmp_path):
    table = run("check", "data=ava_i", "-o", tmp_path / "sheets", "--samples", 3)
    assert cells(table, "videos") == ["2", "1", "1"]
    assert cells(table, "keyframes with groups unknown") == ["2", "1", "0"]
    assert cells(table, r"70 \[c70\]") == ["8", "4", "2"]
    assert cells(table, r"64 \[c64\]") == ["0", "0", "0"]
    assert cells(table, "groups of 2") == ["2", "1", "1"]
    assert [Image.open(tmp_path / f"sheets/{name}.jpg").width // 480 for name in ("train", "tune", "test")] == [3, 2, 1]


def test_check_lists_the_missing_videos_of_every_split(ava_i, tmp_path):
    for film in "ad":
        (ava_i / f"videos/{film}.mp4").unlink()
    with pytest.raises(SamformerError, match=r"(?s)videos.a\n.*videos.d$"):
        run("check", "data=ava_i", "-o", tmp_path)


def test_check_reads_only_the_chosen_split_and_passes_on_the_readers_error(ava_i):
    (ava_i / "ava_i_train.csv").write_text("a,902,10,10,200,300,70,0\n")
    assert cells(run("check", "data=ava_i", "--split", "test", "--samples", 0), "videos") == ["1"]
    with pytest.raises(AnnotationError, match=r"ava_i_train\.csv, line 1"):
        run("check", "data=ava_i")


def test_link_marks_and_lists_what_is_left(tmp_path):
    run("link", write_films(tmp_path / "ava.csv", "a"), "-o", tmp_path / "linked.csv")
    linked = [(k.time_s, k.groups_known, k.groups) for k in read_keyframes(tmp_path / "linked.csv")]
    assert linked == [(902, True, [[0, 1]]), (903, False, [])]
    assert [(k.time_s, len(k.people)) for k in read_keyframes(tmp_path / "linked.todo.csv")] == [(903, 3)]


def test_link_takes_other_classes_and_exclusions(tmp_path):
    (tmp_path / "excluded.csv").write_text("a,902\n")
    options = "--action", 70, "-e", tmp_path / "excluded.csv"
    run("link", write_films(tmp_path / "ava.csv", "a"), "-o", tmp_path / "linked.csv", *options)
    assert [(k.time_s, k.groups) for k in read_keyframes(tmp_path / "linked.csv")] == [(903, [[0, 1]])]


@pytest.mark.parametrize(("output", "action", "cause"), [("ava.csv", 70, "overwrite"), ("out.csv", 5, "See --action")])
def test_link_refuses_to_overwrite_its_input_or_to_write_nothing(tmp_path, output, action, cause):
    with pytest.raises(SamformerError, match=cause):
        run("link", write_films(tmp_path / "ava.csv", "a"), "-o", tmp_path / output, "--action", action)


def test_link_on_official_labels_gives_the_known_counts(shared_data, tmp_path):
    output = run("link", shared_data / "ava/ava_val_v2.1_head.csv", "-o", tmp_path / "linked.csv")
    assert [line.split()[0] for line in output.splitlines()] == ["3,457", "1,560", "1,453"]
    known = [keyframe.groups_known for keyframe in read_keyframes(tmp_path / "linked.csv")]
    assert (known.count(True), known.count(False)) == (1560, 1453)
