"""With pytorchvideo's own models at random weights, saved as its Kinetics files are."""

import pytest
import torch

from samformer.errors import ModelError
from samformer.model.backbone import normalised
from samformer.model.kinetics import load_kinetics
from samformer.model.samformer import SaMFormer
from samformer.model.spec import Sampling
from samformer.speed.zoo import pytorchvideo_models
from tests.small import small_spec, stirred


def full_model(backbone):
    sampling = Sampling(slow_frames=2, fast_frames=8 * (backbone == "slowfast"))
    return SaMFormer(small_spec(sampling, backbone=backbone, per_frame=False, stem_width=64, stage_blocks=(3, 4, 6, 3)))


@pytest.mark.parametrize(("backbone", "name"), [("slowonly", "slow_r50"), ("slowfast", "slowfast_r50")])
@torch.no_grad()
def test_backbone_gives_the_features_of_pytorchvideos_model(tmp_path, backbone, name):
    theirs, ours = stirred(getattr(pytorchvideo_models(), name)(), 0.01), full_model(backbone).eval()
    torch.save({"model_state": theirs.state_dict(), "epoch": 196}, tmp_path / "weights.pyth")
    slow, fast = (torch.randint(256, (1, frames, 3, 32, 32), dtype=torch.uint8) for frames in (2, 8))

    load_kinetics(ours, tmp_path / "weights.pyth")

    x = normalised(slow) if backbone == "slowonly" else [normalised(slow), normalised(fast)]
    for block in theirs.blocks[:5]:
        x = block(x)
    expected = (x if backbone == "slowonly" else x[0]).permute(0, 2, 3, 4, 1)
    torch.testing.assert_close(
        ours.backbone(ours.backbone.per_frame(slow[0])[None], fast).slow, expected, atol=1e-3, rtol=1e-3
    )


@pytest.mark.parametrize(("content", "cause"), [({"model_state": {}}, "has no blocks.0"), (print, "more than weights")])
def test_other_files_are_refused(tmp_path, content, cause):
    torch.save(content, tmp_path / "weights.pyth")
    with pytest.raises(ModelError, match=cause):
        load_kinetics(SaMFormer(small_spec(per_frame=False)), tmp_path / "weights.pyth")
