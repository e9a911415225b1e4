"""Selecting periods, seasons, levels and regions, as a plan writes it. `resolved.selection` does the work."""

from typing import Annotated, Any, Literal

import xarray as xr

from ..core.declare import Choice, Cost, operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..geo import regions
from .resolved import selection


def _selected(
    kind: Kind,
    period: str | None,
    season: str | None,
    hours: list[int] | None,
    level: str | None,
    region: Any,
    allow_gaps: bool,
) -> Kind:
    steps = selection.narrowings(period, season, hours, level, allow_gaps)
    if region is not None:
        steps.append(lambda kind: selection.in_region(kind, regions.resolve(region)))
    return selection.narrowed(kind, steps)


def _environment(region: Any) -> str:
    try:
        needs_outlines = region is not None and regions.resolve(region).has_outline
    except Declined:  # the check reports it
        return "core"
    return "geo" if needs_outlines else "core"


def _ways_to_count(kind: Kind, region: Any) -> tuple[str, ...]:
    if region is None or kind.grid is None:
        return ()
    found = regions.resolve(region)
    if found.point or found.index or found.is_globe:
        return ()
    return ("centre", "share")


def _land_masks(kind: Kind, region: Any) -> tuple[str, ...]:
    if kind.grid and region and regions.resolve(region).surface:
        return ("coastline", "model")
    return ()


@operation(
    gives=_selected,
    env=_environment,
    keeps_statistics=True,
    opens_output=True,
    acts="selects",
    version=2,
    cost=Cost(),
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
    found = None if region is None else regions.resolve(region)
    return selection.select.function(data, period, season, hours, level, found, cells, land)
