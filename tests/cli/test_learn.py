import shutil

import pytest

from samformer import Detector, SamformerError
from samformer.model.checkpoint import Model, save_model
from samformer.model.spec import ModelSpec, Sampling
from samformer.model.weights import plain_detr
from tests.commands import invoke
from tests.videos import write_clock

# The names mean nothing, so all that the model knows of them comes from the clips.
CLIPS = {"alpha": ["2_1_1", "10_2_1", "14_3_1"], "beta [b]": ["1_1_2", "9_2_2", "13_3_2"]}


def test_a_model_that_never_saw_an_interaction_learns_two_from_three_clips_each(shared_data, tmp_path):
    footage, folder = shared_data / "ut_interaction/segmented_set1", tmp_path / "clips"
    for label, names in CLIPS.items():
        (folder / label).mkdir(parents=True)
        for name in names:
            shutil.copy(footage / f"{name}.avi", folder / label)
    write_clock(folder / "alpha/empty.mp4", 0.4)
    save_model(Model(plain_detr(ModelSpec({1: "old"}, sampling=Sampling(256 * 320, 1)))), tmp_path / "plain")

    run = invoke("learn", folder, "-o", tmp_path / "mine", "--model", tmp_path / "plain", "--keep")

    assert "empty.mp4 is left out: no people were found" in run.stderr and "without calm clips" in run.stderr
    assert "6 of 6 clips right" in run.stdout and "beta [b]" in run.stdout
    detector = Detector(tmp_path / "mine")
    assert (detector.model.actions, detector.model.action_ids) == (["old", "alpha", "beta [b]"], [1, 2, 3])
    for name, label in {"40_7_1": "alpha", "38_7_2": "beta [b]"}.items():
        best = max(detector.detect(footage / f"{name}.avi").interactions, key=lambda found: found.score)
        assert (best.label, len(best.people)) == (label, 2)
    with pytest.raises(SamformerError, match="made by learn"):
        invoke("predict", f"checkpoint={tmp_path / 'mine'}")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (["None/a.mp4", "None/b.mp4"], "nothing to learn"),
        (["hug/a.mp4", "hug/b.mp4", "kick/a.mp4"], "kick has 1"),
        (["hug/a.mp4", "hug/b.mp4"], r"(?s)hug has 0.*a\.mp4: no people"),
        (["hug/a.mp4", "hug/bad.mp4"], "bad.mp4: the file is empty"),
        (["hug/a.mp4", "hug/b.mp4", "model.mp4"], "has no label"),
    ],
)
def test_clips_that_cannot_make_a_model_are_named(tmp_path, files, cause):
    for name in files:
        path = write_clock(tmp_path / "clips" / name, 0.1)
        if "bad" in name:
            path.write_bytes(b"")
    with pytest.raises(SamformerError, match=cause):
        invoke("learn", tmp_path / "clips", "-o", tmp_path / "mine")
    assert not (tmp_path / "mine").exists()


def test_a_file_that_learn_did_not_make_is_not_replaced(tmp_path):
    clip = write_clock(tmp_path / "hug/a.mp4", 0.1)
    with pytest.raises(SamformerError, match="not made by learn"):
        invoke("learn", tmp_path, "-o", clip)
