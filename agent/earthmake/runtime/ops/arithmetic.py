"""Arithmetic that converts units or declines, and tells an absolute value from a difference."""

import calendar
import math
import re
from collections.abc import Callable
from typing import Annotated

import numpy as np
import xarray as xr

from ..core import scales, units
from ..core.align import aligned, in_units, joint_kind
from ..core.declare import Cost, Splits, operation
from ..core.errors import Declined
from ..core.grids import space_dims
from ..core.kinds import Kind, kind_of
from ..core.masks import Cells
from ..core.periods import YEAR
from ..core.series import difference_units

SAME_MASK = 0.9  # of the larger area: coasts alone make those of two grids differ by several percent
_WATER_PER_YEAR = re.compile(r"\(?(mm|cm|m|inch|kg m-2)(/(yr|year)| (yr|year)-1)\b")
_PER_DAY_OR_LESS = re.compile(r"\b(day|d|hour|hr|h|s)\b")

Other = Annotated[xr.DataArray | None, "the step to combine with"]
Amount = Annotated[str | None, "a constant in place of `other`, with its units if it has any: 2 K"]
Name = Annotated[str | None, "what labels call the result"]


def _operand(kind: Kind, other: Kind | None, amount: str | None) -> tuple[Kind, Kind]:
    """Give the kinds of the result's axes and of the right-hand side."""
    if other is not None and amount is None:
        return joint_kind(kind, other), other
    if other is None and amount is not None:
        return kind, Kind(frozenset(), units.quantity(amount)[1], difference=True)
    raise Declined("It needs either `other` or `amount`.")


def _addends(kind: Kind, other: Kind | None, amount: str | None) -> tuple[Kind, Kind]:
    """Give the kinds as `_operand` does, and decline units that do not convert."""
    result, right = _operand(kind, other, amount)
    if kind.units and right.units:
        units.conversion(right.units, kind.units)
    return result, right


def _sum(kind: Kind, other: Kind | None, amount: str | None, name: Name) -> Kind:
    result, right = _addends(kind, other, amount)
    if "linear" not in (kind.scale, right.scale):
        raise Declined("Two directions, or two values in decibels, have no sum. Average them, or add a difference.")
    if kind.name and right.name and kind.name != right.name and kind.difference == right.difference:
        result = result.but(name=f"{kind.name} plus {right.name}")
    if _are_absolute_temperatures(kind, right):
        result = result.but(units="K")
    return result.but(
        name=name or result.name,
        difference=kind.difference and right.difference,
        scale=right.scale if kind.scale == "linear" else kind.scale,
        net=kind.net and (right.net or other is None),
        baseline=kind.baseline if right.difference else None,
    )


def _are_absolute_temperatures(*kinds: Kind) -> bool:
    """Tell whether a sum must be in kelvin: one in Celsius would later be converted with one zero too few."""
    return all(kind.units and units.is_temperature(kind.units) and not kind.difference for kind in kinds)


def _difference(kind: Kind, other: Kind | None, amount: str | None) -> Kind:
    result, _ = _addends(kind, other, amount)
    if other is None:
        return result
    _check_same_origin(kind, other)
    require_one_baseline(kind, other)
    same_name = kind.name == other.name  # for the label alone
    if not other.difference:
        # Two absolute values of the same times give a bias or a net flux. Of other times they give a change.
        net = kind.dims == other.dims and kind.period == other.period
        baseline = None if net or "time" in other.dims else other.period
        name = f"{kind.name} difference" if same_name else kind.name
        return result.but(difference=True, net=net, baseline=baseline, name=name)
    if kind.spread and other.spread and same_name:
        result = result.but(name=f"difference in {kind.name}")
    if other.anomaly and other.period != kind.period and "time" not in kind.dims:
        result = result.but(baseline=None)  # one change less another is measured from neither's baseline
    return result.but(spread=False, net=kind.net and other.net)


def _check_same_origin(kind: Kind, other: Kind) -> None:
    """Decline an anomaly against an absolute value. A bias or a net flux is no anomaly."""
    if kind.difference == other.difference or other.net or other.spread:
        return
    if kind.net and not (kind.units and units.is_temperature(kind.units)):
        return
    raise Declined(
        "One side holds anomalies and the other absolute values, so their difference is no bias. Take the `anomaly` "
        "of both from one baseline first. To take a change out of absolute values, `multiply` it by -1 and `add` it."
    )


