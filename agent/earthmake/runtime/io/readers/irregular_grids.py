"""Grids on which each cell has a latitude and a longitude of its own: curvilinear, projected, or a list of points."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from ...core import grids, notes, units
from ...core.errors import Declined
from ...core.kinds import STATIONS
from ...geo.voronoi import voronoi_areas
from .coordinates import bounds_of, coordinate, degrees, named_coordinates
from .layout import HALFWAY, REPEATED, Layout
from .opening import attribute
from .packing import unpacked
from .regular_grids import read_regular_grid

DRAWN_AS_THEY_ARE = ("rotated_latitude_longitude", "lambert_conformal_conic")  # CF's names of projections
PLACES = re.compile("station|stn|site|loc|city|place", re.IGNORECASE)  # in the name of a dimension
_Y_NAMES = ("projection_y_coordinate", "grid_latitude", "rlat", "y")
_X_NAMES = ("projection_x_coordinate", "grid_longitude", "rlon", "x")


def read_any_grid(file: xr.Dataset, variable: xr.DataArray) -> Layout:
    """Lay out a variable's horizontal dimensions, whatever its grid."""
    lat = coordinate(file, variable, "latitude")
    lon = coordinate(file, variable, "longitude")
    if mapping := projection(file, variable):
        layout = _projected(*mapping)
    elif lat is not None and lon is not None and lat.dims == lon.dims:
        corners = bounds_of(file, lat), bounds_of(file, lon)
        layout = _cells(lat.dims, degrees(lat), degrees(lon), *corners, _are_stations(file, variable, lat))
    else:
        return read_regular_grid(file, variable)
    if "x" in layout.dims.values():
        layout.attrs |= _describe_axes(file, variable, list(layout.dims))
    return layout


def projection(file: xr.Dataset, variable: xr.DataArray) -> tuple[xr.DataArray, xr.DataArray, xr.DataArray] | None:
    """Find the grid mapping and its y and x axes, where they alone say where the cells are."""
    mapping = attribute(variable, "grid_mapping")
    if mapping not in file.variables or coordinate(file, variable, "latitude") is not None:
        return None
    axes = _projected_axes(file, variable)
    return (file[mapping], *axes) if axes else None


def _projected_axes(file: xr.Dataset, variable: xr.DataArray) -> tuple[xr.DataArray, xr.DataArray] | None:
    """Find the y and x axes of a rotated or projected grid, by their standard names or else their own."""
    axes = {}
    for dim in variable.dims:
        if dim in file.variables:
            axes[attribute(file[dim], "standard_name") or dim] = file[dim]
    y = [axes[name] for name in _Y_NAMES if name in axes]
    x = [axes[name] for name in _X_NAMES if name in axes]
    return (y[0], x[0]) if y and x else None


def _describe_axes(file: xr.Dataset, variable: xr.DataArray, stored_dims: list[str]) -> dict[str, str]:
    """Keep a regional grid's projection for its maps, and note where our `x` does not run along the grid's own."""
    attrs = {}
    mapping = attribute(variable, "grid_mapping")
    if mapping in file.variables and attribute(file[mapping], "grid_mapping_name") in DRAWN_AS_THEY_ARE:
        parameters = {name: np.asarray(value).tolist() for name, value in file[mapping].attrs.items()}
        attrs["cf_projection"] = json.dumps(parameters, default=str)
    if axes := _projected_axes(file, variable):
        x = axes[1]
        if x.name != stored_dims[1] or (np.diff(unpacked(x)) < 0).all():
            attrs["axes"] = "transposed or reversed"
    return attrs


def _projected(mapping: xr.DataArray, y: xr.DataArray, x: xr.DataArray) -> Layout:
    """Work out the latitudes and longitudes of the centres and the corners from the grid mapping."""
    import pyproj

    try:
        crs = pyproj.CRS.from_cf(mapping.attrs)
    except (pyproj.exceptions.CRSError, KeyError) as error:
        raise Declined(f"Its grid mapping is not understood: {error}") from None
    if crs.is_projected:
        rows, columns = _metres(y), _metres(x)
        unprojected = crs.geodetic_crs
    else:  # a rotated pole
        rows, columns = degrees(y), degrees(x)
        unprojected = crs.source_crs
    to_degrees = pyproj.Transformer.from_crs(crs, unprojected, always_xy=True).transform

    lons, lats = to_degrees(*np.meshgrid(columns, rows))
    bottom, top = grids.inferred_edges(rows)
    left, right = grids.inferred_edges(columns)
    corners = []
    for edges in ((left, bottom), (right, bottom), (right, top), (left, top)):
        corners.append(to_degrees(*np.meshgrid(*edges)))
    corner_lons, corner_lats = np.stack(corners, axis=-1)
    return _cells((y.name, x.name), lats, lons, corner_lats, corner_lons)


