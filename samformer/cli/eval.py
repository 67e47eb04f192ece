"""`samformer eval`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option


def eval_command(
    groundtruth: Annotated[Path, Option("--groundtruth", "-g", help="Ground truth CSV.")],
    detections: Annotated[Path, Option("--detections", "-d", help="Detections CSV.")],
    labelmap: Annotated[
        Path | None, Option("--labelmap", "-l", help="A .pbtxt of the actions to score. Without it, all count.")
    ] = None,
    exclusions: Annotated[
        Path | None, Option("--exclusions", "-e", help="CSV of video,second: keyframes to leave out.")
    ] = None,
    max_rows: Annotated[
        int | None, Option(min=1, help="Count only a keyframe's best action rows. The AVA challenge uses 50.")
    ] = None,
    person_ap: Annotated[bool, Option("--person-ap", help="Add AP^P_50, per action and class-agnostic.")] = False,
    bootstrap: Annotated[int, Option(min=0, help="Add 95% intervals from this many resamples of the videos.")] = 0,
    seed: Annotated[int, Option(min=0, help="Seed of the resamples.")] = 0,
    plots: Annotated[Path | None, Option(help="Folder to write precision-recall plots to.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object of fractions, not tables.")] = False,
) -> None:
    """Score detections against ground truth: mAP over actions, and AP^G over groups."""
    from samformer.data.ava_csv import read_detections, read_exclusions, read_truth
    from samformer.data.label_map import read_label_map
    from samformer.metrics.evaluation import evaluate
    from samformer.outputs.scores import print_scores, scores_json

    scores = evaluate(
        labels=read_label_map(labelmap) if labelmap else None,
        exclusions=read_exclusions(exclusions) if exclusions else (),
        truth=read_truth(groundtruth),
        detections=read_detections(detections),
        max_rows=max_rows,
        person_ap=person_ap,
        resamples=bootstrap,
        seed=seed,
    )
    if as_json:
        typer.echo(scores_json(scores))
    else:
        print_scores(scores)
    if plots:
        from samformer.outputs.score_plots import write_plots

        for path in write_plots(scores, plots):
            typer.echo(f"Wrote {path}", err=True)
