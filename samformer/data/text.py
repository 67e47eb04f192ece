"""Opening a label file as text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from samformer.errors import AnnotationError


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError as error:
        raise AnnotationError(f"{path}: is not UTF-8 text. Save it again as UTF-8.") from error
