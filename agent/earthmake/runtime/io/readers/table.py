"""A series of a text table as an item."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import xarray as xr

from ...core import notes, variables
from ...core.errors import Declined
from ...core.periods import Period
from .joining import Piece, assemble, picked
from .quantities import describe
from .steps import with_dates
from .table_series import MOST_BYTES, read_table
from .text import read_text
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
) -> xr.DataArray:
    """The column `stored_as` in the rows with the keys in `row`. A table is small, so it is always read whole.

    Text that is cut short is still a table, so it is held to what the plan was checked against: its `period`, and
    that its last line had `ended`.
    """
    entry = entry or variables.table().get(variable, {})
    pieces, labels = [], None
    for path in paths:
        found = [s for s in read_table(Path(path)).series if s.name == stored_as and s.keys == (row or {})]
        try:
            if len(found) != 1:
                raise Declined(f"It has {stored_as} in several units." if found else f"It has no column {stored_as}.")
            if ended and not has_ended(Path(path)):
                raise Declined(f"Its last line no longer ends. {_CUT}")
            (series,) = found
            own = {name: each.tolist() for name, each in series.labels.items()}
            if labels not in (None, own):
                raise Declined(f"Its rows or columns differ from those of {paths[0]}.")
            labels, time = own, with_dates(series.time, dates, frequency) if series.time and dates else series.time
            monthly = bool(time and (time.frequency == "mon" or time.form == "climatology"))
            given, decode = given_units or series.units, Decoding(tuple(missing))
            stored = decode(series.values.flatten())
            quantity = describe(variable, entry, given, "", anomaly, sign, monthly, stored.copy)
            values = decode.to(quantity)(stored).reshape(series.values.shape)
        except Declined as cause:
            raise Declined(f"{path}: {cause}") from None
        for text in series.repairs:
            notes.repaired(text)
        pieces.append(Piece(path, time, values, quantity))
    data = assemble(pieces, list(labels or ()), dict(series.labels), period, accumulated)
    if period and "time" in data.dims and not quantity.amount:  # the last amount may only close the step before it
        wanted, held = Period.parse(period), [piece.time.period for piece in pieces if piece.time and piece.time.period]
        if held and wanted.stop > max(each.stop for each in held):
            raise Declined(f"{paths[-1]}: It holds {held[-1]}, and the plan was checked for {period}. {_CUT}")
    return picked(data, pick)


def has_ended(path: Path) -> bool:
    return read_text(path, MOST_BYTES).endswith("\n")
