"""Items as lines of JSON. What comes back from the sandbox is untrusted, so it is never a pickle or a file."""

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
    return json.loads(line, object_hook=lambda entry: _item(entry) if "__item__" in entry else entry)


def _encoded(data: Any) -> Any:
    if isinstance(data, np.generic):
        return data.item()
    if not isinstance(data, xr.DataArray):
        raise TypeError(f"A script step returns a DataArray or a number, not a {type(data).__name__}.")
    coords = {str(name): _packed(variable) for name, variable in data.coords.variables.items()}
    return {"__item__": _packed(data.variable), "coords": coords}


def _packed(variable: xr.Variable) -> dict[str, Any]:
    values, calendar = np.asarray(variable.values), None
    if values.dtype.kind in "OT":
        if values.size and isinstance(values.flat[0], cftime.datetime):
            calendar = values.flat[0].calendar
            values = np.asarray(cftime.date2num(values, SINCE), dtype=float)
        else:
            values = np.array([str(entry) for entry in values.flat], dtype=str).reshape(values.shape)
    packed = io.BytesIO()
    np.save(packed, values, allow_pickle=False)
    return {
        "dims": list(variable.dims),
        "values": base64.b64encode(packed.getvalue()).decode(),
        "calendar": calendar,
        "attrs": {k: v for k, v in variable.attrs.items() if isinstance(v, str | int | float | np.number)},
    }


def _item(entry: dict[str, Any]) -> xr.DataArray:
    return xr.DataArray(_variable(entry["__item__"]), {name: _variable(v) for name, v in entry["coords"].items()})


def _variable(packed: dict[str, Any]) -> xr.Variable:
    values = np.load(io.BytesIO(base64.b64decode(packed["values"])), allow_pickle=False)
    if packed["calendar"]:
        values = np.asarray(cftime.num2date(values, SINCE, packed["calendar"]))
    return xr.Variable(packed["dims"], values, packed["attrs"])
