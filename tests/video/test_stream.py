import base64
import io
import logging
import re
import traceback
from http.client import HTTPResponse

import av.logging
import numpy as np
import pytest
from PIL import Image

from samformer.errors import VideoError
from samformer.result import Disconnected
from samformer.video.addresses import address_of
from samformer.video.reader import DecodedPicture, Video
from samformer.video.stream import Gap, Opened, Stream
from tests.servers import NEVER_S, chunks, file, serving, status, timeless, until_closed  # noqa: F401
from tests.videos import shown_time, write_clock, write_video

PASSWORD = "hun@ter/2#x y"


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clock(tmp_path_factory.mktemp("clip") / "clock.ts", 4)


def read(source, reconnect_s=60):
    return list(Stream(address_of(source), reconnect_s).items())


def pictures(items):
    return [item for item in items if isinstance(item, DecodedPicture)]


def news(items):
    return [item for item in items if not isinstance(item, DecodedPicture)]


@pytest.mark.parametrize(
    ("name", "settings"),
    [("a.mp4", {"rotation": 90, "pixel_shape": 2}), ("a.avi", {"codec": "mpeg4"}), ("a.h264", {}), ("a.ts", {})],
)
def test_a_file_gives_the_same_pictures_as_a_stream(tmp_path, name, settings):
    video = Video(write_clock(tmp_path / name, 1, **settings))
    items = read(video.path)
    assert news(items) == [Opened(0, video.size)]
    assert [(p.time_s, p.end_s) for p in pictures(items)] == [(p.time_s, p.end_s) for p in video.pictures()]


@pytest.mark.parametrize("answer", [chunks, file, until_closed])
def test_a_stream_that_ends_properly_is_read_whole_and_once(clip, answer):
    with serving(answer(clip.read_bytes())) as served:
        items = read(served.url)
    assert [shown_time(picture) for picture in pictures(items)] == pytest.approx(np.arange(100) / 25)
    assert (len(served.requests), len(news(items))) == (1, 1)


@pytest.fixture
def time_flies_after_the_clip(clip, monkeypatch):
    """A short time limit from the start would run out on a server that is only slow."""
    read1, sizes = HTTPResponse.read1, []

    def counted(response, size):
        if sum(sizes) == clip.stat().st_size and sizes[-1]:
            connection = response.fp.raw._sock
            connection.settimeout(0.01 * connection.gettimeout() / NEVER_S)
        sizes.append(0)
        sizes[-1] = len(data := read1(response, size))
        return data

    monkeypatch.setattr(HTTPResponse, "read1", counted)


@pytest.mark.usefixtures("time_flies_after_the_clip")
@pytest.mark.parametrize("then", ["cut", "stalls"])
def test_a_lost_stream_comes_back_with_rising_times_and_its_new_size(clip, tmp_path, then):
    larger = write_video(tmp_path / "larger.ts", np.zeros((25, 128, 160, 3), np.uint8))
    with serving(chunks(clip.read_bytes(), then), status(503), chunks(larger.read_bytes())) as served:
        items = read(served.url)
    first, lost, second = news(items)
    assert (first.size, type(lost), second.size) == ((96, 64), Disconnected, (160, 128))
    assert 3.8 < lost.time_s <= second.time_s + 1e-6
    assert (np.diff([picture.time_s for picture in pictures(items)]) > 0).all()
    assert len(items) - 1 - items.index(second) == 25


def jpeg_series(count, last=b""):
    Image.new("RGB", (64, 48)).save(jpeg := io.BytesIO(), "JPEG")
    part = b"--a\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (jpeg.tell(), jpeg.getvalue())
    return until_closed(part * count + last, "multipart/x-mixed-replace; boundary=a")


@pytest.mark.parametrize("last", [b"", b"--a\r\n", b"--a--\r\n"])
def test_a_series_of_jpegs_may_end_with_a_boundary(last):
    with serving(jpeg_series(5, last)) as served:
        items = read(served.url, reconnect_s=0)
    assert len(pictures(items)) == 5 and not any(isinstance(item, Disconnected) for item in items)


def test_a_camera_that_hangs_up_is_called_again_and_it_is_no_error_if_it_stays_away(monkeypatch):
    monkeypatch.setattr("samformer.video.backlog.Backlog.is_live", True)
    with serving(jpeg_series(5), jpeg_series(5), status(503)) as served:
        items = read(served.url, reconnect_s=3)
    assert [type(item) for item in news(items) if not isinstance(item, Gap)] == [Opened, Disconnected] * 2


