"""The formats that `detect` and `convert` write."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from samformer.errors import SamformerError
from samformer.outputs.annotated_video import write_annotated_video
from samformer.outputs.ava import write_ava
from samformer.outputs.coco import write_coco
from samformer.outputs.cvat import write_cvat
from samformer.outputs.elan import write_elan
from samformer.outputs.naming import owner_of
from samformer.outputs.receipts import record
from samformer.outputs.report import write_report
from samformer.outputs.report.preview import earlier_preview
from samformer.outputs.spreadsheet import write_csv
from samformer.outputs.vtt import write_vtt
from samformer.result import Result


@dataclass(frozen=True)
class Format:
    suffix: str
    write: Callable[[Result, Path], None]


def choose_formats(names: str, labels: dict[int, str] | None = None) -> dict[str, Format]:
    """Those of the comma-separated `names`, the quick ones first. `labels` is the label map for `ava`."""
    formats = {
        "json": Format(".json", Result.save),
        "csv": Format(".csv", write_csv),
        "ava": Format(".ava.csv", partial(write_ava, labels=labels)),
        "coco": Format(".coco.json", write_coco),
        "elan": Format(".eaf", write_elan),
        "vtt": Format(".vtt", write_vtt),
        "cvat": Format(".cvat.xml", write_cvat),
        "html": Format(".html", _write_html),
        "video": Format(".annotated.mp4", write_annotated_video),
    }
    wanted = {name.strip().lower() for name in names.split(",")} - {""}
    if not wanted or not wanted <= formats.keys():
        wrong = ", ".join(sorted(wanted - formats.keys())) or "is empty"
        raise SamformerError(f"--format {wrong}: the formats are {', '.join(formats)}.")
    return {name: found for name, found in formats.items() if name in wanted}


def _write_html(result: Result, path: Path) -> None:
    write_report(result, path)
    # The report names its preview itself. The receipt keeps a later run from taking it for a new video.
    if preview := earlier_preview(Path(result.video.path), path):
        record(preview, owner_of(result.video.path))
