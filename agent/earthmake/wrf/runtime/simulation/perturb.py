"""Change a run's initial state: its surface, the air in a part of the domain, and a member's noise.

A field is changed in every variable that holds it, since WRF ignores some of them: it integrates THM and not T, takes
the sea's temperature from TSK and not SST, and with `sst_update` reads SST again from wrflowinp.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ....runtime.core.errors import Declined
from .fields import FIELDS, Change, applied, open_raw, private_copy, within

RV_OVER_RD = 461.6 / 287.0
BASE_THETA = 300.0
HIGHEST_SEA = 20  # m. Smoothing lifts the sea's cells along a coast, but not all of them by this much.


def apply(changes: Sequence[Change], folder: Path, domain: int) -> list[int]:
    """Change one domain's files, and return the number of columns that each change reached."""
    if not changes:
        return []
    counts = []
    lower_boundary = folder / f"wrflowinp_d{domain:02}"
    with open_raw(private_copy(folder / f"wrfinput_d{domain:02}"), "r+") as file:
        for change in changes:
            field = FIELDS[change["field"]]
            where = _columns(file, change)
            before = file[field.variables[0]][0]
            if field.surface:
                _change_surface(file, change, where, domain)
            else:
                _change_air(file, change, where, domain)
            if "SST" in field.variables and lower_boundary.exists():
                _change_updates(lower_boundary, change, where, domain)
            counts.append(_count_changed(before, file[field.variables[0]][0], change, domain))
    return counts


def lakes(file: Any) -> np.ndarray:
    """Mark the lakes. Where the land use has no class for them, they are the waters that lie wholly above the sea."""
    has_class = "LAKEMASK" in file.variables and getattr(file, "ISLAKE", 1) > 0
    if has_class:
        return np.asarray(file["LAKEMASK"][0] > 0.5)
    from scipy.ndimage import label

    water = file["LANDMASK"][0] < 0.5
    bodies = label(water, np.ones((3, 3)))[0]
    height = file["HGT"][0] if "HGT" in file.variables else 0
    seas = np.unique(bodies[water & (height < HIGHEST_SEA)])
    return np.asarray(water & ~np.isin(bodies, seas))


def _columns(file: Any, change: Change) -> np.ndarray:
    """Mark the columns to which a change applies."""
    land = file["LANDMASK"][0] > 0.5
    where = {"land": land, "water": ~land}.get(change["over"], np.ones_like(land))
    if FIELDS[change["field"]].surface and "SEAICE" in file.variables:  # WRF counts sea ice as land
        where = where & (file["SEAICE"][0] <= 0)
    if change["field"] == "sst":
        where = where & ~lakes(file)
    elif change["field"] == "lake_temperature":
        where = where & lakes(file)
    elif change["field"] == "soil_moisture":  # glaciers hold the placeholder 1
        where = where & (file["SMOIS"][0, 0] < 1)
    return np.asarray(where & within(change, file["XLAT"][0], file["XLONG"][0]))


def _change_surface(file: Any, change: Change, where: np.ndarray, domain: int) -> None:
    for name in FIELDS[change["field"]].variables:
        file[name][0] = _changed(file[name][0], change, where, domain)
    if change["field"] == "soil_moisture":  # the liquid part, which may be unset or frozen
        file["SH2O"][0] = np.clip(file["SH2O"][0], 0, file["SMOIS"][0])


def _change_updates(path: Path, change: Change, where: np.ndarray, domain: int) -> None:
    with open_raw(private_copy(path), "r+") as updates:
        for time in range(len(updates["SST"])):
            updates["SST"][time] = _changed(updates["SST"][time], change, where, domain)


def _change_air(file: Any, change: Change, where: np.ndarray, domain: int) -> None:
    (name,) = FIELDS[change["field"]].variables
    dry_before, moist_before = _thetas(file)
    file[name][0] = _changed(file[name][0], change, where, domain)
    dry, moist = _thetas(file)
    if "THM" in file.variables:
        difference = moist - moist_before if getattr(file, "USE_THETA_M", 0) else dry - dry_before
        file["THM"][0] = file["THM"][0] + difference
    if change["how"] != "noise":
        _expand_layers(file, moist / moist_before)


def _thetas(file: Any) -> tuple[np.ndarray, np.ndarray]:
    """Give the dry and the moist potential temperature."""
    dry = file["T"][0].astype(float) + BASE_THETA
    return dry, dry * (1 + RV_OVER_RD * file["QVAPOR"][0].astype(float))


def _expand_layers(file: Any, factor: np.ndarray) -> None:
    """Thicken each layer in proportion to its moist potential temperature, which keeps its pressure.

    WRF derives pressure from temperature and the layer's volume. Warmed by 2 K in the same volume, it gains 9 hPa.
    """
    thickness = np.diff(file["PH"][0].astype(float) + file["PHB"][0], axis=0)
    file["PH"][0, 1:] = file["PH"][0, 1:] + np.cumsum(thickness * (factor - 1), axis=0)


def _changed(values: np.ndarray, change: Change, where: np.ndarray, domain: int) -> np.ndarray:
    if change["how"] == "noise":  # RandomState's stream is frozen, so a seed means the same in every NumPy
        noise = np.random.RandomState([change["seed"], domain]).standard_normal(values.shape)
        return np.where(where, values + change["amount"] * noise, values)
    return np.where(where, applied(change, values), values)


def _count_changed(before: np.ndarray, after: np.ndarray, change: Change, domain: int) -> int:
    """Count the columns that changed, and decline values that WRF cannot take."""
    moved = after != before
    low, high = FIELDS[change["field"]].limits
    wild = moved & (before >= low) & (before <= high) & ~((after >= low) & (after <= high))
    if wild.any():
        raise Declined(
            f"The change takes {change['field']} on d{domain:02} to {after[wild][0]:.4g}, "
            f"outside what WRF can take ({low} to {high}). Use a smaller one."
        )
    return int(moved.reshape(-1, *moved.shape[-2:]).any(axis=0).sum())
