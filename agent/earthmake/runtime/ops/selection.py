"""Selecting periods, seasons, levels and regions."""

from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core import notes, timeaxis, units
from ..core.declare import operation
from ..core.errors import Declined, listing
from ..core.grids import Box, space_dims
from ..core.kinds import Grid, Kind, kind_of
from ..core.periods import Period, season_months
from ..geo import regions

LEAST_REGION_SHARE = 0.5


def within(kind: Kind, period: str, allow_gaps: bool = False) -> Kind:
    """The kind cut to a period, which the data must cover."""
    wanted = Period.parse(period)
    if "time" not in kind.dims:
        if kind.period == wanted:
            return kind
        mean = f"are a mean over {kind.period}" if kind.period else "have no dates"
        raise Declined(f"The period {period} cannot be selected, as the data {mean}.")
    if kind.period is None:
        return kind
    wanted = wanted.closed_by(kind.period)
    if not kind.period.covers(wanted):
        shared = Period(max(wanted.start, kind.period.start), min(wanted.stop, kind.period.stop))
        nearest = f" The nearest period is {shared}." if wanted.overlaps(kind.period) else ""
        raise Declined(f"The data cover {kind.period}, not {period}.{nearest}")
    if not wanted.aligned(timeaxis.STEP.get(kind.frequency, 1)):
        raise Declined(f"The period {period} cuts through a time step of these data ({kind.frequency}).")
    gaps = tuple(gap for gap in kind.gaps if gap.overlaps(wanted))
    if gaps and not allow_gaps:
        raise Declined(f"The data have a gap in {listing(gaps)}. Add the missing files, or set `allow_gaps: true`.")
    return kind.but(period=wanted, gaps=gaps)


def in_period(data: xr.DataArray, period: str) -> xr.DataArray:
    wanted, steps = Period.parse(period), timeaxis.steps(data)
    first, last = np.searchsorted(steps, [wanted.start, wanted.stop])
    if first == last:
        raise Declined(f"No time step lies in {period}.")
    data = data.isel(time=slice(first, last))
    return timeaxis.reweighed(data) if data.attrs.get("frequency") == timeaxis.INSTANT else data


def level_index(kind: Kind, level: str) -> int:
    if not kind.levels:
        raise Declined(f"The level {level} cannot be selected, as the data have no levels.")
    choices = f"{listing((f'{value:g}' for value in kind.levels), 40)} {kind.level_units}"
    if units.quantity(level)[1] == "1" and kind.level_units != "1":
        raise Declined(f"The level {level} needs units. The levels are {choices}.")
    distance = np.abs(np.array(kind.levels) - units.magnitude(level, kind.level_units))
    if distance.min() > 1e-4 * abs(kind.levels[distance.argmin()]) + 1e-9:
        raise Declined(f"There is no level {level}. The levels are {choices}.")
    return int(distance.argmin())


def _in_region(kind: Kind, region: regions.Region) -> Kind:
    if kind.grid is None:
        if region.box != Box() or region.has_outline:
            raise Declined(f"The region {region.name} cannot be selected, as the data have no grid.")
        return kind
    if kind.grid.moves:
        raise Declined(f"The region {region.name} cannot be selected on a nest that moves. Take a `snapshot` first.")
    if (
        "lon" not in kind.dims
        and "lat" in kind.dims
        and (region.box.east - region.box.west < 360 or region.has_outline)
    ):
        raise Declined(f"The region {region.name} cannot be selected, as the data have no longitudes.")
    if "lon" in kind.dims and "lat" not in kind.dims:
        raise Declined(f"The region {region.name} cannot be selected, as the data have no latitudes. Select it first.")
    share = 1 if region.whole_grid else region.box.share_in(kind.grid.box)
    if region.point and share > 0:
        share = 1  # it may lie on the grid's edge
    if share == 0 or (share < LEAST_REGION_SHARE and not region.any_part):
        raise Declined(
            f"The data cover too little of the region {region.name}: only {kind.grid.box}. "
            "Leave the region out to use all the cells that there are."
        )
    if share < LEAST_REGION_SHARE:
        notes.warn(f"The grid covers a small part of {region.box}. The result stands for those cells alone.")
    elif share < 0.98:
        notes.warn(f"The grid covers {share:.0%} of the region {region.name}: {kind.grid.box}.")
    return kind.but(grid=Grid(kind.grid.shape, kind.grid.box, kind.grid.region + region.name))


