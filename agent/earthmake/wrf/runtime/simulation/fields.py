"""The fields that a treatment can change, where it applies, and how WRF's files are opened to change them."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ....runtime.geo import regions

# `how` (add, scale or noise), `field`, `amount`, `over`, `box` and perhaps a `region`. It may be made in the `forcing`,
# and for theta says which humidity it is `holding`. In place of an amount, land use has `from` and `to`, and a climate
# has `air`, `sea` and `soil`. It is part of the checksum that names a run's folder.
Change = Mapping[str, Any]


class Field(NamedTuple):
    variables: tuple[str, ...]  # the first is the one that is verified
    units: str
    surface: str  # the only one over which it exists, or "" for the air
    limits: tuple[float, float]


FIELDS = {
    "sst": Field(("TSK", "SST"), "K", "water", (250, 330)),
    "lake_temperature": Field(("TSK", "SST"), "K", "water", (250, 330)),
    "skin_temperature": Field(("TSK",), "K", "land", (170, 360)),
    "soil_moisture": Field(("SMOIS", "SH2O"), "m3 m-3", "land", (0.005, 1)),
    "soil_temperature": Field(("TSLB",), "K", "land", (170, 360)),
    "theta": Field(("T",), "K", "", (-150, 3000)),
    "water_vapour": Field(("QVAPOR",), "kg kg-1", "", (0, 0.06)),
    "terrain": Field(("HGT",), "m", "land", (-500, 9000)),
    "snow": Field(("SNOW",), "kg m-2", "land", (0, 10_000)),
    "vegetation": Field(("VEGFRA",), "1", "land", (0, 1)),
}
GROUND = ("land_use", "terrain", "snow", "vegetation")  # changed in met_em, so that real.exe fits all else to them
AIR = ("climate", "theta", "water_vapour")


def shown_in(change: Change) -> str:
    """Name the variable of wrfinput and wrfout by which a change is verified."""
    if change["field"] in FIELDS:
        return FIELDS[change["field"]].variables[0]
    if change["field"] == "land_use":
        return "LU_INDEX"
    return "T" if any(kelvins for _, kelvins in change["air"]) else "TSK"


def applied(change: Change, values: np.ndarray) -> np.ndarray:
    """Scale values by a change's amount, or add it to them."""
    if change["how"] == "scale":
        return np.asarray(values * change["amount"])
    return np.asarray(values + change["amount"])


def within(change: Change, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Mark the cells whose centres lie in a change's box and region."""
    inside = np.ones(lat.shape, bool)
    if box := change["box"]:
        (south, north), (west, east) = box["lat"], box["lon"]
        width = (east - west) % 360 or 360
        inside = (lat >= south) & (lat <= north) & ((lon - west) % 360 <= width)
    if "region" in change:
        inside &= regions.holds(regions.resolve(change["region"]), lat.astype(float), lon.astype(float))
    return inside


def place_of(change: Change) -> str:
    """Say where a change applies, as the end of a sentence."""
    if "region" in change:
        region = regions.resolve(change["region"])
        return f" in {region.words or region.name}"
    if change["box"]:
        return f" in {regions.box_of(change['box'])}"
    return ""


def open_raw(path: Path, mode: Any = "r") -> Any:
    """Open a NetCDF file so that it gives plain arrays."""
    import netCDF4

    file = netCDF4.Dataset(path, mode)
    file.set_auto_mask(False)
    return file


def private_copy(path: Path) -> Path:
    """Replace a link by a copy of its file, so that a change does not reach the runs that share it."""
    if path.is_symlink():
        original = path.resolve()
        path.unlink()
        shutil.copyfile(original, path)
    return path
