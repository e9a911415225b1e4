"""YAML that people type: any common encoding, each entry's line kept, duplicates and bombs refused."""

import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from ..runtime.core.errors import Declined
from ..runtime.io.readers import text as text_files

MAX_BYTES, MAX_DEPTH, MAX_ENTRIES = 1_000_000, 40, 100_000
LARGEST = 1e100  # so that sums and squares stay finite
Location = tuple[str | int, ...]


@dataclass
class Document:
    data: Any = None
    lines: dict[Location, int] = field(default_factory=dict)
    problems: list[tuple[int, str]] = field(default_factory=list)
    entries: int = 0

    def line(self, location: Location) -> int:
        """Find the line of an entry, or of the nearest one around it."""
        return next((self.lines[location[:n]] for n in range(len(location), 0, -1) if location[:n] in self.lines), 1)


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """Read a text file as any editor saves it."""
    return text_files.read_text(path, max_bytes)


def parse(text: str) -> Document:
    """Read one YAML document. What is wrong with it is listed in `problems`, by line."""
    document = Document()
    try:
        if len(text) > MAX_BYTES:
            raise Declined(f"It is larger than the limit of {MAX_BYTES:,} characters.")
        if re.search(rf"(?:[\[{{]\s*){{{MAX_DEPTH}}}", text):  # the scanner is quadratic in open brackets
            raise RecursionError
        node = compose(text)
        document.data = None if node is None else _build(node, (), document)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).splitlines()[0]
        hint = "Indent with spaces" if "\\t" in cause else "Put text that holds ': ' or starts with a symbol in quotes"
        document.problems.append((mark.line + 1 if mark else 1, f"This is not valid YAML: {cause}. {hint}."))
    except RecursionError:
        document.problems.append((1, f"It is nested deeper than the limit of {MAX_DEPTH} levels."))
    except (Declined, AssertionError, ValueError) as cause:
        document.problems.append((1, str(cause)))
    return document


def compose(text: str) -> Any:
    """Build the tree of nodes. Text that was pasted from a web page has no-break spaces where spaces are meant."""
    return YAML(typ="safe", pure=True).compose(text.replace("\u00a0", " "))


def load(path: Path) -> dict[str, Any]:
    """Read a file of settings, and decline it if anything is wrong."""
    document = parse(read_text(path))
    if not isinstance(document.data, dict | None):
        document.problems.append((1, "It must hold `name: value` entries."))
    if document.problems:
        raise Declined("\n".join(f"{path}:{line}: {cause}" for line, cause in document.problems))
    return document.data or {}


def dump(data: Any) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.width = 4096
    yaml.dump(data, text)
    return text.getvalue()


def _build(node: Node, location: Location, document: Document) -> Any:
    document.entries += 1
    if document.entries > MAX_ENTRIES:
        raise Declined(f"With its aliases expanded, it has more than the limit of {MAX_ENTRIES:,} entries.")
    if len(location) > MAX_DEPTH:
        raise RecursionError
    document.lines.setdefault(location, node.start_mark.line + 1)
    if isinstance(node, SequenceNode):
        return [_build(child, (*location, index), document) for index, child in enumerate(node.value)]
    if not isinstance(node, MappingNode):
        if isinstance(value := _scalar(node), int | float) and not abs(value) < LARGEST:
            document.problems.append((node.start_mark.line + 1, f"The number {node.value[:20]} is too large."))
            return 1
        return value
    mapping: dict[str, Any] = {}
    for key, child in node.value:
        line = key.start_mark.line + 1
        if not isinstance(key.value, str):
            document.problems.append((line, "A key must be a plain name."))
        elif key.value in mapping:
            first = document.line((*location, key.value))
            document.problems.append((line, f"The key {key.value!r} is given twice, first on line {first}."))
        else:
            document.lines[(*location, key.value)] = line
            mapping[key.value] = _build(child, (*location, key.value), document)
    return mapping


def _scalar(node: Node) -> Any:
    """Read one value. Dates stay text, as a period has its own reader, and 0101 is the year 101, not octal."""
    tag = str(node.tag).rpartition(":")[2]
    if tag in ("null", "bool"):
        return None if tag == "null" else node.value.lower() == "true"
    try:
        return {"int": int, "float": float}.get(tag, str)(node.value)
    except ValueError:
        return node.value
