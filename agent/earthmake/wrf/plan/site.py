"""Where WRF is installed, as the compiler learns it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ...config import yamlfile
from ...config.settings import load_settings
from ...runtime.core.errors import Declined
from ..runtime.simulation.installation import Installation


def find_installation(folder: Path | None) -> Installation | None:
    """Find WRF by the environment or the settings, or, for a plan in a bundle, by that bundle's config.yaml."""
    config = site_settings(folder)
    with suppress(Declined):
        return Installation.find(config)
    return None


def site_settings(folder: Path | None) -> dict[str, Any]:
    config = load_settings().model_dump(mode="json", exclude_defaults=True)
    if folder and (folder / "manifest.json").is_file() and (folder / "config.yaml").is_file():
        config |= yamlfile.load(folder / "config.yaml")
    return {name: value for name, value in config.items() if name.lower().startswith(("wrf_", "wps_"))}
