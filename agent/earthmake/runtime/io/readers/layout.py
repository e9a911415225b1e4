"""A variable's grid and levels, brought to the layout that `runtime.core.grids` describes."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from ...core import grids, notes, units
from ...core.errors import Declined
from ...core.kinds import STATIONS
from ...geo.voronoi import voronoi_areas
from .coordinates import bounds_of, coordinate, degrees, geographic, named_coordinates, projected_axes, projection
from .opening import attribute
from .packing import unpacked

MERGED = "expver"  # ERA5 and its preliminary release, each with values where the other has none
DRAWN_AS_THEY_ARE = ("rotated_latitude_longitude", "lambert_conformal_conic")  # CF's names of projections


@dataclass
class Layout:
    """How a file's dimensions map to an item's."""

    dims: dict[str, str] = field(default_factory=dict)  # the file's name to ours, in our order
    order: dict[str, np.ndarray] = field(default_factory=dict)  # our name to the file's indices, where they differ
    coords: dict[str, Any] = field(default_factory=dict)
    area_note: str = ""  # how the cell areas were estimated, where the file does not give them
    attrs: dict[str, str] = field(default_factory=dict)  # what the values cover, where no grid tells

    def sort(self, name: str, values: np.ndarray) -> np.ndarray:
        """Find the indices that put a dimension in ascending order, each value once."""
        indices = np.unique(values.round(4), return_index=True)[1]
        if not np.array_equal(indices, np.arange(len(values))):
            self.order[name] = indices
        return indices

    def keep_levels(self, levels: Sequence[float]) -> None:
        present = self.coords["level"][1] if "level" in self.coords else np.empty(0)
        kept = np.flatnonzero(np.isclose(present[:, None], levels, rtol=1e-5).any(axis=1))
        if len(kept) != len(levels):
            raise Declined(f"It lacks one of the levels {list(levels)}.")
        self.order["level"] = self.order.get("level", np.arange(len(present)))[kept]
        for name, (dims, values, *attrs) in self.coords.items():
            if dims == "level":
                self.coords[name] = (dims, values[kept], *attrs)

    def matches(self, other: "Layout") -> bool:
        """Tell whether two files have the same grid and levels, but for rounding."""
        if list(self.dims.values()) != list(other.dims.values()):
            return False
        for name in self.coords.keys() & {"lat", "lon", "level"}:
            ours, theirs = self.coords[name][1], other.coords[name][1]
            if ours.shape != theirs.shape or not np.allclose(ours, theirs, atol=0.01, equal_nan=True):
                return False
        return True


_HALFWAY = "The file has no usable cell bounds. Cell areas come from bounds halfway between the centres."
_REPEATED = "Cells that the grid repeats were counted once."


def read_layout(file: xr.Dataset, variable: xr.DataArray, time_dim: str | None) -> Layout:
    """Lay out all dimensions but time, with the horizontal ones last."""
    horizontal = _horizontal(file, variable)
    layout = Layout(area_note=horizontal.area_note, attrs=horizontal.attrs)
    if "x" in horizontal.dims.values():
        layout.attrs |= _describe_axes(file, variable, list(horizontal.dims))
    for dim in map(str, variable.dims):
        if dim not in (time_dim, MERGED) and dim not in horizontal.dims:
            _add_dimension(file, variable, dim, layout)
    layout.dims |= horizontal.dims
    layout.order |= horizontal.order
    layout.coords |= horizontal.coords
    return layout


def use_cell_measure(layout: Layout, file: xr.Dataset, name: str) -> None:
    """Take the cell areas from a variable such as `areacello`, if it is on the same grid."""
    measure = file[name]
    own = _horizontal(file, measure)
    dims, computed = layout.coords["area"]
    areas = unpacked(measure) * units.conversion(attribute(measure, "units") or "m2", "m2")[0]
    if own.dims and areas.ndim == len(own.dims):
        areas = areas.transpose([measure.dims.index(dim) for dim in own.dims])
        for axis, dim in enumerate(own.dims.values()):
            areas = areas.take(own.order[dim], axis) if dim in own.order else areas
    extra_row = "y" in dims and areas.shape == (computed.shape[0] + 1, computed.shape[1])
    areas = areas[:-1] if extra_row else areas
    lat = own.coords.get("lat", layout.coords["lat"])[1][: len(areas)]
    if areas.shape != computed.shape or not np.allclose(lat, layout.coords["lat"][1], atol=0.05, equal_nan=True):
        notes.note(f"{name} is on another grid than the data, and was not used.")
        return
    if extra_row:
        notes.repaired(f"{name} has one row more than the data. Its last row was dropped.")
    # Land cells of an ocean grid have no measure, and repeated cells must stay without weight.
    measured = (areas > 0) & (areas < 1e15) & (computed > 0)
    if not measured.any():
        return
    # Areas from a finer grid that was thinned are right in proportion, so those that stand in must shrink alike.
    ratio = np.median(areas[measured] / computed[measured])
    layout.coords["area"] = (dims, np.where(measured, areas, computed * ratio))
    layout.area_note = ""


def level_units(coordinate: xr.DataArray) -> str | None:
    """Give our units for a coordinate of pressure, height or depth, and None for any other."""
    try:
        given = units.parse(attribute(coordinate, "units"))
    except Declined:
        return None
    if given.is_convertible("hPa"):
        return "hPa"
    projected = attribute(coordinate, "axis") in ("X", "Y") or str(coordinate.name).lower() in ("x", "y")
    return "m" if given.is_convertible("m") and not projected else None


def _horizontal(file: xr.Dataset, variable: xr.DataArray) -> Layout:
    lat, lon = coordinate(file, variable, "latitude"), coordinate(file, variable, "longitude")
    if mapping := projection(file, variable):
        return _projected(*mapping)
    if lat is None:
        return Layout(attrs=_place_of_series(file))
    if lon is not None and lat.dims == lon.dims:
        return _cells(
            lat.dims,
            degrees(lat),
            degrees(lon),
            bounds_of(file, lat),
            bounds_of(file, lon),
            _are_stations(file, variable, lat),
        )
    if lat.ndim > 1 or (lon is not None and lon.ndim > 1):
        raise Declined("Its latitudes and longitudes have different dimensions.")
    layout = Layout()
    south, north = np.clip(_add_axis(file, lat, "lat", layout), -90, 90)
    layout.coords |= {"south": ("lat", south), "north": ("lat", north)}
    if lon is None:
        areas = grids.rectilinear_areas(south, north, np.zeros(1), np.full(1, 360.0))[:, 0]
        layout.coords["area"] = (("lat",), areas)
        return layout
    west, east = _add_axis(file, lon, "lon", layout)
    layout.coords |= {"west": ("lon", west), "east": ("lon", east)}
    layout.coords["area"] = (("lat", "lon"), grids.rectilinear_areas(south, north, west, east))
    return layout


def _describe_axes(file: xr.Dataset, variable: xr.DataArray, stored_dims: list[str]) -> dict[str, str]:
    """Keep a regional grid's projection for its maps, and note where our `x` does not run along the grid's own."""
    attrs = {}
    mapping = attribute(variable, "grid_mapping")
    if mapping in file.variables and attribute(file[mapping], "grid_mapping_name") in DRAWN_AS_THEY_ARE:
        parameters = {name: np.asarray(value).tolist() for name, value in file[mapping].attrs.items()}
        attrs["cf_projection"] = json.dumps(parameters, default=str)
    if axes := projected_axes(file, variable):
        x = axes[1]
        if x.name != stored_dims[1] or (np.diff(unpacked(x)) < 0).all():
            attrs["axes"] = "transposed or reversed"
    return attrs


def _place_of_series(file: xr.Dataset) -> dict[str, str]:
    """Give the extent of a series that has one latitude and one longitude: their bounds, or else that point."""
    edges = []
    for names in geographic(file).values():
        single = [file[name] for name in names if file[name].size == 1 and file[name].dtype.kind in "fiu"]
        if not single:
            return {}
        bounds = bounds_of(file, single[0])
        values = degrees(single[0]) if bounds is None else bounds
        edges += [float(values.min()), float(values.max())]
    return grids.extent_of_series(*edges)


def _projected(mapping: xr.DataArray, y: xr.DataArray, x: xr.DataArray) -> Layout:
    import pyproj

    try:
        crs = pyproj.CRS.from_cf(mapping.attrs)
    except (pyproj.exceptions.CRSError, KeyError) as error:
        raise Declined(f"Its grid mapping is not understood: {error}") from None

    def positions(axis: xr.DataArray) -> np.ndarray:
        if crs.is_projected:
            return unpacked(axis) * units.conversion(attribute(axis, "units") or "m", "m")[0]
        return degrees(axis)

    unprojected = crs.geodetic_crs if crs.is_projected else crs.source_crs
    to_degrees = pyproj.Transformer.from_crs(crs, unprojected, always_xy=True).transform
    rows, columns = positions(y), positions(x)
    lons, lats = to_degrees(*np.meshgrid(columns, rows))
    (bottom, top), (left, right) = grids.inferred_edges(rows), grids.inferred_edges(columns)
    corners = [
        to_degrees(*np.meshgrid(*edges)) for edges in ((left, bottom), (right, bottom), (right, top), (left, top))
    ]
    corner_lons, corner_lats = np.stack(corners, axis=-1)
    return _cells((y.name, x.name), lats, lons, corner_lats, corner_lons)


def _add_axis(file: xr.Dataset, axis: xr.DataArray, name: str, layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """Add `lat` or `lon` to a rectilinear layout, and give its cells' lower and upper edges."""
    given = degrees(axis)
    if not len(given):
        raise Declined(f"It has no {axis.name} values.")
    if not np.isfinite(given).all() or np.abs(given).max() > (90.001 if name == "lat" else 720):
        raise Declined(f"Its {axis.name} values are not degrees.")
    centres = grids.eastward(given) if name == "lon" else given
    indices = layout.sort(name, centres)
    if len(indices) < len(given):
        notes.repaired(_REPEATED)
    layout.dims[str(axis.dims[0])] = name
    layout.coords[name] = (name, centres[indices])
    wraps = name == "lon" and len(indices) > 1
    offsets = _offsets_to_edges(given, bounds_of(file, axis), wraps)
    if offsets is None:
        layout.area_note = _HALFWAY
        return grids.inferred_edges(centres[indices])
    low, high = (centres + offsets)[:, indices]
    return _uncut(centres[indices], low, high) if wraps else (low, high)


