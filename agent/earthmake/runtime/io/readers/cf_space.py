"""A NetCDF variable's grid and levels, brought to the layout that `runtime.core.grids` describes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core import grids, notes, units
from ...core.errors import Declined

_NAMES = {"lat": ("lat", "latitude", "nav_lat"), "lon": ("lon", "longitude", "nav_lon")}
MERGED = "expver"  # ERA5 and its preliminary release, each with values where the other has none
_PROJECTED = (("projection_y_coordinate", "grid_latitude", "y"), ("projection_x_coordinate", "grid_longitude", "x"))
_UNITS = {"lat": ("degrees_north", "degree_north", "degrees_n"), "lon": ("degrees_east", "degree_east", "degrees_e")}


@dataclass
class Layout:
    """How a file's dimensions map to an item's."""

    dims: dict[str, str] = field(default_factory=dict)  # the file's name to ours, in our order
    order: dict[str, np.ndarray] = field(default_factory=dict)  # our name to the file's indices, where they differ
    coords: dict[str, Any] = field(default_factory=dict)
    area_source: str = ""

    def sort(self, name: str, values: np.ndarray) -> np.ndarray:
        """Indices that put a dimension in ascending order, each value once."""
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
        self.coords |= {name: (c[0], c[1][kept], *c[2:]) for name, c in self.coords.items() if c[0] == "level"}


def read_layout(file: Any, variable: Any, time_dim: str | None) -> Layout:
    horizontal = _horizontal(file, variable)
    layout = Layout()
    for dim in variable.dimensions:
        if dim not in (time_dim, MERGED) and dim not in horizontal.dims:
            _other_dimension(file, variable, dim, layout)
    layout.dims |= horizontal.dims
    layout.order |= horizontal.order
    layout.coords |= horizontal.coords
    layout.area_source = horizontal.area_source
    return layout


def use_cell_measure(layout: Layout, file: Any, name: str) -> None:
    """Take the cell areas from a variable such as `areacello`, if it is on the same grid."""
    own = _horizontal(file, file[name])
    dims, computed = layout.coords["area"]
    areas = numbers(file[name]) * units.conversion(getattr(file[name], "units", "m2"), "m2")[0]
    if own.dims and areas.ndim == len(own.dims):
        areas = areas.transpose([file[name].dimensions.index(dim) for dim in own.dims])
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
    layout.area_source = name


def numbers(variable: Any) -> np.ndarray:
    """A coordinate's values. Angles in radians, as ICON writes them, come back in degrees."""
    values = np.ma.filled(np.ma.asarray(variable[:]).astype(float), np.nan)
    return np.degrees(values) if str(getattr(variable, "units", "")).startswith("radian") else values


def _horizontal(file: Any, variable: Any) -> Layout:
    lat, lon = (coordinate(file, variable, axis) for axis in ("lat", "lon"))
    if mapping := projection(file, variable):
        return _projected(*mapping)
    if lat is None:
        return Layout()
    if lon is not None and lat.dimensions == lon.dimensions:
        return _cells(lat.dimensions, numbers(lat), numbers(lon), _bounds(file, lat), _bounds(file, lon))
    if lat.ndim > 1 or (lon is not None and lon.ndim > 1):
        raise Declined("Its latitudes and longitudes have different dimensions.")
    layout = Layout(area_source="the cells' bounds")
    south, north = np.clip(_axis(file, lat, "lat", layout), -90, 90)
    layout.coords |= {"south": ("lat", south), "north": ("lat", north)}
    if lon is None:
        areas = grids.rectilinear_areas(south, north, np.zeros(1), np.full(1, 360.0))[:, 0]
        layout.coords["area"] = (("lat",), areas)
        return layout
    west, east = _axis(file, lon, "lon", layout)
    layout.coords |= {"west": ("lon", west), "east": ("lon", east)}
    layout.coords["area"] = (("lat", "lon"), grids.rectilinear_areas(south, north, west, east))
    return layout


def coordinate(file: Any, variable: Any, axis: str) -> Any:
    """The variable's latitudes or longitudes, if it has any."""

    def fits(candidate: Any) -> bool:
        return (
            _is_axis(candidate, axis) and candidate.ndim > 0 and set(candidate.dimensions) <= set(variable.dimensions)
        )

    # A curvilinear grid may also have nominal one-dimensional axes, so the most dimensions win.
    return max(filter(fits, file.variables.values()), key=lambda candidate: candidate.ndim, default=None)


def is_coordinate(variable: Any) -> bool:
    timelike = " since " in str(getattr(variable, "units", ""))
    return timelike or any(_is_axis(variable, axis) for axis in _NAMES)


