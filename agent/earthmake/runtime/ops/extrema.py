"""The lowest and highest values over time, space or levels, with when and where they occur."""

import json
import re
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ..core import notes, timeaxis
from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.kinds import WHERE, Kind
from ..core.labels import dimension_labels
from ..core.sampling import require_every_month, require_whole_day
from ..geo.cutting import mostly_inside
from .parameters import check_fraction

Coverage = Annotated[float, "least fraction of the time steps that must have data, else there is no value"]
HORIZONTAL = (*SPACE, "radius", "distance")
VERTICAL = ("level", "model_level")


def _over_time(kind: Kind, coverage: float) -> Kind:
    kind.require("time", "month")
    check_fraction("coverage", coverage)
    if "time" in kind.dims and coverage:
        require_every_month(kind)
        require_whole_day(kind)
    return kind.without("time", "month")


def _over_area(kind: Kind) -> Kind:
    kind.require(*HORIZONTAL)
    return kind.without(*HORIZONTAL)


def _over_levels(kind: Kind) -> Kind:
    kind.require(*VERTICAL)
    return kind.without(*VERTICAL)


@operation(gives=_over_time, keeps_statistics=True, acts="orders")
def time_min(data: xr.DataArray, coverage: Coverage = 0.9) -> xr.DataArray:
    """Find the lowest value over the time steps, or the months of a climatology. A finding says when it occurs."""
    return _in_time(data, -1, coverage)


@operation(gives=_over_time, keeps_statistics=True, acts="orders")
def time_max(data: xr.DataArray, coverage: Coverage = 0.9) -> xr.DataArray:
    """Find the highest value over the time steps, or the months of a climatology. A finding says when it occurs."""
    return _in_time(data, 1, coverage)


@operation(gives=_over_area, keeps_statistics=True, acts="orders")
def area_min(data: xr.DataArray) -> xr.DataArray:
    """Find the lowest value on the grid, or along a radius or a section. A finding says where it lies."""
    return _extreme(mostly_inside(data), HORIZONTAL, -1)


@operation(gives=_over_area, keeps_statistics=True, acts="orders")
def area_max(data: xr.DataArray) -> xr.DataArray:
    """Find the highest value on the grid, or along a radius or a section. A finding says where it lies."""
    return _extreme(mostly_inside(data), HORIZONTAL, 1)


@operation(gives=_over_levels, keeps_statistics=True, acts="orders")
def level_min(data: xr.DataArray) -> xr.DataArray:
    """Find the lowest value over the levels. A finding says at which it lies."""
    return _extreme(data, VERTICAL, -1)


@operation(gives=_over_levels, keeps_statistics=True, acts="orders")
def level_max(data: xr.DataArray) -> xr.DataArray:
    """Find the highest value over the levels. A finding says at which it lies."""
    return _extreme(data, VERTICAL, 1)


def _located(kind: Kind, part: str) -> Kind:
    unit = {"year": "year", "month": "1", "lat": "degrees_north", "lon": "degrees_east"}[part]
    located = kind.but(units=unit, difference=False, name=f"{part} of the extreme {kind.name}")
    return located.but(scale="month") if part == "month" else located


@operation(gives=_located, keeps_statistics=True, acts="orders")
def locate(
    data: xr.DataArray, part: Annotated[Literal["year", "month", "lat", "lon"], "which number to give"]
) -> xr.DataArray:
    """Give the time or place of an extreme as a number. It follows `time_max`, `area_min` or their like."""
    name = "at_time" if part in ("year", "month") else f"at_{part}"
    if name not in data.coords:
        raise Declined(f"The data have no {part} to give. Take an extreme over time or over the grid first.")
    numbers = data[name].values
    if name == "at_time":
        pattern = r"(\d+)" if part == "year" else r"(?:month |\d+-)(\d+)"
        read = []
        for label in numbers.flat:
            match = re.match(pattern, str(label))
            if not match:
                raise Declined(f"The extreme lies at {numbers.flat[0]}, which names no {part}.")
            read.append(int(match[1]))
        numbers = np.reshape(read, numbers.shape)
    axes = {dim: data[dim].variable for dim in data.dims}
    return xr.DataArray(np.where(np.isfinite(data.values), numbers, np.nan), axes, data.dims)


