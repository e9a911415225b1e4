"""The forcing: which GRIB files serve a period, the Vtable that reads them, and what ungrib will make of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ...runtime.core.errors import Declined, listing
from ..data.cases import File
from ..data.grib import Grib, Message, read_grib
from .geometry import Layout

CENTRES = {"GFS": 7, "FNL": 7, "ERA5": 98}  # the WMO's numbers for NCEP and ECMWF
USUAL_VTABLES = {7: "Vtable.GFS", 98: "Vtable.ECMWF"}
PRESSURE = 100  # the type of level, in both editions
_ALOFT = {"temperature": "TT", "wind": "UU", "northward wind": "VV", "humidity": "RH|SPECHUMD|QV"}
_SURFACE = {
    "2 m temperature": "TT",
    "10 m wind": "UU",
    "surface or sea level pressure": "PSFC|PMSL|LOGSFP",
    "skin temperature": "SKINTEMP",
    "soil temperature": r"ST\d+|SOILT\d*",
    "soil moisture": r"SM\d+|SOILM\d*",
}
Fields = dict[tuple[str, bool], set[float]]  # a field's name and whether it is aloft, with its levels


@dataclass
class Forcing:
    interval: int  # seconds
    times: list[datetime]
    files: dict[File, dict[str, Any]]  # each with what identifies it: its checksum, or where it is fetched from
    vtable: str
    boxes: list[list[float]] = field(default_factory=list)
    top: float = 0  # Pa. This and the counts are 0 where they are not known before the run.
    levels: int = 0  # as metgrid counts them, with the surface
    soil_levels: int = 0
    unread: list[str] = field(default_factory=list)  # files of these times that the Vtable takes nothing from
    warnings: list[str] = field(default_factory=list)


class Vtable:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        rows = ([cell.strip() for cell in line.split("|")] for line in text.splitlines() if not line.startswith("#"))
        self.rows = [row for row in rows if len(row) >= 7 and row[1].isdigit()]
        self.field = cache(self._field)

    def _field(self, message: Message) -> str:
        for row in self.rows:
            code, kind = (row[0], row[1]) if message.edition == 1 else (" ".join(row[7:10]), "".join(row[10:11]))
            if code == message.code and kind == str(message.level_type):
                by_level = message.level_type in ((105, 111, 112) if message.edition == 1 else (103, 106))
                levels = zip(row[2:4], (message.level, message.bottom), strict=True)
                if not by_level or all(cell in ("*", "") or cell == f"{level or 0:g}" for cell, level in levels):
                    return row[4]
        return ""

    def fields(self, messages: Iterable[Message]) -> Fields:
        found: Fields = defaultdict(set)
        for message in messages:
            aloft = message.level_type in ((PRESSURE, 107, 109) if message.edition == 1 else (PRESSURE, 104, 105, 150))
            if name := self.field(message):
                found[name, aloft].add(message.level)
        return found

    def missing(self, messages: Iterable[Message]) -> list[str]:
        found = self.fields(messages)
        wanted = [(f"{words} aloft", names, True) for words, names in (_ALOFT | {"height": "HGT|GEOPT|GHT"}).items()]
        wanted += [(words, names, False) for words, names in _SURFACE.items()]
        return [
            words
            for words, names, aloft in wanted
            if not any(re.fullmatch(names, name) and aloft == high for name, high in found)
        ]


def choose_forcing(
    paths: Mapping[File, Path],
    period: tuple[datetime, datetime],
    interval: int | None,
    product: str | None,
    vtables: Mapping[str, str],
    lowest_pressure: float,
) -> Forcing:
    """`vtables` holds the text of each Vtable that may be used. With none, the usual one is named unchecked."""
    gribs = {file: read_grib(path) for file, path in paths.items()}
    if product:
        gribs = {file: grib for file, grib in gribs.items() if CENTRES[product] in grib.centres}
        if not gribs:
            raise Declined(f"None of the {len(paths)} GRIB files among the data is {product}, by their headers.")
    interval, times = _times(sorted({time for grib in gribs.values() for time in grib.times}), period, interval)
    gribs = {file: grib for file, grib in gribs.items() if not grib.times.keys().isdisjoint(times)}
    messages = {time: [m for grib in gribs.values() for m in grib.times.get(time, ())] for time in times}
    usual = next(
        (name for centre, name in USUAL_VTABLES.items() if any(centre in g.centres for g in gribs.values())), ""
    )
    if not vtables:
        if not usual:
            raise Declined("The GRIB files are not from NCEP or ECMWF. Set WPS_DIR, so that a Vtable can be chosen.")
        return _forcing(interval, times, gribs, usual)
    first = messages[times[0]]
    tables = [Vtable(name, text) for name, text in vtables.items()]
    table = min(tables, key=lambda table: (len(table.missing(first)), table.name != usual, -len(table.fields(first))))
    for time in times:
        if absent := table.missing(messages[time]):
            hint = f" Their headers call for {usual}." if usual and usual not in vtables else ""
            raise Declined(f"With {table.name}, the GRIB files give no {listing(absent)} at {_text(time)}.{hint}")
    used = {file: grib for file, grib in gribs.items() if any(table.fields(grib.times.get(t, ())) for t in times)}
    _check_one_source(used, times, table, paths)
    forcing, fields = _forcing(interval, times, used, table.name), table.fields(first)
    for time in times:
        if (levels := table.fields(messages[time])["TT", True]) != fields["TT", True]:
            counts = f"{len(fields['TT', True])} levels at {_text(times[0])} and {len(levels)} at {_text(time)}"
            raise Declined(f"The forcing has {counts}. They must be the same at all times.")
    if any(message.level_type == PRESSURE and table.field(message) == "TT" for message in first):
        pressures = [level for level in fields["TT", True] if level >= lowest_pressure]
        forcing.top, forcing.levels = min(pressures, default=0), len(pressures) + 1
    forcing.soil_levels = sum(
        len(levels) for (name, _), levels in fields.items() if re.fullmatch(r"SM\d+|SOILM\d*", name)
    )
    forcing.unread = [paths[file].name for file in gribs if file not in used]
    if forcing.unread:
        forcing.warnings.append(f"{table.name} reads nothing from {listing(forcing.unread, 3)}, which is left out.")
    if not {"LANDSEA", "LANDN"} & {name for name, _ in fields}:
        forcing.warnings.append("The forcing has no land mask, so values of land and sea mix along the coasts.")
    return forcing


def uncovered(forcing: Forcing, layout: Layout) -> Iterator[str]:
    lat, lon = layout.points(0, edges=True)
    for south, north, west, width in forcing.boxes:
        outside = (lat < south) | (lat > north) | ((lon - west) % 360 > width)
        if outside.any():
            worst = np.unravel_index(np.argmax(outside), outside.shape)
            yield (
                f"The outer domain reaches {lat[worst]:.2f}°N {lon[worst]:.2f}°E, outside the forcing, which covers "
                f"{south:g} to {north:g}°N and {west:g} to {west + width:g}°E. {outside.mean():.0%} of it has no data."
            )
            return


def steps_of(period: tuple[datetime, datetime], interval: int) -> list[datetime]:
    """From the start to the first time at or after the end, which the boundaries need."""
    count = -(-int((period[1] - period[0]).total_seconds()) // interval)
    if count > 100_000:
        raise Declined(f"The period holds {count:,} times of forcing. The limit is 100,000.")
    return [period[0] + timedelta(seconds=interval * step) for step in range(count + 1)]


def _times(
    present: list[datetime], period: tuple[datetime, datetime], interval: int | None
) -> tuple[int, list[datetime]]:
    near = [time for time in present if period[0] <= time <= period[1]]
    gaps = [int((later - earlier).total_seconds()) for earlier, later in pairwise(near if len(near) > 1 else present)]
    interval = interval or min(gaps, default=21600)
    times = steps_of(period, interval)
    if absent := sorted(set(times) - set(present)):
        raise Declined(
            f"The run needs forcing every {interval / 3600:g} h from {_text(times[0])} to {_text(times[-1])}, and "
            f"there is none for {listing(map(_text, absent), 4)}. The GRIB files run from {_text(present[0])} to "
            f"{_text(present[-1])}."
        )
    return interval, times


def _check_one_source(
    gribs: Mapping[File, Grib], times: list[datetime], table: Vtable, paths: Mapping[File, Path]
) -> None:
    """Of two forecasts or products for one time, ungrib silently keeps one."""
    for time in times:
        holders: dict[tuple[str, bool, float], File] = {}
        for file, grib in gribs.items():
            for (name, aloft), levels in table.fields(grib.times.get(time, ())).items():
                for level in levels if name == "TT" else ():
                    if gribs[other := holders.setdefault((name, aloft, level), file)].sha256 != grib.sha256:
                        both = f"{paths[other].name} and {paths[file].name}"
                        raise Declined(f"Both {both} hold temperatures for {_text(time)}. Keep one among the data.")


def _forcing(interval: int, times: list[datetime], gribs: Mapping[File, Grib], vtable: str) -> Forcing:
    boxes = {tuple(box) for grib in gribs.values() for box in grib.boxes}
    files = {file: {"sha256": grib.sha256} for file, grib in sorted(gribs.items(), key=lambda entry: entry[1].sha256)}
    return Forcing(interval, times, files, vtable, [list(box) for box in sorted(boxes)])


def _text(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M}"