def _is_axis(variable: Any, axis: str) -> bool:
    standard_name = getattr(variable, "standard_name", "")
    named = variable.name.lower() in _NAMES[axis] or standard_name == _NAMES[axis][1]
    measured = str(getattr(variable, "units", "")).lower() in _UNITS[axis]
    return (named or measured) and not str(standard_name).startswith("grid_")


def projection(file: Any, variable: Any) -> tuple[Any, Any, Any] | None:
    """The grid mapping and its y and x axes, where they alone say where the cells are."""
    mapping = file.variables.get(getattr(variable, "grid_mapping", ""))
    axes = {str(getattr(file.variables.get(dim), "standard_name", dim)): dim for dim in variable.dimensions}
    y, x = (next((axes[name] for name in names if name in axes), None) for names in _PROJECTED)
    if (
        mapping is None
        or y not in file.variables
        or x not in file.variables
        or coordinate(file, variable, "lat") is not None
    ):
        return None
    return mapping, file[y], file[x]


def _projected(mapping: Any, y: Any, x: Any) -> Layout:
    import pyproj

    try:
        crs = pyproj.CRS.from_cf(vars(mapping))
    except (pyproj.exceptions.CRSError, KeyError) as error:
        raise Declined(f"Its grid mapping is not understood: {error}") from None
    geographic = crs.geodetic_crs if crs.is_projected else crs.source_crs
    to_degrees = pyproj.Transformer.from_crs(crs, geographic, always_xy=True).transform
    rows, columns = (
        numbers(axis) * (units.conversion(getattr(axis, "units", "m"), "m")[0] if crs.is_projected else 1)
        for axis in (y, x)
    )
    lons, lats = to_degrees(*np.meshgrid(columns, rows))
    (bottom, top), (left, right) = grids.inferred_edges(rows), grids.inferred_edges(columns)
    corners = [
        to_degrees(*np.meshgrid(*edges)) for edges in ((left, bottom), (right, bottom), (right, top), (left, top))
    ]
    corner_lons, corner_lats = np.stack(corners, axis=-1)
    return _cells((y.name, x.name), lats, lons, corner_lats, corner_lons)


def _bounds(file: Any, coordinate: Any) -> np.ndarray | None:
    names = (getattr(coordinate, "bounds", ""), f"{coordinate.name}_bnds", f"{coordinate.name}_bounds")
    found = next((file[name] for name in names if name in file.variables), None)
    if found is None or found.shape[:-1] != coordinate.shape:
        return None
    inherited = str(getattr(coordinate, "units", "")).startswith("radian") and not hasattr(found, "units")
    return np.degrees(numbers(found)) if inherited else numbers(found)


