"""Arrays as lines of JSON. What comes back from the sandbox is untrusted, so it is never a pickle or a file."""

import base64
import io
import json
from typing import Any

import cftime
import numpy as np
import xarray as xr

SINCE = "seconds since 1850-01-01"


def dumps(message: dict[str, Any]) -> bytes:
    return json.dumps(message, default=_encoded).encode() + b"\n"


def loads(line: bytes) -> Any:
    return json.loads(line, object_hook=_decoded)


def _encoded(data: Any) -> Any:
    if isinstance(data, np.generic):
        return data.item()
    if isinstance(data, xr.DataTree):
        return {"__tree__": {node.path: node.to_dataset() for node in data.leaves}}
    if isinstance(data, xr.Dataset):
        variables = {str(name): _packed(array.variable) for name, array in data.data_vars.items()}
        return {"__dataset__": variables, "coords": _coordinates(data)}
    if isinstance(data, xr.DataArray):
        return {"__item__": _packed(data.variable), "coords": _coordinates(data), "name": data.name and str(data.name)}
    raise TypeError(f"A {type(data).__name__} cannot be passed to or from the sandbox.")


def _decoded(entry: dict[str, Any]) -> Any:
    if "__tree__" in entry:
        return xr.DataTree.from_dict(entry["__tree__"])
    if "__dataset__" in entry:
        return xr.Dataset(_variables(entry["__dataset__"]), _variables(entry["coords"]))
    if "__item__" in entry:
        return xr.DataArray(_variable(entry["__item__"]), _variables(entry["coords"]), name=entry["name"])
    return entry


def _coordinates(data: xr.DataArray | xr.Dataset) -> dict[str, Any]:
    return {str(name): _packed(variable) for name, variable in data.coords.variables.items()}


def _packed(variable: xr.Variable) -> dict[str, Any]:
    """Pack a variable in NumPy's own format. Dates become numbers and other objects text, as objects need a pickle."""
    values = np.asarray(variable.values)
    calendar = None
    if values.dtype.kind in "OT":
        if values.size and isinstance(values.flat[0], cftime.datetime):
            calendar = values.flat[0].calendar
            values = np.asarray(cftime.date2num(values, SINCE), dtype=float)
        else:
            values = np.array([str(entry) for entry in values.flat], dtype=str).reshape(values.shape)
    attrs = {key: entry for key, entry in variable.attrs.items() if isinstance(entry, str | int | float | np.number)}
    packed = io.BytesIO()
    np.save(packed, values, allow_pickle=False)
    return {
        "dims": list(variable.dims),
        "values": base64.b64encode(packed.getvalue()).decode(),
        "calendar": calendar,
        "attrs": attrs,
    }


def _variables(packed: dict[str, Any]) -> dict[str, xr.Variable]:
    return {name: _variable(entry) for name, entry in packed.items()}


def _variable(packed: dict[str, Any]) -> xr.Variable:
    values = np.load(io.BytesIO(base64.b64decode(packed["values"])), allow_pickle=False)
    if packed["calendar"]:
        values = np.asarray(cftime.num2date(values, SINCE, packed["calendar"]))
    return xr.Variable(packed["dims"], values, packed["attrs"])
