"""What each column of a table is for: a key, a date, a further dimension, a measurement or a remark."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ....core.errors import Declined
from .cells import Column, is_number
from .remarks import name_and_units
from .sheet import NoTable
from .time import Timing, find_column, find_timing, name_of

RUN_KEYS = ("dataset", "experiment", "member")
_KEYS = {
    "dataset": ("model", "dataset", "sourceid", "gcm", "modelname", "station", "stationid", "site", "name"),
    "experiment": ("experiment", "experimentid", "scenario", "exp", "forcing"),
    "member": ("member", "memberid", "memberindex", "variantlabel", "ensemble", "realization", "run"),
    "variable": ("variable", "variableid", "element"),
    "units": ("units", "unit"),
}
_POSITIONS = {"lat": "latitude", "latitude": "latitude", "lon": "longitude", "longitude": "longitude"}
_HEIGHTS = {"depth": "depth", "elevation": "elevation", "altitude": "altitude", "plev": "plev", "level": "layer"}
_TAKEN = ("time", "month", "cell", "area", "days")  # names that an item's own coordinates have


@dataclass
class Layout:
    keys: dict[str, Column]
    timing: Timing
    dimensions: dict[str, Column]  # further columns that tell rows apart, by the name of their dimension
    measured: dict[int, Column]  # by their places in the table
    positions: dict[str, Column] = field(default_factory=dict)  # each row's latitude, longitude and height

    @property
    def is_undated(self) -> bool:
        """Tell whether the rows are steps in time with no dates, and not one number for each dataset."""
        return self.timing.rows is None and not self.timing.across and "dataset" not in self.keys

    @property
    def first_measured(self) -> Column:
        return next(iter(self.measured.values()))


def find_layout(columns: list[Column]) -> Layout:
    """Give each column its job, by its name and, where a name can mean two things, by its cells."""
    key_names = {}
    for key, words in _KEYS.items():
        place = find_column(dict(enumerate(columns)), words)
        if place is not None:
            key_names[place] = key
    free = _with_content(columns)
    timing = find_timing({place: column for place, column in free.items() if place not in key_names})
    layout = Layout({}, timing, {}, {place: columns[place] for place in timing.across})
    for place in timing.used:
        del free[place]
    for place, key in key_names.items():
        if not _may_be_measured(key, columns[place]):
            layout.keys[key] = columns[place]
            free.pop(place, None)
    if layout.is_undated:
        _take_names_as_datasets(layout, free)
    _assign_remaining(layout, free, key_names)
    return layout


def _with_content(columns: list[Column]) -> dict[int, Column]:
    """Leave out the empty columns, and one that only numbers the rows. The rest keep their places."""
    has_header = any(column.heading for column in columns)
    kept = {}
    for place, column in enumerate(columns):
        if any(column.texts) and not (has_header and _numbers_rows(column)):
            kept[place] = column
    return kept


def _numbers_rows(column: Column) -> bool:
    """Recognise the column of row numbers that pandas and R write."""
    if name_of(column) not in ("", "index", "unnamed0", "id", "no") or column.texts[0] not in ("0", "1"):
        return False
    start = int(column.texts[0])
    return column.texts == list(map(str, range(start, start + len(column.codes))))


def _may_be_measured(key: str, column: Column) -> bool:
    """Tell whether a column with a key's name may hold measurements, as `forcing` or `ensemble` can."""
    if not all(map(is_number, filter(None, column.texts[:20]))) or not any(column.texts):
        return False
    _, units = name_and_units(column.heading)
    if units or key == "experiment":
        return True
    return key == "member" and not all(map(str.isdecimal, column.texts))


def _take_names_as_datasets(layout: Layout, free: dict[int, Column]) -> None:
    """Read a table with no dates and a column of names as one row for each dataset."""
    with_text = [place for place, column in free.items() if not column.holds_numbers]
    if not with_text:
        return
    if not any(column.heading for column in free.values()):
        raise NoTable("It holds neither dates nor a header.")
    layout.keys["dataset"] = free.pop(with_text[0])


def _assign_remaining(layout: Layout, free: dict[int, Column], key_names: dict[int, str]) -> None:
    """Make the columns that tell rows apart keys or dimensions, and the other numbers measurements."""
    identity = _identity(layout)
    first_dated = min(layout.timing.across, default=0)
    for place in sorted(free, key=lambda place: _order_as_label(free[place])):
        column, key = free[place], key_names.get(place)
        name = name_of(column)
        surely_labels = place < first_dated or name in _POSITIONS
        may_label = surely_labels or key or name in _HEIGHTS or not column.holds_numbers
        if may_label and _tells_apart(column, identity, surely_labels):
            identity = _combined(identity, column.labels()[0])
            if key:
                layout.keys[key] = column
            else:
                layout.dimensions[_dimension(name)] = column
        elif key and len(column.texts) == 1:
            layout.keys[key] = column
        elif column.holds_numbers:
            _assign_numbers(layout, place, column)
    layout.measured = dict(sorted(layout.measured.items()))
    if not layout.measured:
        raise Declined("It holds no column of values.")


def _order_as_label(column: Column) -> int:
    """Put text first, and then numbers with few values, as a measurement tells rows apart only by chance."""
    return len(column.texts) if column.holds_numbers else 0


def _assign_numbers(layout: Layout, place: int, column: Column) -> None:
    """Tell numbers that were measured from those that say where a station stands."""
    name = name_of(column)
    if name in _POSITIONS:
        layout.positions[_POSITIONS[name]] = column
    elif not layout.timing.across and not _is_fixed_height(column, layout):
        layout.measured[place] = column
    elif name in ("elevation", "altitude"):
        layout.positions["height"] = column


def _identity(layout: Layout) -> np.ndarray | None:
    """Number the rows so that those with the same date and keys have the same number. None if no two can."""
    if layout.is_undated:
        return None
    identity = layout.timing.rows
    for column in layout.keys.values():
        identity = _combined(identity, column.labels()[0])
    if identity is None:
        return np.zeros(len(layout.first_measured.codes), dtype=np.int64)
    return identity


def _combined(identity: np.ndarray | None, codes: np.ndarray) -> np.ndarray:
    if identity is None:
        return codes
    return np.asarray(pd.factorize(identity)[0] * (codes.max() + 1) + codes)


def _tells_apart(column: Column, identity: np.ndarray | None, surely_labels: bool) -> bool:
    if identity is None or len(column.texts) == 1:
        return False
    before = len(pd.unique(identity))
    if before == len(identity):
        return False
    after = len(pd.unique(_combined(identity, column.labels()[0])))
    if surely_labels or not column.holds_numbers:
        return after > before
    return after >= 1.5 * before  # more than the few dates that a record repeats by mistake


def _is_fixed_height(column: Column, layout: Layout) -> bool:
    """Tell the height of each station from a depth that was measured, as that of snow."""
    if name_of(column) not in _HEIGHTS or layout.timing.rows is None:
        return False
    stations = layout.keys["dataset"].labels()[1] if "dataset" in layout.keys else [""]
    return len(pd.unique(column.numbers)) <= len(stations)


def _dimension(name: str) -> str:
    if name in _POSITIONS | _HEIGHTS:
        return (_POSITIONS | _HEIGHTS)[name]
    return name if re.fullmatch(r"[a-z]\w+", name) and name not in _TAKEN else f"by_{name}"
