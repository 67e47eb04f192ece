"""Measures the figures of the model card, with `detect`'s default settings. Needs SAMFORMER_DATA."""

import os
from pathlib import Path
from typing import Annotated

import typer

from samformer import Detector
from samformer.cli.config import compose, read_splits
from samformer.data.clips import NO_INTERACTION, list_clips
from samformer.data.events import read_events
from samformer.metrics.events import find_events, judge_clip
from samformer.result import Result

SCENE_RATE = 30


def main(
    model: str = "default",
    split: Annotated[str, typer.Option(help="tune to choose settings, test to report.")] = "test",
    calm: Annotated[list[Path] | None, typer.Option(help="A further video without interactions.")] = None,
) -> None:
    detector, root = Detector(model), Path(os.environ["SAMFORMER_DATA"])
    score_ut_clips(detector, split)
    score_cctv(detector, root / "cctv_fights", split)
    if split == "test":
        score_scene(detector, root / "ut_interaction/scene/two_pairs.mp4")
        calm = [root / "ut_interaction/scene/idle.mp4", *(calm or [])]
    for video in calm or []:
        print_false_alarms(video.name, [detector.detect(video)])


def score_ut_clips(detector: Detector, split: str) -> None:
    dataset = read_splits(compose("train", ["data=ut"]), [split])[split]
    right, with_doers, points = [], [], []
    for name, truth in dataset.by_video().items():
        (label,) = {dataset.labels[action] for keyframe in truth for a in keyframe.people for action in a.actions}
        result = detector.detect(dataset.sources[name].path)
        verdict = judge_clip(result, truth)
        print(f"  {name}: {label}; {verdict}")
        if label == "point":
            actions = [action for frame in result.frames for p in frame.people for action in p.actions.items()]
            points.append(max(actions, key=lambda action: action[1], default=[None])[0] == label)
        else:
            right.append(verdict.label == label and verdict.right_people)
            with_doers.append(right[-1] and verdict.right_doers)
    print(f"UT clips, right label and people: {sum(right)} of {len(right)}; right doers too: {sum(with_doers)}")
    print(f"UT clips with point as the top action: {sum(points)} of {len(points)}")


def score_cctv(detector: Detector, folder: Path, split: str) -> None:
    results = [(clip.label, detector.detect(clip.path)) for clip in list_clips(folder) if clip.split == split]
    print_false_alarms("CCTV clips without a fight", [result for label, result in results if label == NO_INTERACTION])
    fights = [{i.label for i in result.interactions} for label, result in results if label != NO_INTERACTION]
    caught = sum(bool(labels & {"hit", "kick", "push"}) for labels in fights)
    print(f"CCTV fights with a hit, kick or push: {caught} of {len(fights)}")


def score_scene(detector: Detector, video: Path) -> None:
    events = [event for event in read_events(video.with_suffix(".csv"), SCENE_RATE) if event.label != "point"]
    result = detector.detect(video)
    found = find_events(result, events)
    labels, others = ", ".join(event.label for event in found), len(result.interactions) - len(found)
    print(f"{video.name}: {len(found)} of {len(events)} events ({labels}), and {others} other interactions")


def print_false_alarms(name: str, results: list[Result]) -> None:
    count, length_s = sum(len(r.interactions) for r in results), sum(r.video.duration_s for r in results)
    print(f"{name}: {count} false alarms in {length_s:.0f} s, {60 * count / length_s:.1f} a minute")


if __name__ == "__main__":
    typer.run(main)
