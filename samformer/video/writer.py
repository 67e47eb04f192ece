"""Encoding with PyAV."""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np

from samformer.files import whole_file
from samformer.video.reader import Size


def write_video(path: Path, pictures: Iterable[np.ndarray], size: Size, rate: int) -> None:
    """(height, width, 3) RGB bytes as H.264, at a steady rate."""
    with whole_file(path) as scratch, av.open(str(scratch), "w") as container:
        stream = container.add_stream("libx264", rate, options={"preset": "ultrafast"})
        stream.width, stream.height = size
        for pixels in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        container.mux(stream.encode())
