"""A batch's index: a line for each report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from samformer.outputs.report.facts import label_counts, length, people_count
from samformer.outputs.report.rendering import link, render
from samformer.outputs.report.stills import images, still_of, whole_still
from samformer.result import Result


@dataclass(frozen=True)
class Entry:
    """`folder` is given only where it tells two videos of one name apart. `score` is the best interaction's."""

    name: str
    folder: str | None
    link: str
    image: str | None
    facts: list[str]
    labels: Counter[str]
    score: float | None


def write_index(reports: Sequence[tuple[Result, Path]], path: Path) -> None:
    """`reports` has each result with the path of its page."""
    names = Counter(Path(result.video.path).name for result, _ in reports)
    entries = [_entry(result, link(page, path), names) for result, page in reports]
    facts = {
        "Videos": f"{len(entries):,}",
        "Length": length(sum(result.video.duration_s for result, _ in reports)),
        "Interactions": f"{sum(entry.labels.total() for entry in entries):,}",
    }
    render("index.html", path, facts=facts, entries=entries)


def _entry(result: Result, href: str, names: Counter[str]) -> Entry:
    source = Path(result.video.path)
    best = max(result.interactions, key=lambda found: found.score, default=None)
    still = still_of(best, result.video) if best else whole_still(result.video.duration_s / 2, result.video)
    people = people_count(result)
    facts = [length(result.video.duration_s), "1 person" if people == 1 else f"{people:,} people"]
    return Entry(
        name=source.name,
        folder=str(source.parent) if names[source.name] > 1 else None,
        link=href,
        image=images(source, [still]).get(still),
        facts=[*facts, f"best score {best.score:.2f}"] if best else facts,
        labels=label_counts(result),
        score=best.score if best else None,
    )
