from functools import cache
from itertools import product

import numpy as np
import pytest
import torch

from samformer.dpm import features
from samformer.dpm.inference import Forest
from samformer.dpm.placing import Place, Placer, evidence
from samformer.dpm.pyramid import Layer, Pyramid
from samformer.dpm.transforms import transform
from tests.dpm.staged import CPU, random_pyramid, random_tree

SIZES = [(5, 9), (5, 8), (4, 8)]


def brute_force(tree, pyramid):
    """A root's score, from every joint move of each part along all four axes."""

    @cache
    def appearance(kind, part, layer, time, y, x):
        weights = getattr(tree, kind).filters[part].numpy()
        maps = (pyramid.layers[layer].coarse if kind == "bodies" else pyramid.layers[layer].fine)[time].numpy()
        _, height, width = weights.shape
        padded = np.pad(maps, [(0, 0), (height // 2,) * 2, (width // 2,) * 2])
        own = float((padded[:, y : y + height, x : x + width] * weights).sum())
        limbs = range(part * len(tree.limbs) // 2, (part + 1) * len(tree.limbs) // 2) if kind == "bodies" else []
        return own + sum(best("limbs", limb, layer, time, y, x) for limb in limbs)

    def best(kind, part, layer, time, y, x):
        parts, stride, scores = getattr(tree, kind), 1 if kind == "bodies" else 2, [-np.inf]
        (down, across), springs = parts.anchors[part].tolist(), parts.springs[part].tolist()
        for ds, dt, dy, dx in product((-1, 0, 1), (-1, 0, 1), range(-2, 3), range(-2, 3)):
            if 0 <= layer + ds < len(SIZES) and 0 <= time + dt < len(pyramid):
                height, width = SIZES[layer + ds]
                row = stride * min(round(y / 2 ** (ds / 10)), height) + down + dy
                column = stride * min(round(x / 2 ** (ds / 10)), width) + across + dx
                if 0 <= row <= stride * height and 0 <= column <= stride * width:
                    cost = sum(a * d + b * d * d for (a, b), d in zip(springs, (ds, dt, dy, dx), strict=True))
                    scores.append(appearance(kind, part, layer + ds, time + dt, row, column) - cost)
        return max(scores)

    return lambda *place: tree.bias + best("bodies", 0, *place) + best("bodies", 1, *place)


@pytest.mark.parametrize(("dim", "stride"), [(0, 1), (2, 1), (2, 2), (3, 2)])
def test_a_distance_transform_equals_brute_force(dim, stride):
    scores, costs = torch.randn(6, 2, 7, 9), torch.rand(2, 5)
    found = transform(scores, costs, dim, stride)
    assert found.shape[dim] == (scores.shape[dim] - 5) // stride + 1
    for index in np.ndindex(found.shape):
        sources = [(*index[:dim], stride * index[dim] + k, *index[dim + 1 :]) for k in range(5)]
        assert found[index] == max(scores[source] - costs[index[1], k] for k, source in enumerate(sources))


def test_every_root_scores_what_brute_force_finds():
    trees, pyramid = [random_tree(0), random_tree(1)], random_pyramid(3, SIZES)
    expected = brute_force(trees[1], pyramid)
    for layer, scores in enumerate(Forest(trees, CPU).responses(pyramid).roots):
        for time, y, x in np.ndindex(scores[:, 2].shape):
            assert float(scores[time, 2, y, x]) == pytest.approx(expected(layer, time, y, x), abs=1e-4)


def test_the_parts_of_a_root_add_up_to_its_score_also_when_mirrored():
    tree, pyramid = random_tree(2), random_pyramid(3, SIZES)
    forest = Forest([tree], CPU)
    responses = forest.responses(pyramid)
    placer = Placer(forest, responses)
    for layer, time, root, y, x in product(range(3), (0, 1), (0, 1), (0, 3), (0, 4, 8)):
        seen = evidence(tree, pyramid, placer.arrangement(root, Place(layer, time, y, x)))
        assert float(seen @ tree.vector()) == pytest.approx(float(responses.roots[layer][time, root, y, x]), abs=1e-4)


def test_the_mirrored_tree_scores_the_mirror_image_alike():
    forest, (layer,) = Forest([random_tree(3)], CPU), random_pyramid(2, [(5, 9)]).layers
    turned = Layer(features.mirrored(layer.coarse), features.mirrored(layer.fine), 8)
    plain, mirrored = (forest.responses(Pyramid([each], 1)).roots[0] for each in (layer, turned))
    assert torch.allclose(plain[:, 0], mirrored[:, 1].flip(-1), atol=1e-4)


def test_the_cascade_keeps_every_root_whose_scout_passes_and_skips_others():
    forest, pyramid = Forest([random_tree(4), random_tree(5)], CPU), random_pyramid(16, [(5, 6)] * 8)
    scouts = Forest([random_tree(seed).without_limbs() for seed in (6, 7)], CPU)
    rough, full = torch.stack(scouts.body_roots(pyramid)), torch.stack(forest.responses(pyramid).roots)
    floors = torch.stack([rough[:, :, n : n + 2].flatten().quantile(0.999) for n in (0, 2)])
    quick = torch.stack(forest.roots_near(pyramid, scouts.passing(pyramid, floors.tolist())))
    passed = rough >= floors.repeat_interleave(2).view(4, 1, 1)
    assert passed.any()
    assert torch.allclose(quick[passed], full[passed], atol=1e-4)
    assert (quick <= full + 1e-4).all()
    assert quick.isinf().sum() > full.isinf().sum()
