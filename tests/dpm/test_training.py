import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

from samformer.boxes import enclosing, iou
from samformer.data.annotations import Actor, Keyframe
from samformer.data.ava_csv import read_keyframes, write_keyframes
from samformer.data.clips import list_clips
from samformer.data.joints import COCO_NAMES
from samformer.dpm.features import CHANNELS
from samformer.dpm.glimpses import STRIDE_S
from samformer.dpm.inference import Forest
from samformer.dpm.localiser import Localiser
from samformer.dpm.model import load_model, save_model
from samformer.dpm.pyramid import Pyramid, search_pyramids
from samformer.dpm.samples import sample_of, smallest_for
from samformer.errors import SamformerError
from samformer.metrics.tubes import tube_iou
from samformer.result import Interaction, TimedBox
from samformer.video.reader import Video
from tests.commands import invoke
from tests.dpm.staged import CLIP_SIZE, CPU, Act, clip_act, film

SHAKE, KICK = Act("shake", 0.6, 2.4, 80, 70, height=100), Act("kick", 2.0, 3.6, 240, 90, height=78, side=-1)


def truth(act):
    box = TimedBox(0, enclosing(act.boxes((act.start_s + act.end_s) / 2)))
    return Interaction(act.label, 1, act.start_s, act.end_s, [], [], [box])


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    return Video(film(tmp_path_factory.mktemp("scene") / "v.mp4", [SHAKE, KICK], (320, 160), 4.4, rate=25, seed=77))


def test_two_events_of_other_sizes_are_found_in_a_wider_scene(trained, scene):
    read_s = []
    frames, found, duration_s = Localiser(trained, "cpu").detect(scene, read_s.append)
    assert [tube.label for tube in found] == ["shake", "kick"]
    assert min(tube_iou(tube, truth(act)) for tube, act in zip(found, (SHAKE, KICK), strict=True)) > 0.5
    assert (duration_s, read_s[-1], len(frames)) == (pytest.approx(4.4), pytest.approx(4.4), 17)
    (group,), (kicker, kicked) = frames[12].groups, frames[12].people
    assert group.members == [kicker.id, kicked.id] == found[1].people
    assert iou(np.array(kicker.box), KICK.boxes(3.2)[0]) > 0.5
    assert frames[0].people == frames[-1].people == []


def test_the_cascade_changes_no_detection(trained, scene):
    quick, full = (Localiser(trained, "cpu", cascade=on).detect(scene)[1] for on in (True, False))
    assert [tube.score for tube in quick] == pytest.approx([tube.score for tube in full], abs=1e-5)
    assert min(map(tube_iou, quick, full, strict=True)) > 0.9


def test_the_scouts_pass_the_events_and_little_else(trained, scene):
    model = load_model(trained)
    pyramid = Pyramid.joined(list(search_pyramids(scene, model.smallest, CPU)))
    passed = Forest([t.scout for t in model.templates], CPU).passing(
        pyramid, [t.calibration.floor for t in model.templates]
    )
    for times, act in zip(passed.any(1).view(2, 2, -1).any(1), (KICK, SHAKE), strict=True):
        times_s = times.nonzero() * STRIDE_S
        assert len(times_s) and act.start_s - STRIDE_S < times_s.min() and times_s.max() < act.end_s + STRIDE_S


def test_joints_place_the_parts_and_each_part_keeps_to_its_features(clips, scene, tmp_path):
    images, people = [], []
    for number, frame in np.ndindex(3, 75):
        name = f"shake/{number}.mp4/{frame}.jpg"
        images.append({"id": name, "file_name": name, "width": CLIP_SIZE[0], "height": CLIP_SIZE[1]})
        for head, _, arm, *legs in clip_act("shake", number).strokes(frame / 30):
            limbs = [point for a, b in (arm, legs[0], arm[[0, 0]], legs[1]) for point in (a, (a + b) / 2, b)]
            points = np.column_stack([[head[0], *limbs], np.full(13, 2)])
            people.append({"image_id": name, "category_id": 1, "keypoints": points.ravel().tolist()})
    document = {"images": images, "annotations": people, "categories": [{"id": 1, "keypoints": COCO_NAMES}]}
    (tmp_path / "joints.json").write_text(json.dumps(document))
    options = "--label", "shake", "--features", "hog", "--features", "lower_arm=hof", "--margin", 0.5, "--smallest", 0.5
    invoke("dpm", "train", clips, "-o", tmp_path / "m", "--joints", tmp_path / "joints.json", *options)
    (template,) = load_model(tmp_path / "m").templates
    limbs = template.tree.limbs
    used = [[name for name, kind in CHANNELS.items() if part[kind].any()] for part in limbs.filters[:4]]
    assert used == [["hog"], ["hog"], ["hof"], ["hog"]]
    # The lower arm's middle is 0.28 heights ahead of the trunk, and a height is about 19 fine cells.
    assert limbs.anchors[[2, 6], 1].tolist() == pytest.approx([5.3, -5.3], abs=1.1)
    best = max(Localiser(tmp_path / "m", "cpu").detect(scene)[1], key=lambda tube: tube.score)
    assert tube_iou(best, truth(SHAKE)) > 0.3