def test_a_download_that_breaks_goes_on_where_it_was(clip):
    with serving(file(clip.read_bytes(), 0.6), file(clip.read_bytes())) as served:
        items = read(served.url)
    times_s = [picture.time_s for picture in pictures(items)]
    assert len(news(items)) == 3 and len(times_s) > 95 and (np.diff(times_s) > 0).all()
    assert times_s[-1] == pytest.approx(3.96) == shown_time(items[-1])


@pytest.mark.parametrize("again", ["refused", "cut at the same place"])
def test_a_stream_that_stays_away_is_an_error_after_its_pictures(clip, again):
    cut, seen = file(clip.read_bytes(), 0.6), []
    with (
        serving(cut, status(503) if again == "refused" else cut) as served,
        pytest.raises(VideoError, match="come back"),
    ):
        seen.extend(Stream(address_of(served.url), 3).items())
    assert len(pictures(seen)) > 25


def test_timestamps_that_start_again_do_not_stop_the_clock(clip):
    with serving(chunks(clip.read_bytes() * 2)) as served:
        times_s = [picture.time_s for picture in pictures(read(served.url))]
    assert len(times_s) == 200 and (np.diff(times_s) > 0.039).all()


def test_a_stream_can_be_joined_in_the_middle(clip):
    data = clip.read_bytes()
    with serving(chunks(data[len(data) // 376 * 188 :])) as served:
        shown_s = [shown_time(picture) for picture in pictures(read(served.url))]
    assert 1.5 < shown_s[0] < 3 and shown_s[-1] == 3.96


def test_the_server_gets_the_password_as_it_was_typed(clip):
    with serving(status(401), chunks(clip.read_bytes())) as served:
        read(f"http://ann:{PASSWORD}@{served.host}/live.ts")
    assert base64.b64decode(served.requests[-1].headers["Authorization"].split()[1]).decode() == f"ann:{PASSWORD}"


@pytest.mark.parametrize(("answer", "cause"), [(status(404), "404"), (file(b"<html>Hello</html>"), "not a video")])
def test_a_first_failure_is_an_error_at_once_and_no_log_or_traceback_has_the_secrets(caplog, capfd, answer, cause):
    caplog.set_level(logging.DEBUG)
    av.logging.set_level(av.logging.DEBUG)
    try:
        with serving(answer) as served, pytest.raises(VideoError, match=f"http://{served.host}: .*{cause}") as raised:
            url = f"http://ann:{PASSWORD}@{served.host}/live?key=hunter3"
            read(url)
    finally:
        av.logging.set_level(None)
    said = "".join([*traceback.format_exception(raised.value), caplog.text, *capfd.readouterr()])
    assert "hun" not in said and "ann:" not in said
    assert (raised.value.__context__, len(served.requests)) == (None, 1)


def playlist(segment, end="#EXT-X-ENDLIST\n"):
    text = f"#EXTM3U\n#EXT-X-TARGETDURATION:0\n#EXTINF:0.01,\n{segment}\n{end}"
    return file(text.encode(), kind="application/vnd.apple.mpegurl")


def test_a_live_playlist_is_reopened_until_it_is_finished_and_no_segment_is_seen_twice(clip):
    def answer(handler, served):
        """The list is away for a while after each segment. How often FFmpeg asks for it depends on the clock."""
        paths = [request.path for request in served.requests]
        listed = playlist("a.ts", end="") if paths.count("/a.ts") < 2 else playlist("a.ts")
        away = "/a.ts" in paths[-9:]
        (file(clip.read_bytes()) if handler.path == "/a.ts" else status(503) if away else listed)(handler, served)

    with serving(answer) as served:
        items = read(f"http://{served.host}/a.m3u8")
    assert [request.path for request in served.requests].count("/a.ts") == 3
    assert (len(pictures(items)), [type(item) for item in news(items)]) == (100, [Opened, Disconnected])


def test_a_playlist_plays_its_server_s_segments_but_no_local_file(clip):
    with serving(playlist("a.ts"), file(clip.read_bytes())) as served:
        assert len(pictures(read(f"http://{served.host}/a.m3u8"))) == 100
    with serving(playlist(clip.as_uri())) as served, pytest.raises(VideoError, match="not a video"):
        read(f"http://{served.host}/a.m3u8")


def test_an_endless_stream_that_cannot_be_decoded_is_an_error(clip, monkeypatch):
    monkeypatch.setattr("samformer.video.stream.MOST_BLANK_PACKETS", 50)
    # The decoder's settings lie in packets of the types 7 and 8. Type 12 is filler.
    unusable = re.sub(b"\0\0\1[\x67\x68]", b"\0\0\1\x0c", clip.read_bytes())
    with serving(chunks(unusable, "cut")) as served, pytest.raises(VideoError, match="no picture"):
        read(served.url)
