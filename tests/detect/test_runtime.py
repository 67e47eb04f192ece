import numpy as np
import pytest
import torch

from samformer.detect.pipeline import tracked_frames
from samformer.detect.runtime import FrameEncoder, Runtime, choose_device
from samformer.errors import SamformerError
from samformer.model.samformer import SaMFormer
from samformer.video.reader import Video
from tests.small import random_clip, small_spec, stirred
from tests.videos import clock, write_clock, write_video

CPU = torch.device("cpu")


@pytest.mark.parametrize("batch_size", [1, 4])
def test_each_frame_is_encoded_once_although_three_clips_show_it(tmp_path, batch_size):
    runtime, counts = Runtime(SaMFormer(small_spec(backbone="slowfast")), CPU), []
    encode, runtime.batch_size = runtime.encode, batch_size
    runtime.encode = lambda pixels: counts.append(len(pixels)) or encode(pixels)
    video = Video(write_clock(tmp_path / "v.mp4", 5, 10))
    assert [frame.time_s for frame in tracked_frames(runtime, video.pictures(), video.size, 2)] == list(
        np.arange(10) / 2
    )
    assert sum(counts) == 11  # The ten keyframes, and the last picture for the time after the end.


def test_keyframes_have_their_pictures_own_times_and_a_held_picture_is_seen_once(tmp_path):
    times = [0, 0.3, 0.45, 2.2, 2.4, 2.6]
    video = Video(write_video(tmp_path / "v.mkv", map(clock, times), times=times))
    frames = tracked_frames(Runtime(SaMFormer(small_spec()), CPU), video.pictures(), video.size, 2)
    assert [frame.time_s for frame in frames] == [0, 0.45, 2.4]


@torch.no_grad()
def test_folded_encoder_gives_the_backbones_features():
    model = stirred(SaMFormer(small_spec()))
    pixels = random_clip(model.spec, (96, 64)).slow
    expected = model.backbone.per_frame(pixels)
    assert (FrameEncoder(model.backbone, CPU)(pixels) - expected).norm() < 0.02 * expected.norm()


def test_an_unknown_device_is_a_plain_error():
    with pytest.raises(SamformerError, match="'gpu'"):
        choose_device("gpu")
