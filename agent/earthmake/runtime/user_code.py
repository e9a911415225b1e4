"""A Python function of the user's as a step, held to what the plan declares of it."""

import runpy
from collections.abc import Callable
from typing import Any

import xarray as xr

from . import units as unit_names
from .declare import STATISTICS
from .errors import Declined
from .kinds import Kind, kind_of


def declared_kind(kind: Kind, units: str | None, dims: list[str] | None, difference: bool | None) -> Kind:
    """The kind that a script step promises. What it leaves unsaid stays as in its input."""
    if dims is not None:
        kind = kind.without(*(kind.dims - set(dims))).but(dims=frozenset(dims))
    if units is not None:
        unit_names.parse(units)
    return kind.but(units=units or kind.units, difference=kind.difference if difference is None else difference)


def script(
    file: str, function: str, units: str | None = None, dims: list[str] | None = None, difference: bool | None = None
) -> Callable[..., xr.DataArray]:
    """The function in a file, as an operation. It gets each item in memory, and returns an array or a number."""
    code = runpy.run_path(file)[function]

    def run(first: Any, /, **arguments: Any) -> xr.DataArray:
        source = first[0] if isinstance(first, list) else first
        kind = declared_kind(kind_of(source), units, dims, difference)
        returned = code(_copy(first), **{name: _copy(argument) for name, argument in arguments.items()})
        if returned is None:
            raise Declined(f"{function} in {file} returned nothing.")
        result = returned if isinstance(returned, xr.DataArray) else xr.DataArray(returned)
        if set(result.dims) != kind.dims:
            raise Declined(
                f"{function} returned the dimensions {list(result.dims)}, and the plan declares {sorted(kind.dims)}. "
                "Set `gives: {dims: [...]}`."
            )
        stated = result.attrs.get("units", source.attrs.get("units"))
        if stated != source.attrs.get("units") and unit_names.parse(stated) != unit_names.parse(str(kind.units)):
            raise Declined(f"{function} returned {stated}, and the plan declares {kind.units}. Set `gives: {{units}}`.")
        kept = {name: text for name, text in source.attrs.items() if name not in ("interval", "counted")}
        return result.assign_attrs(
            {**kept, **result.attrs, **kind.attributes(), "long_name": function.replace("_", " ")}
        )

    run.__name__ = function
    return run


def _copy(argument: Any) -> Any:
    """A copy that the function may change, without the intervals that its result would make false."""
    if isinstance(argument, list):
        return [_copy(element) for element in argument]
    if not isinstance(argument, xr.DataArray):
        return argument
    bare = argument.drop_vars(STATISTICS, errors="ignore").compute().copy(deep=True)
    bare.attrs = {name: text for name, text in bare.attrs.items() if name not in ("interval", "counted")}
    return bare
