"""Videos made for tests, among them clocks: footage whose pictures show their own time."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image

NTSC = Fraction(30000, 1001)
TICK = Fraction(1, 90000)
CLOCK_BITS = 24
CLOCK_SIZE = (96, 64)


def write_video(path, frames, rate=25, *, times=None, codec="libx264", rotation=0, pixel_shape=None, options=None):
    """Encode (height, width, 3) RGB bytes, of even sides, at `rate` or at the given rising `times` in seconds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    frames = list(frames)
    rate = Fraction(rate).limit_denominator(1001)
    tick = 1 / rate if times is None else TICK
    stamps = range(len(frames)) if times is None else [round(time / tick) for time in times]
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, options={"g": "12", "bf": "2", **(options or {})})
        stream.codec_context.height, stream.codec_context.width = frames[0].shape[:2]
        stream.codec_context.time_base = tick
        stream.codec_context.thread_count = 1
        if pixel_shape:
            stream.codec_context.sample_aspect_ratio = Fraction(pixel_shape)
        if rotation:
            stream.set_display_rotation(rotation)
        for pixels, stamp in zip(frames, stamps, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24")
            frame.pts, frame.time_base = stamp, tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def clock(time_s):
    """A picture of black and white squares that spell the time in milliseconds."""
    bits = round(time_s * 1000) >> np.arange(CLOCK_BITS) & 1
    return np.kron(bits.reshape(4, 6, 1) * 255, np.ones((16, 16, 3))).astype(np.uint8)


def shown_time(picture):
    """The time in seconds that a decoded `clock` picture spells."""
    bits = picture.pixels(CLOCK_SIZE)[8::16, 8::16, 0].ravel() > 127
    return int(bits @ (1 << np.arange(CLOCK_BITS))) / 1000


def write_clock(path, duration_s, rate=25, *, shown_start_s=0.0, **settings):
    """A video of clocks at a steady rate, the first of which shows `shown_start_s`."""
    return write_video(path, _clocks(duration_s, rate, shown_start_s), rate, **settings)


def write_clock_frames(folder, duration_s, rate=25, *, shown_start_s=0.0, name="img_{:05d}.jpg", first_number=1):
    """The same as a folder of extracted frames."""
    folder.mkdir(parents=True)
    for number, pixels in enumerate(_clocks(duration_s, rate, shown_start_s), first_number):
        Image.fromarray(pixels).save(folder / name.format(number))
    return folder


def _clocks(duration_s, rate, shown_start_s):
    return [clock(shown_start_s + index / rate) for index in range(round(duration_s * rate))]


def with_sound(path, silent, stretches, codec="aac", rate=44100, layout="mono"):
    """The pictures of `silent` with a track of (start_s, samples) stretches, between which it has no packets."""
    with av.open(str(silent)) as source, av.open(str(path), "w") as container:
        pictures = container.add_stream_from_template(source.streams.video[0])
        sound = container.add_stream(codec, rate, layout=layout)
        for packet in source.demux(video=0):
            if packet.size:
                packet.stream = pictures
                container.mux(packet)
        for start_s, samples in stretches:
            planes = np.tile(samples.astype(np.float32), (sound.codec_context.layout.nb_channels, 1))
            frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
            frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), round(start_s * rate)
            container.mux(sound.encode(frame))
        container.mux(sound.encode())
    return path


def beep(at_s, duration_s, rate=44100):
    """Silence, but for a tone of 0.1 s."""
    times_s = np.arange(round(duration_s * rate)) / rate
    return 0.8 * np.sin(2 * np.pi * 1000 * times_s) * ((at_s <= times_s) & (times_s < at_s + 0.1))


def heard_beeps(path):
    """When each tone starts for a player that joins the sound's packets end to end."""
    with av.open(str(path)) as container:
        frames = list(container.decode(audio=0))
    loud = np.flatnonzero(np.abs(np.concatenate([frame.to_ndarray()[0] for frame in frames])) > 0.2)
    loud_s = frames[0].time + loud / frames[0].sample_rate
    return loud_s[np.diff(loud_s, prepend=-1) > 0.05].tolist()
