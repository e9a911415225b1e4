"""Bringing fields to one grid."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ..core import notes
from ..core.declare import Choice, operation
from ..core.errors import Declined
from ..core.grids import SPACE, Box, extent, on_cells, rectilinear_areas, space_dims
from ..core.kinds import Grid, Kind
from ..geo import remapping
from .parameters import check_fraction

MAX_CELLS = 30_000_000
# Amounts per area of the whole cell, whose use is to be summed.
SUMMED = ("siconc", "siconca", "sivol", "simass", "snc")
# Components that CMIP gives along the ocean grid's own axes, and the most by which those may turn from east.
ALONG_THE_GRID, MAX_TURN = ("uo", "vo", "siu", "siv", "tauuo", "tauvo"), 10.0
_RESOLUTION = re.compile(r"\s*(\d*\.?\d+)\s*(?:°|deg|degrees?)\s*")
Method = Literal["conservative", "bilinear", "distance", "nearest"]


def _lattice(to: str, box: Box) -> tuple[np.ndarray, np.ndarray]:
    """Find edges of the cells that a box touches, on a lattice that starts at the South Pole and at Greenwich."""
    match = _RESOLUTION.fullmatch(to)
    step = float(match[1]) if match else 0
    if not 0 < step <= 90 or abs(180 / step - round(180 / step)) > 1e-6:
        raise Declined(f"`to` is a spacing that divides 180 degrees, such as '2.5 deg', not {to!r}.")
    if box.east - box.west > 345:
        # Ocean grids end at Antarctica's coast, each elsewhere, and must still come to one grid.
        box = Box() if box.south < -70 and box.north > 70 else Box(box.south, box.north)
    rows = _edges_around(box.south + 90, box.north + 90, step)
    columns = _edges_around(box.west, box.east, step)
    if len(rows) * len(columns) > MAX_CELLS:
        raise Declined(f"A grid of {to} would have over {MAX_CELLS:,} cells. Choose a wider spacing.")
    return np.array(rows) * step - 90, np.array(columns[: round(360 / step) + 1]) * step


def _edges_around(low: float, high: float, step: float) -> range:
    """Number the lattice's lines from the last below a span to the first above. Rounding adds no sliver of a cell."""
    first = math.floor(low / step + 1e-3)
    last = max(math.ceil(high / step - 1e-3), first + 1)
    return range(first, last + 1)


def _regridded(
    kind: Kind, to: str | None, like: Kind | None, method: str | None, conserve: str | None, coverage: float
) -> Kind:
    kind.require("lon", "x", "cell")
    check_fraction("coverage", coverage)
    if (to is None) == (like is None):
        raise Declined("It needs either `to`, such as '2.5 deg', or `like`, a step on the wanted grid.")
    if conserve == "total" and method not in (None, "conservative"):
        raise Declined(f"The method {method} cannot conserve a total.")
    if conserve == "total" and kind.scale != "linear":
        raise Declined("Directions and decibels have no total to conserve. Leave `conserve` out.")
    if method == "bilinear" and "cell" in kind.dims:
        raise Declined("An unstructured grid has no rows for bilinear interpolation. Use conservative or distance.")
    assert kind.grid
    if kind.grid.moves or (like and like.grid and like.grid.moves):
        raise Declined("A nest that moves has another grid at each time. Take a `snapshot` first.")
    rest = kind.dims - set(SPACE)
    if like is None:
        lat, lon = _lattice(str(to), kind.grid.box)
        box = Box(float(lat[0]), float(lat[-1]), float(lon[0]), float(lon[-1]))
        grid = Grid((len(lat) - 1, len(lon) - 1), box, kind.grid.region)
        return kind.but(dims=rest | {"lat", "lon"}, grid=grid)
    if not (like.grid and like.dims & {"lon", "x", "cell"}):
        raise Declined("`like` must be a field on a grid, from before any mean over space.")
    return kind.but(dims=rest | (like.dims & set(SPACE)), grid=like.grid)


def _other_methods(kind: Kind, method: str | None, conserve: str | None) -> tuple[str, ...]:
    if conserve == "total" or kind.variable in SUMMED:
        return ()  # only the conservative method keeps a total
    return ("bilinear",) if method is None else ("conservative", "bilinear")


_METHOD = Choice(
    "regridding", "method", _other_methods, words=("conservative", "conservatively", "bilinear", "nearest")
)


@operation(gives=_regridded, env="geo", version=2, acts="averages", choices=(_METHOD,))
def regrid(
    data: xr.DataArray,
    to: Annotated[str | None, "the spacing of a regular grid: 2.5 deg"] = None,
    like: Annotated[xr.DataArray | None, "a step whose grid to take, in place of `to`"] = None,
    method: Annotated[Method | None, "by default conservative, where both grids have cell corners"] = None,
    conserve: Annotated[
        Literal["mean", "total"] | None, "total counts missing cells as zero; the default for sea-ice and snow cover"
    ] = None,
    coverage: Annotated[float, "least fraction of a new cell that must have data, such as its wet fraction"] = 0.5,
) -> xr.DataArray:
    """Bring a field to another grid, with weights from CDO.

    The conservative method (Jones 1999) weights each old cell by its overlap with the new one. A new cell is the mean
    over its part that has data. With `conserve: total` it is the sum divided by its whole area, so that area integrals
    are kept, and `coverage` does not apply.
    """
    if like is None:
        lat_edges, lon_edges = _lattice(str(to), extent(data))
        grid = _regular(lat_edges, lon_edges)
    else:
        grid = _grid_of(like)
    bare = data.drop_vars([name for name, coord in data.coords.items() if _is_spatial(name, coord)])
    if _same_cells(data, grid):
        return bare.assign_coords(grid.coords)

    variable = data.attrs.get("variable")
    total = conserve == "total" or (not conserve and not method and variable in SUMMED)
    chosen = _method(data, grid, method, total)
    matrix = remapping.weights(data, grid, chosen)
    if not matrix.nnz:
        raise Declined("The two grids do not overlap.")
    notes.note(f"Regridded with CDO's {chosen} weights" + (", keeping area integrals." if total else "."))
    if variable in ALONG_THE_GRID and "x" in data.dims:
        bare = bare.where(_follows_meridians(data))

    old_dims = space_dims(data)
    least = None if total else coverage
    result = xr.apply_ufunc(
        partial(_remap, matrix=matrix, shape=grid.shape, old_axes=len(old_dims), least=least, record=notes.later()),
        bare,
        input_core_dims=[old_dims],
        output_core_dims=[space_dims(grid)],
        exclude_dims=set(old_dims),
        dask="parallelized",
        output_dtypes=[float],
        dask_gufunc_kwargs={"output_sizes": dict(grid.sizes), "allow_rechunk": True},
    )
    return result.assign_coords(grid.coords)


