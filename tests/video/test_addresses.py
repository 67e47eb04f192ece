import os
from pathlib import Path

import pytest

from samformer.errors import VideoError
from samformer.video.addresses import address_of


@pytest.mark.parametrize(
    ("typed", "opened", "name"),
    [
        ("rtsp://ann:pw@cam:554/a?key=1", None, "rtsp://cam:554"),
        ("rtsp://ann:p@s/w#r d?@cam/a", "rtsp://ann:p%40s%2Fw%23r%20d%3F@cam/a", "rtsp://cam"),
        ("rtsp://ann:12/34@cam.local/a", "rtsp://ann:12%2F34@cam.local/a", "rtsp://cam.local"),
        ("rtsp://ann:p%40w@[::1]:554", None, "rtsp://[::1]:554"),
        ("RTSP://ann@a.org:100%:@cam.local", "rtsp://ann%40a.org:100%25%3A@cam.local", "rtsp://cam.local"),
        ("rtsp://cam.local/user=ann&password=pw", None, "rtsp://cam.local"),
        ("http://cam:80/a?mail=ann@a.org", None, "http://..."),
        ("http://ann:pw@cam.local/@ann/a", None, "http://..."),
        ("rtsp://ann:pw", None, "rtsp://..."),
        ("udp://@127.0.0.1:1234", None, "udp://127.0.0.1:1234"),
        (Path("rtsp://ann:pw@cam/a b"), "rtsp://ann:pw@cam/a%20b", "rtsp://cam"),
    ],
)
def test_a_url_is_escaped_for_ffmpeg_and_named_by_its_host_alone(typed, opened, name):
    address = address_of(typed)
    assert (address.kind, address.target, address.name) == ("url", opened or typed, name)
    assert "ann" not in repr(address)


@pytest.mark.parametrize("typed", ["ftp://ann:pw@cam/a", "ann:pw@cam/a", "rtsp//ann:pw@cam/a"])
def test_a_mistyped_url_is_refused_without_being_repeated(typed):
    with pytest.raises(VideoError, match="URL") as raised:
        address_of(typed)
    assert "pw" not in str(raised.value)


@pytest.mark.parametrize(
    ("platform", "source", "opened"),
    [
        ("linux", 1, ("v4l2", "/dev/video1")),
        ("linux", "/dev/video7", ("v4l2", "/dev/video7")),
        ("darwin", "camera:0", ("avfoundation", "0:none")),
        ("win32", "camera:Front Camera", ("dshow", "video=Front Camera")),
    ],
)
def test_a_camera_is_opened_in_its_system_s_way(monkeypatch, platform, source, opened):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        address = address_of(source)
    assert (address.kind, address.format, address.target) == ("camera", *opened)


def test_files_with_odd_names_stay_files_and_a_named_pipe_is_a_stream(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("0").touch()
    Path("12:30@home.mp4").touch()
    os.mkfifo("fifo")
    kinds = [address_of(name).kind for name in ("0", "12:30@home.mp4", "missing.mp4", "fifo", "1")]
    assert kinds == ["file", "file", "file", "pipe", "camera"]
