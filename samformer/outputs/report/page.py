"""One video's report."""

from pathlib import Path

from samformer.errors import SamformerError
from samformer.outputs.report.facts import label_counts, length, people_count
from samformer.outputs.report.media import media_for
from samformer.outputs.report.page_data import page_data
from samformer.outputs.report.rendering import render
from samformer.result import Result


def write_report(result: Result, path: Path) -> None:
    """A video that browsers cannot play gets a copy beside the page. If the video is gone, the page says so."""
    source = Path(result.video.path)
    if path.resolve() == source.resolve():
        raise SamformerError(f"{path}: the report would overwrite its video. Choose another folder with -o.")
    media = media_for(result, path)
    facts = {
        "Length": length(result.video.duration_s),
        "People": f"{people_count(result):,}",
        "Interactions": f"{len(result.interactions):,}",
        "Model": Path(result.model.name).name,
    }
    data, labels = page_data(result, media, path), label_counts(result)
    render("report.html", path, name=source.name, facts=facts, labels=labels, problem=media.problem, data=data)
