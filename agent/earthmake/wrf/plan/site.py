"""Where WRF is installed, as the compiler learns it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ...config import yamlfile
from ...config.settings import Settings
from ...runtime.core.errors import Declined
from ..runtime.simulation.installation import Installation


def find_installation(settings: Settings, folder: Path | None = None) -> Installation | None:
    """Find WRF by the environment or the settings, or, for a plan in a bundle, by that bundle's config.yaml."""
    config = site_settings(settings, folder)
    with suppress(Declined):
        return Installation.find(config)
    return None


def site_settings(settings: Settings, folder: Path | None = None) -> dict[str, Any]:
    config = settings.model_dump(mode="json", exclude_defaults=True)
    if folder and (folder / "manifest.json").is_file() and (folder / "config.yaml").is_file():
        config |= yamlfile.load(folder / "config.yaml")
    return {name: value for name, value in config.items() if name.lower().startswith(("wrf_", "wps_"))}
