"""What is known of a field before a file is opened."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ....runtime.core.errors import Declined, unknown


@dataclass(frozen=True)
class Field:
    name: str
    long_name: str
    units: str | None  # None where only the file knows
    source: str = "stored"  # or "derived", or "wrf_python"
    shape: str = ""  # surface, volume or soil; empty where only the file knows
    part_of: tuple[str, int] | None = None


@cache
def fields() -> dict[str, Field]:
    table = tomllib.loads(Path(__file__).with_name("fields.toml").read_text("utf-8"))
    known = {}
    for source, shapes in table.items():
        for shape, entries in shapes.items():
            for name, (long_name, units, *part_of) in entries.items():
                known[name] = Field(name, long_name, units, source, shape, tuple(part_of[0]) if part_of else None)
    return known


def field_named(name: str) -> Field:
    if name in fields():
        return fields()[name]
    if re.fullmatch(r"[A-Z][A-Z0-9_]*", name) and name.lower() not in fields():
        return Field(name, name, None)
    if match := re.fullmatch(r"stored:(\w+)", name):
        return Field(match[1], match[1], None)
    raise Declined(
        f"{unknown('field', name, fields())} Any other variable of the files goes by its name in capitals, "
        "or as stored:NAME."
    )
