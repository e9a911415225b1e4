"""Read a treatment back from WRF's own files, to prove that it did what it says."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ....runtime.core.errors import Declined
from ....runtime.core.files import checksum
from .fields import FIELDS, Change, open_raw
from .perturb import lakes

# Of the change in theta: a share of it, plus kelvins. Pressure on high ground changes, which moves the model's levels.
THETA_TOLERANCE = (0.2, 0.1)


def measure_air(changes: Sequence[Change], unchanged: Path, changed: Path) -> dict[str, dict[str, float]]:
    """Measure, on each domain, what real.exe made of a changed forcing. The paths are the folders of its two runs."""
    if checksum(unchanged / "wrfbdy_d01") == checksum(changed / "wrfbdy_d01"):
        raise Declined("The change to the air is in the met_em files, but not in wrfbdy_d01.")
    wanted = sum(change["amount"] for change in changes if change["field"] == "theta")
    measured = {}
    for path in sorted(changed.glob("wrfinput_d??")):
        with open_raw(unchanged / path.name) as old, open_raw(path) as new:
            before, after = (
                {name: file[name][0].mean(dtype=float) for name in ("T", "QVAPOR", "PSFC")} for file in (old, new)
            )
        warming = after["T"] - before["T"]
        if not abs(warming - wanted) <= THETA_TOLERANCE[0] * abs(wanted) + THETA_TOLERANCE[1]:
            raise Declined(f"theta was to change by {wanted:+g} K, and in {path} it changed by {warming:+.2f} K.")
        measured[path.name.removeprefix("wrfinput_")] = {
            "theta": round(warming, 3),
            "water_vapour": round(after["QVAPOR"] / before["QVAPOR"] - 1, 4),
            "surface_pressure": round((after["PSFC"] - before["PSFC"]) / 100, 2),
        }
    return measured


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
        for change in changes:
            name = FIELDS[change["field"]].variables[0]
            if name not in out.variables:
                raise Declined(f"{output.name} has no {name}, so the change to {change['field']} cannot be verified.")
            before, after, found = (file[name][0].astype(float) for file in (old, new, out))
            moved = before != after
            nearer = abs(found - after) < abs(found - before)
            if moved.any() and np.mean(nearer[moved]) <= 0.5:
                raise Declined(f"The change to {change['field']} is in {changed.name}, but not in {output.name}.")
