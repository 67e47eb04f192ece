"""What a page plays."""

from dataclasses import dataclass
from pathlib import Path

from samformer.errors import VideoError
from samformer.outputs.report.playable import browser_offset_s
from samformer.outputs.report.preview import earlier_preview, preview
from samformer.outputs.source import open_source
from samformer.result import Result


@dataclass(frozen=True)
class Media:
    """`path` is None if there is nothing to play. `problem` is what the page says if it then shows no video."""

    path: Path | None
    problem: str
    offset_s: float = 0.0


def media_for(result: Result, page: Path) -> Media:
    source = Path(result.video.path)
    try:
        video = open_source(result)
        offset_s = browser_offset_s(video)
        path = preview(video, page) if offset_s is None else source
    except VideoError as error:
        return Media(earlier_preview(source, page), str(error))
    return Media(path, f"{path.name} has been moved or deleted, or this browser cannot play it.", offset_s or 0.0)
