"""Which of a file's variables are coordinates, bounds and grid mappings, by CF's rules and by their usual names."""

from collections.abc import Iterable

import cf_xarray  # noqa: F401  # for the accessor `cf`
import numpy as np
import xarray as xr

from .opening import attribute
from .packing import unpacked

_USUAL_NAMES = {"latitude": ("lat", "latitude", "nav_lat"), "longitude": ("lon", "longitude", "nav_lon")}


def coordinate(file: xr.Dataset, variable: xr.DataArray, axis: str) -> xr.DataArray | None:
    """Find a variable's `latitude` or `longitude`, if it has one."""
    candidates = [file[name] for name in geographic(file)[axis]]
    fitting = [each for each in candidates if each.ndim and set(each.dims) <= set(variable.dims)]
    # A curvilinear grid may also have nominal one-dimensional axes, so the most dimensions win.
    return max(fitting, key=lambda candidate: candidate.ndim, default=None)


def degrees(variable: xr.DataArray) -> np.ndarray:
    """Read angles, which ICON writes in radians."""
    values = unpacked(variable)
    return np.degrees(values) if attribute(variable, "units").startswith("radian") else values


def bounds_of(file: xr.Dataset, coordinate: xr.DataArray) -> np.ndarray | None:
    """Read a coordinate's bounds or corners, with angles in degrees. Tools drop the attribute that names them."""
    bounds = first_present(
        file, [attribute(coordinate, "bounds"), f"{coordinate.name}_bnds", f"{coordinate.name}_bounds"]
    )
    if bounds is None or bounds.shape[:-1] != coordinate.shape:
        return None
    return degrees(bounds.assign_attrs(units=attribute(bounds, "units") or attribute(coordinate, "units")))


def first_present(file: xr.Dataset, names: Iterable[str]) -> xr.DataArray | None:
    """Find the first of these variables that a file has."""
    for name in names:
        if name in file.variables:
            return file[name]
    return None


def named_coordinates(file: xr.Dataset, variable: xr.DataArray) -> list[xr.DataArray]:
    """List the coordinates that a variable names, then those of its dimensions and any others that xarray knows."""
    names = dict.fromkeys([*attribute(variable, "coordinates").split(), *variable.dims, *variable.coords])
    return [file[name] for name in names if name in file.variables]


def geographic(file: xr.Dataset) -> dict[str, list[str]]:
    """Name the variables that are latitudes or longitudes. The answer is kept with the file."""
    if "geographic" not in file.encoding:
        file.encoding["geographic"] = _find_geographic(file)
    return file.encoding["geographic"]


def _find_geographic(file: xr.Dataset) -> dict[str, list[str]]:
    # cf-xarray looks among coordinates alone, and many files do not say which variables those are.
    candidates = {}
    for name, variable in file.variables.items():
        standard_name = attribute(variable, "standard_name")
        if not standard_name.startswith("grid_"):  # the axes of a rotated grid are in degrees too
            candidates[name] = ((), 0, {"standard_name": standard_name, "units": attribute(variable, "units")})
    by_convention = xr.Dataset(coords=candidates).cf.coordinates
    found: dict[str, list[str]] = {axis: [] for axis in _USUAL_NAMES}
    for axis, usual_names in _USUAL_NAMES.items():
        for name in map(str, candidates):
            if name in by_convention.get(axis, ()) or name.lower() in usual_names:
                found[axis].append(name)
    return found
