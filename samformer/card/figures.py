"""Each part of the model card's table: rows of figures, with a cell for each contestant."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from samformer.card.contestants import Contest
from samformer.card.hardships import HARDSHIPS, refilm
from samformer.data.annotations import Keyframe
from samformer.data.ava_csv import read_detections
from samformer.data.clips import NO_INTERACTION, LabelledClip
from samformer.data.dataset import Dataset
from samformer.data.events import read_events
from samformer.data.rows import truth_rows
from samformer.detect.predicting import predict
from samformer.detect.shards import Shard
from samformer.metrics.evaluation import evaluate
from samformer.metrics.events import find_events, judge_clip, peak_actions, roc_auc
from samformer.result import Result
from samformer.train.check import BLOWS

log = logging.getLogger(__name__)

Row = tuple[str, dict[str, str]]
Results = dict[str, Result]
SCENE_RATE = 30
SOLO = "point"


def ut_clips(contest: Contest, clips: Dataset) -> Iterator[Row]:
    pairs, points = [], []
    for video, label, truth in _labelled(clips):
        results = contest.run(clips.sources[video].path)
        if label == SOLO:
            points.append({name: _top_action(result) == SOLO for name, result in results.items()})
        else:
            pairs.append(_judged(video, results, label, truth))
    yield f"UT, {len(pairs)} clips: right label and people", _sums(pairs, "people")
    yield "The same, and the right doers", _sums(pairs, "doers")
    yield "The right label is listed", _sums(pairs, "listed")
    yield "Interactions with a wrong label", _sums(pairs, "wrong")
    yield (
        f"UT, {len(points)} clips: `{SOLO}` is the top action",
        {n: str(sum(p[n] for p in points)) for n in _scoring(contest)},
    )


def hardships(contest: Contest, clips: Dataset, names: Sequence[str]) -> Iterator[Row]:
    for title, hardship in HARDSHIPS.items():
        judged = []
        for video, label, truth in (clip for clip in _labelled(clips) if clip[1] != SOLO):
            with TemporaryDirectory() as folder:
                moved = refilm(clips.sources[video], truth, hardship, path := Path(folder) / "clip.mp4")
                judged.append(_judged(f"{title}, {video}", contest.run(path, names), label, moved))
        labels, doers = _sums(judged, "label"), _sums(judged, "doers")
        yield f"{title}, of {len(judged)}: label; all right", {n: f"{labels[n]}; {doers[n]}" for n in names}


def scene(contest: Contest, video: Path) -> Iterator[Row]:
    events = [event for event in read_events(video.with_suffix(".csv"), SCENE_RATE) if event.label != SOLO]
    results = _logged(video, contest.run(video))
    yield f"`{video.name}`: events found, of {len(events)}", _each(results, lambda r: len(find_events(r, events)))
    yield "False interactions there", _each(results, lambda r: len(r.interactions) - len(find_events(r, events)))
    yield "Ids there", _each(results, lambda r: len({person.id for frame in r.frames for person in frame.people}))


def fights_and_calm(contest: Contest, clips: Sequence[LabelledClip], calm_videos: Sequence[Path]) -> Iterator[Row]:
    done = [(clip.label == NO_INTERACTION, _logged(clip.path, contest.run(clip.path))) for clip in clips]
    fights, calm = [r for is_calm, r in done if not is_calm], [r for is_calm, r in done if is_calm]
    names = list(contest.contestants)
    peaks = {name: [[_peak_blow(results[name]) for results in kind] for kind in (fights, calm)] for name in names}
    yield "CCTV, fights against calm: ROC AUC", {name: f"{roc_auc(*peaks[name]):.3f}" for name in _scoring(contest)}
    listed = {name: sum(any(i.label in BLOWS for i in r[name].interactions) for r in fights) for name in names}
    yield f"CCTV, {len(fights)} fights: a hit, kick or push is listed", {name: str(listed[name]) for name in names}
    footage = {"calm CCTV": calm} | {f"`{path.name}`": [_logged(path, contest.run(path))] for path in calm_videos}
    for title, videos in footage.items():
        yield (
            f"False alarms in {title}, {_length_s(videos):.0f} s",
            {name: str(_alarms(videos, name)) for name in names},
        )
    every = [results for videos in footage.values() for results in videos]
    yield (
        "False alarms a minute in all",
        {name: f"{60 * _alarms(every, name) / _length_s(every):.1f}" for name in names},
    )


def people(contest: Contest, pictures: Dataset) -> Iterator[Row]:
    figures = {}
    for network, runtime in contest.runtimes.items():
        with TemporaryDirectory() as folder:
            predict(runtime, pictures, path := Path(folder) / "people.csv", Shard(), workers=0)
            scores = evaluate(truth_rows(pictures.keyframes), read_detections(path), person_ap=True)
        figures[network] = f"{scores.AP_P50_class_agnostic:.3f}"
    cells = {name: figures[contestant.model.network] for name, contestant in contest.contestants.items()}
    yield f"COCO, {len(pictures.keyframes)} pictures: person AP50", cells


def _scoring(contest: Contest) -> list[str]:
    """Those who score each person's actions."""
    return [name for name, contestant in contest.contestants.items() if contestant.model.labels]


def _labelled(clips: Dataset) -> Iterator[tuple[str, str, list[Keyframe]]]:
    for video, truth in clips.by_video().items():
        (label,) = {clips.labels[action] for keyframe in truth for actor in keyframe.people for action in actor.actions}
        yield video, label, truth


def _judged(video: str, results: Results, label: str, truth: Sequence[Keyframe]) -> dict[str, Counter[str]]:
    counts = {}
    for name, result in _logged(f"{video} ({label})", results).items():
        verdict, labels = judge_clip(result, truth), [interaction.label for interaction in result.interactions]
        named = verdict.label == label
        counts[name] = Counter(
            label=named,
            people=named and verdict.right_people,
            doers=named and verdict.right_people and verdict.right_doers,
            listed=label in labels,
            wrong=len(labels) - labels.count(label),
        )
        if not counts[name]["doers"]:
            log.info("    %s is wrong: %s", name, verdict)
    return counts


def _logged(video: object, results: Results) -> Results:
    log.info("%s", video)
    for name, result in results.items():
        for i in result.interactions:
            log.info("  %s: %s %.2f, %.1f to %.1f s, %s", name, i.label, i.score, i.start_s, i.end_s, i.people)
    return results


def _sums(judged: Sequence[dict[str, Counter[str]]], key: str) -> dict[str, str]:
    return {name: str(sum(counts[name][key] for counts in judged)) for name in judged[0]}


def _each(results: Results, count: Callable[[Result], int]) -> dict[str, str]:
    return {name: str(count(result)) for name, result in results.items()}


def _top_action(result: Result) -> str | None:
    peaks = peak_actions(result)
    return max(peaks, key=peaks.__getitem__, default=None)


def _peak_blow(result: Result) -> float:
    return max((peak for label, peak in peak_actions(result).items() if label in BLOWS), default=0.0)


def _alarms(videos: Iterable[Results], name: str) -> int:
    return sum(len(results[name].interactions) for results in videos)


def _length_s(videos: Iterable[Results]) -> float:
    return sum(next(iter(results.values())).video.duration_s for results in videos)
