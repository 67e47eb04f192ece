"""The colours of groups, the same wherever people are drawn."""

from collections.abc import Collection

NO_GROUP = "#ffffff"
GROUP_COLOURS = ("#ffb000", "#00c8ff", "#ff5ac8", "#5aff5a", "#ff6446", "#b496ff", "#ffff50", "#00dcb4")


def group_colour(number: int) -> str:
    return GROUP_COLOURS[number % len(GROUP_COLOURS)]


def free_colour(number: int, taken: Collection[str]) -> str:
    """The colour of group `number`, counted from 1, or the next if that is on screen already."""
    choices = [group_colour(number - 1 + step) for step in range(len(GROUP_COLOURS))]
    return next((choice for choice in choices if choice not in taken), choices[0])
