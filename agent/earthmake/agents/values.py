"""A value as a model is shown it: its labelled form, its statistics and a thumbnail."""

import io
from typing import Any

import numpy as np
import xarray as xr

from ..runtime.core.grids import space_dims
from ..runtime.core.labelled import labelled
from ..runtime.core.value import Value, describe

Arrays = Value[xr.DataArray]
MAX_ITEMS = 8  # with statistics, or lines, of their own
MAX_LABELS = 40  # along one dimension


def describe_value(value: Arrays, whole: bool) -> str:
    """Show the labelled form of the `whole` value, or else one item, and the statistics of the first items."""
    shown = labelled(value) if whole else value.items[0].data
    with xr.set_options(display_width=120, display_expand_data=False, display_expand_attrs=True, display_max_rows=20):
        lines = [repr(shown)[:3000]]
    for name, coordinate in shown.coords.items():
        if coordinate.dims == (name,) and coordinate.dtype.kind in "UOT" and name != "time":
            lines.append(f"{name}: {[str(label) for label in coordinate.values[:MAX_LABELS]]}")
    return "\n".join([*lines, statistics(value)])


def statistics(value: Arrays) -> str:
    lines = []
    for item in value.items[:MAX_ITEMS]:
        numbers = np.asarray(item.data, dtype=float)
        known = numbers[np.isfinite(numbers)]
        summary = f"{numbers.size - known.size} of {numbers.size} missing"
        if known.size:
            spread = f"unweighted mean {known.mean():.6g}, standard deviation {known.std():.3g}"
            summary = (
                f"values from {known.min():.6g} to {known.max():.6g} {item.data.attrs['units']}, {spread}, {summary}"
            )
        lines.append(f"{describe(item.keys) or 'the one item'}: {summary}")
    if len(value.items) > MAX_ITEMS:
        lines.append(f"... and {len(value.items) - MAX_ITEMS} more items")
    return "\n".join(lines)


def thumbnail(value: Arrays) -> bytes | None:
    """Draw the first item's field, averaged over its other dimensions, or each item's line. A number has no picture."""
    from matplotlib.figure import Figure

    first = value.items[0].data
    if not first.dims:
        return None
    figure = Figure(figsize=(5, 3), dpi=80, layout="constrained")
    axes = figure.subplots()
    plane: Any = space_dims(first)
    if len(plane) != 2:  # such as a section, or a series
        plane = list(first.dims[-2:])
    if len(plane) == 2:
        field = first.mean([dim for dim in first.dims if dim not in plane]).transpose(*plane)
        mesh = axes.pcolormesh(_axis(field, plane[1]), _axis(field, plane[0]), field.values)
        figure.colorbar(mesh, label=first.attrs["units"])
        axes.set(xlabel=plane[1], ylabel=plane[0], title=describe(value.items[0].keys))
    else:
        for item in value.items[:MAX_ITEMS]:
            if item.data.dims == first.dims:
                axes.plot(_axis(item.data, plane[0]), item.data.values, linewidth=0.8, label=describe(item.keys) or " ")
        axes.set(xlabel=plane[0], ylabel=first.attrs["units"])
        axes.legend(fontsize=6)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()


def _axis(data: xr.DataArray, dim: Any) -> Any:
    """Give numbers to plot a dimension against: years for time, and places for labels."""
    if dim == "time":
        return data["time"].dt.decimal_year.values
    if data[dim].dtype.kind in "iuf":
        return data[dim].values
    return np.arange(data.sizes[dim])
