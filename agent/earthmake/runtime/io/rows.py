"""A value as rows: one for each number, with its units and labels."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import xarray as xr

from ..core.kinds import WHERE
from ..core.labels import dimension_labels, label_name
from ..core.value import Item

NO_VALUE = "Too few valid data: the input is missing or masked here, or covers less than the method needs."
QUALIFIERS = ("verdict", *WHERE, "low", "high", "n", "p")  # coordinates that go into a number's row


def rows(items: Iterable[Item[xr.DataArray]]) -> Iterator[dict[str, Any]]:
    """Give a row for each number of each item."""
    for item in items:
        data = item.data.compute()
        axes = {}
        for dim in data.dims:
            name, labels = dimension_labels(data, str(dim))
            axes[label_name(name, item.keys)] = labels
        columns = {}
        for name in QUALIFIERS:
            if name in data.coords:
                columns[name] = data[name].variable.set_dims(dict(data.sizes)).values
        for index, number in np.ndenumerate(data.values):
            where = {name: labels[place] for (name, labels), place in zip(axes.items(), index, strict=True)}
            row = {"value": float(number), "units": data.attrs["units"], "labels": {**item.keys, **where}}
            if math.isfinite(number):
                yield row | _qualifiers(columns, index)
            elif math.isinf(number) and "verdict" in columns:  # JSON has no infinity, so its lower bound stands for it
                bound = _qualifiers(columns, index)
                yield row | {"value": None, "reason": bound.pop("verdict", NO_VALUE), **bound}
            else:
                yield row | {"value": None, "reason": data.attrs.get("reason", NO_VALUE)}


def _qualifiers(columns: dict[str, np.ndarray], index: tuple[int, ...]) -> dict[str, Any]:
    found = {}
    for name, column in columns.items():
        entry = np.asarray(column[index]).item()
        # A number may have no interval, or no position: a line of length 0 has no centre.
        is_absent = entry == "" or (isinstance(entry, float) and not math.isfinite(entry))
        if not is_absent:
            found[name] = int(entry) if name == "n" else entry
    return found
