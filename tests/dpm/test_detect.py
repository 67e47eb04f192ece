import json

import pytest

from samformer import Detector, Result, SamformerError
from tests.commands import invoke


def test_detect_runs_a_part_model_and_writes_every_output(trained, clips, tmp_path):
    formats = "csv,ava,coco,elan,vtt,cvat,html,video"
    invoke("detect", clips / "kick/1.mp4", "--model", trained, "-o", tmp_path, "--format", formats)
    result = Result.load(tmp_path / "1.json")
    assert (result.model.actions, result.model.action_ids) == (["kick", "shake"], [1, 2])
    assert [tube.label for tube in result.interactions] == ["kick"]
    assert (result.video.width, result.video.height, result.video.duration_s) == (144, 112, 2.5)
    for suffix in ("html", "csv", "cvat.xml", "eaf", "vtt"):
        assert "kick" in (tmp_path / f"1.{suffix}").read_text()
    assert (tmp_path / "1.annotated.mp4").stat().st_size and (tmp_path / "1.ava.csv").stat().st_size
    assert json.loads((tmp_path / "1.coco.json").read_text())["annotations"]


@pytest.mark.parametrize(
    "option", [{"fps": 5}, {"find": "a bow"}, {"pure": True}, {"precision": "int8"}, {"compile": True}]
)
def test_the_options_of_samformer_are_refused(trained, option):
    with pytest.raises(SamformerError, match=f"part model, which has no option '{next(iter(option))}'"):
        Detector(trained, **option)


def test_a_stream_is_refused(trained, clips):
    with pytest.raises(SamformerError, match="reads files, not streams"):
        Detector(trained, device="cpu").stream(clips / "kick/1.mp4")
