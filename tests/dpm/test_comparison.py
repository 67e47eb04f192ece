from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from samformer.data.clips import LabelledClip, list_clips
from samformer.dpm.comparison.experiments import experiments
from samformer.dpm.comparison.scenes import CANVAS, Scene
from samformer.dpm.comparison.tables import counts_table, score_tables
from samformer.dpm.samples import read_samples
from samformer.metrics.tubes import Trial, boxes_at
from samformer.result import Interaction, TimedBox
from samformer.train.labelling import people_in
from samformer.video.reader import Video
from tests.dpm.staged import CPU


def test_no_experiment_tests_on_actors_that_it_has_seen():
    splits = {number: ("test", "tune", "train", "train")[number % 4] for number in range(3, 19)}
    known = experiments([LabelledClip("", Path(f"0_{n}_1.avi"), "hug", split=split) for n, split in splits.items()])
    for experiment in known.values():
        assert all(not {*run.train, *run.calibrate} & set(run.test) for run in experiment.runs)
    assert sorted(number for run in known["hog"].runs for number in run.test) == list(splits)
    assert [len(set(known[name].runs[0].train)) for name in ("5-clips", "10-clips", "hog")] == [5, 10, 12]
    assert {splits[number] for number in known["test-dpm"].runs[0].train} == {"train"}


def test_a_scene_shows_the_pair_where_and_when_its_truth_says(clips, tmp_path):
    listed = [clip for clip in list_clips(clips) if clip.name in ("kick/0.mp4", "shake/1.mp4")]
    neighbour, sample = read_samples(listed, clips / "people.csv", 0.5, CPU)
    scene = Scene.around(sample)
    scene.write(tmp_path / "v.mp4", people_in(listed, clips / "people.csv")[sample.clip.name], neighbour)
    red = np.array([picture.pixels(CANVAS)[..., 0] for picture in Video(tmp_path / "v.mp4").pictures()], np.int16)
    truth, dark, changes = scene.truth(), red < 70, np.abs(red - red[0]) > 60
    moving_s = np.flatnonzero(changes.sum((1, 2)) > 100) / 30
    assert moving_s[[0, -1]] == pytest.approx([truth.start_s, truth.end_s], abs=0.1)
    assert truth.start_s >= 1
    assert len(dark) / 30 - truth.end_s >= 1
    left, top, right, bottom = boxes_at(truth, moving_s.mean(keepdims=True))[0].astype(int)
    assert changes[:, top:bottom, left:right].sum() > 0.95 * changes.sum()
    assert 0.4 < dark[0, top:bottom, left:right].sum() / dark[0].sum() < 0.8


def test_the_table_has_the_mean_over_folds():
    hug = Interaction("hug", 1, 0, 1, [], [], [TimedBox(0, (0, 0, 5, 5))])
    folds = [[Trial([hug], [hug])], [Trial([hug], []), Trial([hug], [])]]
    row = next(score_tables({"some": folds}, ["hug"])).splitlines()[-1]
    assert row.replace("|", " ").split() == ["some", *["0.50"] * 10]


def test_counts_leave_out_doubtful_tubes_and_take_each_event_once():
    hug = Interaction("hug", 1, 0, 1, [], [], [TimedBox(0, (0, 0, 5, 5))])
    folds = [[Trial([hug], [hug, hug, replace(hug, label="kick")])], [Trial([hug], [replace(hug, score=0.4)])]]
    row = counts_table({"some": folds}, ["hug", "kick"], 0.5).splitlines()[-1]
    assert row.replace("|", " ").split() == ["some", "2", "1", "2"]
