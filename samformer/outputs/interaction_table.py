"""A result as a table for the terminal."""

from rich.box import SIMPLE_HEAD
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from samformer.outputs.words import one_line, who
from samformer.result import Result


def interaction_table(result: Result) -> RenderableType:
    people = len({person.id for frame in result.frames for person in frame.people})
    counts = f"{_count(people, 'person', 'people')}, {_count(len(result.interactions), 'interaction', 'interactions')}"
    heading = Text(f"{one_line(result.video.path)} ({_clock(result.video.duration_s)}): {counts}", "bold")
    if not result.interactions:
        return heading
    table = Table("Start", "End", "Interaction", "People", "Score", box=SIMPLE_HEAD)
    for found in result.interactions:
        label = Text(one_line(found.label))
        table.add_row(_clock(found.start_s), _clock(found.end_s), label, who(found), f"{found.score:.2f}")
    return Group(heading, table)


def _clock(time_s: float) -> str:
    minutes, seconds = divmod(round(time_s, 1), 60)
    return f"{minutes:.0f}:{seconds:04.1f}"


def _count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}"
