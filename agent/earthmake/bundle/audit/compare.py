"""Differences between two sets of findings, values or inputs, in words."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import stdev
from typing import Any

import numpy as np
import xarray as xr
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...config import yamlfile
from ...runtime.core.errors import Declined, listing
from ...runtime.core.value import describe
from ...runtime.io import store
from .record import TOLERANCES

# A simulation's rerun on another machine differs as another seed would, so it may move by so many standard deviations.
SPREADS = 3
Row = dict[str, Any]  # of findings.json
Key = tuple[str, str]  # a finding's name and labels
Input = dict[str, Any]  # as record.py describes a raw file


class Tolerance(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    relative: float = Field(default=1e-6, ge=0)
    absolute: float = Field(default=0, ge=0)


class Tolerances(Tolerance):
    steps: dict[str, Tolerance] = {}

    def of(self, step: str) -> Tolerance:
        return self.steps.get(step, self)


@dataclass(frozen=True)
class Moved:
    name: str
    labels: str
    text: str

    def __str__(self) -> str:
        return f"{self.name} {self.labels}".strip() + f": {self.text}"


def read_tolerances(bundle: Path) -> Tolerances:
    path = bundle / TOLERANCES
    if not path.exists():
        return Tolerances()
    try:
        return Tolerances.model_validate(yamlfile.load(path))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise Declined(f"{path}: {'.'.join(map(str, error['loc']))}: {error['msg']}.") from None


def keyed(findings: Any) -> dict[Key, Row]:
    """Index findings by name and labels."""
    try:
        return {(row["name"], " ".join(map(str, row["labels"].values()))): row for row in findings}
    except (TypeError, KeyError, AttributeError):
        raise Declined("A findings.json is not a list of findings with names and labels.") from None


def compare_findings(old: Any, new: Any, tolerances: Tolerances, noisy: bool = False) -> list[Moved]:
    """List the findings that differ. With `noisy`, one may move within the spread over its members."""
    before, after = keyed(old), keyed(new)
    spreads = _spreads(before) if noisy else {}
    moved = [Moved(*key, "missing before") for key in after if key not in before]
    for key, was in before.items():
        if change := _change_of_finding(was, after.get(key), tolerances.of(key[0]), spreads.get(key)):
            moved.append(Moved(*key, change))
    return moved


def variants_as_findings(results: Any) -> list[Row]:
    """Turn robustness.json into findings, each labelled by its variant's choices too."""
    findings = []
    for result in results:
        for variant in result["variants"]:
            choices = "; ".join(f"{choice}: {label}" for choice, label in variant["choices"].items())
            labels = result["labels"] | {"choices": choices}
            findings.append(variant | {"name": result["name"], "labels": labels, "units": result["units"]})
    return findings


def _change_of_finding(was: Row, now: Row | None, allowed: Tolerance, spread: float | None) -> str:
    """Describe the first of a finding's numbers that has moved too far, if any has."""
    if now is None:
        return "missing now"
    if was.get("units") != now.get("units"):
        return f"the units were {was.get('units')} and are {now.get('units')}"
    slacks = {"value": 0.0, "low": 0, "high": 0, "n": 0}
    if spread is not None:  # the interval of a noisy finding is noisy too, so it is not compared
        slacks = {"value": spread, "n": 0}
    for field, slack in slacks.items():
        if _close(was.get(field), now.get(field), allowed, slack):
            continue
        change = f"{_shown(was.get(field))} -> {_shown(now.get(field))}"
        if field != "n":
            change += f" {now['units']}"
        return change if field == "value" else f"{field} {change}"
    return ""


def compare_values(old: list[Path], new: list[Path], allowed: Tolerance) -> list[str]:
    """List the items of a value that differ."""
    before, after = _read_items(old), _read_items(new)
    differing = [f"{name} (in only one)" for name in sorted(before.keys() ^ after.keys())]
    for name, was in before.items():
        if name in after and (change := _change_of_item(was, after[name], allowed)):
            differing.append(f"{name} ({change})".strip())
    return differing


def _read_items(paths: list[Path]) -> dict[str, xr.DataArray]:
    value, _ = store.read(paths)
    return {describe(item.keys): item.data for item in value}


