"""ESMValCore in jobs, and the tables through which the checker knows it without importing it."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    """One of fixes, derived and preprocessors. A test holds each against the ESMValCore of envs/esmvalcore.yaml."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