def require_one_baseline(kind: Kind, other: Kind) -> None:
    """Decline anomalies whose difference would hold that of their baselines.

    Two changes between other pairs of periods are no such case: each is a quantity of its own.
    """
    are_changes = "time" not in kind.dims | other.dims and kind.period != other.period
    if kind.baseline and other.baseline and kind.baseline != other.baseline and not are_changes:
        raise Declined(
            f"The anomalies have different baselines: {kind.baseline} and {other.baseline}. "
            "Take the `anomaly` of both from one baseline first."
        )


def _product(kind: Kind, other: Kind | None, amount: str | None) -> Kind:
    result, right = _operand(kind, other, amount)
    result = result.but(units=_combined_units(units.product, kind, right))
    if other is not None:
        return result.but(difference=kind.difference or other.difference)
    # A constant factor leaves an anomaly an anomaly, of the same baseline.
    return result.but(difference=kind.difference, spread=kind.spread, net=kind.net, baseline=kind.baseline)


def _combined_units(combine: Callable[[str, str], str], left: Kind, right: Kind) -> str | None:
    """Give the units of a product or a quotient, or None where only the job knows those of one side."""
    one, two = difference_units(left), difference_units(right)
    return one and two and combine(one, two)


def _quotient(kind: Kind, other: Kind | None, amount: str | None, name: Name) -> Kind:
    result, right = _operand(kind, other, amount)
    if amount is not None and units.quantity(amount)[0] == 0:
        raise Declined("It cannot divide by zero.")
    if other and kind.name and other.name:
        compared = kind.name if other.name == kind.name else f"{kind.name} to {other.name}"
        result = result.but(name=f"ratio of {compared}")
    return result.but(units=_combined_units(units.quotient, kind, right), name=name or result.name)


def _pair(data: xr.DataArray, other: xr.DataArray | None, amount: str | None) -> tuple[xr.DataArray, xr.DataArray]:
    """Give the two sides of an operation on the same coordinates. A constant counts as a difference."""
    if other is not None:
        return aligned(data, other)
    number, given = units.quantity(str(amount))
    return data, xr.DataArray(number, attrs={"units": given, "difference": 1})


def _factor(data: xr.DataArray) -> xr.DataArray:
    """Make an item fit to multiply. Celsius has no true zero, so it becomes kelvin."""
    if units.is_temperature(data.attrs["units"]):
        return in_units(data, "K")
    return data.astype(float)


@operation(gives=_sum, version=2, acts="selects")
def add(data: xr.DataArray, other: Other = None, amount: Amount = None, name: Name = None) -> xr.DataArray:
    """Add another step or a constant, converted to this one's units. Grids and periods must agree.

    The sum of two absolute temperatures is in kelvin.
    """
    left, right = _pair(data, other, amount)
    kind = kind_of(data)
    if other is not None and _are_absolute_temperatures(kind, kind_of(other)):
        return in_units(left, "K") + in_units(right, "K")
    if other is not None and kind.difference:  # a turn plus a direction is a direction
        kind = kind.but(difference=False, scale=kind_of(other).scale)
    return scales.wrapped(left + in_units(right, data.attrs["units"]), kind)


@operation(gives=_difference, version=4, acts="selects")
def subtract(data: xr.DataArray, other: Other = None, amount: Amount = None) -> xr.DataArray:
    """Subtract another step or a constant, converted to this one's units. Grids and periods must agree.

    Directions differ by the shorter way round. An anomaly and an absolute value are declined, and so are area means
    of one quantity, region and period whose cells with data differ by over a tenth in area.
    """
    left, right = _pair(data, other, amount)
    difference = left - in_units(right, data.attrs["units"])
    if other is not None:
        difference = _unless_masks_differ(difference, data, other)
        if data.attrs.get("lower_bound") or other.attrs.get("lower_bound"):
            reason = "At least one of the two is only a lower bound, so their difference is unknown."
            return (difference * np.nan).assign_attrs(reason=reason, lower_bound=0)
    if right.attrs.get("difference"):  # a direction less a turn is a direction
        return scales.wrapped(difference, kind_of(data))
    return scales.shortest(difference, kind_of(data))


