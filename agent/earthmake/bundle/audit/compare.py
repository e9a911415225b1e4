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
    """Findings by name and labels."""
    try:
        return {(row["name"], " ".join(map(str, row["labels"].values()))): row for row in findings}
    except (TypeError, KeyError, AttributeError):
        raise Declined("A findings.json is not a list of findings with names and labels.") from None


def compare_findings(old: Any, new: Any, tolerances: Tolerances, noisy: bool = False) -> list[Moved]:
    """With `noisy`, a finding may move within the spread over its members."""
    before, after = keyed(old), keyed(new)
    slack = _spreads(before) if noisy else {}
    moved = [Moved(*key, "missing before") for key in after if key not in before]
    for key, was in before.items():
        now, allowed = after.get(key), tolerances.of(key[0])
        if now is None:
            moved.append(Moved(*key, "missing now"))
        elif was.get("units") != now.get("units"):
            moved.append(Moved(*key, f"the units were {was.get('units')} and are {now.get('units')}"))
        else:
            for field in ("value", "n") if key in slack else ("value", "low", "high", "n"):
                if not _close(was.get(field), now.get(field), allowed, slack.get(key, 0) if field == "value" else 0):
                    what = "" if field == "value" else f"{field} "
                    moved.append(
                        Moved(*key, f"{what}{_shown(was.get(field))} -> {_shown(now.get(field))} {now['units']}")
                    )
                    break
    return moved


def compare_values(old: list[Path], new: list[Path], allowed: Tolerance) -> list[str]:
    """The items of a value that differ. An item's tolerance is relative to its largest number."""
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
    """The inputs that are missing, new or changed. Roots may differ, so a file goes by its name if that is unique."""
    shared = {name for entries in (old, new) for name, n in Counter(map(_file_name, entries)).items() if n > 1}
    before, after = (
        {(entry["path"] or entry["root"]) if _file_name(entry) in shared else _file_name(entry): entry for entry in own}
        for own in (old, new)
    )
    changes = [(entry, "is new") for path, entry in after.items() if path not in before]
    for path, was in before.items():
        now = after.get(path)
        if now is None:
            changes.append((was, "is no longer used"))
        elif "bytes" not in now:
            changes.append((was, "is missing"))
        elif any(key in was and key in now and was[key] != now[key] for key in ("bytes", "sha256", "tracking_id")):
            changes.append((was, "has changed"))
        elif not _known_as_same(was, now):
            changes.append((was, f"is now {now['path']}, which may differ"))
    return [
        (entry, f"{entry['path'] or entry['name']} ({listing(entry['datasets'], 3)}) {how}") for entry, how in changes
    ]


def compare_packages(old: dict[str, list[str]], new: dict[str, list[str]]) -> dict[str, list[str]]:
    """For each environment that both have, the packages whose version or build differs."""
    changes = {}
    for env in sorted(old.keys() & new.keys()):
        before, after = (dict(pin.split("=", 1) for pin in pins[env]) for pins in (old, new))
        names = [name for name in sorted({*before, *after}) if before.get(name) != after.get(name)]
        changes[env] = [f"{name} {before.get(name, 'absent')} -> {after.get(name, 'absent')}" for name in names]
    return {env: changed for env, changed in changes.items() if changed}


def _file_name(entry: dict[str, Any]) -> str:
    return Path(entry["path"] or entry["root"]).name


def _known_as_same(was: dict[str, Any], now: dict[str, Any]) -> bool:
    """By its content, or by its folders as far as both roots show them. Versions of a file share a name."""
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
    """How far each finding may move: by the spread over seeds, or by its own interval where that is over seeds."""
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
