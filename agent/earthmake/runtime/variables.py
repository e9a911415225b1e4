"""The table of known variables."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def table() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def cmor_name(name: str) -> str:
    """The CMOR name of a file's variable, or its own name where the table does not know it."""
    return next((cmor for cmor, entry in table().items() if name in entry.get("aliases", ())), name)
