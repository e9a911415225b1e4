"""Scripts that get a whole value: which items go into one call, and what its labelled result is made of.

The checker groups kinds with the same functions that a job groups arrays with.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import xarray as xr

from ..core import notes, timeaxis
from ..core.errors import Declined, listing
from ..core.kinds import kind_of
from ..core.labelled import NO_LABEL, shared_attributes, split
from ..core.periods import Period
from ..core.value import KEYS, Item, Keys, Value, describe, in_key_order, keys_of
from .script_results import has_dates

T = TypeVar("T")
Arrays = Value[xr.DataArray]


def calls(value: Value[T], over: str | None, average_members: Callable[[list[T]], T] | None) -> Value[Value[T]]:
    """Give the items of each call: all, or those that differ only in `over`, with a dataset's members averaged."""
    if over is None:
        return Value([Item({}, value)])
    if not value.labels(over):
        raise Declined(f"There is no key {over} to reduce over. The keys are: {listing(keys_of(value)) or 'none'}.")
    if over == "dataset":
        ensembles = by_keys(value, _keys_except(value, "member"))
        value = Value([_mean_of(members, average_members) for members in ensembles])
    groups = []
    for group in by_keys(value, _keys_except(value, over)):
        groups.append(Item(group.keys, _with_only_keys(group.data, [over])))
    return Value(groups)


def partners(inputs: Mapping[str, Value[T]], keys: Keys, match: Sequence[str]) -> dict[str, Value[T]]:
    """Cut each further input to the items that have a call's labels in the keys to match."""
    wanted = only(keys, match)
    found = {}
    for name, value in inputs.items():
        items = [item for item in value if wanted.items() <= item.keys.items()]
        if not items:
            raise Declined(f"Nothing in `{name}` belongs to {describe(wanted)}.")
        found[name] = _with_only_keys(items, _keys_except(value, *wanted))
    return found


def by_keys(value: Value[T], names: Sequence[str]) -> Value[Value[T]]:
    """Group the items that agree in these keys."""
    groups = defaultdict(list)
    for item in value:
        groups[tuple(only(item.keys, names).items())].append(item)
    return Value([Item(dict(keys), Value(items)) for keys, items in groups.items()])


def possible_keys(given: Value[Any]) -> list[str]:
    """List the dimensions of a result that count as keys: the usual ones, and those of its input's sweeps."""
    return in_key_order([*KEYS, *keys_of(given)])


def only(keys: Keys, names: Iterable[str]) -> dict[str, str]:
    return {name: keys[name] for name in names if name in keys}


def _with_only_keys(items: Iterable[Item[T]], names: Sequence[str]) -> Value[T]:
    return Value([Item(only(item.keys, names), item.data, item.trail) for item in items])


def span(periods: Iterable[Period | None]) -> Period | None:
    """Find the period from the first start to the last end."""
    known = [period for period in periods if period]
    if not known:
        return None
    return Period(min(period.start for period in known), max(period.stop for period in known))


def runs_in(result: xr.DataArray | xr.DataTree, given: Arrays, dims: list[str] | None) -> list[Item[xr.DataArray]]:
    """Take a result apart into its runs, with the keys that the plan declares, or else all that it has."""
    keys = possible_keys(given)
    if isinstance(result, xr.DataArray):  # a label that `sel` left behind need not be true of all that was computed
        result = result.drop_vars([key for key in keys if key in result.coords and key not in result.dims])
    try:
        pieces = list(split(result, keys))
    except Declined as cause:
        raise Declined(f"returned a result that cannot be used. {cause}") from None
    runs = [piece for piece in pieces if _is_present(piece, given)]
    if not runs:
        raise Declined("returned no value for any run.")
    if dims is None:
        return runs
    found = keys_of(runs)
    declared = [key for key in keys if key in dims]
    # A key that tells no runs apart, such as each model's one member, may be left undeclared.
    if not set(declared) <= set(found) or len(by_keys(Value(runs), declared)) < len(runs):
        raise Declined(
            f"returned the dimensions {[*found, *runs[0].data.dims]}, and the plan declares {dims}. "
            "Set `gives: {dims: [...]}`."
        )
    return [Item(only(run.keys, declared), run.data) for run in runs]


