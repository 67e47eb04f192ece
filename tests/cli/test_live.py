import json
import signal
import subprocess
import sys
import time
from dataclasses import replace
from itertools import count
from pathlib import Path
from threading import Event

import pytest
import torch

from samformer import Detector
from samformer.errors import SamformerError
from samformer.model.checkpoint import Model, save_model
from samformer.model.samformer import SaMFormer
from samformer.model.spec import Thresholds
from samformer.model.weights import weights_of
from samformer.result import Connected, Dropped, Frame, Interaction
from samformer.video.backlog import Backlog
from samformer.video.stream import Stream
from tests.commands import invoke
from tests.servers import Clock, chunks, serving, status, timeless  # noqa: F401
from tests.small import small_spec, stirred
from tests.videos import clock, write_clock, write_video

TIMELESS_COMMAND = """
from samformer.cli.main import main
from samformer.video import backlog
backlog.LEAST_WAIT_S = float("inf")
main()
"""
LINES_WITHOUT_A_MODEL = """
from samformer.cli.live import print_events
from samformer.result import Frame
from samformer.video.addresses import address_of
from samformer.video.stream import Stream
print_events(lambda stop: (Frame(0, [], []) for _ in Stream(address_of("-"), 0).items()))
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """One that sees three people do something together all the time."""
    path = tmp_path_factory.mktemp("model") / "small.safetensors"
    torch.manual_seed(1)
    spec = replace(small_spec(), thresholds=Thresholds(person=0, group=0, member=0, interaction=0))
    save_model(Model(weights_of(stirred(SaMFormer(spec), 0.15))), path)
    return path


@pytest.fixture(scope="module")
def options(model):
    return "--model", str(model), "--precision", "float32"


@pytest.fixture(scope="module")
def detector(model):
    return Detector(model, precision="float32")


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clock(tmp_path_factory.mktemp("clip") / "clock.ts", 6)


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """On a busy machine, torch's threads spend their time in waiting for each other."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def lines(text, kind=None):
    return [line for line in map(json.loads, text.splitlines()) if kind in (None, line["type"])]


def launch(code, *arguments):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_a_file_as_a_stream_gives_what_detect_gives(detector, clip):
    result, events = detector.detect(clip), list(detector.stream(clip))
    assert events[0] == Connected(0, str(clip), 96, 64, result.model)
    assert only(Frame, events) == result.frames
    assert result.interactions and sorted(map(repr, only(Interaction, events))) == sorted(
        map(repr, result.interactions)
    )


def test_nobody_keeps_an_id_over_a_long_break(detector, tmp_path):
    video = write_video(tmp_path / "a.mkv", [clock(0)] * 4, times=[0, 0.5, 60, 60.5])
    ids = [{person.id for person in frame.people} for frame in only(Frame, detector.stream(video))]
    assert ids[0] == ids[1] and ids[2] == ids[3] and 0 < max(ids[1]) < min(ids[2])


def test_stop_ends_a_stream_that_has_stalled_and_concludes_what_is_open(detector, clip):
    stop, events = Event(), []
    with serving(chunks(clip.read_bytes(), "stalls")) as served:
        for event in detector.stream(served.url, stop=stop):
            events.append(event)
            if len(only(Frame, events)) == 4:
                stop.set()
    assert len(only(Frame, events)) < 8 and isinstance(events[-1], Interaction)


def test_late_keyframes_are_dropped_and_counted_and_noted_once(options, clip, monkeypatch):
    asked = count()
    monkeypatch.setattr(Stream, "lag_s", property(lambda _: 3.0 if next(asked) in (2, 3, 4, 8) else 1.0))
    with serving(chunks(clip.read_bytes())) as served:
        run = invoke("detect", served.url, *options)
    drops = [(line["start_s"], line["end_s"], line["keyframes"]) for line in lines(run.stdout, "dropped")]
    assert drops == [(1, 2, 3), (4, 4, 1)]
    assert [line["time_s"] for line in lines(run.stdout, "frame")] == [0, 0.48, 2.48, 3, 3.48, 4.48, 5, 5.48]
    assert (run.stderr.count("Dropping"), "in all: 4" in run.stderr, run.exit_code) == (1, True, 0)


