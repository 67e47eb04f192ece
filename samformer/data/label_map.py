"""AVA's label maps: `item { name: "hug" id: 70 }` or `label { name: "hug" label_id: 70 }`."""

import re
from pathlib import Path

from samformer.data.text import open_text
from samformer.errors import AnnotationError
from samformer.files import whole_file

STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
TOKEN = re.compile(rf"\#.*|(?P<start>\{{)|(?P<key>\w+)\s*:\s*(?P<value>{STRING}|[^\s,;{{}}#]+)")


def read_label_map(path: str | Path) -> dict[int, str]:
    """Action names by id, in the file's order."""
    with open_text(Path(path)) as file:
        text = file.read()
    labels: dict[int, str] = {}
    for line, fields in _entries(text):
        action, name = _label(fields, f"{path}, line {line}")
        if action in labels or name in labels.values():
            repeated = f"id {action}" if action in labels else f"name {name!r}"
            raise AnnotationError(f"{path}, line {line}: an earlier label has the {repeated} too.")
        labels[action] = name
    if not labels:
        raise AnnotationError(f'{path}: has no labels. Expected entries like: item {{ name: "hug" id: 2 }}')
    return labels


def write_label_map(path: Path, labels: dict[int, str]) -> None:
    """On four lines an entry, as AVA's own tools need it."""
    names = {action: re.sub(r'(["\\])', r"\\\1", name) for action, name in labels.items()}
    with whole_file(path) as scratch:
        scratch.write_text("".join(f'item {{\n  name: "{n}"\n  id: {i}\n}}\n' for i, n in names.items()), "utf-8")


def _entries(text: str) -> list[tuple[int, dict[str, str]]]:
    """The line and the fields of each entry."""
    entries: list[tuple[int, dict[str, str]]] = []
    for token in TOKEN.finditer(text):
        if token["start"]:
            entries.append((text.count("\n", 0, token.start()) + 1, {}))
        elif token["key"] and entries:
            entries[-1][1].setdefault(token["key"], token["value"])
    return entries


def _label(fields: dict[str, str], where: str) -> tuple[int, str]:
    action, name = fields.get("id", fields.get("label_id", "")), fields.get("name", "")
    if not action.isdecimal():
        raise AnnotationError(f"{where}: this label needs an `id` or `label_id` that is a whole number.")
    if not re.fullmatch(STRING, name):
        raise AnnotationError(f"{where}: this label needs a `name` in quotes.")
    return int(action), re.sub(r"\\(.)", r"\1", name[1:-1])
