"""A plan's `select`, with its region stated in full. A bundle so needs no table of names, and no outlines for a box."""

from collections.abc import Callable
from functools import partial

import numpy as np
import xarray as xr

from ...core import timeaxis, units
from ...core.declare import operation
from ...core.errors import Declined, listing
from ...core.grids import Box, space_dims
from ...core.kinds import GLOBAL, LAND_ONLY, PARTIAL, WHOLE_SHARE, Grid, Kind, kind_of
from ...core.masks import RECORD, Cells
from ...core.periods import DAY, season_months
from ...core.sampling import within
from ...geo import coverage, cutting
from ...geo.boxes import Region

Narrowing = Callable[[Kind], Kind]


def narrowings(
    period: str | None, season: str | None, hours: list[int] | None, level: str | None, allow_gaps: bool
) -> list[Narrowing]:
    """List what a selection does to a kind, other than by its region."""
    steps: list[Narrowing] = []
    if period is not None:
        steps.append(partial(within, period=str(period), allow_gaps=allow_gaps))
    if season is not None:
        steps.append(partial(_in_season, season=season))
    if hours is not None:
        steps.append(partial(_at_hours, hours=hours))
    if level is not None:
        steps.append(partial(_at_level, level=level))
    return steps


def narrowed(kind: Kind, steps: list[Narrowing]) -> Kind:
    """Take every step, so that one refusal names all that does not fit."""
    causes = []
    for step in steps:
        try:
            kind = step(kind)
        except Declined as cause:
            causes.append(str(cause))
    if causes:
        raise Declined(" ".join(causes))
    return kind


def _selected(
    kind: Kind,
    period: str | None,
    season: str | None,
    hours: list[int] | None,
    level: str | None,
    region: Region | None,
    allow_gaps: bool,
) -> Kind:
    steps = narrowings(period, season, hours, level, allow_gaps)
    if region is not None:
        steps.append(partial(in_region, region=region))
    return narrowed(kind, steps)


@operation(gives=_selected, keeps_statistics=True, opens_output=True, acts="selects")
def select(
    data: xr.DataArray,
    period: str | None = None,
    season: str | None = None,
    hours: list[int] | None = None,
    level: str | None = None,
    region: Region | None = None,
    cells: str = "centre",
    land: str = "coastline",
    allow_gaps: bool = True,
) -> xr.DataArray:
    """Keep a period, a season, hours, a level or a region. Nothing is interpolated.

    With `cells="centre"` a cell counts whole if its centre lies in the region, and with "share" by its part inside.
    With `land="model"` the model's land fraction tells land from sea, and else Natural Earth's coastline does.
    """
    if level is not None:
        data = _keep_level(data, level)
    if period is not None and "time" in data.dims:
        data = timeaxis.in_period(data, period)
    if season is not None:
        data = _keep_season(data, season)
    if hours is not None and data.attrs["frequency"] == "hour":
        data = _keep_hours(data, hours)
    if region is None or not space_dims(data):
        return data
    try:
        return _keep_region(data, region, cells, land)
    except Declined as cause:
        if not region.optional:
            raise
        # One of all the features of a file, which the checker could not rule out by its box.
        one_cell = data.isel(dict.fromkeys(space_dims(data), slice(1)))
        return xr.full_like(one_cell, np.nan, float).assign_attrs(reason=str(cause))


def _in_season(kind: Kind, season: str) -> Kind:
    kind.require("time", "month")
    if kind.frequency in ("yr", "season"):
        raise Declined(f"The season {season} cannot be selected from data that are coarser than monthly.")
    months = set(season_months(season))
    if kind.season and not months <= set(season_months(kind.season)):
        raise Declined(f"The season {season} cannot be selected from data that hold {kind.season} only.")
    return kind.but(season=season)


def _keep_season(data: xr.DataArray, season: str) -> xr.DataArray:
    if "time" in data.dims:
        dim, months = "time", timeaxis.months(data)
    else:
        dim, months = "month", data["month"].values
    data = data.isel({dim: np.isin(months, season_months(season))})
    if not data.sizes[dim]:
        raise Declined(f"No time step lies in {season}.")
    return data


def _at_hours(kind: Kind, hours: list[int]) -> Kind:
    kind.require("time")
    if not hours or not set(hours) <= set(range(24)):
        raise Declined("`hours` lists hours of the day from 0 to 23, such as [12].")
    if kind.frequency != "hour" and not kind.hours:
        raise Declined(f"Hours of the day cannot be selected from these data ({kind.frequency}). It needs hourly data.")
    if kind.hours and not set(hours) <= set(kind.hours):
        raise Declined(f"The data hold only the hours {listing(kind.hours)}.")
    times = listing(f"{hour:02}" for hour in sorted(set(hours)))
    return kind.but(hours=(), name=f"{kind.name} at {times} UTC")


