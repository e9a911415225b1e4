"""The forcing: which GRIB files serve a period, the Vtable that reads them, and what ungrib will make of them."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ...runtime.core.errors import Declined, listing
from ..data.cases import File
from ..data.grib import PRESSURE, Grib, Message, read_grib
from .geometry import Layout
from .vtable import SOIL_MOISTURE, Vtable

CENTRES = {"GFS": 7, "FNL": 7, "ERA5": 98}  # the WMO's numbers for NCEP and ECMWF
USUAL_VTABLES = {7: "Vtable.GFS", 98: "Vtable.ECMWF"}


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


Gribs = Mapping[File, Grib]
Messages = dict[datetime, list[Message]]


def choose_forcing(
    paths: Mapping[File, Path],
    period: tuple[datetime, datetime],
    interval: int | None,
    product: str | None,
    vtables: Mapping[str, str],
    lowest_pressure: float,
) -> Forcing:
    """Choose the files and the Vtable, and check that ungrib will find all that WRF needs at every time.

    `vtables` holds the text of each Vtable that may be used. With none, the usual one is named unchecked.
    """
    gribs = _of_product(paths, product)
    interval, times = _times(gribs, period, interval)
    gribs = {file: grib for file, grib in gribs.items() if not grib.times.keys().isdisjoint(times)}
    usual = _usual_vtable(gribs)
    if not vtables:
        if not usual:
            raise Declined("The GRIB files are not from NCEP or ECMWF. Set WPS_DIR, so that a Vtable can be chosen.")
        return _forcing(interval, times, gribs, usual)
    messages = _by_time(gribs, times)
    table = _choose_vtable(vtables, usual, messages)
    used = _read_by(table, gribs, times)
    _check_one_source(used, times, table, paths)
    _check_same_levels(table, messages)
    forcing = _forcing(interval, times, used, table.name)
    _count_levels(forcing, table, messages[times[0]], lowest_pressure)
    forcing.unread = [paths[file].name for file in gribs if file not in used]
    if forcing.unread:
        forcing.warnings.append(f"{table.name} reads nothing from {listing(forcing.unread, 3)}, which is left out.")
    names = {name for name, _ in table.fields(messages[times[0]])}
    if names.isdisjoint({"LANDSEA", "LANDN"}):
        forcing.warnings.append("The forcing has no land mask, so values of land and sea mix along the coasts.")
    return forcing


def _of_product(paths: Mapping[File, Path], product: str | None) -> Gribs:
    gribs = {file: read_grib(path) for file, path in paths.items()}
    if not product:
        return gribs
    gribs = {file: grib for file, grib in gribs.items() if CENTRES[product] in grib.centres}
    if not gribs:
        raise Declined(f"None of the {len(paths)} GRIB files among the data is {product}, by their headers.")
    return gribs


def _usual_vtable(gribs: Gribs) -> str:
    for centre, name in USUAL_VTABLES.items():
        if any(centre in grib.centres for grib in gribs.values()):
            return name
    return ""


def _by_time(gribs: Gribs, times: list[datetime]) -> Messages:
    messages: Messages = {time: [] for time in times}
    for grib in gribs.values():
        for time in times:
            messages[time] += grib.times.get(time, ())
    return messages


def _choose_vtable(vtables: Mapping[str, str], usual: str, messages: Messages) -> Vtable:
    """Take the Vtable that misses least; among equals the usual one, or else the one that reads most."""
    first = next(iter(messages.values()))
    tables = [Vtable(name, text) for name, text in vtables.items()]

    def rank(table: Vtable) -> tuple[int, bool, int]:
        return len(table.missing(first)), table.name != usual, -len(table.fields(first))

    table = min(tables, key=rank)
    for time, listed in messages.items():
        if absent := table.missing(listed):
            hint = f" Their headers call for {usual}." if usual and usual not in vtables else ""
            raise Declined(f"With {table.name}, the GRIB files give no {listing(absent)} at {_text(time)}.{hint}")
    return table


def _read_by(table: Vtable, gribs: Gribs, times: list[datetime]) -> Gribs:
    """Keep the files from which the Vtable takes anything."""
    used = {}
    for file, grib in gribs.items():
        if any(table.fields(grib.times.get(time, ())) for time in times):
            used[file] = grib
    return used


def _check_same_levels(table: Vtable, messages: Messages) -> None:
    levels = {time: table.fields(listed)["TT", True] for time, listed in messages.items()}
    start = min(levels)
    for time in levels:
        if levels[time] != levels[start]:
            counts = f"{len(levels[start])} levels at {_text(start)} and {len(levels[time])} at {_text(time)}"
            raise Declined(f"The forcing has {counts}. They must be the same at all times.")


def _count_levels(forcing: Forcing, table: Vtable, messages: list[Message], lowest_pressure: float) -> None:
    """Fill in the top and the numbers of levels that metgrid will write."""
    fields = table.fields(messages)
    if any(message.level_type == PRESSURE and table.field(message) == "TT" for message in messages):
        pressures = [level for level in fields["TT", True] if level >= lowest_pressure]
        forcing.top, forcing.levels = min(pressures, default=0), len(pressures) + 1
    for (name, _), levels in fields.items():
        if re.fullmatch(SOIL_MOISTURE, name):
            forcing.soil_levels += len(levels)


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
    """List the times from the start to the first time at or after the end, which the boundaries need."""
    start, end = period
    count = math.ceil((end - start).total_seconds() / interval)
    if count > 100_000:
        raise Declined(f"The period holds {count:,} times of forcing. The limit is 100,000.")
    return [start + timedelta(seconds=interval * step) for step in range(count + 1)]


def _times(gribs: Gribs, period: tuple[datetime, datetime], interval: int | None) -> tuple[int, list[datetime]]:
    """Give the interval, by default the shortest between the files' times, and the times that the run needs."""
    present = sorted(set(chain.from_iterable(grib.times for grib in gribs.values())))
    interval = interval or _shortest_interval(present, period)
    times = steps_of(period, interval)
    if absent := sorted(set(times) - set(present)):
        raise Declined(
            f"The run needs forcing every {interval / 3600:g} h from {_text(times[0])} to {_text(times[-1])}, and "
            f"there is none for {listing(map(_text, absent), 4)}. The GRIB files run from {_text(present[0])} to "
            f"{_text(present[-1])}."
        )
    return interval, times


