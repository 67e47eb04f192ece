"""Finding a dataset's footage in a folder, as video files or as folders of extracted frames."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from samformer.data.dataset import Source, for_each_video
from samformer.errors import SamformerError, VideoError
from samformer.video.decord_reader import DecordVideo
from samformer.video.folders import VIDEO_SUFFIXES
from samformer.video.frames import Frames
from samformer.video.reader import Footage, Video

DECODERS: dict[str, Callable[[Path], Footage]] = {"pyav": Video, "decord": DecordVideo}


def find_sources(
    folder: str | Path, videos: Sequence[str], frame_rate: float = 30.0, decoder: str = "pyav"
) -> dict[str, Source]:
    """`<folder>/<video>.<suffix>` or the frames in `<folder>/<video>/`. Where neither exists, the path does not."""
    if decoder not in DECODERS:
        raise SamformerError(f"decoder is {decoder!r}, and must be one of: {', '.join(DECODERS)}.")
    found = _footage_by_name(Path(folder))

    def source(video: str) -> Source:
        path, *others = found.get(video, [Path(folder, video)])
        if others:
            raise VideoError(f"{path}: {others[0].name} lies beside it, and could be the same video. Keep one.")
        return Source(path, reader=partial(Frames, rate=frame_rate) if path.is_dir() else DECODERS[decoder])

    return for_each_video(source, videos)


def _footage_by_name(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("*")):
        if path.is_dir():
            found.setdefault(path.name, []).append(path)
        elif path.suffix.lower() in VIDEO_SUFFIXES:
            found.setdefault(path.stem, []).append(path)
    return found
