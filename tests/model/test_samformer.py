from dataclasses import fields

import pytest
import torch

from samformer.model.clips import Batch, Clip
from samformer.model.samformer import SaMFormer
from tests.small import random_clip, small_spec, stirred

BACKBONES = [
    {"backbone": backbone, "per_frame": per_frame}
    for backbone in ("slowonly", "slowfast")
    for per_frame in (True, False)
]


@pytest.mark.parametrize("queries", ["learned", "pairs"])
@torch.no_grad()
def test_a_clip_gives_the_same_answer_alone_and_padded_in_a_batch(queries):
    model = stirred(SaMFormer(small_spec(group_query_kind=queries)))
    clips = [random_clip(model.spec, size) for size in [(96, 160), (192, 64)]]
    clips = [Clip(model.backbone.per_frame(clip.slow), clip.fast, clip.size) for clip in clips]
    together = model(Batch.of(clips))
    for index, clip in enumerate(clips):
        alone = model(Batch.of([clip]))[:, 0]
        for field in fields(alone):
            expected, found = getattr(alone, field.name), getattr(together[:, index], field.name)
            torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4, msg=field.name)


@pytest.mark.parametrize("backbone", BACKBONES)
@torch.no_grad()
def test_pixels_of_different_sizes_batch_together(backbone):
    model = SaMFormer(small_spec(**backbone)).eval()
    prediction = model(Batch.of([random_clip(model.spec, size) for size in [(96, 160), (192, 64)]]))
    assert prediction.similarity.shape == (1, 2, 8, 4)
    assert prediction.similarity.isfinite().all()


@pytest.mark.parametrize("per_frame", [True, False])
@torch.no_grad()
def test_the_fast_pathway_reaches_the_answer(per_frame):
    model = stirred(SaMFormer(small_spec(backbone="slowfast", per_frame=per_frame)))
    clip = random_clip(model.spec, (96, 64))
    still = Clip(clip.slow, clip.fast[:1].expand_as(clip.fast), clip.size)
    assert not torch.allclose(model(Batch.of([clip])).action_logits, model(Batch.of([still])).action_logits, atol=1e-4)