def _offsets_to_edges(centres: np.ndarray, bounds: np.ndarray | None, wraps: bool) -> np.ndarray | None:
    """Measure from each centre to its lower and upper edge, unless the bounds do not enclose the centres."""
    if bounds is None:
        return None
    offsets = bounds - centres[:, None]
    if wraps:
        offsets = (offsets + 180) % 360 - 180
    low, high = offsets.min(axis=1), offsets.max(axis=1)
    return np.stack([low, high]) if ((low <= 1e-3) & (high >= -1e-3) & (high > low)).all() else None


def _uncut(centres: np.ndarray, west: np.ndarray, east: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Repair evenly spaced columns that end at Greenwich though a cell straddles it, as in NorESM2-LM."""
    given, even = np.stack([west, east]), np.stack(grids.inferred_edges(centres))
    moved = np.abs(given - even) > 1e-3
    if moved.any() and np.ptp(np.diff(centres)) < 1e-3 and (given[moved].round(3) % 360 == 0).all():
        notes.repaired("Cell edges that were cut off at Greenwich were put halfway between the centres.")
        return even[0], even[1]
    return west, east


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
    real = (np.abs(lats) <= 90.001) & (np.abs(lons) <= 720)
    lats, lons = np.where(real, lats, np.nan), np.where(real, lons % 360, np.nan)
    layout = Layout(dict(zip(stored_dims, dims, strict=True)), coords={"lat": (dims, lats), "lon": (dims, lons)})
    counted = real & _first_copies(lats, lons)
    if (real & ~counted).any():
        notes.repaired(_REPEATED)
    if corner_lats is not None and corner_lons is not None and corner_lats.shape[-1] > 2:
        areas = grids.polygon_areas(corner_lats, corner_lons)
        for corner in range(corner_lats.shape[-1]):
            layout.coords[f"corner_lat_{corner}"] = (dims, corner_lats[..., corner])
            layout.coords[f"corner_lon_{corner}"] = (dims, corner_lons[..., corner])
    elif lats.ndim == 2 and min(lats.shape) > 1:
        areas, layout.area_note = grids.areas_from_centres(lats, lons), _HALFWAY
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
    places = (lats.round(4) + 1j * (lons.round(4) % 360)).ravel()
    first = np.zeros(lats.size, dtype=bool)
    first[inner_first[np.unique(places[inner_first], return_index=True)[1]]] = True
    return first.reshape(lats.shape)


def _are_stations(file: xr.Dataset, variable: xr.DataArray, lat: xr.DataArray) -> bool:
    """Tell places that stand for themselves from the centres of cells: they have names, or the file says so."""
    dim = str(lat.dims[0])
    if attribute(file, "featureType") or re.search("station|stn|site|loc|city|place", dim.lower()):
        return True
    return any(each.dims[:1] == (dim,) and each.dtype.kind in "OSUT" for each in named_coordinates(file, variable))


def _span_the_globe(lats: np.ndarray, lons: np.ndarray) -> bool:
    """Tell whether each twelfth of the globe has a point, so that their mean would pass for the global one."""
    known = np.isfinite(lats)
    parts = np.digitize(lats[known], [-20, 20]) * 4 + lons[known] // 90
    return len(np.unique(parts)) >= 12


def _areas_of_points(lats: np.ndarray, lons: np.ndarray, are_stations: bool) -> tuple[np.ndarray, str]:
    stand_alone = are_stations and not _span_the_globe(lats, lons)
    areas = None if stand_alone else voronoi_areas(lats.ravel(), lons.ravel())
    if areas is None:
        return np.ones(lats.shape), "The file holds points, not cells. Each counts the same in a mean."
    return areas.reshape(lats.shape), "Cell areas are those of the Voronoi cells around the centres."


def _add_dimension(file: xr.Dataset, variable: xr.DataArray, dim: str, layout: Layout) -> None:
    target = level_units(file[dim]) if dim in file.variables else None
    if file.sizes[dim] == 1 and target != "hPa":
        return  # the reader squeezes out a dimension that has no place in the layout
    if target:
        _add_levels(file, file[dim], target, layout)
        return
    name = f"{dim}_index" if dim in (*grids.SPACE, "time", "month", "level") else dim
    layout.dims[dim] = name
    layout.coords[name] = (name, _labels(file, variable, dim))


def _add_levels(file: xr.Dataset, axis: xr.DataArray, target: str, layout: Layout) -> None:
    given = attribute(axis, "units")
    scale = units.conversion(given, target)[0]
    if given.lower() in ("cm", "centimeter", "centimeters", "centimetres"):
        notes.repaired("Depths were converted from centimetres to metres.")
    levels = np.array([float(f"{level * scale:.7g}") for level in unpacked(axis)])
    indices = layout.sort("level", levels)
    layout.dims[str(axis.name)] = "level"
    layout.coords["level"] = ("level", levels[indices], {"units": target})
    bounds = bounds_of(file, axis)
    if bounds is None:
        return
    for factor in (scale, 1.0):  # CESM2 gives depths in centimetres and their bounds in metres
        top, bottom = bounds.min(axis=1) * factor, bounds.max(axis=1) * factor
        if ((top - 1e-3 <= levels) & (levels <= bottom + 1e-3)).all():
            layout.coords |= {"level_top": ("level", top[indices]), "level_bottom": ("level", bottom[indices])}
            return


def _labels(file: xr.Dataset, variable: xr.DataArray, dim: str) -> np.ndarray:
    for labels in named_coordinates(file, variable):
        if labels.dims[:1] != (dim,):
            continue
        if labels.ndim == 2 and labels.dtype.kind == "S":
            return np.array([b"".join(row).decode().strip() for row in labels.values])
        if labels.ndim == 1:
            return np.asarray(labels.values, dtype=str if labels.dtype.kind in "OSUT" else None)
    return np.arange(file.sizes[dim])
