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
from ..runtime.simulation.stages import DATE_UNITS
from . import physics
from .geometry import DEGREE, PER_DOMAIN
from .namelists import Groups, derived_from, usual_entries
from .schema import MAX_DOMAINS, values_of


@dataclass
class Imported:
    entries: dict[str, Any]
    resolved: dict[str, list[str]] = field(default_factory=dict)  # where the files differ and one rules, by plan key
    conflicts: dict[str, list[str]] = field(default_factory=dict)  # what only the user can decide, by plan key


def read_namelist(path: Path) -> Groups:
    text, parser = read_text(path), f90nml.Parser()
    # The parser lays out each repeat and each index in memory.
    if huge := re.search(r"\d{5,}\s*\*|\([\d\s,:+-]*\d{5}", re.sub(r"""!.*|'.*?'|".*?\"""", "", text)):
        raise Declined(f"{path} has a repeat count or an index that is far too large: {huge[0][:20]}")
    parser.global_start_index = 1  # e_we(2) = 91 is the second value
    try:
        with warnings.catch_warnings(), redirect_stdout(StringIO()):
            warnings.simplefilter("error")  # f90nml only warns where it drops a value
            namelist = parser.reads(text + "\n")
    except (ValueError, AssertionError, IndexError, TypeError, StopIteration, UserWarning) as error:
        raise Declined(f"{path} is not a Fortran namelist: {error or 'a quote or a group is not closed'}.") from None
    names = [name for name, _ in namelist.items()]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise Declined(f"{path} has the group &{listing(twice)} twice, and WRF would read only the first.")
    if strange := [name for group in namelist.values() for name, value in group.items() if not _is_plain(value)]:
        raise Declined(f"{path}: {strange[0]} is a complex number or has parts (%), and WRF has no such entry.")
    return {f"{group}": {f"{name}": value for name, value in entries.items()} for group, entries in namelist.items()}


def _is_plain(value: Any) -> bool:
    return all(map(_is_plain, value)) if isinstance(value, list) else isinstance(value, int | float | str | None)


def import_namelists(folder: Path) -> Imported:
    wps, wrf = (read_namelist(folder / name) for name in NAMELISTS)
    try:
        return _Importer(wps | wrf).run()
    except KeyError as absent:
        raise Declined(f"The namelists in {folder} lack {absent.args[0]}.") from None
    except (ValueError, TypeError, ArithmeticError, IndexError, AttributeError) as error:
        raise Declined(f"The namelists in {folder} hold a date or a number that cannot be used: {error}.") from None


