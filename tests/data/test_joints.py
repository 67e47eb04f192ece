import json

import numpy as np
import pytest

from samformer.data.joints import COCO_NAMES, JOINTS, read_joints
from samformer.errors import AnnotationError

NAMES = ["left_eye", *reversed(COCO_NAMES)]
PERSON = [number for index in range(len(NAMES)) for number in (10 * index, 50, 2)]


def coco(path, people=(PERSON,), name="hug/a.mp4/img_0012.jpg", names=NAMES):
    document = {
        "images": [{"id": 7, "file_name": name, "width": 200, "height": 100}],
        "annotations": [{"image_id": 7, "category_id": 1, "keypoints": points} for points in people],
        "categories": [{"id": 1, "keypoints": names}],
    }
    path.write_text(json.dumps(document))
    return path


def sbu(folder, text):
    (folder / "hug/a").mkdir(parents=True)
    (folder / "hug/a/skeleton_pos.txt").write_text(text)
    return folder


def test_coco_keypoints_go_by_name_and_a_person_who_lacks_one_is_passed_over(tmp_path):
    path = coco(tmp_path / "k.json", [PERSON, [*PERSON[:-1], 0], []])
    (poses,) = read_joints(path, ["hug/a.mp4"])["hug/a.mp4"]
    assert (poses.frame, poses.joints.shape) == (12, (1, 13, 2))
    assert poses.joints[0, JOINTS.index("head")].tolist() == [130 / 200, 0.5]
    assert poses.joints[0, JOINTS.index("right_ankle")].tolist() == [10 / 200, 0.5]


def test_sbu_rows_count_from_the_first_and_lose_their_depth(tmp_path):
    rows = [",".join(map(str, [frame, *np.arange(90) / 100])) for frame in (180, 182)]
    found = read_joints(sbu(tmp_path, "\r\n".join(rows) + "\r\n\r\n"), ["hug/a.mp4", "hug/b.mp4"])
    assert {clip: [poses.frame for poses in frames] for clip, frames in found.items()} == {"hug/a.mp4": [0, 2]}
    # The right hand is SBU's ninth joint.
    assert found["hug/a.mp4"][0].joints[:, JOINTS.index("right_wrist")].tolist() == [[0.24, 0.25], [0.69, 0.70]]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"name": "0012.jpg"}, "is not named <clip>/<frame number>"),
        ({"names": ["nose"]}, "no category has the keypoints"),
        ({"people": [[1, 2, 2]]}, "has 3 numbers"),
        ({"people": [["left"]]}, "Expected COCO's keypoint JSON"),
    ],
)
def test_a_bad_coco_file_is_named(tmp_path, settings, message):
    with pytest.raises(AnnotationError, match=message):
        read_joints(coco(tmp_path / "k.json", **settings), ["hug/a.mp4"])


@pytest.mark.parametrize(("text", "message"), [("1,2,3", "line 1: expected"), ("a,b", "line 1"), ("", "has no rows")])
def test_a_bad_sbu_file_is_named(tmp_path, text, message):
    with pytest.raises(AnnotationError, match=message):
        read_joints(sbu(tmp_path, text), ["hug/a.mp4"])
