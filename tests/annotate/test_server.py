import shutil
import socket
from urllib.request import urlopen

import pytest

from samformer.errors import SamformerError
from samformer.video.frames import Still
from samformer.video.reader import Video
from tests.annotate.projects import Worker, served
from tests.commands import invoke
from tests.videos import shown_time, write_clock_frames


def time_in_picture(data, tmp_path):
    (tmp_path / "shown.jpg").write_bytes(data)
    return shown_time(next(Still(tmp_path / "shown.jpg").pictures()))


def test_picture_is_the_keyframes_and_the_loop_surrounds_it(team, tmp_path):
    assert time_in_picture(team[0].get("keyframes/3/picture").data, tmp_path) == 3
    (tmp_path / "loop.mp4").write_bytes(team[0].get("keyframes/3/loop").data)
    times_s = [shown_time(picture) for picture in Video(tmp_path / "loop.mp4").pictures()]
    assert times_s == pytest.approx([1.5 + step / 12 for step in range(37)], abs=0.001)


def test_extracted_frames_of_a_cut_from_second_900_are_placed(tmp_path):
    write_clock_frames(tmp_path / "frames/film", 4, rate=5, shown_start_s=900)
    (tmp_path / "ava.csv").write_text("film,0902,0.1,0.1,0.4,0.9,79,0\nfilm,0902,0.5,0.1,0.9,0.9,12,1\n")
    invoke("annotate", "add", tmp_path / "p", tmp_path / "ava.csv", "--videos", tmp_path / "frames", "--frame-rate", 5)
    assert time_in_picture(Worker(tmp_path / "p", "Ana").get("keyframes/1/picture").data, tmp_path) == 902


def test_moved_footage_is_named_and_found_again(project, team, tmp_path):
    shutil.move(tmp_path / "videos", tmp_path / "moved")
    assert "party.mp4: No such file" in team[0].get("keyframes/3/picture").json["error"]
    with served(project, "--videos", tmp_path / "moved") as (address, _):
        assert time_in_picture(urlopen(f"{address}api/keyframes/3/picture").read(), tmp_path) == 3


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "example.test"}, 400),
        ({"Host": "localhost.example.test:8765"}, 400),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_sites_and_host_names_are_refused(team, headers, code):
    """Flask's test client opens no socket."""
    client = team[0].client
    replies = [client.get(path, headers=headers) for path in ("/", "/api/project", "/api/keyframes/3/picture")]
    replies.append(client.post("/api/annotators", headers=headers, json={"name": "Dan", "role": "first"}))
    assert [reply.status_code for reply in replies] == [code] * 4
    assert ("Dan" in client.get("/api/project").text) == (code == 200)


def test_a_plain_form_cannot_write(team):
    reply = team[0].client.post("/api/annotators", data='{"name": "Dan", "role": "first"}', content_type="text/plain")
    assert reply.status_code == 415


@pytest.mark.parametrize("path", ["/page/../schema.sql", "/page/%2e%2e/schema.sql", "/party.sqlite", "/party.csv"])
def test_no_file_is_served_by_its_path(team, tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    assert team[0].client.get(path).status_code == 404


def test_a_tab_of_another_project_cannot_write(project, team, inputs, tmp_path):
    invoke("annotate", "add", tmp_path / "other", *inputs)
    stray, people = Worker(tmp_path / "other", "Ana"), team[0].view(3)["people"]
    stray.query["project"] = team[0].get("project").json["token"]
    assert stray.post(3, people=people, done=True, revision=0).status_code == 503


def test_a_taken_port_is_named(project):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SamformerError, match="another with --port"):
        invoke("annotate", "serve", project, "--port", taken.getsockname()[1])