def _remap(
    field: np.ndarray,
    matrix: Any,
    shape: tuple[int, ...],
    old_axes: int,
    least: float | None,
    record: Callable[[notes.Level, str], None],
) -> np.ndarray:
    """Apply the weights to each map, under its own mask. With no `least` covered fraction, totals are conserved."""
    maps = field.reshape(-1, matrix.shape[1])
    result = np.full((len(maps), matrix.shape[0]), np.nan)
    mask, covered = None, np.empty(0)
    for values, remapped in zip(maps, result, strict=True):
        valid = ~np.isnan(values)
        if mask is None or not np.array_equal(valid, mask):  # most maps have the mask of the one before
            mask = valid
            covered = matrix @ valid.astype(float)  # the share of each new cell that has data
        sums = matrix @ np.where(valid, values, 0).astype(float)
        if least is None:
            remapped[covered > 1e-9] = sums[covered > 1e-9]
            continue
        kept = covered > max(least - 1e-6, 1e-9)
        remapped[kept] = sums[kept] / covered[kept]
        if ((covered > 1e-3) & (covered < 0.99)).any():
            record(
                "note",
                f"A regridded cell is the mean over its part with data, and is missing where that is under "
                f"{least:.0%}. Area integrals need `conserve: total`.",
            )
    return result.reshape(*field.shape[:-old_axes], *shape)


def _follows_meridians(data: xr.DataArray) -> xr.Variable:
    """Tell the cells of a curvilinear grid whose components point east and north, as the new grid will take them."""
    lat, lon = on_cells(data, "lat"), on_cells(data, "lon")
    northward = np.gradient(lat, axis=1)
    eastward = np.gradient(np.unwrap(np.nan_to_num(lon), period=360), axis=1) * np.cos(np.radians(lat))
    straight = np.abs(np.degrees(np.arctan2(northward, eastward))) <= MAX_TURN
    if not straight.all():
        notes.note(f"A component along the grid has no value where the grid turns over {MAX_TURN:g}° from east.")
    return xr.Variable(space_dims(data), straight)


def _method(data: xr.DataArray, grid: xr.DataArray, wanted: str | None, total: bool) -> str:
    """Choose the conservative method where both grids allow it, and decline a wanted one that they do not."""
    corners = remapping.has_corners(data) and remapping.has_corners(grid)
    if not corners and (total or wanted == "conservative"):
        raise Declined(
            "Conservative regridding needs cell corners, and a file gives none. Take totals on the native grid, "
            "or choose `method: bilinear` or `method: distance`."
        )
    if wanted == "bilinear" and not remapping.has_rows(data):
        raise Declined("The grid has no whole rows for bilinear interpolation. Use `method: distance`.")
    if wanted or corners:
        return wanted or "conservative"
    other = "bilinear" if remapping.has_rows(data) else "distance"
    notes.warn(f"A grid has no cell corners, so the {other} method regridded it. That does not conserve area means.")
    return other


def _regular(lat: np.ndarray, lon: np.ndarray) -> xr.DataArray:
    """Make a grid from the edges of its rows and columns."""
    area = rectilinear_areas(lat[:-1], lat[1:], lon[:-1], lon[1:])
    coords = {"lat": (lat[:-1] + lat[1:]) / 2, "lon": (lon[:-1] + lon[1:]) / 2, "area": (("lat", "lon"), area)}
    edges = {"south": ("lat", lat[:-1]), "north": ("lat", lat[1:]), "west": ("lon", lon[:-1]), "east": ("lon", lon[1:])}
    return xr.DataArray(area, dims=("lat", "lon"), coords={**coords, **edges})


def _grid_of(data: xr.DataArray) -> xr.DataArray:
    dims = space_dims(data)
    coords = {name: coord.variable for name, coord in data.coords.items() if set(coord.dims) & set(dims)}
    if any(set(coord.dims) - set(dims) for coord in coords.values()):
        raise Declined("The grid of `like` changes with time or level. Select one first.")
    return xr.DataArray(data["area"].variable, coords=coords).transpose(*dims)


def _is_spatial(name: object, coord: xr.DataArray) -> bool:
    return name in ("lat", "lon", "area") or bool(set(coord.dims) & set(SPACE))


def _same_cells(data: xr.DataArray, grid: xr.DataArray) -> bool:
    if space_dims(data) != space_dims(grid):
        return False
    for axis in ("lat", "lon"):
        old, new = data[axis].values, grid[axis].values
        if old.shape != new.shape or not np.allclose(old, new, rtol=0, atol=1e-4, equal_nan=True):
            return False
    return True
