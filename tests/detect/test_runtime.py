import numpy as np
import pytest

from samformer.detect.pipeline import tracked_frames
from samformer.detect.runtime import Runtime
from samformer.engines.choosing import float_engine
from samformer.model.samformer import SaMFormer
from samformer.model.weights import weights_of
from samformer.video.reader import Video
from tests.small import small_spec
from tests.videos import clock, write_clock, write_video


def small_runtime(**architecture):
    return Runtime(weights_of(SaMFormer(small_spec(**architecture))), float_engine("cpu"))


@pytest.mark.parametrize("batch_size", [1, 4])
def test_each_frame_is_encoded_once_although_three_clips_show_it(tmp_path, batch_size):
    runtime, counts = small_runtime(backbone="slowfast"), []
    encode, runtime.engine.batch_size = runtime.encode, batch_size
    runtime.encode = lambda pixels: counts.append(len(pixels)) or encode(pixels)
    video = Video(write_clock(tmp_path / "v.mp4", 5, 10))
    frames = tracked_frames(runtime, video.pictures(), video.size, 2)
    assert [frame.time_s for frame in frames] == list(np.arange(10) / 2)
    assert sum(counts) == 11  # The ten keyframes, and the last picture for the time after the end.


def test_keyframes_have_their_pictures_own_times_and_a_held_picture_is_seen_once(tmp_path):
    times = [0, 0.3, 0.45, 2.2, 2.4, 2.6]
    video = Video(write_video(tmp_path / "v.mkv", map(clock, times), times=times))
    frames = tracked_frames(small_runtime(), video.pictures(), video.size, 2)
    assert [frame.time_s for frame in frames] == [0, 0.45, 2.4]
