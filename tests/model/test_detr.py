import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw
from torchvision.ops import box_convert
from torchvision.transforms.functional import normalize

from samformer.errors import ModelError
from samformer.model import detr
from samformer.model.clips import Batch, Clip
from samformer.model.spec import Architecture, ModelSpec, Sampling

SIZE = (256, 192)


@pytest.fixture(scope="module")
def reference():
    from transformers import DetrForObjectDetection

    return DetrForObjectDetection.from_pretrained(detr.DETR.repository).eval()


def walking_figure(time_s, size):
    picture = Image.effect_mandelbrot(SIZE, (-2 + time_s, -1, 1 + time_s, 1), 30).convert("RGB")
    x, draw = 110 + 120 * time_s, ImageDraw.Draw(picture)
    draw.ellipse((x - 12, 20, x + 12, 48), fill="tan")
    draw.rectangle((x - 20, 50, x + 20, 110), fill="firebrick")
    draw.line((x - 25, 180, x, 105, x + 25, 180), fill="navy", width=16)
    return torch.tensor(np.array(picture.resize(size))).permute(2, 0, 1)


@pytest.mark.parametrize(
    ("backbone", "per_frame", "fast_frames", "all_frames"),
    [
        ("slowonly", True, 0, True),
        ("slowonly", False, 0, True),
        ("slowfast", True, 9, False),
        ("slowfast", False, 6, True),
    ],
)
@torch.no_grad()
def test_untrained_model_gives_detrs_people_on_the_keyframe_of_a_moving_clip(
    reference, backbone, per_frame, fast_frames, all_frames
):
    sampling = Sampling(fast_frames=fast_frames)
    architecture = Architecture(backbone=backbone, per_frame=per_frame, encode_all_frames=all_frames, adapter_rank=4)
    spec = ModelSpec({1: "hug"}, architecture=architecture, sampling=sampling)
    slow = torch.stack([walking_figure(t, SIZE) for t in sampling.slow_offsets_s])
    fast = [walking_figure(t, spec.fast_size(SIZE)) for t in sampling.fast_offsets_s]

    found = detr.untrained(spec).eval()(Batch.of([Clip(slow, torch.stack(fast) if fast else slow[:0], SIZE)]))[0, 0]

    expected = reference(normalize(slow[1:2] / 255, (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)))
    boxes = box_convert(expected.pred_boxes[0], "cxcywh", "xyxy")
    torch.testing.assert_close(found.person_boxes, boxes, atol=1e-3, rtol=0)
    torch.testing.assert_close(found.person_logits.sigmoid(), expected.logits.softmax(-1)[0, :, 1], atol=1e-3, rtol=0)


def test_base_weights_can_come_from_a_folder(tmp_path, monkeypatch):
    (tmp_path / "model.safetensors").symlink_to(detr.DETR.weights())
    monkeypatch.setenv("SAMFORMER_BASE_WEIGHTS", str(tmp_path))
    assert detr.DETR.weights() == tmp_path / "model.safetensors"


@pytest.mark.parametrize(("content", "cause"), [(b"other weights", "SHA-256"), (None, "no such file")])
def test_wrong_or_missing_base_weights_are_refused(tmp_path, monkeypatch, content, cause):
    if content:
        (tmp_path / "model.safetensors").write_bytes(content)
    monkeypatch.setenv("SAMFORMER_BASE_WEIGHTS", str(tmp_path))
    with pytest.raises(ModelError, match=cause):
        detr.DETR.weights()


def test_sizes_that_detr_does_not_have_are_refused():
    with pytest.raises(ModelError, match="base=null"):
        detr.untrained(ModelSpec({1: "hug"}, architecture=Architecture(hidden_width=64)))
