"""Whether browsers play a file as it is."""

import av
from av.container import InputContainer

from samformer.video.reader import Video

MP4 = ("mp4", {"h264", "vp9", "av1"}, {"aac", "mp3", "opus", "flac"})
WEBM = ("webm", {"vp8", "vp9", "av1"}, {"opus", "vorbis"})
KINDS = {".mp4": MP4, ".m4v": MP4, ".mov": MP4, ".webm": WEBM}
"""For each suffix: the container, and the codecs of picture and sound, that the common browsers share."""
PIXEL_FORMATS = {"yuv420p", "yuvj420p"}
# Browsers disagree about the clock of a file that does not start at zero.
LATEST_START_S = 0.1


def browser_offset_s(video: Video) -> float | None:
    """The time of the first picture on a browser's clock. None if the file needs a copy to play."""
    # A file that states no length, such as a browser's own recording, has no index to seek by.
    if video.path.suffix.lower() not in KINDS or video.stated_duration_s is None:
        return None
    with av.open(str(video.path.absolute()), options={"protocol_whitelist": "file"}) as container:
        if not _has_common_codecs(container, video.path.suffix.lower()):
            return None
        first = next(container.decode(video=0))
        ignores_rotation = "webm" in video.format_name and first.rotation
        starts_late = (container.start_time or 0) / av.time_base > LATEST_START_S
        if first.format.name not in PIXEL_FORMATS or ignores_rotation or starts_late:
            return None
        return first.time or 0.0


def _has_common_codecs(container: InputContainer, suffix: str) -> bool:
    name, pictures, sounds = KINDS[suffix]
    return (
        name in container.format.name.split(",")
        and _codec(container.streams.video[0]) in pictures
        and all(_codec(stream) in sounds for stream in container.streams.audio[:1])
    )


def _codec(stream: av.stream.Stream) -> str | None:
    return stream.codec_context.codec.canonical_name if stream.codec_context else None
