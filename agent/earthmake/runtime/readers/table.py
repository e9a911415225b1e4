"""A series of a text table as an item."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import xarray as xr

from .. import notes, variables
from ..errors import Declined
from .joining import Piece, assemble, picked
from .quantities import describe
from .steps import with_dates
from .table_series import read_table
from .values import Decoding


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
) -> xr.DataArray:
    """The column `stored_as` in the rows with the keys in `row`. A table is small, so it is always read whole."""
    entry = entry or variables.table().get(variable, {})
    pieces, labels = [], None
    for path in paths:
        found = [s for s in read_table(Path(path)).series if s.name == stored_as and s.keys == (row or {})]
        try:
            if len(found) != 1:
                raise Declined(f"It has {stored_as} in several units." if found else f"It has no column {stored_as}.")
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
    return picked(assemble(pieces, list(labels or ()), dict(series.labels), period, accumulated), pick)
