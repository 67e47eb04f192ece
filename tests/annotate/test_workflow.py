"""From a real video, through detection and three people in a browser, to a training step."""

import csv
import math
import shutil

from samformer.data.ava_csv import read_keyframes
from samformer.model.checkpoint import load_model
from tests.annotate.pages import join, press, sees
from tests.annotate.projects import counts, exported, served
from tests.browser import chromium, open_page
from tests.commands import SMALL_MODEL, invoke

TIMES_S = [0, 1, 2, 3]


def annotate(browser, address, name, role, answers):
    """`answers` has the keys to press at each second."""
    with open_page(browser, address) as page:
        join(page, name, role)
        for second, keys in answers.items():
            sees(page, place=f"kick · {second} s")
            press(page, f"{keys} Enter")
        sees(page, hint="All done")


def test_a_training_step_reads_what_three_people_made_of_a_real_video(shared_data, tmp_path):
    (tmp_path / "videos").mkdir()
    video = shutil.copy(shared_data / "ut_interaction/segmented_set1/38_7_2.avi", tmp_path / "videos/kick.avi")
    project = tmp_path / "kick.sqlite"
    invoke("detect", video, "-o", tmp_path / "results", "--format", "json", "--fps", 1, "--pure")
    invoke("annotate", "add", project, tmp_path / "results/kick.json", "--offer-groups", "--queue-all")
    assert counts(project) == {"queued": len(TIMES_S)}

    with served(project) as (address, _), chromium() as browser:
        annotate(browser, address, "Ana", "first", {0: "n", 1: "e", 2: "e", 3: "n"})
        annotate(browser, address, "Ben", "second", {0: "n", 1: "n 1 2", 2: "n", 3: "n"})
        assert counts(project) == {"agreed": 3, "disputed": 1}
        annotate(browser, address, "Cleo", "reviewer", {2: "a"})

    origins = exported(project)[1].values()
    truth = read_keyframes(tmp_path / "export.csv")
    assert [keyframe.groups for keyframe in truth] == [[], [[0, 1]], [[0, 1]], []]
    assert [origin["outcome"] for origin in origins] == ["agreed", "agreed", "settled", "agreed"]
    assert {(origin["model_labelled_by"], origin["groups_offered_by"]) for origin in origins} == {("default",) * 2}

    data = {"train_annotations": "export.csv", "label_map": "export.labels.pbtxt", "footage": "videos"}
    files = [f"data.{key}={tmp_path / name}" for key, name in data.items()]
    whole = ["data.train_exclusions=null", "data.tune_share=0", "data.tune=null"]
    invoke("train", "data=ava", *files, *whole, *SMALL_MODEL, "trainer.max_epochs=1", f"output={tmp_path / 'run'}")

    with (tmp_path / "run/logs/version_0/metrics.csv").open() as log:
        losses = [float(row["loss/membership_epoch"]) for row in csv.DictReader(log) if row["loss/membership_epoch"]]
    assert 0 < losses[0] < math.inf  # It is zero where no keyframe has a group.
    assert load_model(tmp_path / "run/best.safetensors").network.spec.labels[3] == "kick"
