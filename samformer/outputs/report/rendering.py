"""Templates to files, and the links between files."""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from samformer.files import whole_file

TEMPLATES = Environment(
    loader=PackageLoader("samformer.outputs.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
TEMPLATES.filters["thousands"] = "{:,}".format


def render(template: str, path: Path, **values: object) -> None:
    with whole_file(path) as scratch:
        # A file's name need not be valid Unicode.
        scratch.write_text(TEMPLATES.get_template(template).render(values), encoding="utf-8", errors="replace")


def link(target: Path, page: Path) -> str:
    """Relative, so that it holds when both files move together."""
    with suppress(ValueError):  # Windows has no relative path between drives.
        return quote(os.fsencode(Path(os.path.relpath(target, page.parent)).as_posix()))
    return target.absolute().as_uri()
