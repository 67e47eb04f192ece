import numpy as np
import pytest

from samformer.model.classifier import Classifier
from samformer.train.fitting import fitted

BLANK = Classifier(("a", "b"), np.zeros((4, 3)), np.zeros(4), np.array([0, 0, 1, 2]))


def test_a_rare_class_weighs_as_much_as_a_common_one():
    allowed = np.eye(3, dtype=bool)[[0] * 20 + [1, 2]]
    assert fitted(BLANK, np.ones((22, 3)), allowed, 1e-3).chances(np.ones((1, 3)))[0] == pytest.approx(1 / 3, abs=0.01)


def test_an_example_with_two_possible_labels_is_taught_to_be_either():
    embeddings, allowed = np.eye(3), np.array([[1, 0, 0], [0, 1, 0], [0, 1, 1]], bool)
    calm, sure, either = fitted(BLANK, embeddings, allowed, 1e-4).chances(embeddings)
    assert calm.sum() < 0.05 and sure[0] > 0.95 and either.sum() > 0.95


def test_what_the_examples_do_not_show_stays_as_the_texts_had_it():
    start = Classifier(("a",), np.array([[0.0, 0, 0], [0, 0, 8]]), np.zeros(2), np.arange(2))
    classifier = fitted(start, np.eye(3)[:2], np.eye(2, dtype=bool), 1e-3)
    assert classifier.chances(np.eye(3))[:, 0].round(1).tolist() == [0, 1, 1]
