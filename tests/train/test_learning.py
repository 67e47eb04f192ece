import numpy as np
import torch

from samformer.boxes import iou
from samformer.detect.keyframes import read_keyframe
from samformer.model.checkpoint import load_model
from samformer.model.samformer import SaMFormer
from samformer.model.spec import Sampling
from samformer.model.weights import network_of
from samformer.train.examples import Examples
from samformer.train.module import Feed
from samformer.train.optimizer import Schedule
from samformer.train.run import fit
from tests.small import SIZE, Lineups, small_spec

STEPS, BATCH = 800, 8


def is_grouped_right(frame, truth):
    true_boxes = np.array([actor.box for actor in truth.people])
    overlaps = {person.id: iou(np.array(person.box), true_boxes) for person in frame.people}
    who = {id: int(row.argmax()) if row.max() >= 0.5 else None for id, row in overlaps.items()}
    return {frozenset(who[m] for m in group.members) for group in frame.groups} == set(map(frozenset, truth.groups))


def right_of_100_after_training(seed, folder):
    torch.manual_seed(seed)
    sampling = Sampling(pixels=SIZE[0] * SIZE[1], slow_frames=1)
    spec = small_spec(sampling, group_query_kind="pairs", group_queries=28)
    feed = Feed(Examples([Lineups(STEPS * BATCH, seed=1)], spec), Examples([], spec), BATCH)
    options = {"max_epochs": 1, "accelerator": "cpu", "gradient_clip_val": 5, "enable_progress_bar": False}

    model = network_of(load_model(fit(SaMFormer(spec), feed, Schedule(new=1.5e-3), folder, options)).network)

    unseen = Examples([Lineups(100, seed=2)], spec)
    lesson = unseen.collate([unseen[number] for number in range(100)])
    with torch.no_grad():
        answers = model(lesson.batch).answers()
    frames = [read_keyframe(answer, spec, 0.0) for answer in answers]
    return sum(is_grouped_right(frame, truth) for frame, (truth,) in zip(frames, lesson.truths, strict=True))


def test_small_model_learns_to_group_unseen_scenes(tmp_path):
    """Group boxes overlap and hold bystanders, so this takes the matcher and the membership loss both.

    About one start in five is too slow for these few steps, and which one depends on the processor's rounding.
    """
    assert any(right_of_100_after_training(seed, tmp_path / str(seed)) >= 80 for seed in range(3))
