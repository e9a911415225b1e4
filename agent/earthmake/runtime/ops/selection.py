"""Selecting periods, seasons, levels and regions."""

from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ..core import timeaxis, units
from ..core.declare import Choice, operation
from ..core.errors import Declined, listing
from ..core.grids import Box, space_dims
from ..core.kinds import GLOBAL, LAND_ONLY, PARTIAL, WHOLE_SHARE, Grid, Kind, kind_of
from ..core.masks import RECORD, Cells
from ..core.periods import DAY, MONTH, OPEN, YEAR, Period, gaps_in, season_months
from ..geo import coverage, cutting, regions


def within(kind: Kind, period: str, allow_gaps: bool = True) -> Kind:
    """Cut a kind to a period. The data must reach into its first and its last year, month or day, as it is written."""
    wanted = Period.parse(period)
    if "time" not in kind.dims:
        if kind.period == wanted:
            return kind
        mean = f"are a mean over {kind.period}" if kind.period else "have no dates"
        raise Declined(f"The period {period} cannot be selected, as the data {mean}.")
    if kind.period is None:
        return kind
    reach = _reach(kind, kind.period, wanted)
    wanted = wanted.closed_by(kind.period)
    if not reach.covers(wanted):
        shared = Period(max(wanted.start, kind.period.start), min(wanted.stop, kind.period.stop))
        nearest = f" The nearest period is {shared}." if wanted.overlaps(kind.period) else ""
        raise Declined(f"The data cover {kind.period}, not {period}.{nearest}")
    if not wanted.aligned(timeaxis.STEP.get(kind.frequency, 1)):
        raise Declined(f"The period {period} cuts through a time step of these data ({kind.frequency}).")
    gaps = gaps_in(wanted, kind.period, kind.gaps)
    if gaps == (wanted,) or (gaps and not allow_gaps):
        raise Declined(f"The data have a gap in {listing(gaps)}. Add the missing files, or choose another period.")
    return kind.but(period=wanted, gaps=gaps)


