"""The colours of groups, the same wherever people are drawn."""

NO_GROUP = "#ffffff"
GROUP_COLOURS = ("#ffb000", "#00c8ff", "#ff5ac8", "#5aff5a", "#ff6446", "#b496ff", "#ffff50", "#00dcb4")


def group_colour(number: int) -> str:
    return GROUP_COLOURS[number % len(GROUP_COLOURS)]
