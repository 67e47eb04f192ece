import numpy as np
import pytest

from samformer.model.classifier import Classifier
from samformer.train.calibrating import fit_blend
from samformer.train.fitting import fitted

BLANK = Classifier(("a", "b"), np.zeros((4, 3)), np.zeros(4), np.array([0, 0, 1, 2]))


def test_a_rare_class_weighs_as_much_as_a_common_one():
    classes = np.array([0] * 20 + [1, 2])
    assert fitted(BLANK, np.ones((22, 3)), classes, classes, 1e-3).chances(np.ones((1, 3)))[0] == pytest.approx(
        1 / 3, abs=0.01
    )


def test_what_the_examples_do_not_show_stays_as_the_texts_had_it():
    start = Classifier(("a",), np.array([[0.0, 0, 0], [0, 0, 8]]), np.zeros(2), np.arange(2))
    classifier = fitted(start, np.eye(3)[:2], np.arange(2), np.arange(2), 1e-3)
    assert classifier.chances(np.eye(3))[:, 0].round(1).tolist() == [0, 1, 1]


def test_the_blend_trusts_the_witness_that_knows_and_is_stricter_when_calm_footage_was_short():
    rng = np.random.default_rng(0)
    true = np.arange(200) % 2 == 0
    evidence = rng.uniform(0.05, 1, (200, 1))
    seen = np.column_stack([np.zeros(200), rng.normal(np.where(true, 1, -1))])
    allowed = np.column_stack([~true, true])
    long, short = (fit_blend(evidence, seen, allowed, calm_s)[0] for calm_s in (2000, 200))
    # Two unit normals, 2 apart, have log odds of 2x. A tenth of the calm makes each false one count ten times.
    assert abs(long.network) < 0.5 and long.xclip == pytest.approx(2, abs=0.5)
    assert long.bias - short.bias == pytest.approx(np.log(10), abs=0.6)
