"""A picture of a model's parts: a row for each interaction, and a column for each kind of feature."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from samformer.dpm.features import BINS
from samformer.dpm.model import Model
from samformer.dpm.tree import Tree
from samformer.errors import SamformerError
from samformer.files import whole_file

SUFFIXES = (".png", ".svg", ".pdf")
KINDS = ("HOG", "HOF", "MBH x", "MBH y")
COLOURS = ("tab:orange", "tab:cyan")


def draw_parts(model: Model, path: Path) -> None:
    """A stroke is a positive weight: along an edge for HOG, and outwards from the cell's middle for the others."""
    if path.suffix.lower() not in SUFFIXES:
        raise SamformerError(f"{path}: the picture's name must end in {' or '.join(SUFFIXES)}.")
    figure = Figure((3.4 * len(KINDS), 6.4 * len(model.templates)), layout="constrained")
    grid = figure.subplots(2 * len(model.templates), len(KINDS), squeeze=False)
    for (row, kind), axes in np.ndenumerate(grid):
        template, fine = model.templates[row // 2], row % 2 == 1
        _draw(axes, template.tree, fine, kind)
        axes.set_title(f"{template.label}: {'limbs' if fine else 'bodies'}, {KINDS[kind]}", parse_math=False)
        axes.set(xlim=(-7, 7), ylim=(6.5, -6.5), xticks=[], yticks=[], aspect="equal", facecolor="black")
    with whole_file(path) as scratch:
        figure.savefig(scratch)


def _draw(axes: Axes, tree: Tree, fine: bool, kind: int) -> None:
    parts, cell = (tree.limbs, 0.5) if fine else (tree.bodies, 1.0)
    owners = np.arange(len(parts)) * 2 // len(parts)
    centres = parts.anchors.numpy() * cell + fine * tree.bodies.anchors.numpy()[owners]
    weights = parts.filters[:, kind * BINS : (kind + 1) * BINS].numpy().clip(min=0)
    extent = np.array(weights.shape[:1:-1]) * cell
    for own, (y, x), owner in zip(weights / max(weights.max(), 1e-9), centres, owners, strict=True):
        left, top = (x, y) - extent / 2
        axes.add_patch(Rectangle((left, top), *extent, fill=False, color=COLOURS[owner], linewidth=0.8))
        axes.add_collection(_strokes(own, np.array([left, top]), cell, edges=kind == 0))


def _strokes(weights: np.ndarray, corner: np.ndarray, cell: float, edges: bool) -> LineCollection:
    bins, y, x = np.indices(weights.shape).reshape(3, -1)
    angles = bins * np.pi / BINS + np.pi / 2 if edges else bins * 2 * np.pi / BINS
    middles = corner + (np.stack([x, y], -1) + 0.5) * cell
    reach = np.stack([np.cos(angles), np.sin(angles)], -1) * cell / 2
    colours = np.column_stack([np.ones((weights.size, 3)), weights.ravel()])
    return LineCollection(list(np.stack([middles - edges * reach, middles + reach], 1)), colors=colours, linewidths=1.2)
