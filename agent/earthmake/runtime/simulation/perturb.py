"""Changes to WRF's input files, and the proof that the model took them up.

A field is changed in every variable that holds it, since WRF ignores some of them: it integrates THM and not T, takes
the sea's temperature from TSK and not SST, and with `sst_update` reads SST again from wrflowinp.
"""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import netCDF4
import numpy as np

from ..core.errors import Declined

RV_OVER_RD = 461.6 / 287.0
BASE_THETA = 300.0
Change = Mapping[str, Any]  # how (add, scale or noise), field, amount, over and box


class Field(NamedTuple):
    variables: tuple[str, ...]  # the first is the one that is verified
    units: str
    surface: str  # the only one over which it exists, if any
    limits: tuple[float, float]


FIELDS = {
    "sst": Field(("TSK", "SST"), "K", "water", (250, 330)),
    "skin_temperature": Field(("TSK",), "K", "land", (170, 360)),
    "soil_moisture": Field(("SMOIS", "SH2O"), "m3 m-3", "land", (0.005, 1)),
    "soil_temperature": Field(("TSLB",), "K", "land", (170, 360)),
    "theta": Field(("T",), "K", "", (-150, 3000)),
    "water_vapour": Field(("QVAPOR",), "kg kg-1", "", (0, 0.06)),
}


def opened(path: Path, mode: Any = "r") -> netCDF4.Dataset:
    file = netCDF4.Dataset(path, mode)
    file.set_auto_mask(False)
    return file


def apply(changes: Sequence[Change], folder: Path, domain: int) -> list[int]:
    """Change one domain's files, which are links until now. Returns the number of columns that each change reached."""
    counts = []
    lower = folder / f"wrflowinp_d{domain:02}"
    with opened(_own_copy(folder / f"wrfinput_d{domain:02}"), "r+") as file:
        for change in changes:
            field, where = FIELDS[change["field"]], _columns(file, change)
            dry, vapour = file["T"][0].astype(float), file["QVAPOR"][0].astype(float)
            before = file[field.variables[0]][0]
            for name in field.variables:
                file[name][0] = _changed(file[name][0], change, where, domain)
            if change["field"] == "soil_moisture":  # the liquid part, which may be unset or frozen
                file["SH2O"][0] = np.clip(file["SH2O"][0], 0, file["SMOIS"][0])
            if not field.surface and "THM" in file.variables:
                moist = RV_OVER_RD * getattr(file, "USE_THETA_M", 0)
                now = (file["T"][0].astype(float) + BASE_THETA) * (1 + moist * file["QVAPOR"][0].astype(float))
                file["THM"][0] = file["THM"][0] + now - (dry + BASE_THETA) * (1 + moist * vapour)
            if change["field"] == "sst" and lower.exists():
                with opened(_own_copy(lower), "r+") as updates:
                    for time in range(len(updates["SST"])):
                        updates["SST"][time] = _changed(updates["SST"][time], change, where, domain)
            counts.append(_verified(before, file[field.variables[0]][0], change, domain))
    return counts


def _own_copy(path: Path) -> Path:
    if path.is_symlink():
        original = path.resolve()
        path.unlink()
        shutil.copyfile(original, path)
    return path


def _columns(file: netCDF4.Dataset, change: Change) -> np.ndarray:
    land, lat, lon = file["LANDMASK"][0] > 0.5, file["XLAT"][0], file["XLONG"][0]
    where = {"land": land, "water": ~land}.get(change["over"], np.ones_like(land))
    if FIELDS[change["field"]].surface and "SEAICE" in file.variables:  # WRF counts sea ice as land
        where = where & (file["SEAICE"][0] <= 0)
    if change["field"] == "soil_moisture":  # glaciers hold the placeholder 1
        where = where & (file["SMOIS"][0, 0] < 1)
    if box := change["box"]:
        (south, north), (west, east) = box["lat"], box["lon"]
        where = where & (lat >= south) & (lat <= north) & ((lon - west) % 360 <= ((east - west) % 360 or 360))
    return np.asarray(where)


def _changed(values: np.ndarray, change: Change, where: np.ndarray, domain: int) -> np.ndarray:
    amount = change["amount"]
    if change["how"] == "noise":  # RandomState's stream is frozen, so a seed means the same in every NumPy
        amount = amount * np.random.RandomState([change["seed"], domain]).standard_normal(values.shape)
    return np.where(where, values * amount if change["how"] == "scale" else values + amount, values)


def _verified(before: np.ndarray, after: np.ndarray, change: Change, domain: int) -> int:
    """Read back from the file."""
    moved = after != before
    low, high = FIELDS[change["field"]].limits
    wild = moved & (before >= low) & (before <= high) & ~((after >= low) & (after <= high))
    if wild.any():
        raise Declined(
            f"The change takes {change['field']} on d{domain:02} to {after[wild][0]:.4g}, "
            f"outside what WRF can take ({low} to {high}). Use a smaller one."
        )
    return int(moved.reshape(-1, *moved.shape[-2:]).any(axis=0).sum())


def verify_output(changes: Sequence[Change], original: Path, changed: Path, output: Path) -> None:
    """Decline unless the first output is nearer to the changed input than to the original, in most changed cells.

    Not in all: WRF adjusts some cells as it starts, and a nest feeds back into its parent.
    """
    with opened(original) as old, opened(changed) as new, opened(output) as out:
        for change in changes:
            name = FIELDS[change["field"]].variables[0]
            if name not in out.variables:
                raise Declined(f"{output.name} has no {name}, so the change to {change['field']} cannot be verified.")
            before, after, found = (file[name][0].astype(float) for file in (old, new, out))
            moved = before != after
            if moved.any() and np.mean((abs(found - after) < abs(found - before))[moved]) <= 0.5:
                raise Declined(f"The change to {change['field']} is in {changed.name}, but not in {output.name}.")
