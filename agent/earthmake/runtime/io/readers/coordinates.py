"""Which of a file's variables are coordinates, bounds and grid mappings, by CF's rules and by their usual names."""

import cf_xarray  # noqa: F401  # for the accessor `cf`
import numpy as np
import xarray as xr

from .opening import attribute
from .packing import unpacked

_USUAL_NAMES = {"latitude": ("lat", "latitude", "nav_lat"), "longitude": ("lon", "longitude", "nav_lon")}
_PROJECTED = (
    ("projection_y_coordinate", "grid_latitude", "rlat", "y"),
    ("projection_x_coordinate", "grid_longitude", "rlon", "x"),
)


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
    names = (attribute(coordinate, "bounds"), f"{coordinate.name}_bnds", f"{coordinate.name}_bounds")
    found = next((file[name] for name in names if name in file.variables), None)
    if found is None or found.shape[:-1] != coordinate.shape:
        return None
    return degrees(found.assign_attrs(units=attribute(found, "units") or attribute(coordinate, "units")))


def projection(file: xr.Dataset, variable: xr.DataArray) -> tuple[xr.DataArray, xr.DataArray, xr.DataArray] | None:
    """Find the grid mapping and its y and x axes, where they alone say where the cells are."""
    mapping = attribute(variable, "grid_mapping")
    if mapping not in file.variables or coordinate(file, variable, "latitude") is not None:
        return None
    axes = projected_axes(file, variable)
    return (file[mapping], *axes) if axes else None


def projected_axes(file: xr.Dataset, variable: xr.DataArray) -> tuple[xr.DataArray, xr.DataArray] | None:
    """Find the y and x axes of a rotated or projected grid."""
    axes = {attribute(file[dim], "standard_name") or dim: dim for dim in variable.dims if dim in file.variables}
    y, x = (next((axes[name] for name in names if name in axes), None) for names in _PROJECTED)
    return (file[y], file[x]) if y and x else None


def named_coordinates(file: xr.Dataset, variable: xr.DataArray) -> list[xr.DataArray]:
    """List the coordinates that a variable names, then those of its dimensions and any others that xarray knows."""
    names = dict.fromkeys([*attribute(variable, "coordinates").split(), *variable.dims, *variable.coords])
    return [file[name] for name in names if name in file.variables]


def geographic(file: xr.Dataset) -> dict[str, list[str]]:
    """Name the variables that are latitudes or longitudes. The answer is kept with the file."""
    if "geographic" not in file.encoding:
        # cf-xarray looks among coordinates alone, and many files do not say which variables those are.
        labels = {
            name: ((), 0, {key: attribute(variable, key) for key in ("standard_name", "units")})
            for name, variable in file.variables.items()
        }
        by_convention = xr.Dataset(coords=labels).cf.coordinates
        file.encoding["geographic"] = {
            axis: [
                str(name)
                for name, variable in file.variables.items()
                if (name in by_convention.get(axis, ()) or str(name).lower() in usual)
                and not attribute(variable, "standard_name").startswith("grid_")
            ]
            for axis, usual in _USUAL_NAMES.items()
        }
    return file.encoding["geographic"]
