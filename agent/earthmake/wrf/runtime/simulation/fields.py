"""The fields that a treatment can change, and how WRF's files are opened to change them."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

# `how` (add, scale or noise), `field`, `amount`, `over` and `box`. A treatment of the air also says whether it is made
# in the `forcing`, and for theta which humidity it is `holding`. It is part of the checksum that names a run's folder.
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
}


def open_raw(path: Path, mode: Any = "r") -> Any:
    """Open a NetCDF file so that it gives plain arrays."""
    import netCDF4

    file = netCDF4.Dataset(path, mode)
    file.set_auto_mask(False)
    return file


def own_copy(path: Path) -> Path:
    """Replace a link by a copy of its file, so that a change does not reach the runs that share it."""
    if path.is_symlink():
        original = path.resolve()
        path.unlink()
        shutil.copyfile(original, path)
    return path
