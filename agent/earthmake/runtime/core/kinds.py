"""The type of an item: what the checker knows of it before any number is read."""

import re
from dataclasses import astuple, dataclass, field, replace
from typing import Any, Literal

import numpy as np
import xarray as xr

from . import timeaxis
from .errors import Declined, listing
from .grids import SPACE, Box, extent, space_dims
from .periods import Period
from .units import UNKNOWN

WHERE = ("at_time", "at_lat", "at_lon", "at_level", "at_distance")  # coordinates of an extreme, or along a track
GLOBAL = "global"  # the words for the whole globe as a region
STATIONS, LAND_ONLY, PARTIAL = "at stations", "land only", "only its cells with data"  # the words for `Kind.cells`
WHOLE_SHARE = 0.98  # a grid that covers this much of a region is taken to cover it all, as 80°S to 80°N does the globe
Scale = Literal["linear", "direction", "longitude", "month", "decibel"]  # `scales` says how each is averaged
_ANGLE = re.compile(r"(?:arc_?)?deg(?:rees?)?(?:[ _]?(?:true|T))?|°|rad(?:ians?)?", re.IGNORECASE)
# Parts of the names that files give to variables: angles that span less than a circle, and directions with no units.
_BOUNDED_ANGLE = re.compile(r"zen|sza|elev|slope|tilt|incl|lat|spread|std|temp", re.IGNORECASE)
_DIRECTION = re.compile(r"wdir|wi?nd_?dir|_direction$|^(?:wd|dd|drct|mwd)(?:_?\d+m?)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    shape: tuple[int, ...]
    box: Box
    region: str = ""  # a selection whose cells are known only once the coordinates are read
    moves: bool = False  # a nest that follows a storm

    def may_equal(self, other: "Grid") -> bool:
        """Tell whether two grids can have the same cells. The job, which has the coordinates, decides."""
        if self.region != other.region:
            return True
        if self.region and len(self.shape) == 2 and self._steps == other._steps:
            return True  # unequal domains on one lattice have the same cells in a region
        return self.shape == other.shape and np.allclose(astuple(self.box), astuple(other.box), atol=1.5)

    @property
    def _steps(self) -> list[float]:
        """Give the degrees from one row to the next, and from one column to the next."""
        spans = (self.box.north - self.box.south, self.box.east - self.box.west)
        return [round(span / count, 6) for span, count in zip(spans, self.shape, strict=False)]

    def __str__(self) -> str:
        return f"{' x '.join(map(str, self.shape))} cells ({self.box})"


@dataclass(frozen=True)
class Kind:
    """`time` is a dated axis and `month` a climatological one. `units` is None where only the job can know."""

    dims: frozenset[str]
    units: str | None
    name: str = ""
    difference: bool = False
    frequency: str = ""
    season: str = ""
    period: Period | None = None  # of the time axis, or the years behind a mean
    gaps: tuple[Period, ...] = ()
    grid: Grid | None = None
    levels: tuple[float, ...] = ()
    level_units: str = ""
    whole_run: bool = False  # it stands for the files of a model's run, and holds no field yet
    stored: frozenset[str] = frozenset()  # the variables in those files, if they exist already
    variable: str = ""  # what the values were read or derived as: tas, rsut
    scale: Scale = "linear"
    spread: bool = False  # a difference that is a size and has no sign, as a standard deviation is
    net: bool = False  # a difference of two absolute values of the same times, as a bias or P - E is, and no anomaly
    baseline: Period | None = None  # what an anomaly or a change is measured from
    region: str = ""  # the words for the region that was selected: "Arctic"
    extent: Box | None = None  # around the cells that were selected or averaged, unless they fill the region
    # Which part of that the values stand for, if not all. Only a job can tell a field of the land.
    cells: str = field(default="", compare=False)
    hours: tuple[int, ...] = ()  # the only hours of the day that the record holds, where they do not span the day
    moving_mask: bool = False  # a missing value means that there is none to measure, as with the thickness of sea ice
    # A mean that the plan takes, so that it could take other years. A published one is not. Only the checker knows.
    own_mean: bool = field(default=False, compare=False)

    @property
    def anomaly(self) -> bool:
        """Tell whether the values depart from their own climate, so that any cells and months are comparable."""
        return self.difference and not self.net and not self.spread

    @property
    def is_field_in_time(self) -> bool:
        """Whether it has a map at each of its dates, and so may be too large for memory."""
        return "time" in self.dims and not self.dims.isdisjoint(SPACE)

    @property
    def place(self) -> str:
        """Say what the values cover, in words for a label."""
        area = self._area_in_words()
        return f"{area}, {self.cells}" if area and self.cells else area

    def _area_in_words(self) -> str:
        if self.extent is None:
            return self.region
        if self.region:
            return f"{self.region}: {self.extent}"
        # Which of its cells have data is not known here, so only a selection speaks of the globe itself.
        if Box().share_in(self.extent) >= WHOLE_SHARE:
            return "global grid"
        return str(self.extent)

    def but(self, **changes: Any) -> "Kind":
        """Change some fields. Those that describe the units or the difference are reset with them, unless given."""
        implied: dict[str, Any] = {}
        if "units" in changes:
            implied["scale"] = scale_of(changes["units"])
        if "difference" in changes:
            implied |= {"spread": False, "net": False, "baseline": None}
        kind = replace(self, **(implied | changes))
        if kind.difference:  # that of two directions or two levels in decibels is a plain number
            return replace(kind, scale="linear")
        return kind

    def without(self, *dims: str) -> "Kind":
        """Give the kind that is left when these dimensions are reduced."""
        kind = self.but(dims=self.dims - set(dims))
        if "time" in dims:
            kind = kind.but(frequency="", gaps=())
        if "level" in dims:
            kind = kind.but(levels=(), level_units="")
        if kind.dims & set(SPACE) != self.dims & set(SPACE):
            kind = kind.but(grid=None)
        if "time" in dims and kind.grid and kind.grid.moves:
            raise Declined("The nest moves, so a cell is not one place over time. Take a `snapshot`, or its parent.")
        return kind

    def at_one_time(self) -> "Kind":
        """Give the kind of one of the time steps."""
        return self.but(grid=self.grid and replace(self.grid, moves=False)).without("time")

    def require(self, *dims: str) -> None:
        """Decline unless the item has one of these dimensions."""
        if self.dims & set(dims):
            return
        found = f"Its dimensions are {listing(sorted(self.dims))}" if self.dims else "It is a single number"
        raise Declined(f"It needs data with a {' or '.join(dims)} dimension. {found}.")

    def attributes(self) -> dict[str, Any]:
        """Write the part of the kind that an array keeps in its attributes, in types that NetCDF can store."""
        attrs = {
            "units": self.units,
            "long_name": self.name,
            "difference": int(self.difference),
            "scale": self.scale if self.units else "",
            "spread": int(self.spread),
            "net": int(self.net),
            "frequency": self.frequency,
            "season": self.season,
            "period": str(self.period or ""),
            "gaps": " ".join(map(str, self.gaps)),
            "baseline": str(self.baseline or ""),
            "region": self.region,
            "extent": " ".join(map(str, astuple(self.extent))) if self.extent else "",
            "cells": self.cells,
            "hours": " ".join(map(str, self.hours)),
            "moving_mask": int(self.moving_mask),
            "whole_run": int(self.whole_run),
        }
        return {name: value for name, value in attrs.items() if value is not None}


def scale_of(units: str | None, variable: str = "") -> Scale:
    """Tell the scale from the units, and from the name or the CF standard name that a file gives its variable."""
    text = (units or "").strip()
    if re.fullmatch(r"dB[Zz]?e?|dbz|DBZ", text):
        return "decibel"
    if text in ("degrees_east", "degree_east"):
        return "longitude"
    if _ANGLE.fullmatch(text) and not _BOUNDED_ANGLE.search(variable):
        return "direction"
    if text in ("1", UNKNOWN) and _DIRECTION.search(variable):
        return "direction"
    return "linear"


def kind_of(data: xr.DataArray) -> Kind:
    """Read an array's kind from its coordinates and attributes. No value is read."""
    attrs = data.attrs
    levels, level_units = _levels_of(data)
    return Kind(
        dims=frozenset(map(str, data.dims)),
        units=attrs.get("units"),
        name=attrs.get("long_name", ""),
        difference=bool(attrs.get("difference", 0)),
        scale=_scale_in(attrs),
        variable=attrs.get("variable", ""),
        spread=bool(attrs.get("spread", 0)),
        net=bool(attrs.get("net", 0)),
        frequency=attrs.get("frequency", ""),
        season=attrs.get("season", ""),
        period=_period_of(data),
        gaps=tuple(map(Period.parse, attrs.get("gaps", "").split())),
        grid=_grid_of(data),
        levels=levels,
        level_units=level_units,
        baseline=Period.parse(attrs["baseline"]) if attrs.get("baseline") else None,
        region=attrs.get("region", ""),
        extent=Box(*map(float, attrs["extent"].split())) if attrs.get("extent") else None,
        cells=attrs.get("cells", ""),
        hours=_hours_of(data),
        moving_mask=bool(attrs.get("moving_mask", 0)),
        whole_run=bool(attrs.get("whole_run", 0)),
    )


def _scale_in(attrs: dict[Any, Any]) -> Scale:
    if attrs.get("difference"):
        return "linear"
    name = attrs.get("standard_name") or attrs.get("variable", "")
    return attrs.get("scale") or scale_of(attrs.get("units"), name)


def _period_of(data: xr.DataArray) -> Period | None:
    stated = data.attrs.get("period")
    # The axis says more than the attribute, except that a season's months do not span their years.
    if "time" in data.dims and not (stated and data.attrs.get("season")):
        return timeaxis.covered(data)
    return Period.parse(stated) if stated else None


def _grid_of(data: xr.DataArray) -> Grid | None:
    shape = tuple(data.sizes[dim] for dim in space_dims(data))
    if not shape:
        return None
    return Grid(shape, extent(data), moves="lat" in data.coords and "time" in data["lat"].dims)


def _levels_of(data: xr.DataArray) -> tuple[tuple[float, ...], str]:
    if "level" not in data.dims:
        return (), ""
    return tuple(data["level"].values.tolist()), data["level"].attrs.get("units", "1")


def _hours_of(data: xr.DataArray) -> tuple[int, ...]:
    if "hours" in data.attrs:  # it is empty where the plan selected the hours
        return tuple(map(int, data.attrs["hours"].split()))
    return timeaxis.uneven_hours(data)
