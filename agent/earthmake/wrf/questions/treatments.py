"""The treatment that a question names, confirmed against the runs that would answer it."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from ...runtime.core.errors import Declined, listing
from ...runtime.io.readers.opening import opened_netcdf
from ..data.runs import OutputRun
from ..runtime.readers.wrfout import read_times, stored

# In K for the sea, and as a share of the control's moisture for the soil.
UNCHANGED = {"sea": 0.01, "soil": 0.001}
TOLERANCE = {"sea": 0.05, "soil": 0.02}
MIN_SHARE_OF_CELLS = 0.8  # lakes, ice and soil at its limit need not follow a treatment
_ADJECTIVES = {"sea": {1: "warmer", -1: "cooler", 0: "changed"}, "soil": {1: "wetter", -1: "drier", 0: "changed"}}
# How users name their runs: for the field, for more of it, and for less.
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
        adjective = _ADJECTIVES[self.field][self.sign]
        if self.field == "sea":
            size = "" if self.size is None else f"{self.size:.3g} K "
            return f"a {size}{adjective} sea"
        size = "" if self.size is None else f"{100 * self.size:.3g}% "
        return f"{size}{adjective} soil"

    def is_met_by(self, found: "Treatment") -> bool:
        if found.field != self.field or self.sign not in (0, found.sign):
            return False
        if self.size is None:
            return True
        return found.size is not None and math.isclose(self.size, found.size, abs_tol=TOLERANCE[self.field])


def confirm(
    asked: Sequence[Treatment], control: str, names: list[str], runs: list[OutputRun], roots: Mapping[str, Path]
) -> tuple[list[str], list[str]]:
    """Keep those of the named experiments that have this treatment and no other, and give the evidence in words."""
    confirmed = []
    evidence = []
    for name in names:
        changes, is_measured = _changes(name, control, asked[0].field, runs, roots)
        if changes and all(_is_only(asked, of_run) for of_run in changes):
            confirmed.append(name)
        evidence.append(_evidence(name, control, asked[0].field, changes, is_measured))
    if not confirmed:
        raise Declined(
            f"No experiment can be confirmed to have just {listing(dict.fromkeys(map(str, asked)))}. "
            f"{' '.join(evidence)} To compare the runs as they are, leave the treatment out and name the experiment, "
            f'as in "in {names[0]} relative to {control}".'
        )
    return confirmed, evidence


def _is_only(asked: Sequence[Treatment], changes: list[Treatment]) -> bool:
    return len(changes) == 1 and all(treatment.is_met_by(changes[0]) for treatment in asked)


def _changes(
    name: str, control: str, field: str, runs: list[OutputRun], roots: Mapping[str, Path]
) -> tuple[list[list[Treatment]], bool]:
    """List how each run of an experiment differs from its control, and tell whether the files show this field."""
    controls = {(run.member, run.domain): run for run in runs if run.experiment == control}
    measured = []
    for run in runs:
        if run.experiment == name and (run.member, run.domain) in controls:
            measured.append(_measured(run, controls[run.member, run.domain], roots))
    # A name says how a run differs only from a control that is untreated, and yields to what the files show.
    named = {} if named_treatments(control) else named_treatments(name)
    changes = []
    for by_field in measured or [{}]:
        # A nest may hold no sea or no land, so a domain with no change does not speak against the others.
        if of_run := list(filter(None, (named | by_field).values())):
            changes.append(of_run)
    is_measured = bool(measured) and all(field in by_field for by_field in measured)
    return changes, is_measured


def _evidence(name: str, control: str, field: str, changes: list[list[Treatment]], is_measured: bool) -> str:
    shown = " and ".join(dict.fromkeys(map(str, chain.from_iterable(changes))))
    if is_measured:
        return f"At the first output time, {name} has {shown or 'the same sea and soil'} against {control}."
    says = f"Its name says {shown}" if shown else "Neither does its name"
    return f"The files do not show how the {field} of {name} differs. {says}."


def _measured(run: OutputRun, control: OutputRun, roots: Mapping[str, Path]) -> dict[str, Treatment | None]:
    """Measure how the run starts out against its control, for each field that both hold. None is no change."""
    if (run.period.start, run.files[0].grid) != (control.period.start, control.files[0].grid):
        return {}
    shared = run.files[0].variables & control.files[0].variables
    mask = "LANDMASK" if "LANDMASK" in shared else "XLAND"  # both are 1 on land
    sea = "TSK" if "TSK" in shared else "SST"  # WRF takes the sea's temperature from TSK
    if mask not in shared:
        return {}
    needed = shared & {mask, sea, "SMOIS", "LAKEMASK"}
    treated = _first_fields(run, needed, roots)
    plain = _first_fields(control, needed, roots)
    land = plain[mask] == 1
    found = {}
    if sea in shared:
        is_sea = ~land & (plain.get("LAKEMASK", 0) == 0)
        found["sea"] = _change("sea", (treated[sea] - plain[sea])[is_sea])
    if "SMOIS" in treated and "SMOIS" in plain and treated["SMOIS"].shape == plain["SMOIS"].shape:
        moist = land & (plain["SMOIS"] > 0)
        found["soil"] = _change("soil", treated["SMOIS"][moist] / plain["SMOIS"][moist] - 1)
    return found


def _first_fields(run: OutputRun, names: frozenset[str], roots: Mapping[str, Path]) -> dict[str, np.ndarray]:
    first = run.files[0]
    with opened_netcdf(roots[first.root] / first.path) as file:
        if read_times(file)[0].isoformat()[:16] != run.start:
            names -= {"SMOIS"}  # later on, the soil shows where it has rained
        return {name: stored(file, name, 0) for name in names}


def _change(field: str, changes: np.ndarray) -> Treatment | None:
    """Describe a change. It has a sign if nearly all changed cells share one, and a size if most do."""
    changes = changes[np.isfinite(changes)]
    changed = changes[abs(changes) > UNCHANGED[field]]
    if not changed.size:
        return None
    usual = float(np.median(changed))
    if np.mean(abs(changes - usual) <= TOLERANCE[field]) >= MIN_SHARE_OF_CELLS:
        return Treatment.by(field, usual)
    if np.mean(changed * usual > 0) >= 0.95:
        return Treatment(field, int(np.sign(usual)))
    return Treatment(field)


def named_treatments(name: str) -> dict[str, Treatment | None]:
    """Read a name such as sea-plus-2K or dry_soil. The hyphen of sst-2K is no sign."""
    found: dict[str, Treatment | None] = {}
    for field, (nouns, up, down) in _NAMES.items():
        if _has_word(name, nouns) and not _has_word(name, "no|not|without"):
            sign = _has_word(name, up) - _has_word(name, down)
            found[field] = Treatment(field, sign, _named_size(name, field) if sign else None)
    return found


def _named_size(name: str, field: str) -> float | None:
    if field == "sea":  # 2K, 1.5K or 1p5K. The end of 1_5K or 1-5K is not taken for 5 K.
        kelvins = re.search(r"(?<!\d[-_,])(?<![\d.])(\d+(?:[.p]\d+)?)[-_ ]?k(?![a-z])", name.lower())
        return float(kelvins[1].replace("p", ".")) if kelvins else None
    if _has_word(name, "half|halved"):
        return 0.5
    return 1.0 if _has_word(name, "doubled?") else None


def _has_word(name: str, words: str) -> bool:
    return bool(re.search(rf"(?<![a-z])(?:{words})(?![a-z])", name.lower().replace("+", " + ")))
