import json
import shutil

import pytest

from samformer.errors import SamformerError
from samformer.model.checkpoint import Model, save_model
from samformer.model.samformer import SaMFormer
from tests.commands import finish, invoke, start
from tests.small import small_spec, stirred
from tests.videos import write_clock


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """One that sees people everywhere."""
    path = tmp_path_factory.mktemp("model") / "small.safetensors"
    model = stirred(SaMFormer(small_spec()))
    model.person_score.bias.data[1] += 8
    save_model(Model(model), path)
    return path


@pytest.fixture
def videos(tmp_path):
    for name, length_s in {"a.mp4": 2, "day 1/b.MKV": 1, "day 2/b.mp4": 0.2}.items():
        write_clock(tmp_path / "videos" / name, length_s)
    (tmp_path / "videos/notes.txt").write_text("Not a video.")
    return tmp_path / "videos"


def saved(folder):
    return {path.name: json.loads(path.read_text()) for path in folder.iterdir()}


def test_each_video_of_a_folder_gets_a_result_with_two_keyframes_a_second(model, videos, tmp_path):
    run = invoke("detect", videos, "-o", tmp_path / "out", "--model", model)

    results = saved(tmp_path / "out")
    assert run.exit_code == 0
    assert sorted(len(result["frames"]) for result in results.values()) == [1, 2, 4]
    assert results["a.json"]["video"] == {"path": str(videos / "a.mp4"), "width": 96, "height": 64, "duration_s": 2}
    assert [frame["time_s"] for frame in results["a.json"]["frames"]] == [0, 0.48, 1, 1.48]
    assert set(results["a.json"]["frames"][0]["people"][0]["actions"]) == {"red", "green"}


@pytest.mark.parametrize(("content", "cause"), [("Hello", "not a video"), ("", "empty"), (None, "No such file")])
def test_file_that_is_no_video_gets_one_line_and_the_rest_go_on(model, videos, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.mp4").write_text(content)

    run = invoke("detect", tmp_path / "bad.mp4", videos / "a.mp4", "-o", tmp_path / "out", "--model", model)

    (line,) = run.stderr.splitlines()
    assert "bad.mp4" in line and cause in line
    assert (run.exit_code, list(saved(tmp_path / "out"))) == (1, ["a.json"])


@pytest.mark.parametrize("option", [("--fps", "0"), ("--device", "abacus"), ("--format", "pdf"), ("--model", "nosuch")])
def test_bad_option_is_named(model, videos, tmp_path, option):
    with pytest.raises(SamformerError, match=option[1]):
        invoke("detect", videos, "-o", tmp_path / "out", "--model", model, *option)


def test_two_processes_write_what_one_does_and_report_each_others_failures(model, videos, tmp_path):
    shutil.copy(videos / "notes.txt", videos / "bad.mp4")
    command = "detect", videos, "--model", model, "--device", "cpu"

    _, output = finish(*(start(*command, "--devices", n, "-o", tmp_path / str(n)) for n in (1, 2)), status=1)

    assert saved(tmp_path / "2") == saved(tmp_path / "1")
    assert (output.count("Saved "), output.count("bad.mp4")) == (3, 1)
