from dataclasses import replace

import pytest

from samformer.data.dataset import Source
from samformer.engines.choosing import float_engine
from samformer.files import shipped
from samformer.model.xclip import XClip
from samformer.train.clip_dataset import read_clips
from samformer.train.teaching import Teacher, read_fights


def test_the_teacher_groups_the_two_who_fight_and_not_the_two_who_wait(shared_data):
    labels = shipped("datasets") / "labels"
    clips = read_clips(shared_data / "ut_interaction", labels / "ut_interaction.csv", "tune", ["kick"], margin_s=0.5)
    truth = clips.by_video()[name := "segmented_set1/38_7_2.avi"]
    kick = next(keyframe for keyframe in truth if keyframe.groups)
    bare = [
        replace(k, people=tuple(replace(a, group_id=None) for a in k.people), groups_known=False)
        for k in (truth[0], kick)
    ]

    taught = Teacher(XClip(float_engine("cpu", "float32"))).teach(Source(clips.sources[name].path), bare)

    assert [(keyframe.groups, keyframe.groups_known) for keyframe in taught] == [([], False), (kick.groups, True)]


@pytest.mark.parametrize("split", ["train", "tune"])
def test_fights_have_one_pair_a_keyframe_and_only_blows_as_possible_actions(shared_data, split):
    stores = [shipped("datasets") / f"labels/cctv_fights{part}.csv" for part in ("", "_groups")]
    fights = read_fights(shared_data / "cctv_fights", *stores, ["hug", "hit", "kick"], ["kick", "hit"], split)
    assert {actor.possible for keyframe in fights.keyframes for actor in keyframe.people} == {frozenset([2, 3])}
    assert {tuple(map(len, keyframe.groups)) for keyframe in fights.keyframes} == {(), (2,)}
    assert not any(keyframe.boxes_sure or keyframe.actions_known for keyframe in fights.keyframes if keyframe.people)
