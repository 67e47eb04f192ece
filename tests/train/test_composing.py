import numpy as np
import pytest

from samformer.data.annotations import Actor, Keyframe
from samformer.data.dataset import Dataset, Source
from samformer.train.collage import CANVAS
from samformer.train.composing import ComposedScenes
from samformer.train.filming import Excerpts, Filmed
from tests.videos import write_video

SIDE, FRAMES = 120, 24


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """One clip: two white blocks that cross a black picture, and hug midway."""
    pictures, keyframes = np.zeros((FRAMES, SIDE, SIDE, 3), np.uint8), []
    for index in range(FRAMES):
        lefts, hugging = (4 + 2 * index, 36 + 2 * index), 8 <= index < 16
        for left in lefts:
            pictures[index, 20:100, left : left + 24] = 255
        boxes = [(left / SIDE, 20 / SIDE, (left + 24) / SIDE, 100 / SIDE) for left in lefts]
        people = [Actor(box, frozenset([1] * hugging), id, 0 if hugging else None) for id, box in enumerate(boxes)]
        keyframes.append(Keyframe("clip", index / 8, tuple(people)))
    path = write_video(tmp_path_factory.mktemp("clips") / "clip.mp4", pictures, 8)
    return Dataset({1: "hug"}, keyframes, {"clip": Source(path)})


KINDS = {
    "composed": lambda clips: ComposedScenes(clips, [], 30, seed=0),
    "trios": lambda clips: ComposedScenes(clips, [], 30, seed=0, trio_share=1),
    "composed and filmed": lambda clips: Filmed(ComposedScenes(clips, [], 30, seed=0)),
    "filmed": lambda clips: Filmed(Excerpts(clips, 30)),
}


def scenes_of(kind, clips):
    return list(map(KINDS[kind](clips).scene, range(30)))


@pytest.mark.parametrize("kind", KINDS)
def test_true_boxes_lie_on_the_people_as_they_are_drawn(clips, kind):
    lit = []
    for scene in scenes_of(kind, clips):
        pixels = scene.view([0.0])[1][2].pictures[0.0].pixels(CANVAS)
        for actor in (actor for part in scene.truth(2) for actor in part.people):
            x1, y1, x2, y2 = np.multiply(actor.box, CANVAS * 2).round().astype(int)
            lit.append((pixels[y1:y2, x1:x2].mean(-1) > 80).mean())
    assert len(lit) > 45 and np.percentile(lit, 10) > 0.85


def test_scenes_have_several_groups_and_bystanders(clips):
    counts = [
        (sum(len(part.groups) for part in parts), sum(a.group_id is None for part in parts for a in part.people))
        for parts in (scene.truth(1) for scene in scenes_of("composed", clips))
    ]
    assert any(groups > 1 and bystanders for groups, bystanders in counts)
    assert any(not groups for groups, _ in counts)


def test_a_third_person_stands_on_the_far_side_with_the_same_action(clips):
    parts = [part for scene in scenes_of("trios", clips) for part in scene.truth(1)]
    trios = [sorted(part.people, key=lambda actor: actor.box) for part in parts if part.groups == [[0, 1, 2]]]
    assert len(trios) > 5
    assert all(trio[1].person_id == 1 and all(actor.actions == {1} for actor in trio) for trio in trios)
