"""What the check learns from: X-CLIP's view of the groups in training scenes, and of people who are merely close."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from samformer.boxes import Box, enclosing, iof
from samformer.data.annotations import Actor, Keyframe
from samformer.detect.nearness import close_pairs
from samformer.files import name_for, whole_file
from samformer.model.pretrained import XCLIP
from samformer.model.xclip import OFFSETS_S, XClip
from samformer.progress import with_progress
from samformer.train.collage import CANVAS
from samformer.train.examples import DRAWING_VERSION
from samformer.train.scenes import Scene

MIDDLE = 1
REACH = 0.3


@dataclass(frozen=True)
class CheckExample:
    """One of `actions` is done in the embedded crop; none, if it is empty."""

    video: str
    actions: frozenset[int]
    embedding: np.ndarray


def check_examples(scenes: Sequence[Scene], xclip: XClip, cache: Path) -> list[CheckExample]:
    """From the middle keyframe of each scene, at most one group and one calm pair."""
    examples = []
    for scene in with_progress(scenes, "Showing scenes to X-CLIP"):
        for video, actions, box in _subjects(scene.truth(MIDDLE)):
            path = cache / f"{name_for(DRAWING_VERSION, XCLIP.sha256, OFFSETS_S, scene, box)}.npy"
            if not path.exists():
                shown, windows = scene.view(OFFSETS_S)
                with whole_file(path) as scratch:
                    np.save(scratch, xclip.watch(windows[MIDDLE], shown, box))
            examples.append(CheckExample(video, actions, np.load(path)))
    return examples


def _subjects(parts: Sequence[Keyframe]) -> Iterator[tuple[str, frozenset[int], Box]]:
    groups = [(part, [part.people[index] for index in group]) for part in parts for group in part.groups]
    for part, members in groups[:1]:
        if actions := frozenset().union(*(actor.possible or actor.actions for actor in members)):
            yield part.video, actions, enclosing([actor.box for actor in members])
    calm = [(part.video, actor) for part in parts for actor in part.people if _is_calm(part, actor)]
    busy = np.reshape([a.box for part in parts for a in part.people if not _is_calm(part, a)], (-1, 4))
    boxes = np.reshape([actor.box for _, actor in calm], (-1, 4))
    # The network also pairs a person with their own second box, or with a thing, so lone people count too.
    alone = [(0,)] if len(calm) and not len(busy) else []
    for chosen in [*close_pairs(boxes * (CANVAS * 2), REACH), *alone]:
        box = enclosing(boxes[list(chosen)])
        if iof(busy, np.array(box)).max(initial=0) < 0.2:
            yield calm[chosen[0]][0], frozenset(), box
            return


def _is_calm(part: Keyframe, actor: Actor) -> bool:
    return part.groups_known and actor.group_id is None and not actor.possible