def _selected(
    kind: Kind, period: str | None, season: str | None, level: str | None, region: Any, allow_gaps: bool
) -> Kind:
    causes = []
    for given, narrow in (
        (period, lambda kind: within(kind, str(period), allow_gaps)),
        (season, lambda kind: _in_season(kind, str(season))),
        (level, lambda kind: _at_level(kind, str(level))),
        (region, lambda kind: _in_region(kind, regions.resolve(region))),
    ):
        try:
            kind = kind if given is None else narrow(kind)
        except Declined as cause:
            causes.append(str(cause))
    if causes:
        raise Declined(" ".join(causes))
    return kind


def _in_season(kind: Kind, season: str) -> Kind:
    kind.require("time", "month")
    if kind.frequency in ("yr", "season"):
        raise Declined(f"The season {season} cannot be selected from data that are coarser than monthly.")
    if kind.season and not set(season_months(season)) <= set(season_months(kind.season)):
        raise Declined(f"The season {season} cannot be selected from data that hold {kind.season} only.")
    season_months(season)
    return kind.but(season=season)


def _at_level(kind: Kind, level: str) -> Kind:
    index = level_index(kind, level)
    return kind.without("level").but(name=f"{kind.name} at {kind.levels[index]:g} {kind.level_units}")


def _environment(region: Any) -> str:
    try:
        return "geo" if region is not None and regions.resolve(region).has_outline else "core"
    except Declined:  # the check reports it
        return "core"


def _holds_data(data: xr.DataArray) -> bool:
    """The first step mostly settles it, and spares a large record a second reading."""
    return bool(data.isel(time=0, missing_dims="ignore").notnull().any() or data.notnull().any())


@operation(gives=_selected, env=_environment, keeps_statistics=True, opens_output=True)
def select(
    data: xr.DataArray,
    period: Annotated[str | None, "1979/2014, 1979-06/1980-05, 1998 or 1979/; both ends count"] = None,
    season: Annotated[str | None, "months to keep: DJF, JJAS, Sep or Nov-Mar"] = None,
    level: Annotated[str | None, "one of the data's levels, with units: 925 hPa"] = None,
    region: Annotated[
        str | dict[str, Any] | None,
        "a name, an AR6 acronym, land, sea, a box {lat: [south, north], lon: [west, east]}, a point "
        "{lat: 48, lon: 11}, {geojson: FILE, feature: NAME}, or part of a region: {name: tropics, surface: land}",
    ] = None,
    allow_gaps: Annotated[bool, "accept a period in which files are missing"] = False,
) -> xr.DataArray:
    """Keep a period, a season, a level or a region, or the items with given keys.

    The data must cover the period. A cell belongs to a region if its centre does. Nothing is interpolated.
    """
    if level is not None:
        data = data.isel(level=level_index(kind_of(data), level), drop=True)
    if period is not None and "time" in data.dims:
        data = in_period(data, period)
    if season is not None:
        dim, months = ("time", timeaxis.months(data)) if "time" in data.dims else ("month", data["month"].values)
        data = data.isel({dim: np.isin(months, season_months(season))})
        if not data.sizes[dim]:
            raise Declined(f"No time step lies in {season}.")
    if region is not None and space_dims(data):
        data = regions.cut(data, place := regions.resolve(region))
        if (data.chunks is None or place.point or place.has_outline) and not _holds_data(data):
            raise Declined(f"The cells of the region {place.name} hold no data, as land does in an ocean field.")
    return data
