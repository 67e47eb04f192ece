import pytest

from samformer.result import Frame, Person
from samformer.train.labelling import whole_tracks


def ids_by_frame(**tracks):
    """Each track is a place and a string with # where the detector saw it."""
    frames = [
        Frame(
            n / 8,
            [Person(id, (x, 0, x + 20, 90), 1, {}) for id, (x, seen) in enumerate(tracks.values()) if seen[n] == "#"],
            [],
        )
        for n in range(16)
    ]
    keyframes = whole_tracks("v", frames, (100, 100))
    return ["".join(".#"[any(a.person_id == id for a in k.people)] for k in keyframes) for id in range(len(tracks))]


@pytest.mark.parametrize(
    ("x", "seen", "kept"),
    [
        (15, "###..........###", "################"),  # Hidden in a hug.
        (70, "###..........###", "###..........###"),  # Out of the picture.
        (70, "######..########", "################"),  # Missed for a moment.
        (70, "......##........", "................"),  # A flicker.
    ],
)
def test_gaps_are_filled_where_the_person_must_have_been_there(x, seen, kept):
    assert ids_by_frame(other=(10, "#" * 16), person=(x, seen))[1] == kept
