"""Where Earthmake keeps things."""

import os
from pathlib import Path

from platformdirs.unix import Unix

from ..runtime.core.errors import Declined

PACKAGE = Path(__file__).parents[1]
UNSAFE_IN_INPUT = "{}<"  # Snakemake reads {name} as a wildcard and <name> as a path variable


def home() -> Path:
    """Conda, environments, the index, the library and caches all live here."""
    default = Unix("earthmake").user_data_dir  # also on macOS, whose usual folder has a space that conda cannot take
    return Path(os.environ.get("EARTHMAKE_HOME") or default).expanduser().resolve()


def check_carriable(path: Path | str, what: str, forbidden: str) -> None:
    """Decline a path with a character that Snakemake or conda would not treat as text."""
    if found := next((c for c in str(path) if c in forbidden or not c.isprintable()), None):
        raise Declined(f"Snakemake cannot carry {found!r} in the path of {what}: {str(path)!r}. Use another path.")
