"""AVA and AVA-I: keyframes at whole seconds of films, whose minutes 15 to 30 are annotated."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from samformer.data.annotations import Keyframe
from samformer.data.ava_csv import read_exclusions, read_keyframes
from samformer.data.dataset import Dataset, Source, for_each_video
from samformer.data.footage import find_sources
from samformer.data.label_map import read_label_map
from samformer.errors import AnnotationError, VideoError

CUT_START_S = 900.0
LONGEST_CUT_S = 902.0  # The usual cut is 901 s, and its sound may run a little longer.
LAST_KEYFRAME_S = 1798.0


def read_ava(
    annotations: str | Path,
    label_map: str | Path,
    footage: str | Path,
    exclusions: str | Path | None = None,
    classes: Sequence[int] | None = None,
    start_s: float | None = None,
    frame_rate: float = 30.0,
    decoder: str = "pyav",
) -> Dataset:
    """An AVA CSV, with or without groups, and the videos or folders of frames in `footage`.

    Actions outside the label map or `classes` are dropped; their people stay. `start_s` is 0 for whole
    films and 900 for cuts; without it each video's length must settle which it is. `frame_rate` is
    that of extracted frames.
    """
    labels = _chosen_labels(label_map, classes)
    keyframes = [_with_actions_in(labels, keyframe) for keyframe in read_included(annotations, exclusions)]
    times_s: dict[str, list[float]] = {}
    for keyframe in keyframes:
        times_s.setdefault(keyframe.video, []).append(keyframe.time_s)
    found = find_sources(footage, list(times_s), frame_rate, decoder)
    sources = for_each_video(lambda video: placed(found[video], times_s[video], start_s), list(found))
    return Dataset(labels, keyframes, sources)


def read_included(annotations: str | Path, exclusions: str | Path | None) -> list[Keyframe]:
    """The keyframes of an AVA CSV, but for the excluded timestamps."""
    keyframes = read_keyframes(annotations)
    excluded = set() if exclusions is None else read_exclusions(exclusions)
    return [keyframe for keyframe in keyframes if (keyframe.video, keyframe.time_s) not in excluded]


def _chosen_labels(label_map: str | Path, classes: Sequence[int] | None) -> dict[int, str]:
    labels = read_label_map(label_map)
    if classes is None:
        return labels
    if unknown := [str(action) for action in classes if action not in labels]:
        raise AnnotationError(f"{label_map}: has no class with id {', '.join(unknown)}, which `classes` asks for.")
    return {action: labels[action] for action in classes}


def _with_actions_in(labels: dict[int, str], keyframe: Keyframe) -> Keyframe:
    people = (replace(actor, actions=frozenset(labels.keys() & actor.actions)) for actor in keyframe.people)
    return replace(keyframe, people=tuple(people))


def placed(source: Source, times_s: list[float], start_s: float | None) -> Source:
    if start_s is None:
        start_s = _evident_start_s(source, times_s) if source.path.exists() else 0.0
    if min(times_s) < start_s:
        raise VideoError(f"{source.path}: has a keyframe at {min(times_s):g} s, before start_s ({start_s:g}).")
    return replace(source, start_s=float(start_s))


def _evident_start_s(source: Source, times_s: list[float]) -> float:
    first_s, last_s = min(times_s), max(times_s)
    if first_s < CUT_START_S:
        return 0.0
    length_s = source.open().stated_duration_s
    if length_s is not None:
        if length_s > max(last_s, LAST_KEYFRAME_S):
            return 0.0
        if last_s - CUT_START_S < length_s <= min(last_s, LONGEST_CUT_S):
            return CUT_START_S
    length = "of unknown length" if length_s is None else f"{length_s:g} s long"
    raise VideoError(
        f"{source.path}: is {length} and has keyframes from {first_s:g} to {last_s:g} s, so it is neither clearly a"
        " whole film nor the cut from second 900. Unless it is incomplete, set start_s to 0 or 900."
    )
