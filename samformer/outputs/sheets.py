"""Contact sheets: a dataset's keyframes in a grid, with their labels drawn on."""

import math
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from samformer.boxes import Box, as_box
from samformer.data.annotations import Actor, Keyframe
from samformer.data.dataset import Dataset, Source
from samformer.errors import SamformerError
from samformer.files import whole_file
from samformer.outputs.colours import NO_GROUP, group_colour

CELL = (480, 300)
CAPTION_HEIGHT = 20
FONT_SIZE = 13


def contact_sheet(dataset: Dataset, keyframes: Sequence[Keyframe], path: str | Path, columns: int = 4) -> None:
    """Write one image of the keyframes, row by row. Each group has a colour; people outside groups are white."""
    path = Path(path)
    if Image.registered_extensions().get(path.suffix.lower()) not in Image.SAVE:
        raise SamformerError(f"{path}: a contact sheet is an image, so its name must end in .jpg or .png.")
    if not keyframes:
        raise SamformerError(f"{path}: there are no keyframes to draw.")
    columns = min(columns, len(keyframes))
    width, height = CELL[0], CELL[1] + CAPTION_HEIGHT
    sheet = Image.new("RGB", (columns * width, math.ceil(len(keyframes) / columns) * height))
    for index, keyframe in enumerate(keyframes):
        row, column = divmod(index, columns)
        sheet.paste(_cell(dataset, keyframe), (column * width, row * height))
    with whole_file(path) as scratch:
        sheet.save(scratch, quality=90)


def sample_keyframes(dataset: Dataset, count: int) -> list[Keyframe]:
    """The same draw every time. A sheet is there to show labels, so keyframes with people come first."""
    shuffled = random.Random(0).sample(dataset.keyframes, len(dataset.keyframes))
    chosen = sorted(shuffled, key=lambda keyframe: not keyframe.people)[:count]
    return sorted(chosen, key=lambda keyframe: (keyframe.video, keyframe.time_s))


def _cell(dataset: Dataset, keyframe: Keyframe) -> Image.Image:
    picture = _picture(dataset.sources[keyframe.video], keyframe.time_s)
    cell = Image.new("RGB", (CELL[0], CELL[1] + CAPTION_HEIGHT))
    cell.paste(picture)
    draw = ImageDraw.Draw(cell)
    draw.font = ImageFont.load_default(FONT_SIZE)
    for actor, colour in zip(keyframe.people, _colours(keyframe), strict=True):
        box = as_box(np.multiply(actor.box, picture.size * 2))
        _draw_person(draw, box, _tag(actor, dataset.labels), colour)
    draw.text((4, CELL[1] + 2), _caption(keyframe))
    return cell


def _picture(source: Source, time_s: float) -> Image.Image:
    footage = source.open()
    picture = source.window(footage, time_s).pictures[0.0]
    return ImageOps.contain(Image.fromarray(picture.pixels(footage.size)), CELL)


def _colours(keyframe: Keyframe) -> list[str]:
    colours = [NO_GROUP] * len(keyframe.people)
    for number, group in enumerate(keyframe.groups):
        for member in group:
            colours[member] = group_colour(number)
    return colours


def _draw_person(draw: ImageDraw.ImageDraw, box: Box, tag: str, colour: str) -> None:
    draw.rectangle(box, outline=colour, width=2)
    left = min(box[0] + 4, CELL[0] - draw.textbbox((0, 0), tag)[2] - 2)
    draw.text((left, box[1] + 2), tag, fill=colour, spacing=0, stroke_width=2, stroke_fill="black")


def _tag(actor: Actor, labels: dict[int, str]) -> str:
    # AVA's names end in remarks such as "(e.g., self, a person, a group)", which would cover the picture.
    actions = [labels.get(action, str(action)).partition(" (")[0] for action in sorted(actor.actions)]
    return "\n".join([f"#{actor.person_id}", *actions])


def _caption(keyframe: Keyframe) -> str:
    known = {"actions": keyframe.actions_known, "groups": keyframe.groups_known}
    unknown = [f"{name} unknown" for name, is_known in known.items() if not is_known]
    return ", ".join([keyframe.video, f"{keyframe.time_s:g} s", *unknown])
