"""Read a treatment back from WRF's own files, to prove that it did what it says."""

from collections.abc import Sequence
from itertools import filterfalse
from pathlib import Path
from typing import Any

import numpy as np

from ....runtime.core.errors import Declined
from ....runtime.core.files import checksum
from . import air
from .fields import AIR, Change, open_raw, shown_in
from .perturb import lakes

# Of the change in theta: a share of it, plus kelvins. Pressure on high ground changes, which moves the model's levels.
SHARE_TOLERATED, KELVINS_TOLERATED = 0.2, 0.1


def is_null(change: Change) -> bool:
    """Tell a climate of 0 K, which tests the method and is meant to change nothing."""
    if change["field"] != "climate":
        return False
    return not any([change.get("sea"), change.get("soil"), *(kelvins for _, kelvins in change["air"])])


def measure_air(changes: Sequence[Change], unchanged: Path, changed: Path) -> dict[str, dict[str, float]]:
    """Measure, on each domain, what real.exe made of a changed forcing. The paths are the folders of its two runs."""
    of_air = [change for change in changes if change["field"] in AIR]
    if not of_air:
        return {}
    moves_levels = any(change["field"] == "terrain" for change in changes)
    measured = {}
    for path in sorted(changed.glob("wrfinput_d??")):
        with open_raw(unchanged / path.name) as old, open_raw(path) as new:
            before, after = _means(old), _means(new)
            pressure = old["P"][0] + old["PB"][0].astype(float)
        of_temperature = sum(air.warming(change, pressure) for change in of_air)
        wanted = np.mean(of_temperature / (pressure / 1e5) ** air.KAPPA)  # as potential temperature, which T is
        warming = after["T"] - before["T"]
        if not moves_levels and not abs(warming - wanted) <= SHARE_TOLERATED * abs(wanted) + KELVINS_TOLERATED:
            raise Declined(f"theta was to change by {wanted:+.3g} K, and in {path} it changed by {warming:+.2f} K.")
        is_changed = abs(wanted) > KELVINS_TOLERATED or any(change["field"] != "climate" for change in of_air)
        if is_changed and checksum(unchanged / "wrfbdy_d01") == checksum(changed / "wrfbdy_d01"):
            raise Declined("The change to the air is in the met_em files, but not in wrfbdy_d01.")
        measured[path.name.removeprefix("wrfinput_")] = {
            "theta": round(warming, 3),
            "water_vapour": round(after["QVAPOR"] / before["QVAPOR"] - 1, 4),
            "surface_pressure": round((after["PSFC"] - before["PSFC"]) / 100, 2),
            "skin_temperature": round(after["TSK"] - before["TSK"], 3),
        }
    return measured


def _means(file: Any) -> dict[str, float]:
    return {name: file[name][0].mean(dtype=float) for name in ("T", "QVAPOR", "PSFC", "TSK")}


def count_changed(changes: Sequence[Change], unchanged: Path, changed: Path) -> list[int]:
    """Count, for each change to the ground, the cells in which two wrfinput files differ."""
    with open_raw(unchanged) as old, open_raw(changed) as new:
        return [int((old[name][0] != new[name][0]).sum()) for name in map(shown_in, changes)]


def changes_lakes(changes: Sequence[Change], unchanged: Path, changed: Path) -> bool:
    """Tell whether a treatment of the sea also reached a lake, as it did in the runs of Earthmake 0.1.0."""
    treated = {change["field"] for change in changes if change["how"] != "noise"}
    if "sst" not in treated or any(change["field"] == "lake_temperature" for change in changes):
        return False
    for path in sorted(changed.glob("wrfinput_d??")):
        if not (path.exists() and (unchanged / path.name).exists()):  # removed to save space
            continue
        with open_raw(unchanged / path.name) as old, open_raw(path) as new:
            open_lakes = lakes(old) & (old["LANDMASK"][0] < 0.5)
            if (old["TSK"][0] != new["TSK"][0])[open_lakes].any():
                return True
    return False


def verify_output(changes: Sequence[Change], unchanged: Path, changed: Path, output: Path) -> None:
    """Decline unless the first output is nearer to the changed input than to the unchanged, in most changed cells.

    Not in all: WRF adjusts some cells as it starts, and a nest feeds back into its parent.
    """
    with open_raw(unchanged) as old, open_raw(changed) as new, open_raw(output) as out:
        for change in filterfalse(is_null, changes):
            name = shown_in(change)
            if name not in out.variables:
                raise Declined(f"{output.name} has no {name}, so the change to {change['field']} cannot be verified.")
            before, after, found = (file[name][0].astype(float) for file in (old, new, out))
            moved = before != after
            nearer = abs(found - after) < abs(found - before)
            if moved.any() and np.mean(nearer[moved]) <= 0.5:
                raise Declined(f"The change to {change['field']} is in {changed.name}, but not in {output.name}.")
