"""A pair of namelists as the entries of a plan. What no key of a plan covers goes under `namelist`, so none is lost."""

import math
import re
import warnings
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction
from io import StringIO
from pathlib import Path
from typing import Any

import f90nml

from ...config.yamlfile import read_text
from ...runtime.core.errors import Declined, listing
from ..data.cases import NAMELISTS
from ..runtime.simulation.dates import DATE_UNITS
from . import physics
from .geometry import DEGREE, PER_DOMAIN
from .namelists import Groups, derived_from, usual_entries
from .schema import MAX_DOMAINS, per_domain, values_of

RUN_UNITS = ("days", "hours", "minutes", "seconds")


@dataclass
class Imported:
    entries: dict[str, Any]
    resolved: dict[str, list[str]] = field(default_factory=dict)  # where the files differ and one rules, by plan key
    conflicts: dict[str, list[str]] = field(default_factory=dict)  # what only the user can decide, by plan key


def read_namelist(path: Path) -> Groups:
    groups: Groups = {}
    for group, entries in _parse(path).items():
        if group in groups:
            raise Declined(f"{path} has the group &{group} twice, and WRF would read only the first.")
        for name, value in entries.items():
            if not _is_plain(value):
                raise Declined(f"{path}: {name} is a complex number or has parts (%), and WRF has no such entry.")
        # f90nml's names are of a subclass of str, which YAML cannot write.
        groups[f"{group}"] = {f"{name}": value for name, value in entries.items()}
    return groups


def _parse(path: Path) -> f90nml.Namelist:
    text = read_text(path)
    code = re.sub(r"""!.*|'.*?'|".*?\"""", "", text)  # without comments and quotes
    # The parser lays out each repeat and each index in memory.
    if huge := re.search(r"\d{5,}\s*\*|\([\d\s,:+-]*\d{5}", code):
        raise Declined(f"{path} has a repeat count or an index that is far too large: {huge[0][:20]}")
    parser = f90nml.Parser()
    parser.global_start_index = 1  # e_we(2) = 91 is the second value
    try:
        with warnings.catch_warnings(), redirect_stdout(StringIO()):
            warnings.simplefilter("error")  # f90nml only warns where it drops a value
            return parser.reads(text + "\n")
    except (ValueError, AssertionError, IndexError, TypeError, StopIteration, UserWarning) as error:
        raise Declined(f"{path} is not a Fortran namelist: {error or 'a quote or a group is not closed'}.") from None


def _is_plain(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_plain, value))
    return isinstance(value, int | float | str | None)


def import_namelists(folder: Path) -> Imported:
    wps, wrf = (read_namelist(folder / name) for name in NAMELISTS)
    try:
        return _Importer(wps | wrf).run()
    except KeyError as absent:
        raise Declined(f"The namelists in {folder} lack {absent.args[0]}.") from None
    except (ValueError, TypeError, ArithmeticError, IndexError, AttributeError) as error:
        raise Declined(f"The namelists in {folder} hold a date or a number that cannot be used: {error}.") from None


