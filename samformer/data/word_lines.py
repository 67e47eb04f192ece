"""Label files whose lines are words and whole numbers."""

from dataclasses import dataclass
from pathlib import Path

from samformer.boxes import Box
from samformer.data.text import open_text
from samformer.errors import AnnotationError


@dataclass(frozen=True)
class Line:
    """One line, which can say where it is when something is wrong with it."""

    path: Path
    number: int
    words: list[str]

    def error(self, cause: str) -> AnnotationError:
        return AnnotationError(f"{self.path}, line {self.number}: {cause}")

    def expect(self, layout: str) -> None:
        """Require a word for each name in `layout`."""
        if len(self.words) < len(layout.split()):
            raise self.error(f"expected `{layout}`, found {len(self.words)} word(s).")

    def integer(self, index: int, name: str) -> int:
        try:
            return int(self.words[index])
        except IndexError:
            raise self.error(f"{name} (word {index + 1}) is missing.") from None
        except ValueError:
            raise self.error(f"{name} (word {index + 1}) is {self.words[index]!r}, not a whole number.") from None

    def box(self, start: int) -> Box:
        x1, y1, x2, y2 = (self.integer(index, name) for index, name in enumerate(("x1", "y1", "x2", "y2"), start))
        if x2 < x1 or y2 < y1:
            raise self.error(f"the box {x1} {y1} {x2} {y2} has swapped corners. Expected x1 y1 x2 y2.")
        return x1, y1, x2, y2


def read_lines(path: Path) -> list[Line]:
    """The lines that hold something, split at white space and commas."""
    with open_text(path) as file:
        lines = (Line(path, number, text.replace(",", " ").split()) for number, text in enumerate(file, 1))
        return [line for line in lines if line.words]
