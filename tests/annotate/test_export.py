import json
import shutil
from pathlib import Path

import pytest

from samformer.data.label_map import read_label_map
from samformer.errors import SamformerError
from tests.annotate.projects import BOXES, HUG, STAND, TALK, Worker, counts, exported
from tests.commands import invoke

A, B, C, D = BOXES
FINISHED = [
    *(f"party,0002,{A},70,0,0", f"party,0002,{B},70,1,0", f"party,0002,{C},12,2,"),
    *(f"party,0003,{A},79,0,0", f"party,0003,{B},79,1,0", f"party,0003,{C},79,2,1", f"party,0003,{D},79,3,1"),
    *("party,0004,0.1,0.1,0.2,0.9,12,2,", "party,0004,0.1,0.1,0.2,0.9,70,2,"),
    *(f"party,0004,{B},79,0,0", f"party,0004,{C},79,3,0", f"party,0004,{D},79,1,0"),
]
UNFINISHED = [f"party,0005,{A},79,0,?", f"party,0005,{B},12,1,?", f"party,0005,{C},12,2,?"]


@pytest.fixture
def worked(project, team):
    ana, ben, cleo = team
    ana.answer(3, [4, 4, 2, 2])
    ben.answer(3, [0, 0, 1, 1])
    ana.answer(4, [0, 0, 1, 1])
    ben.answer(4, [0, 0, 0, 0])
    cleo.answer(4, [1, 3, 3, 3], first={"box": [0.1, 0.1, 0.2, 0.9], "actions": [HUG, STAND]})
    ana.answer(5, [0, 0, None])
    return project


def test_export_has_the_accepted_answers_and_marks_the_rest_unknown(worked):
    lines, origins = exported(worked)
    assert lines == FINISHED + UNFINISHED
    assert [(o["outcome"], o["annotators"], o["reviewer"], o["corrected"]) for o in origins.values()] == [
        ("linked", [], None, False),
        ("agreed", ["Ana", "Ben"], None, False),
        ("settled", ["Ana", "Ben"], "Cleo", True),
        ("unfinished", ["Ana"], None, False),
    ]
    assert read_label_map(worked.with_name("export.labels.pbtxt")) == {STAND: "stand", HUG: "hug <b>", TALK: "talk to"}


def test_a_single_answer_counts_only_on_request(worked):
    lines, origins = exported(worked, "--accept-single")
    assert [line.rpartition(",")[2] for line in lines[-3:]] == ["0", "0", ""]
    assert origins[5]["outcome"] == "single"


def test_eval_reads_the_export_as_it_is(worked, tmp_path):
    exported(worked)
    found = [(line.split(",")[:7], line.rpartition(",")[2]) for line in FINISHED]
    (tmp_path / "found.csv").write_text("".join(f"{','.join(row)},1,{group},1\n" for row, group in found))
    scores = invoke("eval", "-g", tmp_path / "export.csv", "-d", tmp_path / "found.csv", "--json")
    assert json.loads(scores.stdout)["AP_G"] == pytest.approx(1)


def test_a_new_project_goes_on_from_an_export(worked, inputs, tmp_path):
    exported(worked)
    invoke("annotate", "add", tmp_path / "next", tmp_path / "export.csv", *inputs[1:])
    assert counts(tmp_path / "next") == {"kept": 3, "queued": 1}


def test_actions_given_to_a_keyframe_without_any_are_exported(tmp_path, inputs):
    inputs[0].write_text("".join(f"party,{second},{box},?,0\n" for second in (1, 2) for box in (A, B)))
    invoke("annotate", "add", tmp_path / "p", *inputs, "--queue-all")
    ana = Worker(tmp_path / "p", "Ana")
    ana.answer(1, [0, 0], first={"actions": [HUG]})
    ana.answer(2, [0, 0])
    assert [line.split(",")[6] for line in exported(tmp_path / "p", "--accept-single")[0]] == ["70", "", "?", "?"]


@pytest.mark.parametrize("name", ["party.csv", "labels.pbtxt", "party.sqlite", "videos/../videos/party.mp4"])
def test_an_input_is_never_overwritten(project, tmp_path, name):
    before = (tmp_path / name).read_bytes()
    with pytest.raises(SamformerError, match="one of its inputs"):
        invoke("annotate", "export", project, "-o", tmp_path / name, "--overwrite")
    assert (tmp_path / name).read_bytes() == before


def test_another_file_is_overwritten_only_on_request(project, tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    with pytest.raises(SamformerError, match="add --overwrite"):
        invoke("annotate", "export", project, "-o", tmp_path / "mine.csv")
    assert (tmp_path / "mine.csv").read_text() == "mine"


def test_a_project_of_format_1_still_opens(tmp_path):
    """The file is one that format 1 wrote, with the answers of `worked`. It is never made again."""
    assert exported(shutil.copy(Path(__file__).with_name("format_1.sqlite"), tmp_path))[0] == FINISHED + UNFINISHED
