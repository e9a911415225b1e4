"""What a file holds: from its CMIP6 name where it has one, else from its header."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from ..runtime import timeaxis, variables
from ..runtime.readers.cf_time import period_in_name, read_time
from ..runtime.readers.netcdf import opened
from .records import Record

SUFFIXES = (".nc", ".nc4")
_CMIP_NAME = re.compile(
    r"(?P<variable>[A-Za-z0-9]+)_(?P<table>(?:[A-Z]|\dhr|day|fx)[A-Za-z0-9]*)_(?P<dataset>[^_]+)_(?P<experiment>[^_]+)"
    r"_(?P<member>(?:s\d{4}-)?r\d+i\d+p\d+f\d+)_(?P<grid>g[a-z0-9]+)(?:_(?P<dates>[\d-]+))?\.nc"
)
_VERSION = re.compile(r"(?:^|/)(v\d+)/[^/]+$")
_FREQUENCIES = {"fx": "fx", "clim": "climatology", "hr": "hour", "mon": "mon", "day": "day", "yr": "yr"}
_NOT_DATA = ("bounds", "climatology", "coordinates", "ancillary_variables", "grid_mapping", "cell_measures")


def identify(root: Path, path: str) -> list[Record]:
    """The file's records. It is declined if it has to be opened and cannot be read."""
    return _from_name(path, path or root.name) or _from_header(root, path)


def _from_name(path: str, name: str) -> list[Record]:
    match = _CMIP_NAME.fullmatch(name.rpartition("/")[2])
    if not match:
        return []
    facets: dict[str, Any] = match.groupdict()
    frequency = next((name for part, name in _FREQUENCIES.items() if part in facets["table"]), None)
    period = period_in_name(facets.pop("dates") or "")
    if frequency is None or (period is None and frequency != "fx"):
        return []
    version = _VERSION.search(path)
    return [Record(path, frequency=frequency, period=period, version=version[1] if version else "", **facets)]


def _from_header(root: Path, path: str) -> list[Record]:
    with opened(root / path) as file:
        attrs = {name: str(value) for name, value in vars(file).items()}
        product = _product(attrs)
        simulation = all(name in attrs for name in ("source_id", "experiment_id", "variant_label"))
        version = _VERSION.search(path)
        shared = Record(
            path,
            dataset=attrs.get("source_id") or product.get("dataset") or (root / path).stem,
            variable="",
            experiment=attrs["experiment_id"] if simulation else "",
            member=attrs["variant_label"] if simulation else "",
            grid=attrs.get("grid_label", ""),
            version=version[1] if version else "",
            anomaly=product.get("anomaly", False),
        )
        return [_with_variable(shared, file, name) for name in _data_variables(file, attrs.get("variable_id"))]


def _with_variable(shared: Record, file: Any, name: str) -> Record:
    record = shared._replace(variable=variables.cmor_name(name), stored_as=name)
    time = read_time(file, file[name], getattr(file, "frequency", ""))
    if time is None:
        return record
    if time.form != "dated":
        return record._replace(frequency=time.form, period=time.period)
    order = np.argsort(time.stamps)[[0, -1]]
    coords = {"time": time.stamps[order], "days": ("time", time.days[order])}
    ends = xr.DataArray(np.zeros(2), dims="time", coords=coords, attrs={"frequency": time.frequency})
    return record._replace(frequency=time.frequency, period=timeaxis.covered(ends))


def _data_variables(file: Any, main: str | None) -> list[str]:
    if main in file.variables:
        return [str(main)]
    helpers = {name for v in file.variables.values() for key in _NOT_DATA for name in str(getattr(v, key, "")).split()}
    return [
        name
        for name, variable in file.variables.items()
        if name not in helpers
        and name not in file.dimensions
        and variable.ndim
        and getattr(variable.dtype, "kind", "S") in "fiu"
        and not name.endswith(("_bnds", "_bounds"))
    ]


def _product(attrs: dict[str, str]) -> dict[str, Any]:
    described = " ".join(attrs.get(name, "") for name in ("title", "source"))
    return next((product for product in _products() if re.search(product["matches"], described)), {})


@cache
def _products() -> list[dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("products.toml").read_text("utf-8"))["product"]
