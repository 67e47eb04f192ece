"""The people in a table of rows: one for each distinct box of a keyframe."""

from dataclasses import replace

import numpy as np

from samformer.data.rows import NO_ACTION, NO_GROUP, Rows


def people_of(rows: Rows) -> Rows:
    """A row a person, with their group, and with their own score or else their best action's."""
    is_first = rows.person == np.arange(len(rows))
    person = (is_first.cumsum() - 1)[rows.person]
    people = rows[is_first]

    def highest(values: np.ndarray, among: np.ndarray, default: float) -> np.ndarray:
        best = np.full(len(people), default, dtype=values.dtype)
        np.maximum.at(best, person[among], values[among])
        return best

    bare, grouped = rows.action == NO_ACTION, rows.group != NO_GROUP
    own_score = highest(rows.score, bare, -np.inf)
    return replace(
        people,
        action=np.full(len(people), NO_ACTION),
        score=np.where(own_score > -np.inf, own_score, highest(rows.score, ~bare, -np.inf)),
        group=highest(rows.group, grouped, NO_GROUP),
        group_score=highest(rows.group_score, grouped, -np.inf),
    )
