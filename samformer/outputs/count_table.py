"""A dataset's counts as a table for the terminal."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.table import Column, Table
from rich.text import Text

from samformer.data.counts import Counts


def count_table(splits: Mapping[str, Counts]) -> Table:
    """A column for each split, and sections for totals, people by class and groups by size."""
    table = Table("", *(Column(name, justify="right") for name in splits), box=box.HORIZONTALS)
    sizes = sorted({size for counts in splits.values() for size in counts.by_group_size})
    by_size = [{f"groups of {size}": counts.by_group_size.get(size, 0) for size in sizes} for counts in splits.values()]
    _add_section(table, [counts.totals for counts in splits.values()])
    _add_section(table, [counts.by_class for counts in splits.values()])
    _add_section(table, by_size)
    return table


def _add_section(table: Table, columns: Sequence[Mapping[str, int]]) -> None:
    for name in dict.fromkeys(name for column in columns for name in column):
        table.add_row(Text(name), *(f"{column.get(name, 0):,}" for column in columns))
    table.add_section()
