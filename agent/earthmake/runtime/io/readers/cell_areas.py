"""The areas of cells as a model publishes them, in place of those that their edges give."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from ...core import notes, units
from ...core.errors import Declined
from .layout import GridReader, Layout
from .opening import Opener, attribute, opened, opener_of_fixed_field
from .packing import unpacked

_NAMES = ("areacello", "areacella", "cell_area")


def choose_areas(layout: Layout, file: xr.Dataset, paths: Sequence[str], opener: Opener, read_grid: GridReader) -> None:
    """Prefer the file's own cell areas, then those in the model's files at `paths`, to the computed ones."""
    if "area" not in layout.coords:
        return
    if any(name in file.variables for name in _NAMES):
        _use_areas_of(file, layout, read_grid)
    else:
        for path in paths:
            with opened(path, opener_of_fixed_field(path, opener)) as other:
                _use_areas_of(other, layout, read_grid)
    if layout.area_note:
        notes.note(layout.area_note)


def _use_areas_of(file: xr.Dataset, layout: Layout, read_grid: GridReader) -> None:
    names = [name for name in _NAMES if name in file.variables]
    if not names:
        return
    published = _on_layout(file, file[names[0]], layout, read_grid)
    if published is None:
        notes.note(f"{names[0]} is on another grid than the data, and was not used.")
        return
    dims, computed = layout.coords["area"]
    # Land cells of an ocean grid have no area, and repeated cells must stay without weight.
    is_usable = (published > 0) & (published < 1e15) & (computed > 0)
    if not is_usable.any():
        return
    # Areas from a finer grid that was thinned are right in proportion, so those that stand in must shrink alike.
    ratio = np.median(published[is_usable] / computed[is_usable])
    layout.coords["area"] = (dims, np.where(is_usable, published, computed * ratio))
    layout.area_note = ""


def _on_layout(file: xr.Dataset, measure: xr.DataArray, layout: Layout, read_grid: GridReader) -> np.ndarray | None:
    """Read areas in m2 and in the order of the data's cells. Give None if they are on another grid."""
    try:
        grid = read_grid(file, measure)
    except Declined:  # such as an ocean's native grid, beside data that were regridded under the same name
        return None
    areas = unpacked(measure) * units.conversion(attribute(measure, "units") or "m2", "m2")[0]
    if grid.dims and areas.ndim == len(grid.dims):
        areas = areas.transpose([measure.dims.index(dim) for dim in grid.dims])
        for axis, dim in enumerate(grid.dims.values()):
            if dim in grid.order:
                areas = areas.take(grid.order[dim], axis)

    dims, computed = layout.coords["area"]
    has_extra_row = "y" in dims and areas.shape == (computed.shape[0] + 1, computed.shape[1])
    if has_extra_row:
        areas = areas[:-1]
    lat = grid.coords.get("lat", layout.coords["lat"])[1][: len(areas)]
    if areas.shape != computed.shape or not np.allclose(lat, layout.coords["lat"][1], atol=0.05, equal_nan=True):
        return None
    if has_extra_row:
        notes.repaired(f"{measure.name} has one row more than the data. Its last row was dropped.")
    return areas