def test_recalibration_mends_shifted_scores_and_keeps_the_filters(trained, clips, scene, tmp_path):
    model = load_model(trained)
    shifted = [replace(t, tree=replace(t.tree, bias=t.tree.bias - 1.5)) for t in model.templates]
    save_model(replace(model, templates=shifted), tmp_path / "m")
    assert Localiser(tmp_path / "m", "cpu").detect(scene)[1] == []
    run = invoke("dpm", "calibrate", tmp_path / "m", clips, "-o", tmp_path / "m", "--margin", 0.5)
    assert "finds 4 of 4 clips, and fires on 0 of 6" in run.stdout
    assert [tube.label for tube in Localiser(tmp_path / "m", "cpu").detect(scene)[1]] == ["shake", "kick"]
    assert torch.equal(load_model(tmp_path / "m").templates[0].tree.vector(), shifted[0].tree.vector())


def test_two_clips_of_one_label_and_nothing_else_are_enough(clips, tmp_path):
    for name in ("shake/0.mp4", "shake/1.mp4", "people.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(clips / name, tmp_path / name)
    run = invoke("dpm", "train", tmp_path, "-o", tmp_path / "m", "--smallest", 0.7)
    assert "expect false alarms" in run.stderr
    found = Localiser(tmp_path / "m", "cpu").detect(Video(clips / "shake/2.mp4"))[1]
    assert max(tube_iou(tube, truth(clip_act("shake", 2))) for tube in found) > 0.3


def test_show_draws_the_parts(trained, tmp_path):
    invoke("dpm", "show", trained, "-o", tmp_path / "parts.png")
    pixels = np.asarray(Image.open(tmp_path / "parts.png").convert("RGB"))
    for colour in ((255, 127, 14), (23, 190, 207)):
        assert (np.abs(pixels - np.array(colour)).max(-1) < 40).sum() > 500
    with pytest.raises(SamformerError, match="must end in"):
        invoke("dpm", "show", trained, "-o", tmp_path / "parts.doc")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label", "dance"], "dance has 0"),
        (["--features", "sift"], "choose from hog, hof, mbh"),
        (["--features", "tail=hog"], "the parts are body, head"),
        (["--margin", 2], "leave no event"),
        (["-o", __file__], "was not made by dpm train"),
    ],
)
def test_bad_settings_are_named(clips, tmp_path, options, message):
    with pytest.raises(SamformerError, match=message):
        invoke("dpm", "train", clips, "-o", tmp_path / "m", *options)


def test_clips_of_one_person_cannot_be_learned(clips, tmp_path):
    alone = [replace(keyframe, people=keyframe.people[:1]) for keyframe in read_keyframes(clips / "people.csv")]
    write_keyframes(tmp_path / "people.csv", alone)
    with pytest.raises(SamformerError, match="clips of two people or more: kick has 0"):
        invoke("dpm", "train", clips, "-o", tmp_path / "m", "--people", tmp_path / "people.csv")


def test_small_people_widen_the_search_and_tiny_ones_are_refused(clips):
    def sample(height):
        people = tuple(Actor((0.4 + id / 10, 0.5, 0.5 + id / 10, 0.5 + height), person_id=id) for id in (0, 1))
        return sample_of(list_clips(clips)[0], [Keyframe("", 1.0, people)], 0, CPU)

    assert smallest_for([sample(0.5)], ["kick"]) == 0.33
    assert 0.25 < smallest_for([sample(0.3)], ["kick"]) < 0.3
    with pytest.raises(SamformerError, match="only 5% of the picture's height"):
        sample(0.05)
