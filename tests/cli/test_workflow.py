"""From an AVA-I-shaped dataset of real clips to a table of scores, through train, predict and eval."""

import json
import shutil
import time
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from samformer.data.ava_csv import read_detections, write_keyframes
from samformer.detect.runtime import Runtime
from samformer.errors import VideoError
from samformer.files import shipped
from samformer.model.checkpoint import Model, load_model, save_model
from samformer.model.weights import network_of, weights_of
from samformer.train.clip_dataset import read_clips
from tests.commands import SMALL_MODEL, finish, invoke, start
from tests.small import stirred

AVA_IDS = {1: 68, 2: 70}
FILMS = {"train": 4, "val": 3}


@pytest.fixture(scope="module")
def settings(shared_data, tmp_path_factory):
    """Each clip stands for a film's cut from second 900. They have different sizes and numbers of keyframes."""
    root = tmp_path_factory.mktemp("ava")
    (root / "videos").mkdir()
    people = shipped("datasets") / "labels/ut_interaction.csv"
    clips = read_clips(shared_data / "ut_interaction", people, labels=["handshake", "hug"], margin_s=0.5)
    films = iter(clips.by_video().items())
    for split, count in FILMS.items():
        truth = []
        for number in range(count):
            name, keyframes = next(films)
            shutil.copy(clips.sources[name].path, root / f"videos/{split}{number}.avi")
            for second, keyframe in enumerate(keyframes[::8][: 4 - (number == 1)]):
                actors = [replace(a, actions=frozenset(AVA_IDS[i] for i in a.actions)) for a in keyframe.people]
                truth.append(replace(keyframe, video=f"{split}{number}", time_s=900 + second, people=tuple(actors)))
        write_keyframes(root / f"ava_i_{split}.csv", truth)
        (root / f"ava_{split}_excluded_timestamps_v2.2.csv").write_text("other,902\n")
    shutil.copy(shared_data / "ava/ava_action_list_v2.2.pbtxt", root)
    brief = ["trainer.max_epochs=3", "trainer.limit_train_batches=4", "trainer.devices=1", "workers=1"]
    return ["experiment=ava_i", f"data.root={root}", *SMALL_MODEL, *brief]


@pytest.fixture(scope="module")
def run(settings, tmp_path_factory):
    """A run on two processes, in mixed precision."""
    output = tmp_path_factory.mktemp("run")
    finish(start("train", *settings, "trainer.devices=2", "trainer.precision=bf16-mixed", f"output={output}"))
    return output


def scores(folder):
    files = "-g", folder / "groundtruth.csv", "-d", folder / "detections.csv", "-l", folder / "labels.pbtxt"
    return json.loads(invoke("eval", *files, "--json").stdout)


def test_training_logs_losses_and_validation_figures(run):
    header = (run / "logs/version_0/metrics.csv").read_text().partition("\n")[0].split(",")
    assert {"loss/membership_epoch", "loss/action_epoch", "tune/mAP", "tune/AP_G"} <= set(header)
    assert list(load_model(run / "best.safetensors").network.spec.labels) == list(range(64, 81))


def test_killed_run_ends_with_the_weights_of_an_unbroken_one(settings, tmp_path):
    settings = [*settings, "trainer.max_epochs=6"]
    unbroken, killed = (start("train", *settings, "workers=0", f"output={tmp_path / name}") for name in "ab")
    while not (tmp_path / "b/last.ckpt").exists() and killed.poll() is None:
        time.sleep(0.02)
    killed.kill()
    killed.wait()
    assert torch.load(tmp_path / "b/last.ckpt")["epoch"] < 5
    finish(unbroken, start("train", *settings, f"output={tmp_path / 'b'}"))

    for read, name in ((lambda path: torch.load(path)["state_dict"], "last.ckpt"), (load_file, "best.safetensors")):
        torch.testing.assert_close(read(tmp_path / "b" / name), read(tmp_path / "a" / name), atol=0, rtol=0)


@pytest.fixture(scope="module")
def talkative(run):
    """A few steps teach no model to find anybody, so this one is made to report all that its queries hold."""
    model = stirred(network_of(load_model(run / "best.safetensors").network))
    model.person_score.bias.data[1] += 8
    model.person_queries.weight.data *= 10
    model.person_box.layers[-1].weight.data *= 5
    model.spec = replace(model.spec, thresholds=replace(model.spec.thresholds, member=0.1))
    save_model(Model(weights_of(model)), run / "talkative.safetensors")
    return f"checkpoint={run / 'talkative.safetensors'}"


def test_two_processes_predict_and_score_as_one(settings, talkative, tmp_path):
    one, two = tmp_path / "1/test", tmp_path / "2/test"
    finish(*(start("predict", *settings, talkative, f"trainer.devices={n}", f"output={tmp_path}/{n}") for n in (1, 2)))

    found = read_detections(one / "detections.csv")
    assert len(found.moments) == 11
    assert len(np.unique(found.box, axis=0)) > 11 and (found.group >= 0).any()
    assert (two / "detections.csv").read_text() == (one / "detections.csv").read_text()
    assert scores(two) == scores(one)
    assert scores(one)["keyframes"]["scored"] == 11
    assert set(scores(one)["per_class"]) == {"hand shake", "hug (a person)"}


def test_predict_keeps_finished_videos_and_goes_on(settings, talkative, tmp_path, monkeypatch):
    original = settings[1].removeprefix("data.root=")
    root = shutil.copytree(original, tmp_path / "ava")
    command = "predict", *settings, talkative, f"data.root={root}", "data.start_s=900", f"output={tmp_path}"
    (root / "videos/val1.avi").write_text("damaged")
    with pytest.raises(VideoError, match=r"val1\.avi"):
        invoke(*command)
    assert not (tmp_path / "test/detections.csv").exists()

    seen, run = [], Runtime.run
    monkeypatch.setattr(Runtime, "run", lambda self, shots: seen.extend(shots) or run(self, seen))
    shutil.copy(f"{original}/videos/val1.avi", root / "videos")
    invoke(*command, "plain=true")

    rows = [line.split(",") for line in (tmp_path / "test/detections.csv").read_text().splitlines()]
    assert len(seen) == 3
    assert {len(row) for row in rows} == {8} and {row[0] for row in rows} == {"val0", "val1", "val2"}
    assert sorted(path.name for path in (tmp_path / "test").iterdir()) == [
        "detections.csv",
        "groundtruth.csv",
        "labels.pbtxt",
    ]
