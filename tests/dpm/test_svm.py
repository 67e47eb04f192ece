import numpy as np
import pytest
from sklearn.svm import LinearSVC

from samformer.dpm.calibration import platt
from samformer.dpm.svm import dual_weights


@pytest.mark.parametrize("cost", [0.01, 1.0])
def test_the_weights_are_those_of_scikit_learn(cost):
    rng = np.random.default_rng(0)
    signs = rng.choice([-1, 1], 120)
    points, weights = rng.normal(size=(120, 30)) + 0.2 * signs[:, None], np.where(signs > 0, 2.0, 1.0)
    rows = np.column_stack([points, np.ones(120)]) * signs[:, None]
    found = dual_weights(rows @ rows.T, np.ones(120), cost * weights, 1e-6) @ rows
    rival = LinearSVC(C=cost, loss="hinge", tol=1e-8, max_iter=10**6, class_weight={1: 2, -1: 1}).fit(points, signs)
    assert found == pytest.approx(np.append(rival.coef_, rival.intercept_), abs=5e-3)


def test_an_example_without_cost_is_left_out():
    rows = np.array([[1.0, 0], [0, 1], [-5, -5]])
    assert dual_weights(rows @ rows.T, np.ones(3), np.array([9, 9, 0])) @ rows == pytest.approx([1, 1])


def test_platt_scaling_gives_separable_scores_his_soft_targets():
    slope, offset = platt([1.0] * 8, [-1.0] * 18)
    chances = 1 / (1 + np.exp(-slope * np.array([1, -1]) - offset))
    assert chances == pytest.approx([9 / 10, 1 / 20], abs=2e-3)
