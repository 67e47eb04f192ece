"""`samformer data label`."""

from pathlib import Path
from typing import Annotated

import typer

SHEET_COLUMNS = 6
SHEET_ROWS = 6


def label_command(
    overrides: Annotated[
        list[str] | None, typer.Argument(help="Hydra overrides, such as data=clips data.root=DIR.")
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="Folder for the sheets.")] = Path("results/label"),
) -> None:
    """Find the people in clips that have no boxes, and draw contact sheets with a row for each clip."""
    import numpy as np

    from samformer.cli.config import compose, read_splits
    from samformer.outputs.sheets import contact_sheet

    for split, dataset in read_splits(compose("train", overrides or [])).items():
        spread = [
            keyframes[index]
            for keyframes in dataset.by_video().values()
            for index in np.linspace(0, len(keyframes) - 1, SHEET_COLUMNS).round().astype(int)
        ]
        cells = SHEET_COLUMNS * SHEET_ROWS
        for page, start in enumerate(range(0, len(spread), cells), 1):
            contact_sheet(dataset, spread[start : start + cells], output / f"{split}-{page:02d}.jpg", SHEET_COLUMNS)
        typer.echo(f"{split}: {len(dataset.videos)} clips")
    typer.echo(f"Contact sheets are in {output}")
