"""A web server on loopback whose answers a test scripts, one for each request, and clients that ignore the clock."""

import math
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

NEVER_S = 3600.0


class Clock:
    """Only sleeping moves it."""

    now_s = 0.0

    def monotonic(self):
        return self.now_s

    def sleep(self, length_s):
        self.now_s += length_s


@pytest.fixture(autouse=True)
def timeless(monkeypatch):
    """On a machine that stalls, a recording could pass for live, a server for dead, and retries could run out."""
    monkeypatch.setattr("samformer.video.backlog.LEAST_WAIT_S", math.inf)
    monkeypatch.setattr("samformer.video.receiving.TIMEOUT_S", NEVER_S)
    monkeypatch.setattr("samformer.video.receiving.PLAYLIST_TIMEOUT_S", NEVER_S)
    monkeypatch.setattr("samformer.video.receiving.time", Clock())


@dataclass
class Served:
    host: str = ""
    requests: list = field(default_factory=list)
    over: Event = field(default_factory=Event)

    @property
    def url(self):
        return f"http://{self.host}/live.ts"


def chunks(data, then="end"):
    """A stream of unknown length. Then it has a proper "end", is "cut" off, or "stalls"."""

    def answer(handler, served):
        _start(handler, 200, {"Transfer-Encoding": "chunked"})
        handler.wfile.write(b"%x\r\n%s\r\n" % (len(data), data) + b"0\r\n\r\n" * (then == "end"))
        if then == "stalls":
            served.over.wait()

    return answer


def file(data, share=1.0, kind="video/mp2t"):
    def answer(handler, served):
        _start(handler, 200, {"Content-Length": len(data), "Content-Type": kind})
        handler.wfile.write(data[: round(share * len(data))])

    return answer


def until_closed(data, kind="video/mp2t"):
    def answer(handler, served):
        _start(handler, 200, {"Content-Type": kind})
        handler.wfile.write(data)

    return answer


def status(code):
    return lambda handler, served: _start(handler, code, {"Content-Length": 0, "WWW-Authenticate": 'Basic realm="a"'})


def _start(handler, code, headers):
    handler.send_response(code)
    for name, value in {**headers, "Connection": "close"}.items():
        handler.send_header(name, value)
    handler.end_headers()


@contextmanager
def serving(*answers):
    """The last answer is repeated."""
    served = Served()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            served.requests.append(self)
            with suppress(ConnectionError):
                answers[min(len(served.requests), len(answers)) - 1](self, served)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        served.host = f"127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield served
        finally:
            served.over.set()
            server.shutdown()
