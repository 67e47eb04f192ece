import pytest
import torch

from samformer.data.annotations import Actor, Keyframe
from samformer.model.clips import Batch
from samformer.model.samformer import Prediction, SaMFormer
from samformer.train.losses import losses
from samformer.train.matcher import match
from samformer.train.targets import Target
from tests.small import LABELS, random_clip, small_spec

LEFT, RIGHT = (0.1, 0.1, 0.4, 0.9), (0.5, 0.1, 0.8, 0.9)
PAIR = Actor(LEFT, frozenset([1]), 0, 0), Actor(RIGHT, frozenset(), 1, 0)
CROWD = tuple(Actor((n / 20, 0.1, n / 20 + 0.1, 0.9), group_id=n // 2) for n in range(14))
CASTS = {"nobody": (), "one person": PAIR[:1], "no group": (Actor(LEFT), Actor(RIGHT)), "more than queries": CROWD}


def losses_on(model, keyframe):
    return losses(model(Batch.of([random_clip(model.spec, (96, 64))])), [Target.of([keyframe], list(LABELS))])


@pytest.mark.parametrize("queries", ["learned", "pairs"])
@pytest.mark.parametrize("cast", CASTS)
def test_any_keyframe_gives_every_weight_a_finite_gradient(cast, queries):
    model = SaMFormer(small_spec(backbone="slowfast", group_query_kind=queries, learn_alpha=True, adapter_rank=2))
    total = sum(losses_on(model, Keyframe("v", 0, CASTS[cast])).values())
    total.backward()
    assert total.isfinite()
    assert [name for name, p in model.named_parameters() if p.grad is None or not p.grad.isfinite().all()] == []


def test_what_is_not_annotated_costs_nothing():
    model = SaMFormer(small_spec())
    known, unknown = (losses_on(model, Keyframe("v", 0, PAIR, flag, flag)) for flag in (True, False))
    assert all(loss > 0 for loss in known.values())
    assert {name for name, loss in unknown.items() if loss > 0} == {"person_score", "person_box"}


@pytest.mark.parametrize("learned", [True, False])
def test_alpha_moves_only_when_it_is_learned(learned):
    model = SaMFormer(small_spec(learn_alpha=learned))
    before = model.merging.alpha_logit.item()
    losses_on(model, Keyframe("v", 0, PAIR))["membership"].backward()
    torch.optim.SGD(model.parameters(), lr=1).step()
    assert (model.merging.alpha_logit.item() != before) == learned


def test_matching_is_one_to_one_by_box_and_then_by_score():
    boxes = torch.tensor([[RIGHT, LEFT, LEFT], [LEFT, LEFT, LEFT]])
    logits = torch.tensor([[0.0, -2, 2], [3, -3, 1]])
    first, second = match(logits, boxes, torch.tensor([LEFT, RIGHT])).tolist()
    assert (first, sorted(second)) == ([2, 0], [0, 2])


def action_loss(people, logits):
    """Where the queries find the people exactly, in order."""
    target = Target.of([Keyframe("v", 0, people, actions_known=False, boxes_sure=False)], [1, 2, 3])
    boxes, sure = target.boxes[None, None], torch.full((1, 1, 2), 9.0)
    pair = torch.ones(1, 1, 2, 1)
    parts = losses(
        Prediction(sure, boxes + 0.01, torch.tensor([[logits]]), sure[..., :1], boxes[:, :, :1], pair, pair), [target]
    )
    assert parts["person_box"] == 0
    return parts["action"].item()


@pytest.mark.parametrize(
    ("group", "logits", "costs"),
    [
        (0, [[-9.0, -9, -9], [-9, -9, 9]], False),
        (0, [[-9.0, 9, 9], [-9, 9, -9]], False),
        (0, [[-9.0, -9, -9], [-9, -9, -9]], True),
        (0, [[9.0, 9, -9], [-9, -9, -9]], True),
        (None, [[-9.0, -9, -9], [-9, -9, -9]], False),
    ],
)
def test_a_group_needs_one_of_its_possible_actions_and_nobody_may_have_another(group, logits, costs):
    people = tuple(Actor(box, group_id=group, possible=frozenset([2, 3])) for box in (LEFT, RIGHT))
    assert (action_loss(people, logits) > 1) == costs
