"""Any of xclim's indicators, by its name."""

import warnings
from functools import cache
from typing import Annotated, Any

import numpy as np
import xarray as xr

from ....runtime.core import units
from ....runtime.core.align import aligned, joint_kind
from ....runtime.core.declare import Splits, operation
from ....runtime.core.errors import Declined, listing, nearest
from ....runtime.core.kinds import Kind, kind_of
from ..daily import COST, Per, Season, Spans, summarised
from .indices import by_variable

Parameters = dict[str, str | float | int | bool]
_SET_HERE = ("freq", "indexer", "ds")


@cache
def _indicators() -> dict[str, Any]:
    import xclim
    from xclim.core.indicator import Indicator

    found = {}
    for realm in (xclim.land, xclim.atmos):
        for name, candidate in vars(realm).items():
            if isinstance(candidate, Indicator):
                found[name] = candidate
    return found


def _indicator(name: str) -> Any:
    if name not in _indicators():
        close = nearest(name, list(_indicators()))
        raise Declined(f"xclim has no indicator {name!r}." + (f" The nearest are: {listing(close)}." if close else ""))
    found = _indicators()[name]
    if "freq" not in found.parameters or found.n_outs > 1:
        raise Declined(f"xclim's {name} does not give one value for each year. Call it in a `script` step.")
    return found


def variables_of(name: str) -> list[str]:
    """List the variables that an indicator needs."""
    from xclim.core.utils import InputKind

    parameters = _indicator(name).parameters
    return [key for key in parameters if parameters[key].kind == InputKind.VARIABLE and key != "lat"]


def _inputs(name: str, kinds: list[Kind]) -> dict[str, int]:
    """Find the place among the items of each variable that the indicator needs, or can use."""
    names = variables_of(name)
    names += [kind.variable for kind in kinds if kind.variable in _indicator(name).parameters]
    if not names:
        raise Declined(f"xclim's {name} takes none of these variables.")
    return dict(zip(names, by_variable(kinds, *names), strict=True))


def _units_for(variable: str, own: str) -> str:
    """Give the units that xclim knows a variable in."""
    from xclim.core import VARIABLES

    return str(VARIABLES.get(variable, {}).get("canonical_units", own))


def _call(name: str, arrays: dict[str, xr.DataArray], parameters: Parameters, spans: Spans) -> xr.DataArray:
    import xclim

    function, options = _indicator(name), {"freq": spans.freq, **parameters}
    if spans.season:
        options["month"] = list(spans.months)  # type: ignore[assignment]
    if "lat" in function.parameters:
        options["lat"] = next(iter(arrays.values()))["lat"]  # type: ignore[assignment]
    with xclim.set_options(check_missing="skip", cf_compliance="log", as_dataset=False):
        values: xr.DataArray = function(**arrays, **options)
    return values


def _check_parameters(name: str, parameters: Parameters, season: str | None, inputs: dict[str, int]) -> None:
    known = _indicator(name).parameters
    if season and "indexer" not in known:
        raise Declined(f"xclim's {name} cannot be limited to a season.")
    choices = [key for key in known if key not in (*_SET_HERE, *inputs)]
    if unknown := [key for key in parameters if key not in choices]:
        raise Declined(f"xclim's {name} has no parameter {listing(unknown)}. It has: {listing(choices, 20) or 'none'}.")


def _trial(name: str, given: dict[str, str], parameters: Parameters, spans: Spans) -> xr.DataArray:
    """Compute the indicator of two made-up years, so that xclim itself checks the call and gives the units."""
    days = xr.date_range("2001", periods=730, calendar="noleap", use_cftime=True)
    coords = {"time": days, "lat": ("series", [45.0], {"units": "degrees_north"})}
    ones = xr.DataArray(np.ones((1, len(days))), coords, ("series", "time"))
    arrays = {variable: ones.assign_attrs(units=own) for variable, own in given.items()}
    try:
        with warnings.catch_warnings(action="ignore"):
            return _call(name, arrays, parameters, spans)
    except Exception as error:  # xclim and pint raise many kinds
        raise Declined(f"xclim's {name} refuses this call: {error}") from None


def _xclim_indicator(kinds: list[Kind], name: str, parameters: Parameters | None, per: str, season: str | None) -> Kind:
    inputs, spans, given = _inputs(name, kinds), Spans(per, season), {}
    _check_parameters(name, parameters or {}, season, inputs)
    daily = kinds[min(inputs.values())]
    for variable, place in inputs.items():
        daily = joint_kind(daily, kinds[place])
        given[variable] = _units_for(variable, kinds[place].units or "1")
        units.conversion(kinds[place].units or given[variable], given[variable])
    result, trial = spans.kind(daily, name), _trial(name, given, parameters or {}, spans)
    own_units, label = trial.attrs["units"] or "1", trial.attrs["long_name"]
    is_range = trial.attrs.get("units_metadata") == "temperature: difference" and units.is_temperature(own_units)
    label = f"{label[:1].lower()}{label[1:]} ({name})"
    return result.but(units=own_units, name=label, difference=is_range, spread=is_range)


@operation(gives=_xclim_indicator, env="extremes", splits=Splits(tiles=True), cost=COST)
def xclim_indicator(
    items: list[xr.DataArray],
    name: Annotated[str, "one of xclim.atmos or xclim.land, such as heat_wave_frequency"],
    parameters: Annotated[Parameters | None, "xclim's own, with units: {thresh_tasmax: 30 degC, window: 3}"] = None,
    per: Per = "year",
    season: Season = None,
) -> xr.DataArray:
    """Compute one of xclim's indicators from daily data, as a reduction `over: variable` of those that it needs.

    The definition and its defaults are xclim's (Bourgault et al. 2023, JOSS 8, 5415). The rule for missing days is
    that of `extreme_index`.
    """
    inputs, spans = _inputs(name, [kind_of(item) for item in items]), Spans(per, season)
    daily, input_units = [], []
    for variable, place in inputs.items():
        aligned(items[0], items[place])
        daily.append(items[place])
        input_units.append(_units_for(variable, items[place].attrs["units"]))

    def compute(*tiles: xr.DataArray) -> xr.DataArray:
        return _call(name, dict(zip(inputs, tiles, strict=True)), parameters or {}, spans)

    return summarised(compute, daily, input_units, spans)
