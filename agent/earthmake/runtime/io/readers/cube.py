"""An Iris cube as an item."""

import contextvars
import tempfile
import uuid
from functools import cache
from pathlib import Path
from typing import Any

import xarray as xr

from ...core import notes
from ...core.files import LOCK
from . import netcdf


def from_cube(cube: Any, lazy: bool, frequency: str) -> xr.DataArray:
    """Convert by way of a file, so that the one reader lays out whatever grid and time axis the cube now has."""
    import iris

    # The reader must not take it for a known variable, nor apply its methods a second time.
    cube.var_name = "result"
    cube.standard_name = cube.long_name = None
    cube.attributes = {}
    cube.cell_methods = ()
    for coordinate in cube.coords(dimensions=()):
        cube.remove_coord(coordinate)
    for measure in cube.cell_measures():
        if measure.standard_name != "cell_area" or not cube.cell_measure_dims(measure):
            cube.remove_cell_measure(measure)
    path = Path(_scratch().name, f"{uuid.uuid4().hex}.nc")
    with LOCK:
        pending = iris.save(cube, path, compute=False)
        pending.compute(scheduler="synchronous")

    def read() -> xr.DataArray:
        notes.start()  # what the reader says of this file is nothing about the user's data
        return netcdf.load([str(path)], lazy and cube.ndim > 1, "result", frequency=frequency)

    return contextvars.copy_context().run(read)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """Make a folder that lasts as long as the job. The bundle's disk has more room than a node's /tmp."""
    Path("work").mkdir(exist_ok=True)
    return tempfile.TemporaryDirectory(prefix=".cubes-", dir=Path("work").absolute())
