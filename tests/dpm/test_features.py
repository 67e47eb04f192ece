import cv2
import numpy as np
import pytest
import torch

from samformer.dpm import features
from samformer.dpm.features import CHANNELS
from samformer.dpm.glimpses import glimpses
from samformer.dpm.pyramid import search_pyramids
from samformer.video.reader import Video
from tests.dpm.staged import CPU
from tests.videos import write_video


def texture(seed, side):
    return cv2.resize(np.random.default_rng(seed).integers(0, 255, (side // 6, side // 6, 3), np.uint8), (side, side))


def moving_square(path, dx, dy, rate=30):
    """48 pixels wide, and in the middle of the picture at the third keyframe. It moves by (dx, dy) a second."""
    frames = []
    for number in range(rate):
        x, y = (round(56 + speed * (number / rate - 16 / 30)) for speed in (dx, dy))
        frames.append(texture(0, 160))
        frames[-1][y : y + 48, x : x + 48] = texture(1, 48)
    return Video(write_video(path, frames, rate, options={"preset": "ultrafast"}))


def test_a_vector_is_shared_by_its_two_nearest_bins():
    angle = torch.full((1, 4, 4), np.radians(-45 / 4))
    counts = features.histograms(2 * angle.cos(), 2 * angle.sin(), 4)
    assert counts.flatten().tolist() == pytest.approx([1.5, 0, 0, 0, 0, 0, 0, 0.5], abs=1e-5)


def test_hog_follows_the_direction_of_edges_and_not_their_contrast():
    y, x = torch.meshgrid(torch.arange(32.0), torch.arange(32.0), indexing="ij")
    for stripes, strongest in ((x, 0), (x + y, 2), (y, 4), (x - y, 6)):
        faint, strong = (features.hog(features.edge_histograms(c * (stripes / 2).sin()[None], 8)) for c in (60, -120))
        assert faint[0, :, 1, 1].argmax() == strongest
        assert torch.allclose(faint, strong, atol=0.02)


@pytest.mark.parametrize(("dx", "dy", "strongest"), [(60, 0, 0), (60, 60, 1), (0, 60, 2), (-60, 0, 4), (0, -60, 6)])
def test_hof_points_the_way_that_a_square_moves(tmp_path, dx, dy, strongest):
    fine = next(search_pyramids(moving_square(tmp_path / "v.mp4", dx, dy), 0.5, CPU)).layers[0].fine[2]
    assert fine[CHANNELS["hof"], 20, 20].argmax() == strongest
    assert fine[CHANNELS["hof"], 20, 20].norm() > 0.9
    assert fine[CHANNELS["hof"], 2, 2].norm() < 0.2


def test_mbh_marks_the_border_of_what_moves(tmp_path):
    fine = next(search_pyramids(moving_square(tmp_path / "v.mp4", 60, 0), 0.5, CPU)).layers[0].fine[2]
    of_x = fine[CHANNELS["mbh"]][: features.BINS, :, 20]
    top, inside, bottom = of_x[:, 13], of_x[:, 20], of_x[:, 26]
    assert (top.argmax(), bottom.argmax()) == (2, 6)
    assert inside.norm() < top.norm() / 2


def test_motion_is_the_same_at_half_the_frame_rate(tmp_path):
    for rate in (30, 15):
        glimpse = list(glimpses(moving_square(tmp_path / f"{rate}.mp4", 60, 0, rate), 1, CPU))[2]
        travel_px = 2 * sum(step.flow[0, 40, 40] for step in glimpse.steps)
        assert travel_px == pytest.approx(60 * 14 / 30, rel=0.1)


def test_mirrored_features_are_those_of_the_mirror_image():
    def described(grey, flow):
        motion = features.hof_and_mbh(features.motion_histograms(flow, 4)[None], 40)
        return torch.cat([features.hog(features.edge_histograms(grey, 4)), motion], 1)

    grey, flow = 255 * torch.rand(1, 16, 24), torch.randn(2, 16, 24)
    turned = described(grey.flip(-1), flow.flip(-1) * torch.tensor([-1, 1]).view(2, 1, 1))
    assert torch.allclose(features.mirrored(described(grey, flow)), turned, atol=1e-4)


def test_ten_layers_halve_the_picture(tmp_path):
    layers = next(search_pyramids(moving_square(tmp_path / "v.mp4", 0, 0), 0.5, CPU)).layers
    assert [layers[n].coarse.shape[2:] for n in (0, 10)] == [(20, 20), (10, 10)]
    assert layers[10].fine.shape[2:] == (20, 20)
    assert [layers[n].cell_px for n in (0, 10)] == pytest.approx([8, 16])
