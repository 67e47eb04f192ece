"""What the report and the index both say about a result."""

from collections import Counter

from samformer.result import Result


def label_counts(result: Result) -> Counter[str]:
    return Counter(found.label for found in result.interactions)


def people_count(result: Result) -> int:
    return len({person.id for frame in result.frames for person in frame.people})


def length(duration_s: float) -> str:
    minutes, seconds = divmod(round(duration_s), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours} h {minutes} min"
    return f"{minutes} min {seconds} s" if minutes else f"{duration_s:.1f} s"
