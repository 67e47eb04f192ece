"""Decoding with PyAV, into pictures as a player shows them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Protocol, cast

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from samformer.errors import VideoError

Size = tuple[int, int]
"""Width and height in pixels."""

SEEK_MARGIN_S = 1.0


class Picture(Protocol):
    """One frame. Converting and scaling cost more than decoding, so they wait until `pixels` is called."""

    @property
    def time_s(self) -> float: ...

    @property
    def end_s(self) -> float: ...

    def pixels(self, size: Size) -> np.ndarray:
        """(height, width, 3) RGB bytes."""


class Footage(Protocol):
    """Anything that has pictures in time order."""

    @property
    def size(self) -> Size: ...

    @property
    def stated_duration_s(self) -> float | None:
        """The length as far as it is known without decoding."""

    def pictures(self, start_s: float = 0.0) -> Iterator[Picture]:
        """Every picture from the one shown at `start_s`, perhaps with some before it."""


@dataclass(frozen=True, eq=False)
class DecodedPicture:
    time_s: float
    end_s: float
    frame: av.VideoFrame
    scaler: VideoReformatter

    def pixels(self, size: Size) -> np.ndarray:
        turns = _quarter_turns(self.frame)
        width, height = size[::-1] if turns % 2 else size
        scaled = self.scaler.reformat(self.frame, width, height, "rgb24", interpolation="BILINEAR")
        return np.ascontiguousarray(np.rot90(scaled.to_ndarray(), turns))


@dataclass(frozen=True)
class Timing:
    """How one picture stream tells the time."""

    tick_s: Fraction
    usual_rate: Fraction
    by_packets: bool

    @staticmethod
    def of(stream: av.VideoStream) -> Timing:
        tick, rate = stream.time_base or Fraction(0), stream.guessed_rate or Fraction(25)
        # AVI stores no presentation times, and with B-frames FFmpeg's guesses at them come out of order.
        # The time of the packet that released a picture from the decoder is in order, at a constant delay.
        by_packets = stream.container.format.name == "avi"
        return Timing(
            Fraction(tick.numerator, tick.denominator), Fraction(rate.numerator, rate.denominator), by_packets
        )

    @property
    def usual_length_s(self) -> float:
        return 1 / float(self.usual_rate)

    def stamp_s(self, frame: av.VideoFrame) -> float | None:
        ticks = frame.dts if self.by_packets else frame.pts
        return None if ticks is None or not self.tick_s else float(ticks * self.tick_s)

    def time_s(self, frame: av.VideoFrame, origin_s: float, last: Picture | None) -> float:
        """Of the picture after `last`, on a clock that starts at the timestamp `origin_s`."""
        if (stamp_s := self.stamp_s(frame)) is None:
            return last.end_s if last else 0.0  # Raw streams have no timestamps; their pictures follow one another.
        return max(stamp_s - origin_s, last.time_s if last else -np.inf)

    def picture(self, frame: av.VideoFrame, time_s: float, scaler: VideoReformatter) -> DecodedPicture:
        length_s = frame.duration * float(self.tick_s) or self.usual_length_s
        return DecodedPicture(time_s, time_s + length_s, frame, scaler)


class Video:
    """A video file. Times count from its first picture; `size` has rotation and pixel shape applied."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        with self._open() as (container, stream):
            first = next(container.decode(stream), None)
            if first is None:
                raise VideoError(f"{self.path}: has no picture that can be decoded.")
            self._timing = Timing.of(stream)
            self._origin_s = self._timing.stamp_s(first) or 0.0
            self.size = shown_size(first, pixel_shape(stream))
            self.usual_rate = self._timing.usual_rate
            self.format_name = container.format.name
            self.stated_duration_s = container.duration / av.time_base if container.duration else None

    def pictures(self, start_s: float = 0.0) -> Iterator[Picture]:
        # A seek can land late (MPEG-TS, open groups of pictures), so step back further until it does not.
        margin_s = 0.0
        while start_s - margin_s > SEEK_MARGIN_S:
            pictures = self._decode(start_s - margin_s)
            first = next(pictures, None)
            if first is not None and first.time_s <= start_s:
                yield first
                yield from pictures
                return
            margin_s = 2 * margin_s + SEEK_MARGIN_S
        yield from self._decode(0.0)

    def sound(self) -> Iterator[av.AudioFrame]:
        """The main sound track, stamped like the pictures. Nothing if there is none that can be decoded."""
        with self._open() as (container, _):
            stream = container.streams.best("audio")
            if not isinstance(stream, av.AudioStream) or stream.codec_context is None:
                return
            for packet in container.demux(stream):
                with suppress(av.FFmpegError):  # A player passes over damaged sound too.
                    for frame in packet.decode():
                        if frame.pts is not None and stream.time_base:
                            frame.pts -= round(self._origin_s / stream.time_base)
                        frame.time_base = stream.time_base
                        yield frame

    def _decode(self, seek_s: float) -> Iterator[Picture]:
        """The pictures from a seek on; none if the seek fails or lands on a picture of unknown time."""
        scaler = VideoReformatter()
        with self._open() as (container, stream):
            stream.codec_context.thread_type = "AUTO"
            if seek_s and not _seek(stream, seek_s + self._origin_s):
                return
            last = None
            for frame in container.decode(stream):
                if seek_s and last is None and self._timing.stamp_s(frame) is None:
                    return
                last = self._timing.picture(frame, self._timing.time_s(frame, self._origin_s, last), scaler)
                yield last

    @contextmanager
    def _open(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        try:
            if self.path.stat().st_size == 0:
                raise VideoError(f"{self.path}: the file is empty.")
            # An absolute path cannot be taken for a URL, and the whitelist keeps playlists off the network.
            with av.open(str(self.path.absolute()), options={"protocol_whitelist": "file"}) as container:
                if (stream := picture_stream(container)) is None:
                    raise VideoError(f"{self.path}: not a video, or damaged (it has no picture stream).")
                yield container, stream
        except OSError as error:
            raise VideoError(f"{self.path}: {error.strerror}.") from error
        except av.FFmpegError as error:
            raise VideoError(f"{self.path}: not a video, or damaged ({error.strerror}).") from error


def picture_stream(container: InputContainer) -> av.VideoStream | None:
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    # FFmpeg would play a text file as a film of a terminal.
    return streams[0] if streams and container.format.name != "tty" else None


def pixel_shape(stream: av.VideoStream) -> Fraction:
    shape = stream.sample_aspect_ratio or Fraction(1)
    return Fraction(shape.numerator, shape.denominator)


def shown_size(frame: av.VideoFrame, pixel_shape: Fraction) -> Size:
    stored = round(frame.width * pixel_shape), frame.height
    return stored[::-1] if _quarter_turns(frame) % 2 else stored


def _seek(stream: av.VideoStream, stamp_s: float) -> bool:
    try:
        cast(InputContainer, stream.container).seek(int(stamp_s / (stream.time_base or 1)), stream=stream)
    except av.FFmpegError:
        return False
    return True


def _quarter_turns(frame: av.VideoFrame) -> int:
    return round(frame.rotation / 90) % 4
