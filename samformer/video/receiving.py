"""Takes a stream's packets off the wire as they come, and connects again when the connection is lost."""

import errno
import time
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile

import av
import av.logging
from av.container import InputContainer

from samformer.errors import VideoError
from samformer.video.addresses import Address
from samformer.video.backlog import Backlog
from samformer.video.history import History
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

    With `repeats`, it starts with footage that an earlier one gave.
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


@dataclass(frozen=True)
class End:
    error: Exception | None


Received = Parcel | Loss | End
HUNG_UP = Loss("the other side closed the connection")
"""Perhaps the end, so it is no error if the source stays away."""
FINISHED = Loss("the playlist is finished")


class Receiver:
    """`run` fills `backlog` until the stream ends or the backlog is closed. The last item is always an `End`."""

    def __init__(self, address: Address, reconnect_s: float, backlog: Backlog[Received]) -> None:
        self.address, self.backlog = address, backlog
        self._remote = address.kind in ("url", "camera")
        self.reconnect_s = reconnect_s if self._remote else 0.0
        self._timeout_s = PLAYLIST_TIMEOUT_S if PLAYLIST.search(address.target) else TIMEOUT_S
        self._history = History()

    def run(self) -> None:
        try:
            self._stay_connected()
            self.backlog.put(End(None))
        except Exception as error:
            self.backlog.put(End(error))

    def _stay_connected(self) -> None:
        loss = self._attempt()
        if loss and not self._history.new_packets:
            raise VideoError(f"{self.address.name}: {loss.cause}.")
        while loss:
            self.backlog.put(loss)
            loss = self._reconnect(loss)

    def _reconnect(self, loss: Loss) -> Loss | None:
        """How the next connection that brings anything new ends."""
        had, until_s = self._history.new_packets, time.monotonic() + self.reconnect_s
        while (left_s := until_s - time.monotonic()) > 0 and not self.backlog.closed:
            time.sleep(min(RETRY_S, left_s))
            ending = self._attempt()
            if ending is FINISHED:
                return None
            if self._history.new_packets > had:
                return ending
        if loss is HUNG_UP:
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
        except (av.FFmpegError, OSError) as error:
            return self._loss(error)

    def _loss(self, error: av.FFmpegError | OSError) -> Loss:
        if isinstance(error, av.ExitError | TimeoutError):
            return Loss(f"nothing came for {self._timeout_s:g} s")
        if isinstance(error, av.InvalidDataError | av.EOFError):
            if self.address.target.startswith("rtsp"):
                return Loss("no answer in RTSP")
            hint = "" if self.address.kind == "file" else ", or an MP4 with its index at the end"
            return Loss(f"not a video, or damaged{hint} ({error.strerror})")
        if error.errno == errno.EIO and self._history.new_packets and self.address.target.startswith("rtmp"):
            return HUNG_UP  # FFmpeg reports every end of RTMP so.
        return Loss(error.strerror or "the connection was cut")

    def _read(self, body: Body | None, log: list) -> Loss | None:
        with self._open(body) as container:
            if (stream := picture_stream(container)) is None or stream.codec_context is None:
                return Loss("not a video, or damaged (it has no picture stream that can be decoded)")
            playlist = container.format.name in ("hls", "dash")
            # To FFmpeg, a live playlist that is finished ends like one that is gone. Reopened, it has a length.
            if playlist and container.duration and self._history.new_packets:
                return FINISHED
            file_bytes = body.length if body else 0 if playlist else max(container.size or 0, 0)
            try:
                for parcel, step_s in self._parcels(container, stream, file_bytes, playlist):
                    log.clear()
                    self.backlog.put(parcel, parcel.packet.size, step_s, parcel.packet.is_keyframe)
            except av.InvalidDataError:
                # FFmpeg takes the boundary after the last JPEG for a damaged picture.
                if not (body and body.is_jpeg_series and body.ended):
                    raise
            marks_its_end = body.marks_its_end if body else file_bytes or container.duration
        # Otherwise the end of a live source looks the same as a camera or a server that restarts.
        return HUNG_UP if self._remote and (self.backlog.is_live or playlist) and not marks_its_end else None

    def _open(self, body: Body | None) -> InputContainer:
        address = self.address
        format, options = address.format, address.options | ({} if address.kind == "file" else PROBE)
        if body and body.is_jpeg_series:  # It has no timestamps, and FFmpeg would assume 25 pictures a second.
            format, options = "mpjpeg", options | {"use_wallclock_as_timestamps": "1"}
        timeout_s = self._timeout_s if self._remote and not body else None
        return av.open(body or address.target, "r", format, options, timeout=timeout_s)

    def _parcels(
        self, container: InputContainer, stream: av.VideoStream, file_bytes: int, playlist: bool
    ) -> Iterator[tuple[Parcel, float]]:
        """Each with the playing time since the one before."""
        stream.codec_context.thread_type = "AUTO"
        timing, link, last_s = Timing.of(stream), None, None
        for packet in takewhile(lambda _: not self.backlog.closed, _packets(container, stream)):
            if link is None:
                repeats = self._history.begin(packet, file_bytes, playlist)
                link = Link(stream.codec_context, timing, pixel_shape(stream), repeats)
            ticks = packet.pts if packet.dts is None else packet.dts
            stamp_s = (last_s or 0) + timing.usual_length_s if ticks is None else float(ticks * timing.tick_s)
            self._history.add(packet, stamp_s)
            step_s = stamp_s - last_s if last_s is not None and 0 < stamp_s - last_s < JUMP_S else 0.0
            yield Parcel(link, _copy(packet) if self.address.kind == "camera" else packet), step_s
            last_s = stamp_s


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
