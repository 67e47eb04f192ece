"""What `learn`'s cross-validation found, as a table for the terminal."""

from collections.abc import Collection, Mapping

from rich.box import SIMPLE_HEAD
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from samformer.data.clips import LabelledClip


def guess_table(guesses: Mapping[LabelledClip, str], solo_labels: Collection[str]) -> RenderableType:
    table = Table("Label", "Right", "Taken for another", box=SIMPLE_HEAD)
    for label in sorted({clip.label for clip in guesses}):
        own = {clip: guess for clip, guess in guesses.items() if clip.label == label}
        wrong = [f"{clip.name}: {guess}" for clip, guess in own.items() if guess != label]
        name = f"{label} (one person's action)" if label in solo_labels else label
        table.add_row(Text(name), f"{len(own) - len(wrong)} of {len(own)}", Text("\n".join(wrong)))
    right = sum(clip.label == guess for clip, guess in guesses.items())
    heading = f"Cross-validated estimate: {right} of {len(guesses)} clips right ({right / len(guesses):.0%})"
    return Group(Text(heading, "bold"), table)
