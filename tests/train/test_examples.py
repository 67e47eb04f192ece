import torch

from samformer.engines.modules import PerFrame
from samformer.engines.torch_engine import TorchEngine
from samformer.model.samformer import SaMFormer
from samformer.train.examples import Examples, FeatureCache
from tests.small import Lineups, small_spec, stirred


def cached(scenes, model, folder):
    cache = FeatureCache(folder, model)
    cache.fill(scenes, TorchEngine("cpu").wrap(PerFrame(model.backbone)))
    return Examples([scenes], model.spec, cache)


@torch.no_grad()
def test_cached_example_has_the_features_of_the_drawn_one(tmp_path):
    model, scenes = stirred(SaMFormer(small_spec(backbone="slowfast"))), Lineups(2, seed=0)
    stored, drawn = cached(scenes, model, tmp_path)[1].clip, Examples([scenes], model.spec)[1].clip
    expected = model.backbone.per_frame(drawn.slow)
    assert (stored.slow - expected).norm() < 0.02 * expected.norm()
    assert stored.fast.equal(drawn.fast) and stored.size == drawn.size


def test_features_are_used_again_unless_the_scene_or_the_backbone_differs(tmp_path):
    model, counts = SaMFormer(small_spec()), []
    for seed, network in ((0, model), (0, model), (1, model), (0, SaMFormer(small_spec()))):
        cached(Lineups(1, seed), network, tmp_path)
        counts.append(len(list(tmp_path.iterdir())))
    assert counts == [1, 1, 2, 3]
