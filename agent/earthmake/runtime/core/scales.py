"""Numbers that do not add as they stand: directions, longitudes, months of the year, and decibels.

A kind's `scale` says which it is, and an operation's `acts` says what it does with its numbers. `Operation` applies
this module, so no operation has a case of its own.

| `acts`   | Example            | On a circle                           | In decibels                   |
|----------|--------------------|---------------------------------------|-------------------------------|
| selects  | `select`           | as they are                           | as they are                   |
| orders   | `time_max`         | declined                              | as they are                   |
| averages | `regrid`           | the direction of the mean unit vector | in linear units               |
| departs  | `anomaly`          | the shorter way round from that mean  | in dB from that mean          |
| varies   | `trend`, a median  | numbered outwards from that mean      | across runs only, as they are |
| computes | any other          | declined                              | declined                      |
"""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import xarray as xr

from . import units
from .align import aligned, in_units
from .errors import Declined
from .kinds import Kind, Scale, kind_of

Action = Literal["selects", "orders", "averages", "departs", "varies", "computes"]
Function = Callable[[Any], xr.DataArray]  # of one item, or of the items of a reduction
SHORTEST_RESULTANT = 1e-3  # a mean of unit vectors that is shorter points nowhere
PLURALS = {"direction": "Directions", "longitude": "Longitudes", "month": "Months of the year"}


def check(scale: Scale, action: Action, across_runs: bool) -> None:
    """Decline an action that has no meaning on this scale."""
    if scale in PLURALS and action in ("orders", "computes"):
        remedy = "They can be selected, averaged and subtracted."
        if scale == "direction":
            remedy += " For more, use the vector's eastward and northward components."
        raise Declined(
            f"{PLURALS[scale]} lie on a circle, where none is larger than another, so this has no meaning for them. "
            f"{remedy}"
        )
    if scale == "decibel" and (action == "computes" or (action == "varies" and not across_runs)):
        raise Declined(
            "Decibels are logarithms, so this has no meaning for them. Take means, which are made in linear units, "
            "extremes or differences."
        )


def apply(function: Function, first: Any, action: Action, result: Kind) -> xr.DataArray:
    """Call an operation's function in the way that its first input's scale asks for."""
    kind = kind_of(_leading(first))
    if kind.scale == "linear" or action not in ("averages", "departs", "varies"):
        return function(first)
    if action == "averages":
        return averaged(function, first)
    if action == "departs":
        baseline = averaged(lambda data: data - function(data).variable, first)  # values less their anomalies
        return shortest(first - baseline.variable, kind)
    if kind.scale == "decibel":
        return function(first)
    varied = function(_centred(first))
    return varied if result.scale == "linear" else wrapped(varied, kind)


def averaged(function: Function, first: Any) -> xr.DataArray:
    """Apply a weighted mean or an interpolation on the scale of its input."""
    kind = kind_of(_leading(first))
    if kind.scale == "linear":
        return function(first)
    if kind.scale == "decibel":
        mean = function(_plain(first, lambda data: 10 ** (data.astype(float) / 10)))
        limits = {name: _decibels(mean[name].variable) for name in ("low", "high") if name in mean.coords}
        return mean.copy(data=_decibels(mean.variable).data).assign_coords(limits)
    mean = _mean_on_circle(function, first)
    if "low" in mean.coords:  # an interval is an arc about the mean, so it may reach below 0 or above 360
        arc = function(_about(first, mean.drop_vars(["low", "high"])))
        mean = mean.assign_coords(low=arc["low"].variable, high=arc["high"].variable)
    return mean


def wrapped(data: xr.DataArray, kind: Kind) -> xr.DataArray:
    """Number the places on a circle as is usual: directions from 0, longitudes from -180, months from 0.5."""
    if kind.scale not in PLURALS:
        return data
    turn = _turn(kind)
    start = {"direction": 0.0, "longitude": -turn / 2, "month": 0.5}[kind.scale]
    # Rounding keeps north at 0, where noise in the last digit would give 360.
    return data.copy(data=((data.variable - start).round(9) % turn + start).data)


