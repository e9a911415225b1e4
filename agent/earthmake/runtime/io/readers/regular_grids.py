"""Grids whose rows are latitudes and whose columns are longitudes, zonal means, and series with no grid."""

import numpy as np
import xarray as xr

from ...core import grids, notes
from ...core.errors import Declined
from .coordinates import bounds_of, coordinate, degrees, geographic
from .layout import HALFWAY, REPEATED, Layout


def read_regular_grid(file: xr.Dataset, variable: xr.DataArray) -> Layout:
    """Lay out the latitudes and the longitudes in ascending order, with each cell's edges and area."""
    lat = coordinate(file, variable, "latitude")
    lon = coordinate(file, variable, "longitude")
    if lat is None:
        return Layout(attrs=_place_of_series(file))
    if lon is not None and lat.dims == lon.dims:
        raise Declined("Its grid differs from that of the first file of its dataset. Give it an entry of its own.")
    if lat.ndim > 1 or (lon is not None and lon.ndim > 1):
        raise Declined("Its latitudes and longitudes have different dimensions.")

    layout = Layout()
    south, north = np.clip(_add_axis(file, lat, "lat", layout), -90, 90)
    layout.coords |= {"south": ("lat", south), "north": ("lat", north)}
    if lon is None:  # each row of a zonal mean goes round the globe
        areas = grids.rectilinear_areas(south, north, np.zeros(1), np.full(1, 360.0))
        layout.coords["area"] = (("lat",), areas[:, 0])
        return layout
    west, east = _add_axis(file, lon, "lon", layout)
    layout.coords |= {"west": ("lon", west), "east": ("lon", east)}
    layout.coords["area"] = (("lat", "lon"), grids.rectilinear_areas(south, north, west, east))
    return layout


def _place_of_series(file: xr.Dataset) -> dict[str, str]:
    """Give the extent of a series that has one latitude and one longitude: their bounds, or else that point."""
    edges = []
    for names in geographic(file).values():
        single = [file[name] for name in names if file[name].size == 1 and file[name].dtype.kind in "fiu"]
        if not single:
            return {}
        values = bounds_of(file, single[0])
        if values is None:
            values = degrees(single[0])
        edges += [float(values.min()), float(values.max())]
    return grids.extent_of_series(*edges)


def _add_axis(file: xr.Dataset, axis: xr.DataArray, name: str, layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """Add `lat` or `lon` to the layout, and give its cells' lower and upper edges."""
    given = degrees(axis)
    if not len(given):
        raise Declined(f"It has no {axis.name} values.")
    if not np.isfinite(given).all() or np.abs(given).max() > {"lat": 90.001, "lon": 720}[name]:
        raise Declined(f"Its {axis.name} values are not degrees.")
    centres = grids.eastward(given) if name == "lon" else given
    indices = layout.sort(name, centres)
    if len(indices) < len(given):  # as where 0° and 360° both have a column
        notes.repaired(REPEATED)
    layout.dims[str(axis.dims[0])] = name
    layout.coords[name] = (name, centres[indices])

    wraps = name == "lon" and len(indices) > 1
    offsets = _offsets_to_edges(given, bounds_of(file, axis), wraps)
    if offsets is None:
        layout.area_note = HALFWAY
        return grids.inferred_edges(centres[indices])
    low, high = (centres + offsets)[:, indices]
    if wraps:
        return _uncut(centres[indices], low, high)
    return low, high


def _offsets_to_edges(centres: np.ndarray, bounds: np.ndarray | None, wraps: bool) -> np.ndarray | None:
    """Measure from each centre to its lower and upper edge, unless the bounds do not enclose the centres."""
    if bounds is None:
        return None
    offsets = bounds - centres[:, None]
    if wraps:
        offsets = (offsets + 180) % 360 - 180
    low, high = offsets.min(axis=1), offsets.max(axis=1)
    encloses = (low <= 1e-3) & (high >= -1e-3) & (high > low)
    return np.stack([low, high]) if encloses.all() else None


def _uncut(centres: np.ndarray, west: np.ndarray, east: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Repair evenly spaced columns that end at Greenwich though a cell straddles it, as in NorESM2-LM."""
    given = np.stack([west, east])
    halfway = np.stack(grids.inferred_edges(centres))
    moved = np.abs(given - halfway) > 1e-3
    if moved.any() and np.ptp(np.diff(centres)) < 1e-3 and (given[moved].round(3) % 360 == 0).all():
        notes.repaired("Cell edges that were cut off at Greenwich were put halfway between the centres.")
        return halfway[0], halfway[1]
    return west, east
