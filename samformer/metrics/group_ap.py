"""AP^G: COCO's average precision over groups, with the share of matched members as their overlap."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from samformer.data.rows import NO_GROUP, Rows, first_alike
from samformer.metrics.overlaps import find_overlaps
from samformer.metrics.ranking import Ranking, best_first, places

# Written out, so that each equals the ratio that must just pass it: 3 / 5 is 0.6, but 0.1 * 6 is more.
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
MAX_GROUPS = 100


@dataclass(frozen=True, eq=False)
class Groups:
    """G groups, best first. `members` has a row a person, whose `group` is an index below G."""

    members: Rows
    keyframe: np.ndarray
    size: np.ndarray


def rank_groups(true_people: Rows, people: Rows) -> dict[float, Ranking]:
    """A ranking for each threshold, or none if there are no true groups. Both tables come from `people_of`."""
    known = true_people.groups_known
    true = _groups(true_people, known)
    if not len(true.size):
        return {}
    detected = _groups(people, known, MAX_GROUPS)
    candidates = _candidates(detected, true)
    return {
        threshold: Ranking(_hits(candidates, threshold, len(detected.size)), detected.keyframe, true.keyframe)
        for threshold in THRESHOLDS
    }


def mean_group_ap(rankings: Iterable[Ranking], repeats: np.ndarray | None = None) -> float | None:
    areas = [curve.sampled_area() for ranking in rankings if (curve := ranking.curve(repeats))]
    return float(np.mean(areas)) if areas else None


def as_one_group(people: Rows) -> Rows:
    """The baseline: everyone on a keyframe is one group, scored by the mean of their scores."""
    mean = np.bincount(people.keyframe, people.score) / np.bincount(people.keyframe).clip(min=1)
    return replace(people, group=np.zeros(len(people), dtype=int), group_score=mean[people.keyframe])


def _groups(people: Rows, known: np.ndarray, limit: int | None = None) -> Groups:
    people = people[(people.group != NO_GROUP) & known[people.keyframe]]
    first = first_alike(people.keyframe, people.group)
    size = np.bincount(first)
    heads = np.flatnonzero(size > 1)
    if limit is not None:
        heads = heads[places(people.keyframe[heads], people.group_score[heads]) < limit]
    heads = heads[best_first(people.group_score[heads], people.keyframe[heads])]
    number = np.full(len(people), NO_GROUP)
    number[heads] = np.arange(len(heads))
    members = replace(people, group=number[first])
    return Groups(members[members.group != NO_GROUP], people.keyframe[heads], size[heads])


def _candidates(detected: Groups, true: Groups) -> list[tuple[int, int, float]]:
    """(detected group, true group, IoU^G) for groups that share a member, in the order in which they choose."""
    ours, theirs = detected.members, true.members
    close = find_overlaps(ours.box, ours.keyframe, theirs.box, theirs.keyframe)
    group, true_group = ours.group[close.detected], theirs.group[close.true]
    matched = _largest_matching(first_alike(close.detected, true_group), first_alike(close.true, group))
    pairs, shared = np.unique(group[matched] * len(true.size) + true_group[matched], return_counts=True)
    group, true_group = np.divmod(pairs, len(true.size))
    overlap = shared / (detected.size[group] + true.size[true_group] - shared)
    order = np.lexsort((-true_group, -overlap, group))  # Of equal overlaps, COCO takes the last.
    return list(zip(group[order].tolist(), true_group[order].tolist(), overlap[order].tolist(), strict=True))


def _largest_matching(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """A mask of the most edges that share no end. Ends are numbered below the number of edges.

    With a large cost on distant boxes the Hungarian method also matches as many members as it can, and IoU^G
    needs only their number. So one sparse matching stands for an assignment problem for each pair of groups.
    """
    from scipy.sparse import csr_array  # Slow to import, and ground truth without groups never gets here.
    from scipy.sparse.csgraph import maximum_bipartite_matching

    edges = len(left)
    ends = (left.astype(np.int32), right.astype(np.int32))
    graph = csr_array((np.ones(edges, dtype=bool), ends), shape=(edges, edges))
    return maximum_bipartite_matching(graph, perm_type="column")[left] == right


def _hits(candidates: list[tuple[int, int, float]], threshold: float, groups: int) -> np.ndarray:
    hit, taken = [False] * groups, set()
    for group, true_group, overlap in candidates:
        if overlap >= threshold and not hit[group] and true_group not in taken:
            hit[group] = True
            taken.add(true_group)
    return np.array(hit, dtype=bool)
