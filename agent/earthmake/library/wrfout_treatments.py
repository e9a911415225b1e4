"""The treatment that a question names, confirmed against the runs that would answer it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..runtime.core.errors import Declined, listing
from ..runtime.io.readers.opening import opened_netcdf
from ..wrf.data.runs import OutputRun
from ..wrf.runtime.readers.wrfout import read_times, stored

# In K for the sea, and as a share of the control's moisture for the soil.
UNCHANGED = {"sea": 0.01, "soil": 0.001}
TOLERANCE = {"sea": 0.05, "soil": 0.02}
MOST_CELLS = 0.8  # lakes, ice and soil at its limit need not follow a treatment
_NAMES = {
    "sea": ("sea|ssts?|ocean", r"warm(?:er|ed)?|plus|\+", "cool(?:er|ed)?|cold(?:er)?|minus"),
    "soil": ("soil|smois", "wet(?:ter)?|doubled?", "dry|drier|half|halved"),
}


@dataclass(frozen=True)
class Treatment:
    field: str  # sea or soil
    sign: int = 0  # 0 for either way
    size: float | None = None  # in K, or as a share of the moisture

    @classmethod
    def by(cls, field: str, change: float) -> "Treatment":
        return cls(field, int(np.sign(change)), abs(change))

    def __str__(self) -> str:
        if self.field == "sea":
            size = "" if self.size is None else f"{self.size:.3g} K "
            return f"a {size}{('changed', 'warmer', 'cooler')[self.sign]} sea"
        size = "" if self.size is None else f"{100 * self.size:.3g}% "
        return f"{size}{('changed', 'wetter', 'drier')[self.sign]} soil"

    def is_met_by(self, found: "Treatment") -> bool:
        if found.field != self.field or self.sign not in (0, found.sign):
            return False
        return self.size is None or (
            found.size is not None and math.isclose(self.size, found.size, abs_tol=TOLERANCE[self.field])
        )


def confirm(
    asked: list[Treatment], control: str, names: list[str], runs: list[OutputRun], roots: Mapping[str, Path]
) -> tuple[list[str], list[str]]:
    """Those of the named experiments that have this treatment and no other, and the evidence in words."""
    controls = {(run.member, run.domain): run for run in runs if run.experiment == control}
    confirmed, evidence = [], []
    for name in names:
        pairs = [(run, controls.get((run.member, run.domain))) for run in runs if run.experiment == name]
        measured = [_measured(run, other, roots) for run, other in pairs if other] or [{}]
        named = {} if named_treatments(control) else named_treatments(name)
        found = [[change for change in (named | own).values() if change] for own in measured]
        # A nest may hold no sea or no land, so a domain with no change does not speak against the others.
        changed = [changes for changes in found if changes]
        if changed and all(len(own) == 1 and all(one.is_met_by(own[0]) for one in asked) for own in changed):
            confirmed.append(name)
        shown = " and ".join(dict.fromkeys(str(change) for changes in changed for change in changes))
        if all(asked[0].field in own for own in measured):
            shown = shown or "the same sea and soil"
            evidence.append(f"At the first output time, {name} has {shown} against {control}.")
        else:
            says = f"Its name says {shown}" if shown else "Neither does its name"
            evidence.append(f"The files do not show how the {asked[0].field} of {name} differs. {says}.")
    if not confirmed:
        raise Declined(
            f"No experiment can be confirmed to have just {listing(dict.fromkeys(map(str, asked)))}. "
            f"{' '.join(evidence)} To compare the runs as they are, leave the treatment out and name the experiment, "
            f'as in "in {names[0]} relative to {control}".'
        )
    return confirmed, evidence


def _measured(run: OutputRun, control: OutputRun, roots: Mapping[str, Path]) -> dict[str, Treatment | None]:
    """How the run starts out against its control, for each field that both hold. None is no change."""
    if (run.period.start, run.files[0].grid) != (control.period.start, control.files[0].grid):
        return {}
    held = run.files[0].variables & control.files[0].variables
    mask, sea = (next((n for n in pair if n in held), "") for pair in (("LANDMASK", "XLAND"), ("TSK", "SST")))
    if not mask:
        return {}
    ours, theirs = (_first(one, held & {mask, sea, "SMOIS"}, roots) for one in (run, control))
    land, found = theirs[mask] == 1, {}
    if sea:
        found["sea"] = _change("sea", (ours[sea] - theirs[sea])[~land])
    if "SMOIS" in ours and "SMOIS" in theirs and ours["SMOIS"].shape == theirs["SMOIS"].shape:
        moist = land & (theirs["SMOIS"] > 0)
        found["soil"] = _change("soil", ours["SMOIS"][moist] / theirs["SMOIS"][moist] - 1)
    return found


def _first(run: OutputRun, names: frozenset[str], roots: Mapping[str, Path]) -> dict[str, np.ndarray]:
    first = run.files[0]
    with opened_netcdf(roots[first.root] / first.path) as file:
        if read_times(file)[0].isoformat()[:16] != first.start[:16].replace("_", "T"):
            names -= {"SMOIS"}  # later on, the soil shows where it has rained
        return {name: stored(file, name, 0) for name in names}


def _change(field: str, changes: np.ndarray) -> Treatment | None:
    """It has a sign if nearly all changed cells share one, and a size if most cells changed by that much."""
    changes = changes[np.isfinite(changes)]
    changed = changes[abs(changes) > UNCHANGED[field]]
    if not changed.size:
        return None
    usual = float(np.median(changed))
    if np.mean(abs(changes - usual) <= TOLERANCE[field]) >= MOST_CELLS:
        return Treatment.by(field, usual)
    return Treatment(field, int(np.sign(usual)) if np.mean(changed * usual > 0) >= 0.95 else 0)


def named_treatments(name: str) -> dict[str, Treatment | None]:
    """What a name such as sea-plus-2K or dry_soil says. The hyphen of sst-2K is no sign."""

    def has(pattern: str) -> bool:
        return bool(re.search(rf"(?<![a-z])(?:{pattern})(?![a-z])", name.lower().replace("+", " + ")))

    found: dict[str, Treatment | None] = {}
    for field, (nouns, up, down) in _NAMES.items():
        if has(nouns) and not has("no|not|without"):
            sign, size = has(up) - has(down), None
            if field == "soil":
                size = 0.5 if has("half|halved") else 1.0 if has("doubled?") else None
            elif kelvin := re.search(r"(?<!\d[-_,])(?<![\d.])(\d+(?:[.p]\d+)?)[-_ ]?k(?![a-z])", name.lower()):
                size = float(kelvin[1].replace("p", "."))
            found[field] = Treatment(field, sign, size if sign else None)
    return found
