"""A variable's grid and levels, brought to the layout that `runtime.core.grids` describes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from ...core import grids, notes, units
from ...core.errors import Declined
from .coordinates import bounds_of, named_coordinates
from .opening import attribute
from .packing import unpacked

MERGED = "expver"  # ERA5 and its preliminary release, each with values where the other has none
HALFWAY = "The file has no usable cell bounds. Cell areas come from bounds halfway between the centres."
REPEATED = "Cells that the grid repeats were counted once."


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
        """Narrow the layout to these levels, so that no others are read."""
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


GridReader = Callable[[xr.Dataset, xr.DataArray], Layout]  # lays out a variable's horizontal dimensions


def read_layout(file: xr.Dataset, variable: xr.DataArray, time_dim: str | None, read_grid: GridReader) -> Layout:
    """Lay out all dimensions but time, with the horizontal ones last."""
    grid = read_grid(file, variable)
    layout = Layout(area_note=grid.area_note, attrs=grid.attrs)
    for dim in map(str, variable.dims):
        if dim not in (time_dim, MERGED) and dim not in grid.dims:
            _add_dimension(file, variable, dim, layout)
    layout.dims |= grid.dims
    layout.order |= grid.order
    layout.coords |= grid.coords
    return layout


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
    # Rounded, so that 850 hPa in single precision is 850 and not 850.00002.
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
    """Read the names or numbers along a further dimension, such as ocean basins."""
    for labels in named_coordinates(file, variable):
        if labels.dims[:1] != (dim,):
            continue
        if labels.ndim == 2 and labels.dtype.kind == "S":  # the classic format stores text letter by letter
            return np.array([b"".join(row).decode().strip() for row in labels.values])
        if labels.ndim == 1:
            return np.asarray(labels.values, dtype=str if labels.dtype.kind in "OSUT" else None)
    return np.arange(file.sizes[dim])
