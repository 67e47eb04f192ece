import numpy as np
import pytest

from samformer.data.joints import JOINTS, read_sbu
from samformer.dpm.epitomes import find_epitomes


def test_a_shared_pose_is_found_at_any_place_and_size_but_not_turned():
    rng = np.random.default_rng(0)
    pose, sequences = rng.normal(size=(26, 2)), rng.normal(size=(4, 9, 26, 2))
    sequences[0, 3], sequences[1, 7], sequences[2, 0] = pose, 5 * pose + (40, -7), pose / 3
    sequences[3, 4] = pose @ [[0, 1], [-1, 0]]
    *alike, turned = find_epitomes(list(sequences))
    assert [epitome.frame for epitome in alike] == [3, 7, 0]
    assert [epitome.distance for epitome in alike] == pytest.approx([0, 0, 0], abs=1e-9)
    assert [epitome.prime for epitome in (*alike, turned)] == [True, True, True, False]


def test_the_epitomes_in_the_middle_of_real_handshakes_show_the_hands_together(shared_data):
    def hand_gap(poses):
        """In heights from head to hip."""
        wrists = poses[..., [JOINTS.index("left_wrist"), JOINTS.index("right_wrist")], :]
        gaps = np.linalg.norm(wrists[0, :, None] - wrists[1], axis=-1)
        return gaps.min() / np.linalg.norm(poses[:, 0] - poses[:, JOINTS.index("left_hip")], axis=-1).mean()

    files = sorted((shared_data / "sbu_skeletons").glob("*/05/*/skeleton_pos.txt"))
    tracks = [np.array([poses.joints for poses in read_sbu(file)]) * (640, 480) for file in files]
    tracks = [track[:, track[0, :, 0, 0].argsort()] for track in tracks]
    starts, tracks = [track[0] for track in tracks], [track[len(track) // 4 : -len(track) // 4] for track in tracks]
    epitomes = find_epitomes([track.reshape(len(track), -1, 2) for track in tracks])
    assert len(tracks) >= 3
    assert all(epitome.prime for epitome in epitomes)
    # In one take the tracked hands never quite meet, so each is held to its own least gap.
    for track, epitome in zip(tracks, epitomes, strict=True):
        assert hand_gap(track[epitome.frame]) < min(map(hand_gap, track)) + 0.05
    assert np.mean([hand_gap(start) for start in starts]) > 0.5