def _unless_masks_differ(difference: xr.DataArray, data: xr.DataArray, other: xr.DataArray) -> xr.DataArray:
    """Pass on a difference, unless it is of area means and would hold that between their places. It stays lazy."""
    ours, theirs = Cells.of(data), Cells.of(other)
    one, two = kind_of(data), kind_of(other)
    if not (ours and theirs) or one.difference or two.difference:
        return difference
    if (one.variable, one.region, one.period, one.season) != (two.variable, two.region, two.period, two.season):
        return difference
    if not math.isclose(ours.grid_area, theirs.grid_area, rel_tol=1e-3):
        return difference  # the cells around a point or in a small box differ in size from grid to grid

    def check(values: np.ndarray) -> np.ndarray:
        share = ours.share_of(theirs)
        if share < SAME_MASK:
            raise Declined(
                f"One mean is over {share:.0%} of the other's area, so their difference is partly one between places. "
                "On one grid, put `mask_like: {other: THE_OTHER_FIELD, match: []}` before each `area_mean`."
            )
        return values

    # The cells of a lazy mean are known only once it is computed, so the check rides along with its values.
    checked = xr.apply_ufunc(check, difference.variable, dask="parallelized", output_dtypes=[float])
    return difference.copy(data=checked.data)


@operation(gives=_product)
def multiply(data: xr.DataArray, other: Other = None, amount: Amount = None) -> xr.DataArray:
    """Multiply by another step or a constant. The units multiply too, temperatures as kelvin."""
    left, right = _pair(data, other, amount)
    return _factor(left) * _factor(right)


@operation(gives=_quotient)
def divide(data: xr.DataArray, other: Other = None, amount: Amount = None, name: Name = None) -> xr.DataArray:
    """Divide by another step or a constant. The units divide too, temperatures as kelvin. Zero gives no value."""
    left, right = _pair(data, other, amount)
    divisor = _factor(right)
    return _factor(left) / divisor.where(divisor != 0)


def _size(kind: Kind) -> Kind:
    if not kind.difference and kind.units and units.is_temperature(kind.units):
        raise Declined("The size of a temperature depends on its units. Take a difference first.")
    return kind.but(spread=kind.difference, name=f"size of {kind.name}")


@operation(gives=_size, version=2)
def absolute(data: xr.DataArray) -> xr.DataArray:
    """Drop the sign, as to find the bias that is nearest to zero."""
    if kind_of(data).net and space_dims(data):  # the size of an error is a score, and `rank` asks for its cells
        return abs(data).assign_attrs(scored=1)
    return abs(data)


def _converted(kind: Kind, to: str) -> Kind:
    units.conversion(kind.units or to, to)
    return kind.but(units=to, scale=kind.scale)


@operation(
    gives=_converted,
    version=2,
    keeps_statistics=True,
    acts="selects",
    splits=Splits(years=True, tiles=True),
    cost=Cost(),
)
def convert(data: xr.DataArray, to: Annotated[str, "the new units: degC, mm/day, hPa, %, K/century"]) -> xr.DataArray:
    """Convert to other units. A difference of 2 K is 2 degC, and 1 kg m-2 of water is 1 mm.

    Water per year, as in mm/yr, is the total over a year of the data's own calendar.
    """
    given = data.attrs["units"]
    converted = in_units(data, to)
    # UDUNITS' year has 365.2422 days, which would make a total on a 360-day calendar 1.5% too large.
    if _WATER_PER_YEAR.match(to) and _PER_DAY_OR_LESS.search(given):
        return in_units(converted.assign_attrs(units=f"{_year_length(data)!r} ({to})"), to)
    if _WATER_PER_YEAR.match(given) and _PER_DAY_OR_LESS.search(to):
        return in_units(converted.assign_attrs(units=f"{1 / _year_length(data)!r} ({to})"), to)
    return converted


def _year_length(data: xr.DataArray) -> float:
    """Give the length of the data's year, as a fraction of the mean year that units convert by."""
    days = data.attrs.get("year_days")
    period = kind_of(data).period
    if not days and period and period.aligned(YEAR) and period.years == 1:
        days = 365 + calendar.isleap(period.start // YEAR)
    return units.magnitude(f"{days} day", "year") if days else 1.0
