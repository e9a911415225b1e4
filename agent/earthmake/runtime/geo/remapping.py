"""Weights that take one grid to another, made by CDO.

They are made for the grids without a mask, and kept. A mask only removes columns of the matrix, so `regrid` applies
each field's own mask when it renormalises, also one that changes with time or depth.
"""

import hashlib
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from ..core.errors import Declined
from ..core.files import LOCK, atomic
from ..core.grids import corners, on_cells, space_dims, unit_vectors

OPERATORS = {"conservative": "gencon", "bilinear": "genbil", "distance": "gendis", "nearest": "gennn"}
KEPT_IN = Path("work/weights")  # of the bundle, in which jobs run


@dataclass(frozen=True)
class Cells:
    """A grid as CDO is told it. `places` are its cells' positions in the flattened field of `size` values."""

    dims: tuple[tuple[str, ...], tuple[str, ...]]
    arrays: dict[str, np.ndarray]
    places: np.ndarray
    size: int

    @classmethod
    def of(cls, data: xr.DataArray, keep_shape: bool = False) -> "Cells":
        """Describe a grid. An irregular one becomes a list of the cells with an area, unless it keeps its rows."""
        dims, area = space_dims(data), _flat(data, "area")
        if "lat" in dims:
            arrays = {
                "lat_bnds": np.stack([data["south"].values, data["north"].values], -1),
                "lon_bnds": np.stack([data["west"].values, data["east"].values], -1),
                "lat": data["lat"].values,
                "lon": data["lon"].values,
            }
            return cls((("lat",), ("lon",)), arrays, np.arange(area.size), area.size)
        if keep_shape:
            arrays = {name: data[name].transpose(*dims).values for name in ("lat", "lon")}
            return cls((("y", "x"), ("y", "x")), arrays, np.arange(area.size), area.size)
        places = np.flatnonzero(area > 0)
        arrays = {name: _flat(data, name)[places] for name in ("lat", "lon")}
        for axis in ("lat", "lon"):
            if (bounds := corners(data, axis)) is not None:
                arrays[f"{axis}_bnds"] = bounds.reshape(area.size, -1)[places]
        return cls((("cell",), ("cell",)), arrays, places, area.size)

    def write(self, path: Path) -> None:
        """Write a field on this grid, from which CDO reads the grid."""
        import netCDF4

        with LOCK, netCDF4.Dataset(path, "w", format="NETCDF3_64BIT_OFFSET") as file:
            for axis, dims, units in zip(("lat", "lon"), self.dims, ("degrees_north", "degrees_east"), strict=True):
                _add(file, axis, dims, self.arrays[axis]).units = units
                if f"{axis}_bnds" in self.arrays:
                    _add(file, f"{axis}_bnds", (*dims, "corner"), self.arrays[f"{axis}_bnds"])
                    file[axis].bounds = f"{axis}_bnds"
            field = file.createVariable("field", "f4", tuple(dict.fromkeys(self.dims[0] + self.dims[1])))
            field[...] = 1
            if self.dims[0] == self.dims[1]:
                field.coordinates = "lat lon"


def has_corners(data: xr.DataArray) -> bool:
    return "lat" in data.dims or "corner_lat_0" in data.coords


def has_rows(data: xr.DataArray) -> bool:
    """Tell whether each cell has known neighbours, between which to interpolate."""
    dims = space_dims(data)
    known = np.isfinite(data["lat"].values).all() and np.isfinite(data["lon"].values).all()
    return bool(known) and len(dims) == 2 and min(data.sizes[dim] for dim in dims) > 1


def weights(source: xr.DataArray, target: xr.DataArray, method: str) -> Any:
    """Make the sparse matrix from the source's flattened cells to the target's.

    A row sums to the share of its target cell that the source covers.
    """
    from scipy import sparse

    old, new = Cells.of(source, keep_shape=method == "bilinear"), Cells.of(target)
    digest = hashlib.sha256(f"{method} {shutil.which('cdo')} {old.size} {new.size}".encode())
    for array in (*old.arrays.values(), old.places, *new.arrays.values(), new.places):
        digest.update(str(array.shape).encode() + np.ascontiguousarray(array, float).tobytes())
    path = KEPT_IN / f"{method}_{digest.hexdigest()[:20]}.npz"
    if not path.exists():
        values, rows, columns = _from_cdo(old, new, OPERATORS[method])
        rows, columns = new.places[rows], old.places[columns]
        if method in ("nearest", "distance"):
            values = values * _within_reach(source, target, rows, columns)
        matrix = sparse.csr_array((values, (rows, columns)), shape=(new.size, old.size))
        matrix.eliminate_zeros()
        with atomic(path) as draft:
            sparse.save_npz(draft, matrix, compressed=False)
    return sparse.load_npz(path)


def _from_cdo(old: Cells, new: Cells, operator: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Run CDO, and give its weights with the target and the source cell of each, counted from 0."""
    import netCDF4

    if shutil.which("cdo") is None:
        raise Declined("CDO is not installed. Run the bundle with `--use-conda`, whose environment has it.")
    with tempfile.TemporaryDirectory() as folder:
        old.write(Path(folder, "old.nc"))
        new.write(Path(folder, "new.nc"))
        # CDO's default divides by the covered part of a cell, which hides how much of it that is.
        variables = {**os.environ, "CDO_REMAP_NORM": "destarea"}
        command = ["cdo", "-s", f"{operator},new.nc", "old.nc", "weights.nc"]
        done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True, check=False)
        if done.returncode:
            raise Declined(f"CDO could not make the weights: {' '.join(done.stderr.split())[-400:]}")
        with LOCK, netCDF4.Dataset(Path(folder, "weights.nc")) as file:
            if "remap_matrix" not in file.variables or not file["remap_matrix"].size:
                raise Declined("The two grids do not overlap.")
            file.set_auto_mask(False)
            return file["remap_matrix"][:, 0], file["dst_address"][:] - 1, file["src_address"][:] - 1


def _within_reach(source: xr.DataArray, target: xr.DataArray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Tell the weights whose target cell has a source cell nearby.

    CDO finds neighbours however far they are, which would spread a regional field over the globe.
    """
    from scipy.spatial import KDTree

    old = unit_vectors(_flat(source, "lat"), _flat(source, "lon"))
    new = unit_vectors(_flat(target, "lat"), _flat(target, "lon"))
    real = _flat(source, "area") > 0
    distances, _ = KDTree(old[real]).query(old[real], k=[min(4, real.sum())])
    spacing = np.zeros(len(old))
    spacing[real] = distances[:, 0]
    # A square's corner is 0.71 spacings from its centre, a triangle's one. Cells crowd near a grid's poles.
    factor = 1.1 if "cell" in source.dims else 0.75
    reach = factor * np.maximum(spacing, np.median(spacing[real]))
    is_close = np.linalg.norm(old[columns] - new[rows], axis=1) <= reach[columns]
    has_close_source = np.zeros(len(new), dtype=bool)
    has_close_source[rows[is_close]] = True
    return has_close_source[rows]


def _flat(data: xr.DataArray, name: str) -> np.ndarray:
    return on_cells(data, name).ravel()


def _add(file: Any, name: str, dims: tuple[str, ...], values: np.ndarray) -> Any:
    for dim, size in zip(dims, values.shape, strict=True):
        if dim not in file.dimensions:
            file.createDimension(dim, size)
    variable = file.createVariable(name, "f8", dims)
    variable[...] = values
    return variable
