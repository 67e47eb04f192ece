import numpy as np
import pytest

from samformer.boxes import enclosing
from samformer.data.clips import list_clips
from samformer.dpm.baseline.fisher import Codebook
from samformer.dpm.baseline.sliding import train_classifier
from samformer.dpm.baseline.trajectories import trajectories_in
from samformer.dpm.reporting import interactions_of
from samformer.dpm.samples import read_samples
from samformer.metrics.tubes import tube_iou
from samformer.result import Interaction, TimedBox
from samformer.video.reader import Video
from tests.dpm.staged import CPU, Act, film


def test_a_fisher_vector_is_the_normalised_gradient_of_the_likelihood():
    descriptors = np.random.default_rng(0).normal(size=(200, 32, 1))
    codebook = Codebook(descriptors, clusters=3)
    mixture, points = codebook.mixture, codebook.reduced(descriptors[:20])
    vector, empty = codebook.encode(descriptors, np.array([np.arange(200) < 20, np.zeros(200, bool)]))

    def likelihood(values):
        means, spreads = values
        logs = -(((points[:, None] - means) / spreads) ** 2 / 2 + np.log(spreads)).sum(-1)
        return np.log(np.exp(logs) @ mixture.weights_).sum()

    values = np.stack([mixture.means_, np.sqrt(mixture.covariances_)])
    nudges = 1e-5 * np.eye(values.size).reshape(-1, *values.shape)
    slopes = np.reshape([likelihood(values + d) - likelihood(values - d) for d in nudges], values.shape)
    pulls = (slopes * values[1] / np.sqrt(np.outer([1, 2], mixture.weights_))[..., None]).ravel()
    assert len(vector) == 2 * 3 * 16
    assert vector == pytest.approx(np.sign(pulls) * np.sqrt(np.abs(pulls) / np.abs(pulls).sum()), abs=5e-3)
    assert not empty.any()


def test_the_window_finds_a_handshake_beside_a_kick(clips, tmp_path):
    samples = read_samples(list_clips(clips), clips / "people.csv", 0.5, CPU)
    tracked = {sample: list(trajectories_in(Video(sample.clip.path), sample.height_px)) for sample in samples}
    codebook = Codebook(np.concatenate([each.descriptors for clip in tracked.values() for each in clip]), clusters=16)
    shake = Act("shake", 1.2, 2.8, 230, 70)
    video = Video(film(tmp_path / "v.mp4", [shake, Act("kick", 0.3, 2.0, 80, 60)], (320, 144), 3.6, seed=5))
    finds = train_classifier("shake", tracked, codebook).finds(list(trajectories_in(video, 93)), video.size, 93, 0.1)
    best = max(interactions_of(finds, 3.6), key=lambda tube: tube.score)
    assert tube_iou(best, Interaction("shake", 1, 1.2, 2.8, [], [], [TimedBox(2, enclosing(shake.boxes(2)))])) > 0.3
