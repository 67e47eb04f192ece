import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from samformer.cli.main import app

TOOLS = Path(__file__).parents[2] / "tools"
FILES = {
    "truth.csv": "a,0902,0,0,.4,1,1,0,0\na,0902,.5,0,.9,1,2,1,0\nb,0902,0,0,.4,1,1,0,\n",
    "found.csv": "a,902,0,0,.4,1,1,.9,0,.8\na,902.0,.5,0,.9,1,2,.7,0,.8\n",
    "map.pbtxt": 'item { name: "hug [a person]" id: 1 }',
    "skip.csv": "b,902\n",
    "pixels.csv": "a,902,0,0,120,240,1,.9\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def run(options):
    arguments = f"eval -g truth.csv -d found.csv {options}".split()
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def tool(arguments):
    command = [sys.executable, "-X", "importtime", TOOLS / "eval_apg.py", *arguments.split()]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("options", "per_class"),
    [
        ("", {"1": 0.5, "2": 1}),
        ("-l map.pbtxt", {"hug [a person]": 0.5}),
        ("-e skip.csv", {"1": 1, "2": 1}),
        ("--max-rows 1", {"1": 0.5, "2": 0}),
    ],
)
def test_options_choose_what_is_scored(options, per_class):
    scores = json.loads(run(f"--json {options}"))
    assert scores["per_class"] == per_class
    assert scores["mAP"] == sum(per_class.values()) / len(per_class)
    assert scores["AP_G_at"] == dict.fromkeys(["0.5", "0.6", "0.7", "0.8", "0.9", "1.0"], 1)


def test_the_tables_show_percentages_intervals_and_missed_keyframes():
    text = run("-l map.pbtxt --bootstrap 100 --person-ap")
    for row in [
        r"hug \[a person\] +2 +50.00",
        "mAP +50.00 +0.00 to 100.00",
        "everyone is one group +100.00",
        "class-agnostic +66.34",  # Two of three people: 67 of the 101 recall points.
        "2 scored; 1 of them not in the detections",
    ]:
        assert re.search(row, text), row


def test_plain_ava_files_have_no_group_score_or_plot():
    Path("truth.csv").write_text("a,0902,0,0,.4,1,1,0\n")
    assert json.loads(run("--json --plots plots"))["AP_G"] is None
    assert [path.name for path in Path("plots").iterdir()] == ["actions.png"]
    assert "No AP^G" in run("")


def test_both_plots_have_a_curve_in_colour():
    run("--plots plots")
    for name in ("actions.png", "groups.png"):
        saturation = Image.open(f"plots/{name}").convert("RGB").convert("HSV").getchannel("S")
        assert saturation.getextrema()[1] > 100


def test_the_tool_scores_without_loading_torch_or_matplotlib():
    done = tool("-g truth.csv -d found.csv --json")
    assert json.loads(done.stdout)["mAP"] == 0.75
    assert not re.search(r"\| +(torch|matplotlib)$", done.stderr, re.MULTILINE)


@pytest.mark.parametrize(("name", "message"), [("pixels.csv", "pixels.csv, line 1: x2"), ("gone.csv", "gone.csv")])
def test_bad_input_ends_with_a_message_and_no_traceback(name, message):
    done = tool(f"-g truth.csv -d {name}")
    assert (done.returncode, done.stdout) == (1, "")
    assert re.match(f"error: .*{message}", done.stderr.splitlines()[-1])
