"""UT-Interaction's labels for an uncut scene: when each event happens, and one loose box around its whole course."""

import csv
from dataclasses import dataclass
from pathlib import Path

from samformer.boxes import Box, as_box


@dataclass(frozen=True)
class Event:
    """`box` is in pixels."""

    label: str
    start_s: float
    end_s: float
    box: Box


def read_events(path: Path, frame_rate: float) -> list[Event]:
    """A header, then rows of label, first frame, last frame and the four corners."""
    with path.open() as file:
        _, *rows = csv.reader(file)
    return [Event(label, int(a) / frame_rate, int(b) / frame_rate, as_box(box)) for label, a, b, *box in rows]