def shortest(difference: xr.DataArray, kind: Kind) -> xr.DataArray:
    """Take a difference between two values of this kind the shorter way round, if they lie on a circle."""
    if kind.scale not in PLURALS:
        return difference
    turn = _turn(kind)
    return difference.copy(data=((difference.variable + turn / 2) % turn - turn / 2).data)


def _turn(kind: Kind) -> float:
    """Give the length of the whole circle in the kind's units."""
    if kind.scale == "month":
        return 12.0
    if kind.units in (None, "1", units.UNKNOWN):
        return 360.0
    return round(units.magnitude("360 degree", str(kind.units)), 12)


def _mean_on_circle(function: Function, first: Any) -> xr.DataArray:
    """Average the unit vectors, and give the direction of their mean (Mardia and Jupp 2000, section 2.2)."""

    def radians(data: xr.DataArray) -> xr.DataArray:
        return data.astype(float) * (2 * np.pi / _turn(kind_of(data)))

    kind = kind_of(_leading(first))
    sine = function(_plain(first, lambda data: np.sin(radians(data))))
    cosine = function(_plain(first, lambda data: np.cos(radians(data))))
    angle: Any = np.arctan2(sine.variable, cosine.variable) * (_turn(kind) / (2 * np.pi))
    cancels = np.hypot(sine.variable, cosine.variable) < SHORTEST_RESULTANT
    mean = wrapped(sine.copy(data=angle.where(~cancels).data), kind).assign_attrs(units=kind.units)
    if mean.chunks is None and cancels.any():
        mean.attrs["reason"] = f"The {PLURALS[kind.scale].lower()} cancel, so they have no mean."
    return mean


def _centred(first: Any) -> Any:
    """Number values on a circle outwards from their mean, over the runs or else over time.

    Only values that keep to a half circle can be treated as if on a line. Others become missing.
    """
    kind = kind_of(_leading(first))
    across_runs = isinstance(first, list)
    if across_runs:
        centre = _mean_on_circle(_sum_of_present, first)
        items = _about(first, centre)
    else:
        centre = _mean_on_circle(lambda data: data.mean("time"), first)
        items = _about([first], centre)
    scattered: Any = False
    for item in items:
        far = abs(item.variable - aligned(item, centre)[1].variable) > _turn(kind) / 4
        if not across_runs:
            far = far.any("time")
        scattered = scattered | far
    if scattered.all():
        raise Declined(
            f"The {PLURALS[kind.scale].lower()} spread over more than half of the circle, so they have no trend, "
            "median or standard deviation. Select one season, or take longer means first."
        )
    items = [item.where(~scattered) for item in items]
    return items if across_runs else items[0]


def _sum_of_present(items: list[xr.DataArray]) -> xr.DataArray:
    total = items[0].fillna(0)
    for item in items[1:]:
        total = total + aligned(items[0], item)[1].variable.fillna(0)
    return total


def _about(first: Any, centre: xr.DataArray) -> Any:
    """Renumber values on a circle as plain numbers within half a turn of a centre."""
    if isinstance(first, list):
        return [_about(item, centre) for item in first]
    data = in_units(first, centre.attrs["units"])
    middle = aligned(data, centre)[1].variable
    near = shortest(data - middle, kind_of(data)) + middle
    return near.assign_attrs({**data.attrs, "scale": "linear"})


def _plain(first: Any, transform: Callable[[xr.DataArray], Any]) -> Any:
    """Transform each item into plain numbers, which the operations that it meets inside leave as they are."""
    if isinstance(first, list):
        return [_plain(item, transform) for item in first]
    return first.copy(data=transform(first).data).assign_attrs(units="1", scale="linear")


def _decibels(linear: xr.Variable) -> Any:
    return 10 * np.log10(linear.where(linear > 0))


def _leading(first: Any) -> xr.DataArray:
    return first[0] if isinstance(first, list) else first