def test_a_stream_that_is_always_late_still_gives_a_keyframe_after_four_seconds(detector, clip, monkeypatch):
    monkeypatch.setattr(Stream, "lag_s", 3.0)
    events = list(detector.stream(clip))
    assert [frame.time_s for frame in only(Frame, events)] == [4]
    assert [event.keyframes for event in only(Dropped, events)] == [8, 3]
    assert {event.start_s for event in only(Interaction, events)} == {4 - 9 * 0.5 / 2}


def test_after_a_long_pause_of_the_caller_a_live_stream_goes_on_from_the_present(detector, clip, monkeypatch):
    now, backlogs = Clock(), []

    def live_backlog(_):
        backlogs.append(Backlog(True, now.monotonic))
        return backlogs[0]

    monkeypatch.setattr("samformer.video.stream.Backlog", live_backlog)
    events = detector.stream(clip)
    seen = [next(events), next(events)]
    while backlogs[0]._count <= 150:  # All packets, and the end.
        time.sleep(0.01)
    now.sleep(6)
    seen += events

    (dropped,) = [event for event in only(Dropped, seen) if event.keyframes > 2]
    assert dropped.end_s == pytest.approx(5.76) == only(Frame, seen)[-1].time_s
    assert len(only(Frame, seen)) + sum(event.keyframes for event in only(Dropped, seen)) == pytest.approx(12, abs=1)


def test_the_command_prints_lines_through_a_lost_connection_and_never_the_password(options, clip):
    with serving(chunks(clip.read_bytes(), "cut"), status(503), chunks(clip.read_bytes())) as served:
        run = invoke("detect", f"http://ann:hun@ter/#2@{served.host}/hunter3?key=hunter4", *options)

    frames, kinds = lines(run.stdout, "frame"), [line["type"] for line in lines(run.stdout)]
    assert (run.exit_code, {line["format"] for line in lines(run.stdout)}, len(frames)) == (0, {1}, 24)
    assert kinds[kinds.index("disconnected") - 1 :][:3] == ["interaction", "disconnected", "connected"]
    assert [frame["time_s"] for frame in frames] == sorted({frame["time_s"] for frame in frames})
    assert lines(run.stdout, "connected")[1]["source"] == f"http://{served.host}"
    assert "broke off" in run.stderr and "is back" in run.stderr and "hun" not in run.output


def test_a_pipe_gets_lines_at_once_and_ctrl_c_concludes_what_is_open(options, clip):
    with launch(TIMELESS_COMMAND, "detect", "-", *options) as process:
        process.stdin.write(clip.read_bytes())
        process.stdin.flush()
        first = [json.loads(process.stdout.readline())["type"] for _ in range(4)]
        process.send_signal(signal.SIGINT)
        rest = lines(process.stdout.read())
        assert (process.wait(), process.stderr.read()) == (130, b"")
    assert (first[:2], rest[-1]["type"]) == (["connected", "frame"], "interaction")


def test_a_closed_output_ends_the_process_quietly_while_its_input_is_open(clip):
    with launch(LINES_WITHOUT_A_MODEL) as process:
        process.stdout.close()
        process.stdin.write(clip.read_bytes())
        process.stdin.flush()
        assert (process.wait(), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rtsp://ann:my", "secret@127.0.0.1/a"], "only input"),
        (["a.mp4", "rtsp://ann:secret@127.0.0.1/a"], "only input"),
        (["-", "--format", "json,html"], "--format is for files"),
        (["-", "-o", "out"], "--output is for files"),
        (["camera:0", "--devices", "2"], "--devices is for files"),
        (["a.mp4", "--reconnect", "5"], "--reconnect is for a stream"),
    ],
)
def test_what_would_be_ignored_is_refused(arguments, message):
    with pytest.raises(SamformerError, match=message) as raised:
        invoke("detect", *arguments)
    assert "secret" not in str(raised.value) and "ann" not in str(raised.value)


def test_detect_points_a_url_to_stream_without_its_password(detector):
    with pytest.raises(SamformerError, match=r"^rtsp://127.0.0.1: .*stream\(\)"):
        detector.detect(Path("rtsp://ann:secret@127.0.0.1/a"))
