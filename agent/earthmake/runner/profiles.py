"""Snakemake profiles by name."""

from pathlib import Path
from typing import Any

from ..config import yamlfile
from ..config.settings import user_folder


def find_profile(bundle: Path, name: str) -> str:
    """Find the user's profile of this name, the bundle's, or a folder. Any other name is Snakemake's to look up."""
    places = [Path(name), bundle / name]
    if "/" not in name:
        places = [user_folder() / "profiles" / name, bundle / "profiles" / name, *places]
    for place in places:
        if place.is_dir():
            return str(place.resolve())
    return name


def read_profile(profile: str) -> dict[str, Any]:
    """Read a profile's settings from its folder, or from Snakemake's own folder of profiles."""
    for place in (Path(profile), user_folder().with_name("snakemake") / profile):
        if files := sorted(place.glob("config*.yaml")):
            return yamlfile.load(files[0])
    return {}
