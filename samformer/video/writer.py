"""Encoding with PyAV, into MP4 files that browsers play: H.264 in 8-bit 4:2:0, and AAC."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import OutputContainer
from av.filter import Graph
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from samformer.errors import VideoError
from samformer.files import whole_file
from samformer.video.reader import Size, Video

TICK = Fraction(1, 90000)
SAMPLE_RATE = 48000
# A player decodes from the last whole picture when it seeks, so `g` keeps those close together.
# With B-frames, a file of uneven times would state a wrong length.
FOR_WATCHING = {"preset": "veryfast", "crf": "22", "g": "60", "bf": "0"}
FOR_TESTING = {"preset": "ultrafast"}
BT709 = 1


class _Shown(NamedTuple):
    time_s: float
    end_s: float
    pixels: np.ndarray


def write_video(
    path: Path, pictures: Iterable[np.ndarray], size: Size, rate: int, options: dict[str, str] = FOR_TESTING
) -> None:
    """(height, width, 3) RGB bytes as H.264, at a steady rate."""
    shown = (_Shown(index / rate, (index + 1) / rate, pixels) for index, pixels in enumerate(pictures))
    with _mp4(path) as container:
        for packet in _picture_packets(_picture_stream(container, size, Fraction(rate), options), shown):
            container.mux(packet)


def reencode(
    video: Video, path: Path, size: Size, draw: Callable[[np.ndarray, float], np.ndarray] | None = None
) -> None:
    """Copy `video` at `size`, with its sound. Each picture keeps the time that `Video` gives it.

    `draw` gets each picture's (height, width, 3) RGB bytes and time, and returns what to show.
    An odd side grows by a pixel, as 4:2:0 has none.
    """

    def shown() -> Iterator[_Shown]:
        for picture in video.pictures():
            pixels = picture.pixels(size)
            yield _Shown(picture.time_s, picture.end_s, draw(pixels, picture.time_s) if draw else pixels)

    with _mp4(path) as container:
        tracks = [_picture_packets(_picture_stream(container, size, video.usual_rate, FOR_WATCHING), shown())]
        sound = video.sound()
        if first := next(sound, None):
            tracks.append(_sound_packets(_sound_stream(container, first), chain([first], sound)))
        for packet in heapq.merge(*tracks, key=lambda packet: (packet.dts or 0) * (packet.time_base or 0)):
            container.mux(packet)


@contextmanager
def _mp4(path: Path) -> Iterator[OutputContainer]:
    try:
        # An absolute path cannot be taken for a URL. With its index at the front, a file plays while it loads.
        with (
            whole_file(path.absolute()) as scratch,
            av.open(str(scratch), "w", "mp4", {"movflags": "faststart"}) as mp4,
        ):
            yield mp4
    except av.FFmpegError as error:
        raise VideoError(f"{path}: cannot be written ({error.strerror}).") from error


def _picture_stream(container: OutputContainer, size: Size, rate: Fraction, options: dict[str, str]) -> av.VideoStream:
    # The rate is only a hint. Files of uneven times claim thousands, which would ask for a level that players lack.
    stream = container.add_stream("libx264", min(rate, Fraction(120)), options=options)
    codec = stream.codec_context
    codec.width, codec.height = (side + side % 2 for side in size)
    codec.time_base, codec.thread_type = TICK, "AUTO"
    # Players guess differently at colours that are not stated.
    codec.colorspace = codec.color_primaries = codec.color_trc = BT709
    codec.color_range = ColorRange.MPEG
    return stream


def _picture_packets(stream: av.VideoStream, pictures: Iterable[_Shown]) -> Iterator[av.Packet]:
    scaler, stamp = VideoReformatter(), -1
    lengths: dict[int | None, int] = {}

    def encoded(frame: av.VideoFrame | None) -> Iterator[av.Packet]:
        for packet in stream.encode(frame):
            packet.duration = lengths.pop(packet.pts)  # It says how long the last picture stays.
            yield packet

    for picture in pictures:
        frame = _frame(picture.pixels, scaler)
        stamp = max(round(picture.time_s / TICK), stamp + 1)  # MP4 refuses two pictures at one time.
        frame.pts, frame.time_base = stamp, TICK
        lengths[stamp] = max(round(picture.end_s / TICK) - stamp, 1)
        yield from encoded(frame)
    yield from encoded(None)


def _frame(pixels: np.ndarray, scaler: VideoReformatter) -> av.VideoFrame:
    height, width, _ = pixels.shape
    if height % 2 or width % 2:
        pixels = np.pad(pixels, [(0, height % 2), (0, width % 2), (0, 0)], "edge")
    frame = av.VideoFrame.from_ndarray(pixels, format="rgb24")
    return scaler.reformat(frame, format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG)


def _sound_stream(container: OutputContainer, first: av.AudioFrame) -> av.AudioStream:
    layout = "mono" if first.layout.nb_channels == 1 else "stereo"
    return container.add_stream("aac", SAMPLE_RATE, options={"aac_coder": "fast"}, layout=layout)


def _sound_packets(stream: av.AudioStream, frames: Iterable[av.AudioFrame]) -> Iterator[av.Packet]:
    written = 0
    # Broadcasts change between stereo and surround on the way, and a filter takes one kind only.
    for _, run in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        for frame in _unbroken(run, stream.codec_context.layout.name, written):
            frame.pts, frame.time_base = written, Fraction(1, SAMPLE_RATE)
            written += frame.samples
            yield from stream.encode(frame)
    yield from stream.encode(None)


def _unbroken(frames: Iterator[av.AudioFrame], layout: str, start: int) -> Iterator[av.AudioFrame]:
    """The sound from sample `start` on, with silence in its gaps, which browsers would close up."""
    first, graph = next(frames), Graph()
    graph.link_nodes(
        graph.add_abuffer(None, first.sample_rate, first.format, first.layout, time_base=first.time_base),
        # `first_pts` counts samples at the rate that comes in.
        graph.add("aresample", f"{SAMPLE_RATE}:async=1:first_pts={start * first.sample_rate // SAMPLE_RATE}"),
        graph.add("aformat", f"sample_fmts=fltp:channel_layouts={layout}"),
        graph.add("abuffersink"),
    ).configure()
    for frame in chain([first], frames, [None]):
        graph.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while isinstance(ready := graph.pull(), av.AudioFrame):
                yield ready