def _metres(axis: xr.DataArray) -> np.ndarray:
    return unpacked(axis) * units.conversion(attribute(axis, "units") or "m", "m")[0]


def _cells(
    stored_dims: Sequence[Any],
    lats: np.ndarray,
    lons: np.ndarray,
    corner_lats: np.ndarray | None,
    corner_lons: np.ndarray | None,
    are_stations: bool = False,
) -> Layout:
    """Lay out a curvilinear or unstructured grid."""
    if lats.ndim > 2:
        raise Declined("Its latitudes change with time.")
    dims = ("y", "x") if lats.ndim == 2 else ("cell",)
    # Ocean models leave fill values in the coordinates of blocks that are all land.
    is_real = (np.abs(lats) <= 90.001) & (np.abs(lons) <= 720)
    lats, lons = np.where(is_real, lats, np.nan), np.where(is_real, lons % 360, np.nan)
    layout = Layout(dict(zip(stored_dims, dims, strict=True)), coords={"lat": (dims, lats), "lon": (dims, lons)})
    counted = is_real & _first_copies(lats, lons)
    if (is_real & ~counted).any():
        notes.repaired(REPEATED)

    if corner_lats is not None and corner_lons is not None and corner_lats.shape[-1] > 2:
        areas = grids.polygon_areas(corner_lats, corner_lons)
        for corner in range(corner_lats.shape[-1]):
            layout.coords[f"corner_lat_{corner}"] = (dims, corner_lats[..., corner])
            layout.coords[f"corner_lon_{corner}"] = (dims, corner_lons[..., corner])
    elif lats.ndim == 2 and min(lats.shape) > 1:
        areas = grids.areas_from_centres(lats, lons)
        layout.area_note = HALFWAY
    else:
        areas, layout.area_note = _areas_of_points(np.where(counted, lats, np.nan), lons, are_stations)
        if are_stations and lats.size > 1:
            layout.attrs["cells"] = STATIONS
    layout.coords["area"] = (dims, np.where(counted, np.nan_to_num(areas), 0))
    return layout


def _first_copies(lats: np.ndarray, lons: np.ndarray) -> np.ndarray:
    """Mark one cell at each place. Of two copies, that at the grid's side may be left empty, as in CNRM-CM6-1."""
    halo = np.zeros(lats.shape, dtype=bool)
    halo[..., [0, -1]] = True
    inner_first = np.argsort(halo.ravel(), kind="stable")
    places = (lats.round(4) + 1j * (lons.round(4) % 360)).ravel()  # as one number each, which `unique` can compare
    _, earliest = np.unique(places[inner_first], return_index=True)
    first = np.zeros(lats.size, dtype=bool)
    first[inner_first[earliest]] = True
    return first.reshape(lats.shape)


def _are_stations(file: xr.Dataset, variable: xr.DataArray, lat: xr.DataArray) -> bool:
    """Tell places that stand for themselves from the centres of cells: they have names, or the file says so."""
    dim = str(lat.dims[0])
    if attribute(file, "featureType") or PLACES.search(dim):
        return True
    return any(each.dims[:1] == (dim,) and each.dtype.kind in "OSUT" for each in named_coordinates(file, variable))


def _span_the_globe(lats: np.ndarray, lons: np.ndarray) -> bool:
    """Tell whether each twelfth of the globe has a point, so that their mean would pass for the global one."""
    known = np.isfinite(lats)
    twelfths = np.digitize(lats[known], [-20, 20]) * 4 + lons[known] // 90
    return len(np.unique(twelfths)) >= 12


def _areas_of_points(lats: np.ndarray, lons: np.ndarray, are_stations: bool) -> tuple[np.ndarray, str]:
    """Give the weights of points that have no corners, and the words for the report."""
    if not are_stations or _span_the_globe(lats, lons):
        areas = voronoi_areas(lats.ravel(), lons.ravel())
        if areas is not None:
            return areas.reshape(lats.shape), "Cell areas are those of the Voronoi cells around the centres."
    return np.ones(lats.shape), "The file holds points, not cells. Each counts the same in a mean."
