"""Snakemake profiles by name."""

from pathlib import Path
from typing import Any

from ..config import yamlfile
from ..config.settings import user_folder


def find_profile(bundle: Path, name: str) -> str:
    """Find the user's profile of this name, the bundle's, or a folder. Any other name is Snakemake's to look up."""
    named = [] if "/" in name else [user_folder() / "profiles" / name, bundle / "profiles" / name]
    return next((str(path.resolve()) for path in (*named, Path(name), bundle / name) if path.is_dir()), name)


def read_profile(profile: str) -> dict[str, Any]:
    places = (Path(profile), user_folder().with_name("snakemake") / profile)
    files = [file for place in places for file in sorted(place.glob("config*.yaml"))]
    return yamlfile.load(files[0]) if files else {}
