"""Words for a value, taken from the value itself, so that no edit of a plan can leave them behind."""

from typing import Any

import xarray as xr


def dimension_labels(data: xr.DataArray, dim: str) -> tuple[str, list[Any]]:
    """Give the name under which a dimension labels findings, and its labels."""
    values = data[dim].values
    if dim != "time":
        return dim, values.tolist()
    if data.attrs.get("frequency") == "yr":
        return "year", [stamp.year for stamp in values]
    length = {"mon": 7, "season": 7, "day": 10}.get(data.attrs.get("frequency", ""), 16)
    return "time", [stamp.isoformat()[:length] for stamp in values]