def behind(keys: Keys, given: Arrays) -> list[Item[xr.DataArray]]:
    """Find the items of the input that have a result's labels. A label that the function made up fits them all."""
    known = _known_labels(keys, given)
    sources = []
    for item in given:
        if all(item.keys.get(key, NO_LABEL) == label for key, label in known.items()):
            sources.append(item)
    return sources


def joint_source(items: Sequence[Item[xr.DataArray]]) -> xr.DataArray:
    """Make the first item stand for all: it keeps only the attributes that they share."""
    source = items[0].data.copy(deep=False)
    source.attrs = shared_attributes([item.data for item in items]) | {"period": ""}
    return source


def with_period(result: xr.DataArray, items: Sequence[Item[xr.DataArray]]) -> xr.DataArray:
    """Give a result that states no period the whole of that of the items behind it."""
    period = result.attrs.get("period") or span(kind_of(item.data).period for item in items)
    return result.assign_attrs(period=str(period or ""))


class SharedTime:
    """The time steps of a call's inputs, which the labelled form put on one axis."""

    def __init__(self, items: Iterable[Item[xr.DataArray]]) -> None:
        arrays = _dated(items)
        self.dates: set[str] = set()  # as text, since dates of different calendars cannot be compared
        for data in arrays:
            self.dates.update(date.isoformat() for date in data["time"].values)
        self.steps = _steps_of(arrays)

    def undo(self, result: xr.DataArray, own: Sequence[Item[xr.DataArray]]) -> xr.DataArray:
        """Give a run's result the period, calendar and lengths of steps of its `own` items again."""
        arrays = _dated(own)
        if not arrays or not self._has_input_dates(result):
            return result
        result = result.sortby("time")
        steps = timeaxis.steps(result.assign_attrs(frequency=arrays[0].attrs.get("frequency", "")))
        own_steps = _steps_of(arrays)
        has_value = result.notnull().any(set(result.dims) - {"time"}).values
        used = np.flatnonzero(has_value | np.isin(steps, list(own_steps)))
        if used.size:
            kept = slice(used[0], used[-1] + 1)
            result, steps = result.isel(time=kept), steps[kept]
        known_steps = self.steps | own_steps
        dates, days = zip(*(known_steps[step] for step in steps), strict=True)
        if len({date.calendar for date in dates}) == 1:
            result = result.assign_coords(time=np.array(dates, dtype=object))
        return result.assign_coords(days=("time", np.array(days)))

    def _has_input_dates(self, result: xr.DataArray) -> bool:
        """Tell whether a result has dates, and the function made none of its own."""
        if not result.size or not has_dates(result):
            return False
        return all(date.isoformat() in self.dates for date in result["time"].values)


def _dated(items: Iterable[Item[xr.DataArray]]) -> list[xr.DataArray]:
    return [item.data for item in items if "time" in item.data.dims]


def _steps_of(arrays: list[xr.DataArray]) -> dict[int, tuple[Any, float]]:
    """Give each step's date and length, as the first of the arrays that has it does."""
    known: dict[int, tuple[Any, float]] = {}
    for data in reversed(arrays):
        entries = zip(data["time"].values, data["days"].values, strict=True)
        known.update(zip(timeaxis.steps(data).tolist(), entries, strict=True))
    return known


def _is_present(piece: Item[xr.DataArray], given: Arrays) -> bool:
    """Tell whether a run exists. One that the input lacks may well hold numbers, as the sum of NaN is 0."""
    is_made_up = _known_labels(piece.keys, given) != piece.keys
    return bool(behind(piece.keys, given)) and not (is_made_up and piece.data.isnull().all())


def _known_labels(keys: Keys, given: Arrays) -> dict[str, str]:
    """Keep the labels that the input has too."""
    known = {}
    for key, label in keys.items():
        if label == NO_LABEL or any(item.keys.get(key) == label for item in given):
            known[key] = label
    return known


def _keys_except(value: Value[Any], *names: str) -> list[str]:
    return [key for key in keys_of(value) if key not in names]


def _mean_of(members: Item[Value[T]], average: Callable[[list[T]], T] | None) -> Item[T]:
    data = [member.data for member in members.data]
    trail = notes.Trail(earlier=[member.trail for member in members.data])
    if len(data) == 1:
        return Item(members.keys, data[0], trail)
    assert average, "the checker saw the members, and asked for their mean"
    return Item(members.keys, average(data), trail)
