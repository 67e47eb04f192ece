import pytest
import torch

from samformer.model.merging import Merging, SemanticMerging
from samformer.model.spec import Architecture


@pytest.mark.parametrize("form", ["inner_product", "concatenation", "difference"])
def test_each_form_scores_a_person_and_a_group_by_their_own_states_alone(form):
    merging, people, groups = SemanticMerging(form, 16), torch.randn(2, 5, 16), torch.randn(2, 3, 16)
    logits = merging(people, groups)
    torch.testing.assert_close(logits[1, 4, 2], merging(people[1, 4:], groups[1, 2:])[0, 0])
    assert len(logits.unique()) == 30


@pytest.mark.parametrize(("alpha", "expected"), [(0, 0.25), (0.6, 0.4), (1, 0.5)])
def test_blend_weighs_meaning_by_alpha_and_the_share_inside_by_the_rest(alpha, expected):
    person, group = torch.tensor([[0, 0, 2, 2.0]]), torch.tensor([[1, 1, 9, 9.0]])
    assert Merging(Architecture(alpha=alpha)).blend(torch.zeros(1, 1), person, group).item() == pytest.approx(expected)
