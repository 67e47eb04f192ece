import json

import pytest

from samformer import Result, SamformerError

FORMAT_1 = {
    "format": 1,
    "video": {"path": "fête.mp4", "width": 1280, "height": 720, "duration_s": 61.2},
    "model": {"name": "default", "actions": ["hug"]},
    "frames": [
        {
            "time_s": 3.5,
            "people": [
                {"id": id, "box": [410, 120, 590, 700], "score": 0.98, "actions": {"hug": 0.9}} for id in (3, 4)
            ],
            "groups": [{"members": [3, 4], "box": [410, 110, 860, 700], "score": 0.88}],
        }
    ],
    "interactions": [
        {
            "label": "hug",
            "score": 0.9,
            "start_s": 3.0,
            "end_s": 5.5,
            "people": [3, 4],
            "doers": [3, 4],
            "boxes": [{"time_s": 3.5, "box": [410, 110, 860, 700]}],
        }
    ],
}


def test_format_1_opens_whole_and_is_saved_whole(tmp_path):
    (tmp_path / "in.json").write_text(json.dumps(FORMAT_1))
    Result.load(tmp_path / "in.json").save(tmp_path / "out.json")
    added = {"model": FORMAT_1["model"] | {"action_ids": []}}
    assert json.loads((tmp_path / "out.json").read_text()) == FORMAT_1 | added


@pytest.mark.parametrize(
    ("change", "cause"), [({"format": 2}, "newer samformer"), ({"frames": [{}]}, "frames.0.time_s")]
)
def test_other_files_are_refused_with_the_cause(tmp_path, change, cause):
    (tmp_path / "in.json").write_text(json.dumps(FORMAT_1 | change))
    with pytest.raises(SamformerError, match=cause):
        Result.load(tmp_path / "in.json")
