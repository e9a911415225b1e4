"""Differences between two sets of findings, values or inputs, in words."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import stdev
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...config import yamlfile
from ...runtime.core.errors import Declined, listing
from ...runtime.core.value import describe
from ...runtime.io import store
from .record import TOLERANCES

SPREADS = 3  # a simulation's rerun on another machine differs as another seed would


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
    try:
        return Tolerances.model_validate(yamlfile.load(bundle / TOLERANCES) if (bundle / TOLERANCES).exists() else {})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise Declined(f"{bundle / TOLERANCES}: {'.'.join(map(str, error['loc']))}: {error['msg']}.") from None


def keyed(findings: Any) -> dict[tuple[str, str], dict[str, Any]]:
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


def variants_as_findings(results: Any) -> list[dict[str, Any]]:
    """Turn robustness.json into findings, each labelled by its variant's choices too."""
    findings = []
    for result in results:
        for variant in result["variants"]:
            choices = {"choices": "; ".join(f"{choice}: {label}" for choice, label in variant["choices"].items())}
            findings.append(
                variant | {"name": result["name"], "labels": result["labels"] | choices, "units": result["units"]}
            )
    return findings


def _change_of_finding(
    was: dict[str, Any], now: dict[str, Any] | None, allowed: Tolerance, spread: float | None
) -> str:
    if now is None:
        return "missing now"
    if was.get("units") != now.get("units"):
        return f"the units were {was.get('units')} and are {now.get('units')}"
    # The interval of a noisy finding is noisy too, so it is not compared.
    slacks = {"value": 0.0, "low": 0, "high": 0, "n": 0} if spread is None else {"value": spread, "n": 0}
    for field, slack in slacks.items():
        if not _close(was.get(field), now.get(field), allowed, slack):
            what = "" if field == "value" else f"{field} "
            units = "" if field == "n" else f" {now['units']}"
            return f"{what}{_shown(was.get(field))} -> {_shown(now.get(field))}{units}"
    return ""


def compare_values(old: list[Path], new: list[Path], allowed: Tolerance) -> list[str]:
    """List the items of a value that differ. An item's tolerance is relative to its largest number."""
    before, after = ({describe(item.keys): item.data for item in store.read(paths)[0]} for paths in (old, new))
    differing = [f"{name} (in only one)" for name in sorted(before.keys() ^ after.keys())]
    for name in (name for name in before if name in after):
        was, now = before[name], after[name]
        if (was.sizes, was.attrs.get("units")) != (now.sizes, now.attrs.get("units")):
            differing.append(f"{name} (shape or units)")
            continue
        one, other = was.values.astype(float), now.transpose(*was.dims).values.astype(float)
        limit = allowed.absolute + allowed.relative * np.abs(one[np.isfinite(one)]).max(initial=0)
        if not np.allclose(one, other, rtol=0, atol=limit, equal_nan=True):
            largest = np.nan_to_num(np.abs(one - other)).max()
            by = f"by up to {largest:.3g} {was.attrs.get('units', '')}" if largest > limit else "in what is missing"
            differing.append(f"{name} ({by})".strip())
    return differing


def compare_inputs(old: list[dict[str, Any]], new: list[dict[str, Any]]) -> list[tuple[dict[str, Any], str]]:
    """List the inputs that are missing, new or changed."""
    counts = Counter(map(_file_name, old)) | Counter(map(_file_name, new))  # the larger of the two
    repeated = {name for name, count in counts.items() if count > 1}
    before, after = _by_name(old, repeated), _by_name(new, repeated)
    changes = [(entry, "is new") for name, entry in after.items() if name not in before]
    for name, was in before.items():
        if change := _change_of_input(was, after.get(name)):
            changes.append((was, change))
    return [
        (entry, f"{entry['path'] or entry['name']} ({listing(entry['datasets'], 3)}) {how}") for entry, how in changes
    ]


def _by_name(inputs: list[dict[str, Any]], repeated: set[str]) -> dict[str, dict[str, Any]]:
    """Index inputs by their file's name, since roots may differ, or by their path where that name is `repeated`."""
    named = {}
    for entry in inputs:
        name = _file_name(entry)
        named[(entry["path"] or entry["root"]) if name in repeated else name] = entry
    return named


def _change_of_input(was: dict[str, Any], now: dict[str, Any] | None) -> str:
    if now is None:
        return "is no longer used"
    if "bytes" not in now:
        return "is missing"
    if any(key in was and key in now and was[key] != now[key] for key in ("bytes", "sha256", "tracking_id")):
        return "has changed"
    return "" if _known_as_same(was, now) else f"is now {now['path']}, which may differ"


def compare_packages(old: dict[str, list[str]], new: dict[str, list[str]]) -> dict[str, list[str]]:
    """List, for each environment that both have, the packages whose version or build differs."""
    changes = {}
    for env in sorted(old.keys() & new.keys()):
        before, after = (dict(pin.split("=", 1) for pin in pins[env]) for pins in (old, new))
        names = [name for name in sorted({*before, *after}) if before.get(name) != after.get(name)]
        changes[env] = [f"{name} {before.get(name, 'absent')} -> {after.get(name, 'absent')}" for name in names]
    return {env: changed for env, changed in changes.items() if changed}


def _file_name(entry: dict[str, Any]) -> str:
    return Path(entry["path"] or entry["root"]).name


def _known_as_same(was: dict[str, Any], now: dict[str, Any]) -> bool:
    """Tell by content, or by the folders as far as both roots show them. Versions of a file share a name."""
    if any(key in was and key in now for key in ("sha256", "tracking_id")):
        return True
    upwards = (reversed(Path(entry["path"]).parts) for entry in (was, now))
    return all(one == other for one, other in zip(*upwards, strict=False))


def _close(was: Any, now: Any, allowed: Tolerance, slack: float) -> bool:
    if not (isinstance(was, int | float) and isinstance(now, int | float)):
        return was is None and now is None
    return math.isfinite(was) and abs(now - was) <= max(allowed.absolute + allowed.relative * abs(was), slack)


def _shown(number: Any) -> str:
    return f"{number:.9g}" if isinstance(number, float) else "no value" if number is None else str(number)


def _spreads(findings: dict[tuple[str, str], dict[str, Any]]) -> dict[tuple[str, str], float]:
    """Work out how far each finding may move: by the spread over seeds, or by its own interval over them."""
    groups: dict[str, list[tuple[str, str]]] = defaultdict(list)
    slack = {}
    for key, row in findings.items():
        if "member" in row["labels"] and row["value"] is not None:
            groups[str([key[0], {**row["labels"], "member": ""}])].append(key)
        elif "low" in row and "high" in row:
            slack[key] = (row["high"] - row["low"]) / 2 * math.sqrt(2)
    for keys in (keys for keys in groups.values() if len(keys) > 1):
        slack |= dict.fromkeys(keys, SPREADS * math.sqrt(2) * stdev(findings[key]["value"] for key in keys))
    return slack