def _axis(file: Any, coordinate: Any, name: str, layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    given = numbers(coordinate)
    if not len(given):
        raise Declined(f"It has no {coordinate.name} values.")
    if not np.isfinite(given).all() or np.abs(given).max() > (90.001 if name == "lat" else 720):
        raise Declined(f"Its {coordinate.name} values are not degrees.")
    centres = grids.eastward(given) if name == "lon" else given
    indices = layout.sort(name, centres)
    if len(indices) < len(given):
        notes.repaired("Cells that the grid repeats were counted once.")
    layout.dims[coordinate.dimensions[0]] = name
    layout.coords[name] = (name, centres[indices])
    bounds = _bounds(file, coordinate)
    if bounds is not None:
        offsets = bounds - given[:, None]
        if name == "lon" and len(given) > 1:
            offsets = (offsets + 180) % 360 - 180
        low, high = offsets.min(axis=1), offsets.max(axis=1)
        if (low <= 1e-3).all() and (high >= -1e-3).all() and (high > low).all():
            edges = (centres + low)[indices], (centres + high)[indices]
            return _uncut(centres[indices], *edges) if name == "lon" and len(indices) > 1 else edges
    layout.area_source = "inferred bounds"
    return grids.inferred_edges(centres[indices])


def _uncut(centres: np.ndarray, west: np.ndarray, east: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Some models, NorESM2-LM for one, end their evenly spaced columns at Greenwich though a cell straddles it."""
    given, even = np.stack([west, east]), np.stack(grids.inferred_edges(centres))
    moved = np.abs(given - even) > 1e-3
    if moved.any() and np.ptp(np.diff(centres)) < 1e-3 and (given[moved].round(3) % 360 == 0).all():
        notes.repaired("Cell edges that were cut off at Greenwich were put halfway between the centres.")
        return even[0], even[1]
    return west, east


def _cells(
    stored_dims: Sequence[str],
    lats: np.ndarray,
    lons: np.ndarray,
    corner_lats: np.ndarray | None,
    corner_lons: np.ndarray | None,
) -> Layout:
    """A curvilinear or unstructured grid."""
    if lats.ndim > 2:
        raise Declined("Its latitudes change with time.")
    dims = ("y", "x") if lats.ndim == 2 else ("cell",)
    real = (np.abs(lats) <= 90.001) & (np.abs(lons) <= 720)
    lats, lons = np.where(real, lats, np.nan), np.where(real, lons % 360, np.nan)
    layout = Layout(dict(zip(stored_dims, dims, strict=True)), coords={"lat": (dims, lats), "lon": (dims, lons)})
    if corner_lats is not None and corner_lons is not None and corner_lats.shape[-1] > 2:
        areas, layout.area_source = grids.polygon_areas(corner_lats, corner_lons), "the cells' corners"
        for corner in range(corner_lats.shape[-1]):
            layout.coords[f"corner_lat_{corner}"] = (dims, corner_lats[..., corner])
            layout.coords[f"corner_lon_{corner}"] = (dims, corner_lons[..., corner])
    elif lats.ndim == 2 and min(lats.shape) > 1:
        areas, layout.area_source = grids.areas_from_centres(lats, lons), "inferred bounds"
    else:
        areas, layout.area_source = np.ones(lats.shape), "equal weights"
    first, halo = np.zeros(lats.size, dtype=bool), np.zeros(lats.shape, dtype=bool)
    halo[..., [0, -1]] = True  # of two copies of a cell, the one at the grid's side may be left empty, as in CNRM-CM6-1
    order = np.argsort(halo.ravel(), kind="stable")
    first[order[np.unique((lats.round(4) + 1j * (lons.round(4) % 360)).ravel()[order], return_index=True)[1]]] = True
    if (real & ~first.reshape(lats.shape)).any():
        notes.repaired("Cells that the grid repeats were counted once.")
    layout.coords["area"] = (dims, np.where(real & first.reshape(lats.shape), np.nan_to_num(areas), 0))
    return layout


def _other_dimension(file: Any, variable: Any, dim: str, layout: Layout) -> None:
    coordinate = file.variables.get(dim)
    target = _level_units(coordinate) if coordinate is not None else None
    if len(file.dimensions[dim]) == 1 and target != "hPa":
        return  # the reader squeezes out a dimension that has no place in the layout
    if coordinate is None or target is None:
        name = f"{dim}_index" if dim in (*grids.SPACE, "time", "month", "level") else dim
        layout.dims[dim] = name
        layout.coords[name] = (name, _labels(file, variable, dim))
        return
    scale = units.conversion(coordinate.units, target)[0]
    if coordinate.units.lower() in ("cm", "centimeter", "centimeters", "centimetres"):
        notes.repaired("Depths were converted from centimetres to metres.")
    levels = np.array([float(f"{level * scale:.7g}") for level in numbers(coordinate)])
    indices = layout.sort("level", levels)
    layout.dims[dim] = "level"
    layout.coords["level"] = ("level", levels[indices], {"units": target})
    if (bounds := _bounds(file, coordinate)) is not None:
        for factor in (scale, 1.0):  # CESM2 gives depths in centimetres and their bounds in metres
            top, bottom = bounds.min(axis=1) * factor, bounds.max(axis=1) * factor
            if ((top - 1e-3 <= levels) & (levels <= bottom + 1e-3)).all():
                layout.coords |= {"level_top": ("level", top[indices]), "level_bottom": ("level", bottom[indices])}
                break


def _level_units(coordinate: Any) -> str | None:
    try:
        given = units.parse(str(getattr(coordinate, "units", "")))
    except Declined:
        return None
    if given.is_convertible("hPa"):
        return "hPa"
    projected = getattr(coordinate, "axis", "") in ("X", "Y") or coordinate.name.lower() in ("x", "y")
    return "m" if given.is_convertible("m") and not projected else None


def _labels(file: Any, variable: Any, dim: str) -> np.ndarray:
    for name in (*getattr(variable, "coordinates", "").split(), dim):
        if name in file.variables and file[name].dimensions[:1] == (dim,):
            labels = file[name][:]
            if labels.ndim == 2 and labels.dtype.kind == "S":
                return np.array([b"".join(row).decode().strip() for row in np.ma.filled(labels, b"")])
            if labels.ndim == 1:
                return np.asarray(labels, dtype=str if labels.dtype.kind in "OSU" else None)
    return np.arange(len(file.dimensions[dim]))
