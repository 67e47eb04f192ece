"""Thumbnails."""

import base64
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from samformer.boxes import Box, as_box, centre, size
from samformer.errors import VideoError
from samformer.result import Interaction, VideoInfo
from samformer.video.reader import Picture, Video
from samformer.video.windows import windows

STILL_SIZE = (192, 128)
MARGIN = 1.15
# Decoding this far costs about as much as a seek, which goes back to the last whole picture.
READ_ON_S = 3.0


@dataclass(frozen=True)
class Still:
    """`region` is in fractions of the picture. It has the thumbnail's shape, so it may reach beyond the picture."""

    time_s: float
    region: Box


def still_of(interaction: Interaction, video: VideoInfo) -> Still:
    """Its people, at its middle keyframe."""
    if not interaction.boxes:
        return whole_still((interaction.start_s + interaction.end_s) / 2, video)
    middle = interaction.boxes[len(interaction.boxes) // 2]
    return Still(middle.time_s, _region(middle.box, video))


def whole_still(time_s: float, video: VideoInfo) -> Still:
    return Still(time_s, _region((0, 0, video.width, video.height), video))


def _region(box: Box, video: VideoInfo) -> Box:
    corners, shown = np.array(box, dtype=float), np.array([video.width, video.height])
    needed, filling = (size(corners) / STILL_SIZE).max(), (shown / STILL_SIZE).min()
    extent = np.multiply(STILL_SIZE, max(min(needed * MARGIN, filling), needed, 0.1))
    spare = shown - extent
    corner = np.where(spare < 0, spare / 2, (centre(corners) - extent / 2).clip(0, spare))
    return as_box((np.concatenate([corner, corner + extent]) / np.tile(shown, 2)).round(4))


def images(path: Path, stills: Sequence[Still]) -> dict[Still, str]:
    """JPEG data URLs, for as many as the file gives."""
    found = {}
    with suppress(VideoError):
        video = Video(path)
        for run in _runs(stills):
            seen = windows(video.pictures(run[0].time_s), [still.time_s for still in run], [0.0])
            for still, window in zip(run, seen, strict=False):
                found[still] = _image(window.pictures[0.0], still.region)
    return found


def _runs(stills: Sequence[Still]) -> Iterator[list[Still]]:
    """In order of time, split where a seek pays."""
    run: list[Still] = []
    for still in sorted(stills, key=lambda still: still.time_s):
        if run and still.time_s - run[-1].time_s > READ_ON_S:
            yield run
            run = []
        run.append(still)
    if run:
        yield run


def _image(picture: Picture, region: Box) -> str:
    width, height = np.maximum(STILL_SIZE / size(np.array(region)), 1).round().astype(int).tolist()
    left, top = round(region[0] * width), round(region[1] * height)
    whole = Image.fromarray(picture.pixels((width, height)))
    jpeg = io.BytesIO()
    whole.crop((left, top, left + STILL_SIZE[0], top + STILL_SIZE[1])).save(jpeg, "JPEG", quality=75, optimize=True)
    return "data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode()
