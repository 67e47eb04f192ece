import json
import shutil

import pytest

from samformer.errors import SamformerError
from samformer.model.checkpoint import Model, save_model
from samformer.model.samformer import SaMFormer
from samformer.model.weights import weights_of
from tests.commands import finish, invoke, start
from tests.small import small_spec, stirred
from tests.videos import write_clock


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The options for one that sees people everywhere."""
    path = tmp_path_factory.mktemp("model") / "small.safetensors"
    model = stirred(SaMFormer(small_spec()))
    model.person_score.bias.data[1] += 8
    save_model(Model(weights_of(model)), path)
    return "--model", path, "--precision", "float32"


@pytest.fixture
def videos(tmp_path):
    for name, length_s in {"a.mp4": 2, "day 1/b.MKV": 1, "day 2/b.mp4": 0.2}.items():
        write_clock(tmp_path / "videos" / name, length_s)
    (tmp_path / "videos/notes.txt").write_text("Not a video.")
    return tmp_path / "videos"


def saved(folder):
    return {path.name: json.loads(path.read_text()) for path in folder.glob("*.json")}


def names(folder):
    return {path.name for path in folder.glob("[!.]*")}


def test_each_video_of_a_folder_gets_a_result_with_two_keyframes_a_second(model, videos, tmp_path):
    run = invoke("detect", videos, "-o", tmp_path / "out", *model)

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

    run = invoke("detect", tmp_path / "bad.mp4", videos / "a.mp4", "-o", tmp_path / "out", *model)

    (line,) = run.stderr.splitlines()
    assert "bad.mp4" in line and cause in line
    assert (run.exit_code, list(saved(tmp_path / "out"))) == (1, ["a.json"])


@pytest.mark.parametrize(
    "option",
    [("--fps", "0"), ("--device", "abacus"), ("--format", "pdf"), ("--model", "nosuch"), ("--precision", "half")],
)
def test_bad_option_is_named(model, videos, tmp_path, option):
    with pytest.raises(SamformerError, match=option[1]):
        invoke("detect", videos, "-o", tmp_path / "out", *model, *option)


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], {"a.json", "a.html"}), (["--format", "json"], {"a.json"})],
)
def test_formats_choose_what_joins_the_json(model, videos, tmp_path, options, expected):
    run = invoke("detect", videos / "a.mp4", "-o", tmp_path / "out", *model, *options)

    assert (run.exit_code, names(tmp_path / "out")) == (0, expected)


def test_second_run_into_the_videos_folder_finds_no_new_videos_and_replaces_its_own_files(model, tmp_path):
    write_clock(tmp_path / "index.mp4", 0.2)
    write_clock(tmp_path / "b.avi", 0.2, codec="mpeg4")
    expected = {"index.mp4", "b.avi", "b.preview.mp4", "index.2.html"}
    expected |= {stem + suffix for stem in ("index", "b") for suffix in (".json", ".html", ".annotated.mp4")}

    for _ in range(2):
        run = invoke("detect", tmp_path, "-o", tmp_path, *model, "--format", "html,video")
        assert (run.exit_code, names(tmp_path)) == (0, expected)
    assert 'href="index.html"' in (tmp_path / "index.2.html").read_text().replace("./", "")


def test_an_output_that_is_named_as_an_input_is_kept(model, videos):
    command = "detect", videos / "a.mp4", "-o", videos, *model, "--format", "video"
    invoke(*command)
    before = (videos / "a.annotated.mp4").stat()

    invoke(*command, videos / "a.annotated.mp4")

    assert (videos / "a.annotated.mp4").stat().st_mtime_ns == before.st_mtime_ns
    assert {"a.2.annotated.mp4", "a.annotated.json"} < names(videos)


def test_output_that_fails_loses_neither_the_json_nor_the_others(model, tmp_path):
    video = write_clock(tmp_path / "two\nlines.mp4", 0.2)

    run = invoke("detect", video, "-o", tmp_path / "out", *model, "--format", "ava,vtt")

    (line,) = run.stderr.splitlines()
    assert ".ava.csv was not written" in line
    assert (run.exit_code, names(tmp_path / "out")) == (1, {"two\nlines.json", "two\nlines.vtt"})


def test_two_processes_write_what_one_does_and_report_each_others_failures(model, videos, tmp_path):
    shutil.copy(videos / "notes.txt", videos / "bad.mp4")
    command = "detect", videos, *model, "--device", "cpu"

    _, output = finish(*(start(*command, "--devices", n, "-o", tmp_path / str(n)) for n in (1, 2)), status=1)

    assert saved(tmp_path / "2") == saved(tmp_path / "1")
    assert (output.count(".json\n"), output.count("bad.mp4")) == (3, 1)
    assert names(tmp_path / "2") == names(tmp_path / "1")
    assert (tmp_path / "2/index.html").read_text() == (tmp_path / "1/index.html").read_text()
