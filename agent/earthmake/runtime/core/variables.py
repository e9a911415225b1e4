"""The table of known variables."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

Table = dict[str, dict[str, Any]]


@cache
def table() -> Table:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def extended(own: Table) -> Table:
    """Add a user's entries to the table. Their fields replace the known ones, and their aliases come first."""
    merged = dict(table())
    for name, entry in own.items():
        known = merged.get(name, {})
        merged[name] = known | entry | {"aliases": [*entry.get("aliases", ()), *known.get("aliases", ())]}
    return merged


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """Strip a name of what people vary: Niño 3.4 and NINO34 are the same."""
    return re.sub(r"[^a-z0-9]", "", name.lower().replace("ñ", "n"))
