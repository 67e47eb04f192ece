"""A stream's pictures on one rising clock, with word of each break between them."""

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from threading import Thread

import av

from samformer.errors import VideoError
from samformer.result import Disconnected
from samformer.video.addresses import Address
from samformer.video.backlog import Backlog, Entry
from samformer.video.reader import DecodedPicture, Size, shown_size
from samformer.video.receiving import JUMP_S, End, Link, Loss, Parcel, Received, Receiver
from samformer.video.timeline import Timeline

POLL_S = 0.1
MOST_BLANK_PACKETS = 1800
"""Before the first picture: a minute, at 30 a second. A stream that cannot be decoded would be silent for ever."""


@dataclass(frozen=True)
class Opened:
    """A connection's first picture follows."""

    time_s: float
    size: Size


@dataclass(frozen=True)
class Gap:
    """A stretch without pictures: they were `skipped` to catch up, or the source has none."""

    start_s: float
    end_s: float
    skipped: bool


Item = DecodedPicture | Opened | Gap | Disconnected


class Stream:
    """Another thread receives the packets, and the caller's decodes them. It ends early once it is `stopped`."""

    def __init__(self, address: Address, reconnect_s: float, stopped: Callable[[], bool] = lambda: False) -> None:
        self.address, self.reconnect_s, self.stopped = address, reconnect_s, stopped
        self._backlog: Backlog[Received] = Backlog({"camera": True, "file": False}.get(address.kind))
        self._timeline = Timeline()
        self._entry: Entry[Received] | None = None
        self._link: Link | None = None
        self._arrived_s = 0.0
        self._opening = self._skipping = False

    @property
    def lag_s(self) -> float:
        """How long ago the latest packet should have been decoded."""
        return self._backlog.lag_s(self._entry) if self._entry else 0.0

    @property
    def end_s(self) -> float:
        return self._timeline.last.end_s if self._timeline.last else 0.0

    def items(self) -> Generator[Item]:
        """Raises `VideoError` if the stream cannot be opened, or is lost for good."""
        # A thread that waits for standard input cannot be woken, and must not keep the process alive.
        receiver = Thread(target=Receiver(self.address, self.reconnect_s, self._backlog).run, daemon=True)
        receiver.start()
        try:
            yield from self._decoded()
        finally:
            self._backlog.close()
            receiver.join(2 * POLL_S)
        if self._timeline.last is None and not self.stopped():
            raise VideoError(f"{self.address.name}: has no picture that can be decoded.")

    def _decoded(self) -> Iterator[Item]:
        while not self.stopped():
            if (entry := self._backlog.get(POLL_S)) is None:
                continue
            if self._timeline.last is None and entry.number > MOST_BLANK_PACKETS:
                return
            previous, self._entry = self._entry, entry
            match entry.item:
                case Parcel(link, packet):
                    self._turn_to(link, skipped=previous is not None and entry.number > previous.number + 1)
                    self._arrived_s = entry.arrived_s
                    yield from self._pictures(packet)
                case Loss(cause):
                    yield from self._pictures(None)
                    yield Disconnected(round(self.end_s, 3), cause)
                case End(error):
                    yield from self._pictures(None)
                    if error:
                        raise error
                    return

    def _turn_to(self, link: Link, skipped: bool) -> None:
        if link is not self._link:
            self._link, self._opening = link, True
            self._timeline.reconnect(link.repeats)
        elif skipped:
            link.codec.flush_buffers()
            self._skipping = True

    def _pictures(self, packet: av.Packet | None) -> Iterator[Item]:
        """Without a packet, those that the decoder still holds."""
        if self._link is None:
            return
        frames = []
        with suppress(av.FFmpegError):  # A stream is joined in the middle, and loses packets on the way.
            frames = self._link.codec.decode(packet)
        for frame in frames:
            yield from self._placed(frame, self._link)

    def _placed(self, frame: av.VideoFrame, link: Link) -> Iterator[Item]:
        last = self._timeline.last
        if (picture := self._timeline.place(frame, link.timing, self._arrived_s)) is None:
            return
        if self._opening:
            yield Opened(picture.time_s, shown_size(frame, link.pixel_shape))
        elif last and (self._skipping or picture.time_s - last.time_s > JUMP_S):
            yield Gap(last.end_s, picture.time_s, self._skipping)
        self._opening = self._skipping = False
        yield picture
