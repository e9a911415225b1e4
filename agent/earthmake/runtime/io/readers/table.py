"""A series of a text table as an item."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import xarray as xr

from ...core import notes, variables
from ...core.errors import Declined
from ...core.periods import Period
from ...core.stating import how_to_state
from .joining import Piece, assemble, picked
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
    frequency: str = "",
    period: str = "",
    given_units: str = "",
    anomaly: bool = False,
    sign: int = 1,
    accumulated: str = "",
    dates: str = "",
    missing: Sequence[float] = (),
    pick: Mapping[str, str] | None = None,
    entry: Mapping[str, Any] | None = None,
    header_only: bool = False,
    ended: bool = False,
    run_start: str = "",
    find: Callable[[Path], Series] | None = None,
) -> xr.DataArray:
    """Read the column `stored_as` in the rows with the keys in `row`. A table is small, so it is always read whole.

    Text that is cut short is still a table, so it is compared with what the plan was checked against: its `period`, and
    that its last line had `ended`. A format with a layout of its own passes the function that will `find` the series.
    """
    entry = entry or variables.table().get(variable, {})
    pieces, labels = [], None
    for path in paths:
        series = find(Path(path)) if find else _find_series(path, stored_as, row or {}, ended)
        # A flag can name a column that has no heading only by its file.
        name = Path(path).name if stored_as == UNNAMED else stored_as
        try:
            labels = _same_labels(series, labels, paths[0])
            time = _time_of(series, name, dates, frequency)
            monthly = time is not None and (time.frequency == "mon" or time.form == "climatology")
            decode = Decoding(tuple(missing))
            stored = decode(series.values.flatten())
            units = given_units or series.units
            quantity = describe(variable, entry, units, "", anomaly, sign, monthly, stored.copy, name)
            values = decode.to(quantity)(stored.copy()).reshape(series.values.shape)
            screen(
                replace(series, name=name, values=stored.reshape(values.shape)), values, quantity, entry, accumulated
            )
        except Declined as cause:
            raise Declined(f"{path}: {cause}") from None
        for text in series.repairs:
            notes.repaired(text)
        pieces.append(Piece(path, time, values, quantity))
    data = assemble(pieces, list(series.labels), dict(series.labels), period, accumulated)
    # The last amount may only close the step before it. The catalog knows a station's reports only to the day.
    is_by_report = find is not None and frequency == "hour"
    if period and "time" in data.dims and not (quantity.amount or is_by_report):
        _check_reaches(pieces, period)
    if run_start:
        data.attrs["run_start"] = run_start
    return picked(data, pick).assign_attrs(series.attrs)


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
