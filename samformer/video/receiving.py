"""Takes a stream's packets off the wire as they come, and connects again when the connection is lost."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import av
import av.logging
from av.container import InputContainer

from samformer.errors import VideoError
from samformer.video.addresses import Address
from samformer.video.backlog import Backlog
from samformer.video.reader import Timing, picture_stream, pixel_shape
from samformer.video.web import PLAYLIST, Body, web_body

TIMEOUT_S = 10.0
PLAYLIST_TIMEOUT_S = 30.0
"""A playlist is silent for as long as one of its segments lasts."""
RETRY_S = 1.0
PROBE = {"analyzeduration": "1000000"}
"""In microseconds. FFmpeg would listen for 5 s before it gave the first packet."""
JUMP_S = 10.0
"""Timestamps further apart than this are a break in the footage."""


@dataclass(frozen=True, eq=False)
class Link:
    """What it takes to decode one connection's packets, also after it is closed.

    With `repeats`, it is the same recording as the one before, from its start again.
    """

    codec: av.VideoCodecContext
    timing: Timing
    pixel_shape: Fraction
    repeats: bool


@dataclass(frozen=True)
class Parcel:
    link: Link
    packet: av.Packet


@dataclass(frozen=True)
class Loss:
    cause: str
    may_be_the_end: bool = False


@dataclass(frozen=True)
class End:
    error: Exception | None


Received = Parcel | Loss | End


class Receiver:
    """`run` fills `backlog` until the stream ends or the backlog is closed. The last item is always an `End`."""

    def __init__(self, address: Address, reconnect_s: float, backlog: Backlog[Received]) -> None:
        self.address, self.backlog = address, backlog
        self._remote = address.kind in ("url", "camera")
        self.reconnect_s = reconnect_s if self._remote else 0.0
        self._timeout_s = PLAYLIST_TIMEOUT_S if PLAYLIST.search(address.target) else TIMEOUT_S
        self._file_bytes = self._furthest = self._new_packets = 0

    def run(self) -> None:
        try:
            self._stay_connected()
            self.backlog.put(End(None))
        except Exception as error:
            self.backlog.put(End(error))

    def _stay_connected(self) -> None:
        loss = self._attempt()
        if loss and not self._new_packets:
            raise VideoError(f"{self.address.name}: {loss.cause}.")
        while loss:
            self.backlog.put(loss)
            loss = self._reconnect(loss)

    def _reconnect(self, loss: Loss) -> Loss | None:
        """How the next connection that brings anything new ends."""
        had, until_s = self._new_packets, time.monotonic() + self.reconnect_s
        while (left_s := until_s - time.monotonic()) > 0 and not self.backlog.closed:
            time.sleep(min(RETRY_S, left_s))
            ending = self._attempt()
            if self._new_packets > had:
                return ending
        if loss.may_be_the_end:
            return None
        tried = f", and it did not come back within {self.reconnect_s:g} s" if self.reconnect_s else ""
        raise VideoError(f"{self.address.name}: {loss.cause}{tried}.")

    def _attempt(self) -> Loss | None:
        """One connection, and None if it ends properly. FFmpeg's errors and log hold the URL, so both stay here."""
        try:
            with av.logging.Capture() as log, web_body(self.address.target, self._timeout_s) as body:
                try:
                    return self._read(body, log)
                finally:
                    if body and body.error:
                        raise body.error
        except (av.ExitError, TimeoutError):
            return Loss(f"nothing came for {self._timeout_s:g} s")
        except (av.InvalidDataError, av.EOFError) as error:
            return Loss(f"not a video, or damaged ({error.strerror})")
        except (av.FFmpegError, OSError) as error:
            return Loss(error.strerror or "the connection was cut")

    def _read(self, body: Body | None, log: list) -> Loss | None:
        address = self.address
        format, options = address.format, address.options | ({} if address.kind == "file" else PROBE)
        if body and body.is_jpeg_series:  # It has no timestamps, and FFmpeg would assume 25 pictures a second.
            format, options = "mpjpeg", options | {"use_wallclock_as_timestamps": "1"}
        timeout_s = self._timeout_s if self._remote and not body else None
        with av.open(body or address.target, "r", format, options, timeout=timeout_s) as container:
            if (stream := picture_stream(container)) is None:
                return Loss("not a video, or damaged (it has no picture stream)")
            self._receive(container, stream, self._link(stream, body.length if body else _length(container)), log)
            marks_its_end = body.marks_its_end if body else address.target.startswith("http") or container.duration
        # Otherwise the end of a live source looks the same as a camera or a server that restarts.
        if self._remote and self.backlog.is_live and not marks_its_end:
            return Loss("the other side closed the connection", may_be_the_end=True)
        return None

    def _receive(self, container: InputContainer, stream: av.VideoStream, link: Link, log: list) -> None:
        last_s = None
        for number, packet in enumerate(_packets(container, stream), 1):
            if self.backlog.closed:
                return
            log.clear()
            ticks = packet.pts if packet.dts is None else packet.dts
            stamp_s = (last_s or 0) + link.timing.usual_length_s if ticks is None else float(ticks * link.timing.tick_s)
            step_s = stamp_s - last_s if last_s is not None and 0 < stamp_s - last_s < JUMP_S else 0.0
            last_s = stamp_s
            if number > self._furthest:
                self._furthest, self._new_packets = number, self._new_packets + 1
            parcel = Parcel(link, _copy(packet) if self.address.kind == "camera" else packet)
            self.backlog.put(parcel, packet.size, step_s, packet.is_keyframe)

    def _link(self, stream: av.VideoStream, file_bytes: int) -> Link:
        if stream.codec_context is None:
            raise VideoError(f"{self.address.name}: its pictures are in a format that cannot be decoded.")
        repeats = 0 < file_bytes == self._file_bytes
        self._file_bytes, self._furthest = file_bytes, self._furthest if repeats else 0
        stream.codec_context.thread_type = "AUTO"
        return Link(stream.codec_context, Timing.of(stream), pixel_shape(stream), repeats)


def _length(container: InputContainer) -> int:
    """In bytes, or 0 for anything but a file."""
    return 0 if container.format.name in ("hls", "dash") else max(container.size or 0, 0)


def _packets(container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
    while True:
        try:
            yield from (packet for packet in container.demux(stream) if packet.size)
            return
        except av.BlockingIOError:  # Apple's cameras say "not yet" where others wait.
            time.sleep(0.005)


def _copy(packet: av.Packet) -> av.Packet:
    """A camera's packets lie in its driver's few buffers, which go when it is closed."""
    copy = av.Packet(bytes(packet))
    copy.pts, copy.dts, copy.is_keyframe = packet.pts, packet.dts, packet.is_keyframe
    return copy
