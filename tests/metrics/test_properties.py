"""Random scenes, crowded so that boxes are contested and scores tie, against the brute-force metrics."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from samformer.data.rows import Rows
from samformer.metrics.evaluation import evaluate
from tests.metrics import brute_force
from tests.metrics.brute_force import Line

SECONDS = 2
# Sixteenths are exact in binary, so an IoU of just 0.5 is that on both sides.
BOXES = [(left / 16, 0, (left + width) / 16, 1) for left in (0, 1, 2, 3, 6, 8) for width in (3, 4)]
SCORES = st.sampled_from([0.2, 0.5, 0.9])
repeatable = settings(max_examples=120, deadline=None, derandomize=True, database=None)


@st.composite
def scenes(draw, scores=SCORES):
    lines = []
    for second in range(SECONDS):
        group_scores = {group: draw(scores) for group in (-1, 0, 1)}
        for box in draw(st.lists(st.sampled_from(BOXES), min_size=2, max_size=6, unique=True)):
            group = draw(st.sampled_from([0, 0, 1, 1, -1]))
            for action in draw(st.sampled_from([[1], [2], [1, 2]])):
                lines.append(Line(second, box, action, draw(scores), group, group_scores[group]))
    return draw(st.permutations(lines))


def as_rows(lines):
    second, box, action, score, group, group_score = map(np.array, zip(*lines, strict=True))
    known = np.ones(SECONDS, dtype=bool)
    moments = [("a", n) for n in range(SECONDS)]
    return Rows(moments, known, known, second, box, action, score, np.zeros_like(second), group, group_score)


@repeatable
@given(scenes(st.just(1.0)), scenes())
def test_group_ap_equals_brute_force(truth, detections):
    assume(brute_force.groups(truth))
    scores = evaluate(as_rows(truth), as_rows(detections))
    expected = {at: brute_force.group_ap(truth, detections, at) for at in ("0.5", "0.6", "0.7", "0.8", "0.9", "1.0")}
    assert scores.AP_G_at == pytest.approx(expected)
    assert pytest.approx(sum(expected.values()) / 6) == scores.AP_G


@repeatable
@given(scenes(st.just(1.0)), scenes(), st.none() | st.integers(1, 6))
def test_action_ap_equals_brute_force(truth, detections, max_rows):
    counted = brute_force.capped(detections, max_rows) if max_rows else detections
    expected = {str(action): brute_force.action_ap(truth, counted, action) for action in {t.action for t in truth}}
    assert evaluate(as_rows(truth), as_rows(detections), max_rows=max_rows).per_class == pytest.approx(expected)
