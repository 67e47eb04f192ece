import subprocess
import sys
from pathlib import Path

import pytest

from samformer.errors import SamformerError
from samformer.result import Result
from tests.commands import invoke
from tests.outputs.party import grey_video, interaction, party

SUFFIXES = [".json", ".html", ".annotated.mp4", ".csv", ".ava.csv", ".coco.json", ".cvat.xml", ".eaf", ".vtt"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    party(tmp_path / "party.mp4").save("party.json")


def names(folder="."):
    return {path.name for path in Path(folder).glob("[!.]*")}


def test_every_format_is_written_without_torch():
    grey_video("party.mp4")
    program = "import sys; sys.modules['torch'] = None; from samformer.cli.main import main; main()"
    formats = "json,html,video,csv,ava,coco,cvat,elan,vtt"

    subprocess.run(
        [sys.executable, "-c", program, "convert", "party.json", "-o", "out", "--format", formats], check=True
    )

    assert names("out") == {f"party{suffix}" for suffix in SUFFIXES}


def test_files_go_beside_the_result_under_its_name():
    party().save("results/party-1a2b.json")

    run = invoke("convert", "results/party-1a2b.json", "--format", "json, AVA,")

    assert (run.exit_code, names("results")) == (0, {"party-1a2b.json", "party-1a2b.ava.csv"})
    assert Path("results/party-1a2b.ava.csv").read_text().startswith("party,0000,")


def test_our_own_file_is_replaced(tmp_path):
    invoke("convert", "party.json", "--format", "vtt")
    party(tmp_path / "party.mp4", interactions=[interaction("dance", 0, 1, [1, 2])]).save("party.json")

    invoke("convert", "party.json", "--format", "vtt")

    assert names() == {"party.json", "party.vtt"}
    assert "dance" in Path("party.vtt").read_text("utf-8")


@pytest.mark.parametrize("was_ours", [False, True])
def test_file_that_a_user_made_or_corrected_is_kept(was_ours):
    if was_ours:
        invoke("convert", "party.json", "--format", "elan")
    Path("party.eaf").write_text("A week's work")

    for _ in range(2):
        run = invoke("convert", "party.json", "--format", "elan")

    assert (run.exit_code, names()) == (0, {"party.json", "party.eaf", "party.2.eaf"})
    assert Path("party.eaf").read_text() == "A week's work"
    assert run.stdout.startswith("Saved party.2.eaf (")


def test_folders_and_links_are_kept_too():
    Path("party.csv").mkdir()
    Path("party.2.csv").symlink_to("unplugged/party.csv")

    assert invoke("convert", "party.json", "--format", "csv").stdout.startswith("Saved party.3.csv")


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("other", ["party.ava", "elsewhere/party"])
def test_outputs_of_different_videos_never_share_a_file(other, together):
    party(f"/films/{other}.mp4").save(f"{other}.json")
    results = ["party.json", f"{other}.json"]

    for some in [results] if together else [results[:1], results[1:]]:
        invoke("convert", *some, "--format", "csv,ava", "-o", "out")

    assert len({path.read_text() for path in Path("out").glob("*.csv")}) == (4 if other == "party.ava" else 3)
    assert len(names("out")) == 4


def test_two_results_of_one_video_both_get_their_files(tmp_path):
    party(tmp_path / "party.mp4", interactions=[]).save("other model/party.json")

    invoke("convert", "party.json", "other model/party.json", "--format", "vtt", "-o", "out")

    assert names("out") == {"party.vtt", "party.2.vtt"}


def test_several_reports_get_an_index_that_spares_the_users_page():
    party().save("second.json")
    Path("index.html").write_text("Home")

    invoke("convert", "party.json", "second.json")

    assert Path("index.html").read_text() == "Home"
    assert all(page in Path("index.2.html").read_text("utf-8") for page in ("party.html", "second.html"))


def test_missing_video_fails_only_the_formats_that_need_it():
    run = invoke("convert", "party.json", "--format", "video,cvat,csv")

    assert (run.exit_code, names()) == (1, {"party.json", "party.csv"})
    assert ["No such file" in line and "--video" in line for line in run.stderr.splitlines()] == [True, True]


@pytest.mark.parametrize("given", ["moved", "moved/party.mp4"])
def test_moved_video_is_taken_from_where_it_is_now(given):
    grey_video("moved/party.mp4")
    invoke("convert", "party.json", "--format", "elan")

    run = invoke("convert", "party.json", "--format", "cvat,elan", "--video", given)

    assert run.exit_code == 0
    assert '"./moved/party.mp4"' in Path("party.eaf").read_text("utf-8")
    assert Result.load("party.json").video.path == str(Path("party.mp4").absolute())


def test_relative_path_counts_from_the_results_folder():
    grey_video("day 1/a.mp4")
    party("a.mp4").save("day 1/a.json")

    assert invoke("convert", "day 1/a.json", "--format", "cvat").exit_code == 0


def test_label_map_gives_ava_its_ids():
    Path("labels.pbtxt").write_text('item { name: "hug" id: 70 }')

    invoke("convert", "party.json", "--format", "ava", "-l", "labels.pbtxt")

    assert "party,0000,0.05,0.4,0.2,0.9,70,0.9,0,0.8" in Path("party.ava.csv").read_text().splitlines()


def test_file_that_is_no_result_gets_one_line_and_the_rest_go_on():
    Path("notes.json").write_text("{}")

    run = invoke("convert", "notes.json", "gone.json", "party.json", "--format", "vtt")

    first, second = run.stderr.splitlines()
    assert "notes.json: not a samformer result" in first and "gone.json: No such file" in second
    assert (run.exit_code, "party.vtt" in names()) == (1, True)


@pytest.mark.parametrize(("formats", "named"), [("csv,pdf", "pdf"), (" ,", "is empty")])
def test_bad_format_is_named_before_anything_is_written(formats, named):
    with pytest.raises(SamformerError, match=f"--format {named}: the formats are json, csv"):
        invoke("convert", "party.json", "--format", formats)
    assert names() == {"party.json"}