def _keep_hours(data: xr.DataArray, hours: list[int]) -> xr.DataArray:
    """Keep the steps of some hours, which then stand for their whole day between them."""
    hour_of_step = timeaxis.hours_of_day(data)
    available = np.unique(hour_of_step).tolist()
    if absent := sorted(set(hours) - set(available)):
        raise Declined(f"The data have no steps at the hour {listing(absent)}, only at {listing(available)}.")
    kept = data.isel(time=np.isin(hour_of_step, hours))
    _, steps_of_each_day = np.unique(timeaxis.steps(kept) // DAY, return_counts=True)
    return kept.assign_coords(days=("time", np.full(kept.sizes["time"], 1 / steps_of_each_day.max())))


def level_index(kind: Kind, level: str) -> int:
    """Find a level such as '925 hPa' among those of the data."""
    if not kind.levels:
        raise Declined(f"The level {level} cannot be selected, as the data have no levels.")
    choices = f"{listing((f'{value:g}' for value in kind.levels), 40)} {kind.level_units}"
    if units.quantity(level)[1] == "1" and kind.level_units != "1":
        raise Declined(f"The level {level} needs units. The levels are {choices}.")
    distance = np.abs(np.array(kind.levels) - units.magnitude(level, kind.level_units))
    nearest = int(distance.argmin())
    if distance[nearest] > 1e-4 * abs(kind.levels[nearest]) + 1e-9:  # files hold 92500 Pa as 92500.00000001
        raise Declined(f"There is no level {level}. The levels are {choices}.")
    return nearest


def _at_level(kind: Kind, level: str) -> Kind:
    index = level_index(kind, level)
    return kind.without("level").but(name=f"{kind.name} at {kind.levels[index]:g} {kind.level_units}")


def _keep_level(data: xr.DataArray, level: str) -> xr.DataArray:
    index = level_index(kind_of(data), level)
    if cells := Cells.of(data):
        data = data.assign_attrs({RECORD: cells.at(float(data["level"][index]))})
    return data.isel(level=index, drop=True)


def in_region(kind: Kind, region: Region) -> Kind:
    """Give the kind of a region's cells, with the words for the part of it that the grid covers."""
    if kind.grid is None:
        return _without_grid(kind, region)
    _require_axes(kind, region)
    words = region.words or region.name
    extent = coverage.check_grid(kind.grid, region)
    if extent and not (region.words or region.has_outline):  # a typed box is named by the part that is covered
        words, extent = str(extent), None
    if kind.region not in ("", GLOBAL, words):  # a region within one that was selected before
        words = f"{kind.region}, {words}"
        if region.whole_grid:
            extent = kind.extent
    cells = kind.cells
    if region.point or (region.surface == "land" and cells == LAND_ONLY):
        cells = ""  # the region's own words say which these are
    grid = Grid(kind.grid.shape, kind.grid.box, kind.grid.region + region.name)
    return kind.but(grid=grid, region=words, extent=extent, cells=cells)


def _without_grid(kind: Kind, region: Region) -> Kind:
    """Take a series to be of the globe, unless it is known to be of less."""
    if not region.is_globe:
        raise Declined(f"The region {region.name} cannot be selected, as the data have no grid.")
    is_regional = kind.extent is not None and Box().share_in(kind.extent) < WHOLE_SHARE
    is_of_less = kind.region or is_regional or kind.cells in (LAND_ONLY, PARTIAL)
    if is_of_less and kind.region != GLOBAL:
        raise Declined(f"The globe cannot be selected, as the data are of {kind.place}. Leave the region out.")
    return kind.but(region=GLOBAL, extent=kind.extent if is_regional else None)


def _require_axes(kind: Kind, region: Region) -> None:
    if kind.grid and kind.grid.moves:
        raise Declined(f"The region {region.name} cannot be selected on a nest that moves. Take a `snapshot` first.")
    needs_longitudes = region.box.east - region.box.west < 360 or region.has_outline
    if "lat" in kind.dims and "lon" not in kind.dims and needs_longitudes:
        raise Declined(f"The region {region.name} cannot be selected, as the data have no longitudes.")
    if "lon" in kind.dims and "lat" not in kind.dims:
        raise Declined(f"The region {region.name} cannot be selected, as the data have no latitudes. Select it first.")


def _keep_region(data: xr.DataArray, region: Region, cells: str, land: str) -> xr.DataArray:
    coverage.check_cells(data, region)
    data = cutting.cut(data, region, by_share=cells == "share", own_land=land == "model")
    # A large box is seldom empty, and looking would read a lazy record twice.
    is_worth_checking = data.chunks is None or region.point or region.has_outline
    if is_worth_checking and not _holds_data(data):
        raise Declined(f"The cells of the region {region.name} hold no data, as land does in an ocean field.")
    return data


def _holds_data(data: xr.DataArray) -> bool:
    """Look at the first step first, which mostly tells, and spares a large record a second reading."""
    return bool(data.isel(time=0, missing_dims="ignore").notnull().any() or data.notnull().any())