class _Importer:
    def __init__(self, groups: Groups) -> None:
        self.groups, self.result = groups, Imported({})
        self.count = int(self.first("domains", "max_dom", 1))
        if not all(1 <= self.first(group, "max_dom", 1) <= MAX_DOMAINS for group in ("domains", "share")):
            raise ValueError(f"max_dom must be from 1 to {MAX_DOMAINS}")

    def run(self) -> Imported:
        top, levels = self.first("domains", "p_top_requested", 5000), self.each("domains", "e_vert", 31)
        if len(set(levels)) > 1:
            self.conflict("levels", f"e_vert is {listing(levels)}. All domains must have the same levels.")
        fraction = (self.first("domains", f"time_step_fract_{part}", usual) for part, usual in (("num", 0), ("den", 1)))
        step = self.first("domains", "time_step") + Fraction(*fraction)
        self.result.entries = {
            "period": self.period(),
            "interval": self.interval(),
            "domains": self.domains(),
            "projection": self.projection(),
            "levels": levels[0],
            "top": f"{top / 100:.10g} hPa",
            "time_step": f"{float(step):.10g} s",
            "output_every": _one_or_each([_duration(seconds) if seconds else "never" for seconds in self.output()]),
            "physics": self.physics(),
            "namelist": self.rest(),
        }
        return self.result

    def values(self, group: str, name: str) -> list[Any]:
        given = self.groups.get(group, {}).get(name)
        return [] if given is None else values_of(given)

    def each(self, group: str, name: str, usual: Any = None, count: int | None = None) -> list[Any]:
        values = [*self.values(group, name), *[None] * self.count][: count or self.count]
        if None in values and usual is None:
            raise KeyError(f"{name} in &{group}" + f" for d{values.index(None) + 1:02}" * (self.count > 1))
        return [usual if value is None else value for value in values]

    def first(self, group: str, name: str, usual: Any = None) -> Any:
        if not self.values(group, name) and usual is None:
            raise KeyError(f"{name} in &{group}")
        return [*self.values(group, name), usual][0]

    def conflict(self, key: str, text: str) -> None:
        self.result.conflicts.setdefault(key, []).append(text)

    def resolve(self, key: str, text: str) -> None:
        self.result.resolved.setdefault(key, []).append(text)

    def dates(self, group: str, which: str, count: int) -> list[datetime]:
        if self.values(group, f"{which}_date"):
            return [datetime.fromisoformat(text.strip()) for text in self.each(group, f"{which}_date", count=count)]
        parts = [self.each(group, f"{which}_{u}", None if n < 3 else 0, count) for n, u in enumerate(DATE_UNITS)]
        return [datetime(*numbers) for numbers in zip(*parts, strict=True)]

    def period(self) -> str:
        (start, *starts), (end, *ends) = (self.dates("time_control", which, self.count) for which in ("start", "end"))
        length = {
            unit: self.first("time_control", f"run_{unit}", 0) for unit in ("days", "hours", "minutes", "seconds")
        }
        last = start + timedelta(**length) if any(length.values()) else end  # run_* rules in wrf.exe
        if set(starts) - {start} or any(own < min(end, last) for own in ends):
            self.conflict("period", "A nest starts later or ends earlier than its parent. All must share one period.")
        period = _period(start, last)
        if last != end:
            self.resolve("period", f"In namelist.input, run_* and end_* disagree. As in wrf.exe, {period} is run.")
        other = _period(*(self.dates("share", which, 1)[0] for which in ("start", "end")))
        if other != period:
            self.resolve("period", f"namelist.wps covers {other}, and namelist.input {period}, which is used for both.")
        return period

    def interval(self) -> str:
        wps = self.first("share", "interval_seconds")
        if (wrf := self.first("time_control", "interval_seconds", wps)) != wps:
            self.resolve(
                "interval", f"interval_seconds is {wps} in namelist.wps and {wrf} in namelist.input, which rules."
            )
        return _duration(wrf)

    def domains(self) -> list[dict[str, Any]]:
        columns = self.sizes()
        centre = {"lat": self.first("geogrid", "ref_lat"), "lon": self.first("geogrid", "ref_lon")}
        dx, dy = self.spacing("dx", columns), self.spacing("dy", columns)
        domains: list[dict[str, Any]] = []
        for parent, ratio, i, j, e_we, e_sn in zip(*columns.values(), strict=True):
            if domains:
                place = {"parent": parent, "ratio": ratio, "start": [i, j]}
            else:
                place = {"centre": centre, "dx": dx} | ({"dy": dy} if dy != dx else {})
            domains.append(place | {"cells": [e_we - 1, e_sn - 1]})
        return domains

    def sizes(self) -> dict[str, list[Any]]:
        """Read the entries that size and place each domain, and compare the two files."""
        if (made := self.first("share", "max_dom", 1)) != self.count:
            text = f"max_dom is {made} in namelist.wps and {self.count} in namelist.input"
            if made > self.count:
                self.resolve("domains", f"{text}, which rules.")
            else:
                self.conflict("domains", f"{text}.")
        columns = {}
        for name in PER_DOMAIN:
            nested = not name.startswith("e_")  # such an entry means nothing on the outer domain
            usual = 1 if nested else None
            columns[name] = self.each("domains", name, usual)
            wps = self.each("geogrid", name, usual, min(made, self.count))
            if wps[nested:] != columns[name][nested : len(wps)]:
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
        if any(own and not math.isclose(own, its, rel_tol=1e-3) for own, its in zip(stated, metres, strict=False)):
            both = f"{listing(f'{m:g}' for m in metres)} m by namelist.wps and {listing(stated)} in namelist.input"
            self.conflict("domains", f"{name} is {both}.")
        return f"{given:.10g} degrees" if in_degrees else f"{given / 1000:.10g} km"

    def projection(self) -> dict[str, Any]:
        names = [name for name in ("truelat1", "truelat2", "stand_lon") if self.values("geogrid", name)]
        kind = str(self.first("geogrid", "map_proj", "lambert")).lower()
        return {"name": kind} | {name: self.first("geogrid", name) for name in names}

    def output(self) -> list[int]:
        """history_interval is another name for history_interval_m, and the units add up."""
        parts = (self.each("time_control", f"history_interval{end}", 0) for end in ("_d", "_h", "_m", "", "_s"))
        return [86400 * d + 3600 * h + 60 * (m or plain) + s for d, h, m, plain, s in zip(*parts, strict=True)]

    def physics(self) -> dict[str, Any]:
        chosen = {"suite": suite} if (suite := self.first("physics", "physics_suite", "")) else {}
        for kind, entry in physics.ENTRIES.items():
            if set(values := self.each("physics", entry, -1)) != {-1}:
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
            rest.setdefault(group, {}).update({k: v for k, v in entries.items() if not derived_from(k)})
        return {group: entries for group, entries in rest.items() if entries}


def _one_or_each(values: list[Any]) -> Any:
    return values[0] if len(set(values)) == 1 else values


def _duration(seconds: int) -> str:
    if seconds % 1:
        raise ValueError(f"{seconds} s is not a whole number of seconds")
    return next(
        f"{seconds // size} {unit}" for unit, size in (("h", 3600), ("min", 60), ("s", 1)) if seconds % size == 0
    )


def _period(start: datetime, end: datetime) -> str:
    return "/".join(moment.isoformat().removesuffix(":00").removesuffix(":00") for moment in (start, end))