def _in_time(data: xr.DataArray, sign: int, coverage: float) -> xr.DataArray:
    dim = "time" if "time" in data.dims else "month"
    if not set(data.dims) & set(SPACE):
        data = data.compute()
    if dim == "time" and "days" in data.coords and (data["days"] == 0).any():  # a step with no weight is no gap
        data = data.isel(time=data["days"].values > 0)
    share = data.notnull().mean(dim).variable
    if data.chunks is None and ((share < 1) & (share >= coverage) & (share > 0)).any():
        notes.warn("Some time steps have no value. The extreme is that of the others.")
    result = _extreme(data, (dim,), sign)
    of_a_run = data.attrs.get("frequency") == timeaxis.INSTANT and data.sizes[dim] > 1 and "at_time" in result.coords
    if of_a_run and (result["at_time"] == str(dimension_labels(data, dim)[1][0])).any():
        notes.warn(
            f"The {'highest' if sign > 0 else 'lowest'} {data.attrs.get('long_name', 'value')} lies at the first "
            "time. It may be that of the initial state, which experiments share. Consider leaving out a spin-up."
        )
    result = result.copy(data=result.variable.where(share >= coverage).data)
    if "reason" not in data.attrs:
        result.attrs["reason"] = f"Under {coverage:.0%} of the steps have a value. Lower `coverage` for their extreme."
    return result


def _extreme(data: xr.DataArray, over: tuple[str, ...], sign: int) -> xr.DataArray:
    """Find the extreme over those of the dimensions that there are, with its time and place if no grid is left."""
    dims = [dim for dim in over if dim in data.dims]
    data = data.drop_vars(["low", "high", "p", "verdict"], errors="ignore")
    kept = {name: coord.variable for name, coord in data.coords.items() if not set(coord.dims) & set(dims)}
    signed = (sign * data.variable).fillna(-np.inf)
    values = sign * signed.max(dims)
    values = values.where(np.isfinite(values))
    if set(values.dims) & set(SPACE):
        kept = {name: coord for name, coord in kept.items() if name not in WHERE}
        return xr.DataArray(values, kept, attrs={"interval": ""})
    index: Any = signed.argmax(dims)
    both = xr.Dataset({"values": values, **{f"index_{dim}": index[dim] for dim in dims}}).compute()
    values = both["values"].variable
    index = {dim: both[f"index_{dim}"].variable for dim in dims}
    index |= {dim: xr.Variable(dim, np.arange(size)) for dim, size in values.sizes.items()}
    for name, labels in _whereabouts(data, dims).items():
        picked = labels.isel({dim: index[dim] for dim in labels.dims})
        kept[name] = picked.set_dims(dict(values.sizes)).transpose(*values.dims)
    return xr.DataArray(values, kept, attrs={"interval": ""})


def _whereabouts(data: xr.DataArray, dims: list[str]) -> dict[str, xr.Variable]:
    """Label each place along these dimensions as a finding would state it."""
    found = {name: data[name].variable for name in WHERE if name in data.coords}
    is_idealised = json.loads(data.attrs.get("projection", "{}")).get("MAP_PROJ") == 0
    if set(dims) & set(SPACE) and not is_idealised:
        for name in ("lat", "lon"):
            if name in data.coords:
                found[f"at_{name}"] = data[name].variable.to_base_variable()
    for dim in set(dims) & {"time", "month"}:
        labels = dimension_labels(data, dim)[1]
        prefix = "month " if dim == "month" else ""
        found["at_time"] = xr.Variable(dim, [f"{prefix}{label}" for label in labels])
    for dim in set(dims) & {*VERTICAL, "radius", "distance"}:
        unit = data[dim].attrs.get("units", "")
        texts = [f"{dim.replace('_', ' ')} {round(value, 1):g} {unit}".strip() for value in data[dim].values]
        found["at_level" if dim in VERTICAL else "at_distance"] = xr.Variable(dim, texts)
    return found
