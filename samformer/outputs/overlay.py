"""Boxes, names, links and captions on a picture, in proportion to its size."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from samformer.boxes import Box, as_box, enclosing, intersection
from samformer.outputs.colours import NO_GROUP
from samformer.video.reader import Size

# Pillow's own font has neither arrows nor Cyrillic.
FONT = Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans-Bold.ttf"
SMALLEST_TEXT = 9
EDGE = "#000000"


@dataclass(frozen=True)
class Figure:
    name: str
    box: Box


@dataclass(frozen=True)
class Party:
    """People who are drawn as one group, and what they do."""

    people: Sequence[int]
    colour: str
    captions: Sequence[str]


class Overlay:
    def __init__(self, size: Size) -> None:
        self._size = size
        unit = math.sqrt(size[0] * size[1]) / 400
        self._line, self._edge = max(round(1.3 * unit), 1), max(round(0.4 * unit), 1)
        self._name_px, self._caption_px = (max(round(px * unit), SMALLEST_TEXT) for px in (10, 13))

    def draw(self, pixels: np.ndarray, figures: Mapping[int, Figure], parties: Sequence[Party]) -> np.ndarray:
        """`pixels` are (height, width, 3) RGB bytes, and `figures` are by person."""
        if not figures and not parties:
            return pixels
        image = Image.fromarray(pixels)
        pen = ImageDraw.Draw(image)
        colours = {person: party.colour for party in reversed(parties) for person in party.people}
        members = [[figures[person].box for person in party.people if person in figures] for party in parties]
        # Groups lie on top of bystanders, and get the best places for their tags.
        people = sorted(figures, key=lambda person: (person not in colours, person))
        for person in reversed(people):
            self._frame(pen, figures[person].box, colours.get(person, NO_GROUP))
        for party, boxes in zip(parties, members, strict=True):
            self._links(pen, boxes, party.colour)
        taken: list[Box] = []
        for party, boxes in zip(parties, members, strict=True):
            self._captions(image, party, boxes, taken)
        for person in people:
            self._name(image, figures[person], colours.get(person, NO_GROUP), taken)
        return np.asarray(image)

    def _frame(self, pen: ImageDraw.ImageDraw, box: Box, colour: str) -> None:
        """A dark edge keeps it visible on any background."""
        (left, right), (top, bottom) = sorted(map(round, box[::2])), sorted(map(round, box[1::2]))
        for grown, ink, width in [(self._edge, EDGE, self._line + self._edge), (0, colour, self._line)]:
            pen.rectangle((left - grown, top - grown, right + grown, bottom + grown), outline=ink, width=width)

    def _links(self, pen: ImageDraw.ImageDraw, boxes: Sequence[Box], colour: str) -> None:
        """From chest to chest, left to right."""
        chests = sorted(((left + right) / 2, top + (bottom - top) / 3) for left, top, right, bottom in boxes)
        for ink, width in [(EDGE, self._line + 2 * self._edge), (colour, self._line)]:
            radius = self._line + width / 2
            for ends in pairwise(chests):
                pen.line(ends, ink, width)
                for x, y in ends:
                    pen.ellipse((x - radius, y - radius, x + radius, y + radius), ink)

    def _captions(self, image: Image.Image, party: Party, boxes: Sequence[Box], taken: list[Box]) -> None:
        """Above the people and their names; at the top of the picture while none of them is seen."""
        left, top, right, _ = enclosing(boxes) if boxes else (0, 0, self._size[0], 0)
        for text in party.captions:
            tag = _tag(text, party.colour, self._caption_px, self._size[0])
            corner = (left + right - tag.width) / 2, top - tag.height - _height(self._name_px) - self._line
            self._place(image, tag, corner, math.inf, taken)

    def _name(self, image: Image.Image, figure: Figure, colour: str, taken: list[Box]) -> None:
        tag = _tag(figure.name, colour, self._name_px, self._size[0])
        left, top, _, bottom = figure.box
        self._place(image, tag, (left, top - tag.height), bottom, taken)

    def _place(
        self, image: Image.Image, tag: Image.Image, corner: tuple[float, float], floor: float, taken: list[Box]
    ) -> None:
        """Inside the picture, and moved down past the tags that it would cover, if there is room above `floor`."""
        room = np.subtract(self._size, tag.size)
        wanted = np.tile(np.minimum(corner, room).clip(min=0).round(), 2) + np.array([0, 0, *tag.size])
        others = np.reshape(taken, (-1, 4))
        drops = np.unique([0, *(others[:, 3] - wanted[1]).clip(min=0)])
        places = wanted + np.outer(drops[wanted[3] + drops <= min(floor, self._size[1])], [0, 1, 0, 1])
        free = places[~intersection(places[:, None], others[None]).any(axis=1)]
        taken.append(place := as_box(free[0] if len(free) else wanted))
        image.paste(tag, (int(place[0]), int(place[1])))


def _height(text_px: int) -> int:
    return round(1.35 * text_px)


@lru_cache(maxsize=256)
def _tag(text: str, colour: str, text_px: int, most_width: int) -> Image.Image:
    """Black text on `colour`. Text that is too long loses its middle, as a caption ends in its people."""
    font, margin = ImageFont.truetype(FONT, text_px), math.ceil(text_px / 4)
    shown, keep = text, min(len(text) // 2, most_width)
    while keep and font.getlength(shown) + 2 * margin > most_width:
        shown, keep = f"{text[:keep]}…{text[-keep:]}", keep - 1
    tag = Image.new("RGB", (math.ceil(font.getlength(shown)) + 2 * margin, _height(text_px)), colour)
    ImageDraw.Draw(tag).text((margin, tag.height / 2), shown, EDGE, font, anchor="lm")
    return tag
