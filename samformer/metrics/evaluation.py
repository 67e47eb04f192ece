"""Every frame-level score of a set of detections. `samformer eval` and validation both call `evaluate`."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from samformer.data.rows import NO_ACTION, Moment, Rows
from samformer.metrics.alignment import Coverage, align
from samformer.metrics.bootstrap import interval
from samformer.metrics.frame_ap import action_rows, mean_ap, rank_actions
from samformer.metrics.group_ap import as_one_group, mean_group_ap, rank_groups
from samformer.metrics.people import people_of
from samformer.metrics.ranking import Curve, Ranking


@dataclass(frozen=True)
class Scores:
    """Fractions. A score is None where the ground truth has nothing to score it on, or it was not asked for.

    `per_class` is by action name and `AP_G_at` by threshold, as in "0.5". `AP_G_one_group` is what "everyone is
    one group" scores on the same boxes. `intervals` is by the name of a field.
    """

    mAP: float | None
    per_class: dict[str, float]
    AP_G: float | None
    AP_G_at: dict[str, float]
    AP_G_one_group: float | None
    keyframes: Coverage
    truths_per_class: dict[str, int]
    AP_P50_per_action: float | None = None
    AP_P50_class_agnostic: float | None = None
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    class_curves: dict[str, Curve] = field(default_factory=dict, repr=False, compare=False)
    group_curves: dict[str, Curve] = field(default_factory=dict, repr=False, compare=False)


def evaluate(
    truth: Rows,
    detections: Rows,
    labels: dict[int, str] | None = None,
    *,
    exclusions: Iterable[Moment] = (),
    max_rows: int | None = None,
    person_ap: bool = False,
    resamples: int = 0,
    seed: int = 0,
) -> Scores:
    """Score the actions of `labels`, or all without it, and the groups. `docs/evaluating.md` has the definitions."""
    truth, detections, coverage = align(truth, detections, exclusions)
    labels = _numbered_labels(truth, detections) if labels is None else labels
    true = action_rows(truth, labels, truth.actions_known)
    detected = action_rows(detections, labels, truth.actions_known, max_rows)
    actions = {labels[action]: ranking for action, ranking in rank_actions(truth, detections, true, detected).items()}
    true_people, people = people_of(truth), people_of(detections)
    groups = {str(threshold): ranking for threshold, ranking in rank_groups(true_people, people).items()}
    baseline = list(rank_groups(true_people, as_one_group(people)).values())
    scores = _scores(actions, groups, baseline, coverage)
    if person_ap:
        from samformer.metrics.person_ap import coco_ap50

        scores = replace(
            scores,
            AP_P50_per_action=coco_ap50(truth[true], detections[detected]),
            AP_P50_class_agnostic=coco_ap50(true_people, people),
        )
    if resamples:
        metrics = {
            "mAP": partial(mean_ap, actions.values()),
            "AP_G": partial(mean_group_ap, groups.values()),
            "AP_G_one_group": partial(mean_group_ap, baseline),
        }
        videos = [video for video, _ in truth.moments]
        spans = {name: interval(metric, videos, resamples, seed) for name, metric in metrics.items()}
        scores = replace(scores, intervals={name: span for name, span in spans.items() if span})
    return scores


def _numbered_labels(truth: Rows, detections: Rows) -> dict[int, str]:
    actions = np.union1d(np.unique(truth.action), np.unique(detections.action)).tolist()
    return {action: str(action) for action in actions if action != NO_ACTION}


def _scores(
    actions: dict[str, Ranking], groups: dict[str, Ranking], baseline: list[Ranking], coverage: Coverage
) -> Scores:
    class_curves, group_curves = _curves(actions), _curves(groups)
    return Scores(
        mAP=mean_ap(actions.values()),
        per_class={name: curve.area() for name, curve in class_curves.items()},
        AP_G=mean_group_ap(groups.values()),
        AP_G_at={threshold: curve.sampled_area() for threshold, curve in group_curves.items()},
        AP_G_one_group=mean_group_ap(baseline),
        keyframes=coverage,
        truths_per_class={name: len(ranking.truth_keyframe) for name, ranking in actions.items()},
        class_curves=class_curves,
        group_curves=group_curves,
    )


def _curves(rankings: dict[str, Ranking]) -> dict[str, Curve]:
    return {name: curve for name, ranking in rankings.items() if (curve := ranking.curve())}
