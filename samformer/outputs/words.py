"""Names and interactions as text that any file or terminal can hold."""

import re

from samformer.result import Interaction

LINE_BREAKS = re.compile("[\t\n\v\f\r\x85\u2028\u2029]+")
# Control characters, what XML forbids besides, and the halves that stand for a file name's undecodable bytes.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", LINE_BREAKS.sub(" ", text))


def together(people: list[int]) -> str:
    return " & ".join(map(str, people))


def who(interaction: Interaction) -> str:
    """`3 & 4` do something together; in `3 → 4`, 3 does it to 4."""
    others = [person for person in interaction.people if person not in interaction.doers]
    return " → ".join(together(side) for side in (interaction.doers, others) if side)


def caption(interaction: Interaction) -> str:
    return f"{one_line(interaction.label)}: {who(interaction)}"
