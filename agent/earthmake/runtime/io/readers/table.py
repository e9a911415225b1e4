"""A series of a text table as an item."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import xarray as xr

from ...core import notes
from ...core.errors import Declined
from ...core.periods import Period
from ...core.stating import how_to_state
from .amounts import as_rates
from .joining import Piece, assemble, picked
from .opening import named
from .options import Options
from .quantities import describe
from .steps import TimeAxis, with_dates
from .tables.screening import screen
from .tables.series import UNNAMED, Series, read_table
from .values import Decoding

_CUT = "It may be truncated. Restore it or, if the change is meant, compile the plan again."


def load(
    paths: Sequence[str],
    lazy: bool,
    variable: str,
    stored_as: str,
    row: Mapping[str, str] | None = None,
    ended: bool = False,
    find: Callable[[Path], Series] | None = None,
    **given: Any,
) -> xr.DataArray:
    """Read the column `stored_as` in the rows with the keys in `row`. A table is small, so it is always read whole.

    Text that is cut short is still a table, so it is compared with what the plan was checked against: its `period`, and
    that its last line had `ended`. A format with a layout of its own passes the function that will `find` the series.
    """
    options = Options(variable, stored_as, **given)
    pieces = []
    labels = None
    for path in paths:
        series = find(Path(path)) if find else _find_series(path, stored_as, row or {}, ended)
        with named(path):
            labels = _same_labels(series, labels, paths[0])
            pieces.append(_decoded(series, path, options))

    is_amount = pieces[0].quantity.amount
    to_rates = partial(as_rates, span=options.accumulated) if is_amount else None
    data = assemble(pieces, list(series.labels), dict(series.labels), options.period, to_rates)
    # The last amount may only close the step before it. The catalog knows a station's reports only to the day.
    is_by_report = find is not None and options.frequency == "hour"
    if options.period and "time" in data.dims and not (is_amount or is_by_report):
        _check_reaches(pieces, options.period)
    if options.run_start:
        data.attrs["run_start"] = options.run_start
    return picked(data, options.pick).assign_attrs(series.attrs)


def _decoded(series: Series, path: str, options: Options) -> Piece:
    """Bring a series to the variable's own units, and screen it for values that cannot be real."""
    name = options.stored_as
    if name == UNNAMED:  # a flag can name a column that has no heading only by its file
        name = Path(path).name
    time = _time_of(series, name, options.dates, options.frequency)
    decode = Decoding(tuple(options.missing))
    stored = decode(series.values.flatten())
    quantity = describe(options, name, options.given_units or series.units, time, stored.copy)
    values = decode.to(quantity)(stored.copy()).reshape(series.values.shape)
    as_stored = replace(series, name=name, values=stored.reshape(values.shape))
    screen(as_stored, values, quantity, options.known, options.accumulated)
    for text in series.repairs:
        notes.repaired(text)
    return Piece(path, time, values, quantity)


def has_ended(path: Path) -> bool:
    return read_table(path).has_ended


def _find_series(path: str, name: str, keys: Mapping[str, str], ended: bool) -> Series:
    table = read_table(Path(path))
    found = [series for series in table.series if series.name == name and series.keys == keys]
    if not found:
        raise Declined(f"{path}: It has no column {name}.")
    if len(found) > 1:
        raise Declined(f"{path}: It has {name} in several units.")
    if ended and not table.has_ended:
        raise Declined(f"{path}: Its last line no longer ends. {_CUT}")
    return found[0]


def _same_labels(series: Series, earlier: dict[str, Any] | None, first_path: str) -> dict[str, Any]:
    labels = {name: each.tolist() for name, each in series.labels.items()}
    if earlier not in (None, labels):
        raise Declined(f"Its rows or columns differ from those of {first_path}.")
    return labels


def _time_of(series: Series, name: str, dates: str, frequency: str) -> TimeAxis | None:
    time = series.time
    if time and dates:
        return with_dates(time, dates, frequency)
    if series.is_undated:
        raise Declined(
            f"It has no dates for its {len(series.values)} values. {how_to_state('dates', name, 'FIRST/LAST')}"
        )
    return time


def _check_reaches(pieces: Sequence[Piece], period: str) -> None:
    covered = [piece.time.period for piece in pieces if piece.time and piece.time.period]
    if covered and Period.parse(period).stop > max(each.stop for each in covered):
        raise Declined(f"{pieces[-1].path}: It holds {covered[-1]}, and the plan was checked for {period}. {_CUT}")