class _Importer:
    """It reads both namelists at once. An entry that is missing and has no `usual` value raises a KeyError."""

    def __init__(self, groups: Groups) -> None:
        self.groups = groups
        self.result = Imported({})
        self.count = int(self.first("domains", "max_dom", 1))
        if not all(1 <= self.first(group, "max_dom", 1) <= MAX_DOMAINS for group in ("domains", "share")):
            raise ValueError(f"max_dom must be from 1 to {MAX_DOMAINS}")

    def run(self) -> Imported:
        top = self.first("domains", "p_top_requested", 5000)
        levels = self.each("domains", "e_vert", 31)
        if len(set(levels)) > 1:
            self.conflict("levels", f"e_vert is {listing(levels)}. All domains must have the same levels.")
        step = self.first("domains", "time_step")
        step += Fraction(
            self.first("domains", "time_step_fract_num", 0), self.first("domains", "time_step_fract_den", 1)
        )
        self.result.entries = {
            "period": self.period(),
            "interval": self.interval(),
            "domains": self.domains(),
            "projection": self.projection(),
            "levels": levels[0],
            "top": f"{top / 100:.10g} hPa",
            "time_step": f"{float(step):.10g} s",
            "output_every": _one_or_each(self.output()),
            "physics": self.physics(),
            "namelist": self.rest(),
        }
        return self.result

    def values(self, group: str, name: str) -> list[Any]:
        given = self.groups.get(group, {}).get(name)
        return [] if given is None else values_of(given)

    def each(self, group: str, name: str, usual: Any = None, count: int | None = None) -> list[Any]:
        """Read an entry on every domain, or on the first `count`."""
        values = per_domain(self.values(group, name), min(count or self.count, self.count), usual)
        if None in values:
            domain = f" for d{values.index(None) + 1:02}" if self.count > 1 else ""
            raise KeyError(f"{name} in &{group}{domain}")
        return values

    def first(self, group: str, name: str, usual: Any = None) -> Any:
        if values := self.values(group, name):
            return values[0]
        if usual is None:
            raise KeyError(f"{name} in &{group}")
        return usual

    def conflict(self, key: str, text: str) -> None:
        self.result.conflicts.setdefault(key, []).append(text)

    def resolve(self, key: str, text: str) -> None:
        self.result.resolved.setdefault(key, []).append(text)

    def dates(self, group: str, which: str, count: int) -> list[datetime]:
        if self.values(group, f"{which}_date"):
            return [datetime.fromisoformat(text.strip()) for text in self.each(group, f"{which}_date", count=count)]
        parts = []
        for unit in DATE_UNITS:
            usual = 0 if unit in ("hour", "minute", "second") else None
            parts.append(self.each(group, f"{which}_{unit}", usual, count))
        return [datetime(*numbers) for numbers in zip(*parts, strict=True)]

    def period(self) -> str:
        start, *nest_starts = self.dates("time_control", "start", self.count)
        end, *nest_ends = self.dates("time_control", "end", self.count)
        length = {unit: self.first("time_control", f"run_{unit}", 0) for unit in RUN_UNITS}
        last = start + timedelta(**length) if any(length.values()) else end  # run_* rules in wrf.exe
        if set(nest_starts) - {start} or any(nest_end < min(end, last) for nest_end in nest_ends):
            self.conflict("period", "A nest starts later or ends earlier than its parent. All must share one period.")
        period = _period(start, last)
        if last != end:
            self.resolve("period", f"In namelist.input, run_* and end_* disagree. As in wrf.exe, {period} is run.")
        other = _period(self.dates("share", "start", 1)[0], self.dates("share", "end", 1)[0])
        if other != period:
            self.resolve("period", f"namelist.wps covers {other}, and namelist.input {period}, which is used for both.")
        return period

    def interval(self) -> str:
        wps = self.first("share", "interval_seconds")
        wrf = self.first("time_control", "interval_seconds", wps)
        if wrf != wps:
            self.resolve(
                "interval", f"interval_seconds is {wps} in namelist.wps and {wrf} in namelist.input, which rules."
            )
        return _duration(wrf)

    def domains(self) -> list[dict[str, Any]]:
        columns = self.sizes()
        centre = {"lat": self.first("geogrid", "ref_lat"), "lon": self.first("geogrid", "ref_lon")}
        dx, dy = self.spacing("dx", columns), self.spacing("dy", columns)
        outer = {"centre": centre, "dx": dx}
        if dy != dx:
            outer["dy"] = dy
        domains: list[dict[str, Any]] = []
        for parent, ratio, i, j, e_we, e_sn in zip(*columns.values(), strict=True):
            place = {"parent": parent, "ratio": ratio, "start": [i, j]} if domains else outer
            domains.append(place | {"cells": [e_we - 1, e_sn - 1]})
        return domains

    def sizes(self) -> dict[str, list[Any]]:
        """Read the entries that size and place each domain, and compare the two files."""
        made = self.first("share", "max_dom", 1)
        if made != self.count:
            text = f"max_dom is {made} in namelist.wps and {self.count} in namelist.input"
            if made > self.count:
                self.resolve("domains", f"{text}, which rules.")
            else:
                self.conflict("domains", f"{text}.")
        columns = {}
        for name in PER_DOMAIN:
            is_size = name in ("e_we", "e_sn")
            usual = None if is_size else 1
            first = 0 if is_size else 1  # parent, ratio and start mean nothing on the outer domain
            columns[name] = self.each("domains", name, usual)
            wps = self.each("geogrid", name, usual, made)
            if wps[first:] != columns[name][first : len(wps)]:
                both = f"{listing(wps)} in namelist.wps and {listing(columns[name])} in namelist.input"
                self.conflict("domains", f"{name} is {both}.")
        return columns

    def spacing(self, name: str, columns: dict[str, list[Any]]) -> str:
        """Read the outer domain's dx or dy, and compare what follows for each domain with namelist.input."""
        in_degrees = str(self.first("geogrid", "map_proj", "lambert")).lower() == "lat-lon"
        given = self.first("geogrid", name)
        metres = [given * (DEGREE if in_degrees else 1)]
        for parent, ratio in zip(columns["parent_id"][1:], columns["parent_grid_ratio"][1:], strict=True):
            metres.append(metres[parent - 1] / ratio)
        stated = self.values("domains", name)[: self.count]
        pairs = zip(stated, metres, strict=False)  # namelist.input may leave out those of the nests
        if any(of_wrf and not math.isclose(of_wrf, of_wps, rel_tol=1e-3) for of_wrf, of_wps in pairs):
            derived = listing(f"{length:g}" for length in metres)
            self.conflict("domains", f"{name} is {derived} m by namelist.wps and {listing(stated)} in namelist.input.")
        if in_degrees:
            return f"{given:.10g} degrees"
        return f"{given / 1000:.10g} km"

    def projection(self) -> dict[str, Any]:
        names = [name for name in ("truelat1", "truelat2", "stand_lon") if self.values("geogrid", name)]
        kind = str(self.first("geogrid", "map_proj", "lambert")).lower()
        return {"name": kind} | {name: self.first("geogrid", name) for name in names}

    def output(self) -> list[str]:
        """Give the time between each domain's outputs. The entries for days, hours, minutes and seconds add up."""
        parts = [self.each("time_control", f"history_interval{end}", 0) for end in ("_d", "_h", "_m", "", "_s")]
        intervals = []
        for days, hours, minutes, plain, seconds in zip(*parts, strict=True):
            # history_interval is another name for history_interval_m.
            total = 86400 * days + 3600 * hours + 60 * (minutes or plain) + seconds
            intervals.append(_duration(total) if total else "never")
        return intervals

    def physics(self) -> dict[str, Any]:
        chosen = {}
        if suite := self.first("physics", "physics_suite", ""):
            chosen["suite"] = suite
        for kind, entry in physics.ENTRIES.items():
            values = self.each("physics", entry, -1)
            if set(values) == {-1}:  # left to the suite
                continue
            if kind == "microphysics" and -1 not in values and len(set(values)) > 1:
                self.resolve("physics", f"mp_physics is {listing(values)}. WRF uses the innermost on all domains.")
                values = values[-1:]
            chosen[kind] = _one_or_each([physics.name(kind, value) for value in values])
        return chosen

    def rest(self) -> Groups:
        """Give the entries that no key covers. Null keeps a plan's defaults from those that the files leave to WRF."""
        ratios = [1, *self.each("domains", "parent_grid_ratio", 1)[1:]]
        rest: Groups = {group: dict.fromkeys(entries) for group, entries in usual_entries(ratios, 0).items()}
        for group, entries in self.groups.items():
            for name, value in entries.items():
                if not derived_from(name):
                    rest.setdefault(group, {})[name] = value
        return rest


def _one_or_each(values: list[Any]) -> Any:
    return values[0] if len(set(values)) == 1 else values


def _duration(seconds: int) -> str:
    if seconds % 1:
        raise ValueError(f"{seconds} s is not a whole number of seconds")
    if seconds % 3600 == 0:
        return f"{seconds // 3600} h"
    if seconds % 60 == 0:
        return f"{seconds // 60} min"
    return f"{seconds} s"


def _period(start: datetime, end: datetime) -> str:
    return "/".join(moment.isoformat().removesuffix(":00").removesuffix(":00") for moment in (start, end))
