"""ESMValCore in jobs, and the tables through which the checker knows it without importing it."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    """Read the table of fixes, derived or preprocessors. A test compares each with the pinned ESMValCore."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
