"""`samformer eval`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from samformer.errors import SamformerError


def eval_command(
    groundtruth: Annotated[Path, Option("--groundtruth", "-g", help="Ground truth CSV, or folder for --tubes.")],
    detections: Annotated[Path, Option("--detections", "-d", help="Detections CSV, or folder for --tubes.")],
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
    tubes: Annotated[bool, Option("--tubes", help="Score interactions as tubes, from folders of result JSON.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object of fractions, not tables.")] = False,
) -> None:
    """Score detections against ground truth: mAP over actions, and AP^G over groups."""
    if tubes:
        if any((labelmap, exclusions, max_rows, person_ap, bootstrap, seed, plots)):
            raise SamformerError("--tubes goes with -g, -d and --json only. The other options are for CSV files.")
        return _eval_tubes(groundtruth, detections, as_json)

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


def _eval_tubes(truth: Path, detections: Path, as_json: bool) -> None:
    from samformer.metrics.tubes import score_tubes
    from samformer.metrics.tubes_folders import pair_folders
    from samformer.metrics.tubes_tables import tubes_json, tubes_text

    paired = pair_folders(truth, detections)
    for name in paired.not_in_detections:
        typer.echo(f"warning: {name} is not in the detections, so its tubes are missed.", err=True)
    for name in paired.not_in_ground_truth:
        typer.echo(f"warning: {name} is ignored, as it is not in the ground truth.", err=True)
    typer.echo((tubes_json if as_json else tubes_text)(score_tubes(paired.trials)))