def _reach(kind: Kind, record: Period, wanted: Period) -> Period:
    """Widen a record to the whole years, months or days in which the wanted period is written."""
    if not timeaxis.can_be_padded(kind.frequency, kind.season):
        return record
    ends = [end for end in (wanted.start, wanted.stop) if abs(end) != OPEN]
    for unit in (YEAR, MONTH, DAY):
        if not any(end % unit for end in ends):
            return Period(record.start // unit * unit, -(-record.stop // unit) * unit)
    return record


def in_period(data: xr.DataArray, period: str) -> xr.DataArray:
    data = timeaxis.on_period(data, Period.parse(period))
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
    words = region.words or region.name
    if kind.grid is None:
        return _without_grid(kind, region)
    _require_axes(kind, region)
    extent = coverage.check_grid(kind.grid, region)
    if extent and not (region.words or region.has_outline):  # a typed box is named by the part that is covered
        words, extent = str(extent), None
    if kind.region not in ("", GLOBAL, words):
        words = f"{kind.region}, {words}"
        extent = kind.extent if region.whole_grid else extent
    grid = Grid(kind.grid.shape, kind.grid.box, kind.grid.region + region.name)
    is_said = region.point or (region.surface == "land" and kind.cells == LAND_ONLY)
    return kind.but(grid=grid, region=words, extent=extent, cells="" if is_said else kind.cells)


def _without_grid(kind: Kind, region: regions.Region) -> Kind:
    """Take a series to be of the globe, unless it is known to be of less."""
    if region.box != Box() or region.has_outline:
        raise Declined(f"The region {region.name} cannot be selected, as the data have no grid.")
    regional = kind.extent is not None and Box().share_in(kind.extent) < WHOLE_SHARE
    if kind.region not in ("", GLOBAL) or ((regional or kind.cells in (LAND_ONLY, PARTIAL)) and not kind.region):
        raise Declined(f"The globe cannot be selected, as the data are of {kind.place}. Leave the region out.")
    return kind.but(region=GLOBAL, extent=kind.extent if regional else None)


def _require_axes(kind: Kind, region: regions.Region) -> None:
    if kind.grid and kind.grid.moves:
        raise Declined(f"The region {region.name} cannot be selected on a nest that moves. Take a `snapshot` first.")
    if (
        "lon" not in kind.dims
        and "lat" in kind.dims
        and (region.box.east - region.box.west < 360 or region.has_outline)
    ):
        raise Declined(f"The region {region.name} cannot be selected, as the data have no longitudes.")
    if "lon" in kind.dims and "lat" not in kind.dims:
        raise Declined(f"The region {region.name} cannot be selected, as the data have no latitudes. Select it first.")


def _selected(
    kind: Kind,
    period: str | None,
    season: str | None,
    hours: list[int] | None,
    level: str | None,
    region: Any,
    allow_gaps: bool,
) -> Kind:
    causes = []
    for given, narrow in (
        (period, lambda kind: within(kind, str(period), allow_gaps)),
        (season, lambda kind: _in_season(kind, str(season))),
        (hours, lambda kind: _at_hours(kind, hours or [])),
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


def _at_hours(kind: Kind, hours: list[int]) -> Kind:
    kind.require("time")
    if not hours or not set(hours) <= set(range(24)):
        raise Declined("`hours` lists hours of the day from 0 to 23, such as [12].")
    if kind.frequency != "hour" and not kind.hours:
        raise Declined(f"Hours of the day cannot be selected from these data ({kind.frequency}). It needs hourly data.")
    if kind.hours and not set(hours) <= set(kind.hours):
        raise Declined(f"The data hold only the hours {listing(kind.hours)}.")
    return kind.but(hours=(), name=f"{kind.name} at {listing(f'{hour:02}' for hour in sorted(set(hours)))} UTC")


def _keep_hours(data: xr.DataArray, hours: list[int]) -> xr.DataArray:
    """Keep the steps of some hours, which then stand for their whole day between them."""
    hour_of_step = timeaxis.hours_of_day(data)
    if absent := sorted(set(hours) - set(hour_of_step.tolist())):
        raise Declined(
            f"The data have no steps at the hour {listing(absent)}, only at {listing(np.unique(hour_of_step))}."
        )
    kept = data.isel(time=np.isin(hour_of_step, hours))
    steps_a_day = np.unique(timeaxis.steps(kept) // DAY, return_counts=True)[1].max()
    return kept.assign_coords(days=("time", np.full(kept.sizes["time"], 1 / steps_a_day)))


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
    """Look at the first step first, which mostly tells, and spares a large record a second reading."""
    return bool(data.isel(time=0, missing_dims="ignore").notnull().any() or data.notnull().any())


def _ways_to_count(kind: Kind, region: Any) -> tuple[str, ...]:
    if region is None or kind.grid is None:
        return ()
    found = regions.resolve(region)
    is_globe = found.box == Box() and not found.has_outline
    return () if found.point or found.index or is_globe else ("centre", "share")


def _land_masks(kind: Kind, region: Any) -> tuple[str, ...]:
    return ("coastline", "model") if kind.grid and region and regions.resolve(region).surface else ()


@operation(
    gives=_selected,
    env=_environment,
    keeps_statistics=True,
    opens_output=True,
    acts="selects",
    version=2,
    choices=(Choice("cell weighting", "cells", _ways_to_count), Choice("land mask", "land", _land_masks)),
)
def select(
    data: xr.DataArray,
    period: Annotated[str | None, "1979/2014, 1979-06/1980-05, 1998 or 1979/; both ends count"] = None,
    season: Annotated[str | None, "months to keep: DJF, JJAS, Sep or Nov-Mar"] = None,
    hours: Annotated[list[int] | None, "hours of the day to keep, in the data's own time, mostly UTC: [12]"] = None,
    level: Annotated[str | None, "one of the data's levels, with units: 925 hPa"] = None,
    region: Annotated[
        str | dict[str, Any] | None,
        "a name, a country, an AR6 acronym, land, sea, a box {lat: [south, north], lon: [west, east]}, a point "
        "{lat: 48, lon: 11}, {file: SHAPES, feature: NAME}, or part of a region: {name: tropics, surface: land}. "
        "{each: [Spain, Italy]} or {file: SHAPES, by: COLUMN} adds the key `region`",
    ] = None,
    cells: Annotated[
        Literal["centre", "share"], "a cell counts whole if its centre lies in the region, or by its share inside"
    ] = "centre",
    land: Annotated[
        Literal["coastline", "model"], "what tells land from sea: Natural Earth, or the model's sftlf where it has one"
    ] = "coastline",
    allow_gaps: Annotated[bool, "false declines a period in which any files or steps are missing"] = True,
) -> xr.DataArray:
    """Keep a period, a season, hours, a level or a region, or the items with given keys.

    The data must reach into the period's first and last year, and what they lack of it is missing. The grid must
    cover 90% of a box, or 80% of an outline. Nothing is interpolated.
    """
    if level is not None:
        data = _keep_level(data, level)
    if period is not None and "time" in data.dims:
        data = in_period(data, period)
    if season is not None:
        data = _keep_season(data, season)
    if hours is not None and data.attrs["frequency"] == "hour":
        data = _keep_hours(data, hours)
    if region is None or not space_dims(data):
        return data
    try:
        return _keep_region(data, regions.resolve(region), cells, land)
    except Declined as cause:
        if not (isinstance(region, dict) and region.get("optional")):
            raise
        # One of all the features of a file, which the checker could not rule out by its box.
        one_cell = data.isel(dict.fromkeys(space_dims(data), slice(1)))
        return xr.full_like(one_cell, np.nan, float).assign_attrs(reason=str(cause))


def _keep_level(data: xr.DataArray, level: str) -> xr.DataArray:
    index = level_index(kind_of(data), level)
    if cells := Cells.of(data):
        data = data.assign_attrs({RECORD: cells.at(float(data["level"][index]))})
    return data.isel(level=index, drop=True)


def _keep_season(data: xr.DataArray, season: str) -> xr.DataArray:
    dim, months = ("time", timeaxis.months(data)) if "time" in data.dims else ("month", data["month"].values)
    data = data.isel({dim: np.isin(months, season_months(season))})
    if not data.sizes[dim]:
        raise Declined(f"No time step lies in {season}.")
    return data


def _keep_region(data: xr.DataArray, region: regions.Region, cells: str, land: str) -> xr.DataArray:
    coverage.check_cells(data, region)
    data = cutting.cut(data, region, by_share=cells == "share", own_land=land == "model")
    if (data.chunks is None or region.point or region.has_outline) and not _holds_data(data):
        raise Declined(f"The cells of the region {region.name} hold no data, as land does in an ocean field.")
    return data