def _shortest_interval(present: list[datetime], period: tuple[datetime, datetime]) -> int:
    during = [time for time in present if period[0] <= time <= period[1]]
    if len(during) < 2:  # the run is shorter than the interval
        during = present
    gaps = [later - earlier for earlier, later in pairwise(during)]
    return int(min(gaps, default=timedelta(hours=6)).total_seconds())


def _check_one_source(gribs: Gribs, times: list[datetime], table: Vtable, paths: Mapping[File, Path]) -> None:
    """Decline two forecasts or products for one time, of which ungrib would silently keep one."""
    for time in times:
        first_with: dict[tuple[bool, float], File] = {}
        for file, grib in gribs.items():
            fields = table.fields(grib.times.get(time, ()))
            for is_aloft in (True, False):
                for level in fields["TT", is_aloft]:
                    other = first_with.setdefault((is_aloft, level), file)
                    if gribs[other].sha256 != grib.sha256:  # a plain copy does no harm
                        both = f"{paths[other].name} and {paths[file].name}"
                        raise Declined(f"Both {both} hold temperatures for {_text(time)}. Keep one among the data.")


def _forcing(interval: int, times: list[datetime], gribs: Gribs, vtable: str) -> Forcing:
    files = {}
    boxes: set[tuple[float, ...]] = set()
    # In order of their contents, so that renaming a file repeats no job.
    for file in sorted(gribs, key=lambda file: gribs[file].sha256):
        files[file] = {"sha256": gribs[file].sha256}
        boxes.update(map(tuple, gribs[file].boxes))
    return Forcing(interval, times, files, vtable, [list(box) for box in sorted(boxes)])


def _text(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M}"
