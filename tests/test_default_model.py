"""The shipped model, with default settings, on real footage."""

from dataclasses import replace

import pytest
import torch

from samformer import Detector, SamformerError
from samformer.card.contestants import Contest, Contestant
from samformer.data.events import read_events
from samformer.engines.choosing import choose_engine
from samformer.files import shipped
from samformer.metrics.events import Verdict, find_events, judge_clip
from samformer.model.checkpoint import load_model
from samformer.model.clips import Batch, Clip, stack_pixels
from samformer.model.weights import network_of
from samformer.model.xclip import XClip
from samformer.train.clip_dataset import read_clips
from tests.videos import write_clock

LABELS = ["handshake", "hug", "kick", "point", "hit", "push"]


@pytest.fixture(scope="module")
def detector():
    return Detector()


@pytest.fixture(scope="module")
def clips(shared_data):
    """By label: the footage and the truth of actors that the model was not trained on."""
    people = shipped("datasets") / "labels/ut_interaction.csv"
    dataset = read_clips(shared_data / "ut_interaction", people, "tune", LABELS, ["point"], margin_s=0.5)
    names = {"handshake": "1/35_7_0", "hug": "2/9_12_1", "kick": "1/38_7_2", "point": "1/39_7_3"}
    videos = {label: f"segmented_set{name}.avi" for label, name in names.items()}
    return {label: (dataset.sources[video], dataset.by_video()[video]) for label, video in videos.items()}


def test_file_is_at_most_25_mb():
    assert (shipped("checkpoints") / "default.safetensors").stat().st_size <= 25_000_000


def test_video_without_people_has_empty_keyframes(detector, tmp_path):
    result = detector.detect(write_clock(tmp_path / "clock.mp4", 1))
    assert result.model.actions == LABELS
    assert ([frame.people for frame in result.frames], result.interactions) == ([[], []], [])


@pytest.mark.parametrize("label", ["handshake", "hug", "kick"])
def test_interaction_is_named_with_its_people_and_doers(detector, clips, label):
    source, truth = clips[label]
    assert judge_clip(detector.detect(source.path), truth) == Verdict(label, True, True)


def test_pointing_is_an_action_and_no_interaction(detector, clips):
    result = detector.detect(clips["point"][0].path)
    assert max(person.actions["point"] for frame in result.frames for person in frame.people) > 0.5
    assert not result.interactions


@torch.no_grad()
def test_reversing_a_clip_changes_the_answer(clips):
    model, (source, _) = network_of(load_model("default").network), clips["kick"]
    sampling, footage = model.spec.sampling, source.open()
    window, size = source.window(footage, 1.0, sampling.offsets_s), sampling.input_size(footage.size)
    slow = stack_pixels(window.at(sampling.slow_offsets_s), size)
    fast = stack_pixels(window.at(sampling.fast_offsets_s), model.spec.fast_size(size))

    both = model(Batch.of([Clip(slow, fast, size), Clip(slow.flip(0), fast.flip(0), size)]))

    people = both.person_logits[-1].sigmoid().amin(0) > 0.7
    forwards, backwards = both.action_logits[-1][:, people].sigmoid()
    assert (forwards - backwards).abs().max() > 0.05


def test_two_pairs_at_once_are_two_groups(detector, shared_data):
    result = detector.detect(shared_data / "ut_interaction/scene/two_pairs.mp4")
    found = find_events(result, read_events(shared_data / "ut_interaction/scene/two_pairs.csv", 30))
    assert len(found) >= 3
    assert any([len(group.members) for group in frame.groups] == [2, 2] for frame in result.frames)


def test_a_text_is_found_with_its_people_and_one_that_fits_nothing_is_silent(clips):
    source, truth = clips["hug"]
    steps = []
    detector = Detector(find=["hugging", "playing chess", "riding a bike"], pure=True)
    result = detector.detect(source.path, lambda done_s, all_s: steps.append(done_s))
    found = [interaction for interaction in result.interactions if interaction.label not in LABELS]
    assert {interaction.label for interaction in found} == {"hugging"}
    assert judge_clip(replace(result, interactions=found), truth).right_people
    assert steps == sorted(steps) and steps[-1] == pytest.approx(result.video.duration_s, abs=1e-3)


def test_an_empty_text_is_refused():
    with pytest.raises(SamformerError, match="empty"):
        Detector(find=" ")


def test_the_model_card_measures_what_users_get(clips):
    path = clips["kick"][0].path
    scored = Contest({"default": Contestant(load_model("default"))}, XClip(choose_engine())).run(path)["default"]
    result = Detector().detect(path)
    assert (scored.frames, scored.interactions) == (result.frames, result.interactions)
