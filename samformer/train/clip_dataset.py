"""A folder of labelled clips as a dataset: people from the detector, roles from each clip's label."""

import logging
from collections.abc import Sequence
from pathlib import Path

from samformer.data.annotations import Keyframe
from samformer.data.clips import NO_INTERACTION, list_clips
from samformer.data.dataset import Dataset, Source
from samformer.errors import AnnotationError
from samformer.train.labelling import people_in
from samformer.train.roles import Event, with_roles, without_interaction

log = logging.getLogger(__name__)


def read_clips(
    folder: str | Path,
    people: str | Path,
    split: str = "train",
    labels: Sequence[str] | None = None,
    solo_labels: Sequence[str] = (),
    margin_s: float = 0.0,
) -> Dataset:
    """The clips of `split` that have one of `labels`, or no interaction. Without `labels`, all of them.

    `people` is the CSV that keeps the person boxes. It is written if it is missing.
    """
    listed = list_clips(folder)
    names = sorted({clip.label for clip in listed} - {NO_INTERACTION}) if labels is None else labels
    if absent := [name for name in [*names, *solo_labels] if all(clip.label != name for clip in listed)]:
        raise AnnotationError(f"{folder}: no clip has the label {absent[0]!r}.")
    ids = {name: number for number, name in enumerate(names, 1)}
    clips = [clip for clip in listed if clip.split == split and clip.label in (*ids, NO_INTERACTION)]
    tracks = people_in(clips, Path(people))
    keyframes: list[Keyframe] = []
    for clip in clips:
        if clip.label == NO_INTERACTION:
            keyframes += without_interaction(tracks[clip.name])
            continue
        event = Event(ids[clip.label], clip.label in solo_labels, clip.main_actor, margin_s)
        if labelled := with_roles(tracks[clip.name], event):
            keyframes += labelled
        else:
            log.warning("%s is left out: too few people were found in it for %s.", clip.path, clip.label)
    return Dataset(dict(enumerate(names, 1)), keyframes, {clip.name: Source(clip.path) for clip in clips})
