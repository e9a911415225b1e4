"""A Python function as a step, checked against what the plan declares of it. A model's runs in the sandbox."""

import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from ..core import timeaxis
from ..core import units as unit_names
from ..core.declare import STATISTICS, without_statistics
from ..core.errors import Declined
from ..core.files import write_text
from ..core.kinds import Kind, kind_of
from .sandbox import Sandbox

RESERVED = (*STATISTICS, "area", "days")  # read as intervals, counts and weights


def declared_kind(
    kind: Kind,
    units: str | None = None,
    dims: list[str] | None = None,
    difference: bool | None = None,
    frequency: str | None = None,
) -> Kind:
    """Derive the kind that a script step promises. What it leaves unsaid stays as in its input."""
    if frequency:
        kind.require("time")
    if dims is not None:
        if taken := sorted(set(dims) & set(RESERVED) - kind.dims):
            raise Declined(f"A dimension cannot be named {taken[0]}, which is a coordinate of Earthmake's. Rename it.")
        kind = kind.without(*(kind.dims - set(dims))).but(dims=frozenset(dims))
    if frequency:
        kind.require("time")
        kind = kind.but(frequency=frequency)
    if units is not None:
        unit_names.parse(units)
        kind = kind.but(units=units, scale=kind.scale) if units == kind.units else kind.but(units=units)
    return kind if difference is None else kind.but(difference=difference)


def script(file: str, function: str, **gives: Any) -> Callable[..., xr.DataArray]:
    """Make an operation of a function in a file. It gets each item in memory, and returns an array or a number."""
    return _checked(runpy.run_path(file)[function], function, gives)


def sandboxed(file: str, function: str, limits: dict[str, Any], **gives: Any) -> Callable[..., xr.DataArray]:
    """Make an operation of code that is not trusted. Its result must state its units."""
    code = Path(file).read_text("utf-8")
    sandbox = Sandbox(code, **limits)

    def call(first: Any, /, **arguments: Any) -> Any:
        result = sandbox.ask("call", code=code, function=function, first=first, arguments=arguments)
        if not isinstance(result, xr.DataArray) or "units" not in result.attrs:
            raise Declined(f"{function} must return a DataArray with a `units` attribute.")
        return result.drop_attrs(deep=False).assign_attrs(units=str(result.attrs["units"]))

    return _checked(call, function, gives, inherits_units=False)


def run_test(file: str, function: str, test: str, limits: dict[str, Any], passed: str | None = None) -> None:
    """Run a step's test on a planted signal, in the sandbox, and record in the file `passed` that it did."""
    code, checks = Path(file).read_text("utf-8"), Path(test).read_text("utf-8")
    try:
        Sandbox(code + checks, **limits).ask("test", code=code, function=function, test=checks)
    except Declined as cause:
        raise Declined(f"The test of {function} did not pass.\n{cause}") from None
    if passed:
        write_text(passed, f"{function} recovers the planted signal, and its test rejects a wrong result.\n")


def _checked(
    code: Callable[..., Any], function: str, gives: dict[str, Any], inherits_units: bool = True
) -> Callable[..., xr.DataArray]:
    def run(first: Any, /, **arguments: Any) -> xr.DataArray:
        source = first[0] if isinstance(first, list) else first
        kind = declared_kind(kind_of(source), **gives)
        returned = code(_copy(first), **{name: _copy(argument) for name, argument in arguments.items()})
        if returned is None:
            raise Declined(f"{function} returned nothing.")
        result = returned if isinstance(returned, xr.DataArray) else xr.DataArray(returned)
        if result.dtype.kind not in "biuf":
            raise Declined(f"{function} returned values of the type {result.dtype}, not real numbers.")
        if gives.get("frequency"):
            result = _dated(result, source, function)
        if set(result.dims) != kind.dims:
            raise Declined(
                f"{function} returned the dimensions {list(result.dims)}, and the plan declares {sorted(kind.dims)}. "
                "Set `gives: {dims: [...]}`."
            )
        stated = result.attrs.get("units", source.attrs.get("units"))
        inherited = inherits_units and stated == source.attrs.get("units")
        if not inherited and kind.units and unit_names.parse(stated) != unit_names.parse(kind.units):
            raise Declined(f"{function} returned {stated}, and the plan declares {kind.units} in `gives: {{units}}`.")
        kept = without_statistics(source).attrs
        return _with_coordinates(result, source, function).assign_attrs(
            {**kept, **result.attrs, **kind.attributes(), "long_name": function.replace("_", " ")}
        )

    run.__name__ = function
    return run


def _dated(result: xr.DataArray, source: xr.DataArray, function: str) -> xr.DataArray:
    """Put a result along `year` on a time axis in its input's calendar."""
    if "year" not in result.indexes:
        raise Declined(f"With `frequency: yr`, {function} must return a dimension `year` that holds the years.")
    axis = timeaxis.regular_axis(source["time"].values[0], result["year"].values.astype(int), "yr")
    return result.drop_vars(["year", "time", "days"], errors="ignore").rename(year="time").assign_coords(axis)


def _with_coordinates(result: xr.DataArray, source: xr.DataArray, function: str) -> xr.DataArray:
    """Restore the weights that later steps need, such as `days` and `area`, on the axes that are the input's."""
    same = {
        dim
        for dim in result.dims
        if result.sizes[dim] == source.sizes.get(dim)
        and (dim not in result.coords or np.array_equal(result[dim].values, source[dim].values))
    }
    lost = {name: c.variable for name, c in source.coords.items() if c.dims and set(c.dims) <= same}
    result = result.assign_coords({k: v for k, v in lost.items() if k not in result.coords and k not in STATISTICS})
    if "time" in result.dims and "days" not in result.coords:
        raise Declined(f"{function} changed the time axis. For one value a year, declare `gives: {{frequency: yr}}`.")
    return result


def _copy(argument: Any) -> Any:
    """Make a copy that the function may change, without the intervals that its result would make false."""
    if isinstance(argument, list):
        return [_copy(element) for element in argument]
    return without_statistics(argument).compute().copy(deep=True) if isinstance(argument, xr.DataArray) else argument