def _change_of_item(was: xr.DataArray, now: xr.DataArray, allowed: Tolerance) -> str:
    if was.sizes != now.sizes or was.attrs.get("units") != now.attrs.get("units"):
        return "shape or units"
    old = was.values.astype(float)
    new = now.transpose(*was.dims).values.astype(float)
    # It is relative to the item's largest number, or a cell near zero would fail on rounding alone.
    limit = allowed.absolute + allowed.relative * np.abs(old[np.isfinite(old)]).max(initial=0)
    if np.allclose(old, new, rtol=0, atol=limit, equal_nan=True):
        return ""
    largest = np.nan_to_num(np.abs(old - new)).max()
    if largest > limit:
        return f"by up to {largest:.3g} {was.attrs.get('units', '')}"
    return "in what is missing"


def compare_inputs(old: list[Input], new: list[Input]) -> list[tuple[Input, str]]:
    """List the inputs that are missing, new or changed, each with a sentence that says so."""
    counts = Counter(map(_file_name, old)) | Counter(map(_file_name, new))  # the larger of the two
    repeated = {name for name, count in counts.items() if count > 1}
    before, after = _by_name(old, repeated), _by_name(new, repeated)
    changes = []
    for name, entry in after.items():
        if name not in before:
            changes.append((entry, f"{_in_words(entry)} is new"))
    for name, entry in before.items():
        if change := _change_of_input(entry, after.get(name)):
            changes.append((entry, f"{_in_words(entry)} {change}"))
    return changes


def _in_words(entry: Input) -> str:
    return f"{entry['path'] or entry['name']} ({listing(entry['datasets'], 3)})"


def _by_name(inputs: list[Input], repeated: set[str]) -> dict[str, Input]:
    """Index inputs by their file's name, since roots may differ, or by their path where that name is `repeated`."""
    named = {}
    for entry in inputs:
        name = _file_name(entry)
        if name in repeated:
            name = entry["path"] or entry["root"]
        named[name] = entry
    return named


def _change_of_input(was: Input, now: Input | None) -> str:
    if now is None:
        return "is no longer used"
    if "bytes" not in now:
        return "is missing"
    comparable = {"bytes", "sha256", "tracking_id"}.intersection(was, now)
    if any(was[key] != now[key] for key in comparable):
        return "has changed"
    # The versions of a file share their name, and often their size. Without its content, only its folders tell.
    if comparable <= {"bytes"} and not _in_same_folders(was, now):
        return f"is now {now['path']}, which may differ"
    return ""


def compare_packages(old: dict[str, list[str]], new: dict[str, list[str]]) -> dict[str, list[str]]:
    """List, for each environment that both have, the packages whose version or build differs."""
    changes: dict[str, list[str]] = {}
    for env in sorted(old.keys() & new.keys()):
        before = dict(pin.split("=", 1) for pin in old[env])
        after = dict(pin.split("=", 1) for pin in new[env])
        for name in sorted({*before, *after}):
            was, now = before.get(name, "absent"), after.get(name, "absent")
            if was != now:
                changes.setdefault(env, []).append(f"{name} {was} -> {now}")
    return changes


def _file_name(entry: Input) -> str:
    return Path(entry["path"] or entry["root"]).name


def _in_same_folders(was: Input, now: Input) -> bool:
    """Tell whether two paths end alike, as far up as both their roots show them."""
    upwards = zip(reversed(Path(was["path"]).parts), reversed(Path(now["path"]).parts), strict=False)
    return all(one == other for one, other in upwards)


def _close(was: Any, now: Any, allowed: Tolerance, slack: float) -> bool:
    if not (isinstance(was, int | float) and isinstance(now, int | float)):
        return was is None and now is None
    return math.isfinite(was) and abs(now - was) <= max(allowed.absolute + allowed.relative * abs(was), slack)


def _shown(number: Any) -> str:
    if number is None:
        return "no value"
    return f"{number:.9g}" if isinstance(number, float) else str(number)


def _spreads(findings: dict[Key, Row]) -> dict[Key, float]:
    """Work out how far each finding may move: by the spread over seeds, or by its own interval over them.

    The difference of two independent runs scatters √2 times as much as one.
    """
    members: dict[str, list[Key]] = defaultdict(list)
    slack = {}
    for key, row in findings.items():
        if "member" in row["labels"] and row["value"] is not None:
            without_member = str([row["name"], row["labels"] | {"member": ""}])
            members[without_member].append(key)
        elif "low" in row and "high" in row:
            slack[key] = (row["high"] - row["low"]) / 2 * math.sqrt(2)
    for keys in members.values():
        if len(keys) > 1:
            deviation = stdev(findings[key]["value"] for key in keys)
            slack |= dict.fromkeys(keys, SPREADS * math.sqrt(2) * deviation)
    return slack
