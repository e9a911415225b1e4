"""What a NetCDF file's time coordinate means: its steps, their frequency, and whether they are dates at all."""

import re
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise
from typing import Any

import cftime
import numpy as np

from .. import timeaxis
from ..errors import Declined
from ..periods import DAY, MONTH, MONTH_NAMES, Period, ordinal, ordinal_of

_UNITS = re.compile(r"\s*(\w+) since (-?\d+)(?:-(\d+))?(?:-(\d+))?(.*)")
_SPACINGS = {"hour": (0, 0.9), "day": (0.9, 1.1), "mon": (27, 32), "season": (88, 93), "yr": (355, 370)}


@dataclass(frozen=True)
class TimeAxis:
    """`form` is "dated", "climatology" (twelve months) or "mean" (one step that stands for years)."""

    dim: str | None
    form: str
    stamps: np.ndarray
    days: np.ndarray
    frequency: str = ""
    period: Period | None = None
    season: str = ""


def read_time(file: Any, variable: Any, frequency: str = "") -> TimeAxis | None:
    """The variable's time axis. A step's month comes from its bounds; `frequency` settles a file of one step."""
    names = [*variable.dimensions, *getattr(variable, "coordinates", "").split()]
    found = (file[name] for name in names if name in file.variables)
    time = next((v for v in found if v.ndim <= 1 and " since " in str(getattr(v, "units", ""))), None)
    if time is None:
        return None
    if not time.size:
        raise Declined("It holds no time steps.")
    dim = time.dimensions[0] if time.ndim else None
    name = getattr(time, "climatology", None) or getattr(time, "bounds", None)
    numbers = np.atleast_1d(np.ma.filled(time[:].astype(float), np.nan))
    bounds = np.ma.filled(file[name][:].astype(float), np.nan).reshape(-1, 2) if name in file.variables else None
    if bounds is not None and not (np.isfinite(bounds).all() and (bounds[:, 1] > bounds[:, 0]).all()):
        bounds = None
    if not np.isfinite(numbers).all():
        raise Declined("Its time coordinate has missing values.")
    decode = _decoder(time)
    first, last = decode(numbers[[0, -1]] if bounds is None else bounds[[0, -1], [0, 1]])
    width = 0.0 if bounds is None else _days(*decode(bounds[len(bounds) // 2]))
    spanned = Period(round(ordinal_of(first) / MONTH) * MONTH, round(ordinal_of(last) / MONTH) * MONTH)
    if len(numbers) == 1 and (width > 370 or dim is None):
        return TimeAxis(dim, "mean", decode(numbers), np.ones(1), period=spanned if width > 27 else None)
    undated = first.year <= 0 and last.year <= 1 and len(numbers) == 12 and " since 0001" not in time.units
    spacing = float(np.median([_days(a, b) for a, b in pairwise(decode(numbers[:25]))])) if len(numbers) > 1 else width
    if hasattr(time, "climatology") or undated or (width > 360 and spacing < 32):
        stamps = decode(numbers)
        if len({stamp.month for stamp in stamps}) != len(stamps):
            raise Declined("It is a climatology, but not of calendar months.")
        days = np.array([timeaxis.days_in(stamp, 1999, stamp.month) for stamp in stamps], dtype=float)
        return TimeAxis(dim, "climatology", stamps, days, period=None if undated or width < 360 else spanned)
    if len(numbers) > 1 or not frequency or width > 27:
        frequency = next((name for name, (low, high) in _SPACINGS.items() if low < abs(spacing) <= high), "irregular")
    stamps = decode(numbers if bounds is None else bounds.mean(axis=1))
    if frequency in ("yr", "mon"):
        season = (
            _season(*decode(bounds[len(bounds) // 2]))
            if frequency == "yr" and bounds is not None and 27 < width < 320
            else ""
        )
        if season and bounds is not None:
            stamps = decode(bounds[:, 1]) - timedelta(days=5)  # a season belongs to the year of its last month
        indices = np.array([s.year if frequency == "yr" else s.year * 12 + s.month - 1 for s in stamps])
        axis = timeaxis.regular_axis(stamps[0], indices, frequency)
        return TimeAxis(dim, "dated", axis["time"], axis["days"][1], frequency, season=season)
    lengths = [abs(spacing) or 1.0] * len(stamps) if bounds is None else [_days(*pair) for pair in decode(bounds)]
    return TimeAxis(dim, "dated", stamps, np.array(lengths), frequency)


def period_in_name(text: str) -> Period | None:
    """The period of a CMIP file name's last part, such as 185001-201412."""
    match = re.fullmatch(r"(\d{4,14})(?:-(\d{4,14}))?", text)
    if not match:
        return None
    first, last = (
        [int(part) for part in re.findall(r"^\d{4}|\d\d", date)][:3] for date in (match[1], match[2] or match[1])
    )
    if any(not 1 <= part <= top for date in (first, last) for part, top in zip(date[1:], (12, 31), strict=False)):
        return None
    if len(last) == 3 and last[2] < (28 if last[1] == 2 else 30):
        stop = ordinal(*last) + DAY
    else:  # the name does not give the calendar, so a day that ends the month in any calendar ends it here
        stop = ordinal(*last[:2]) + MONTH * (12 if len(last) == 1 else 1)
    return Period(ordinal(*first), stop) if ordinal(*first) < stop else None


def _decoder(time: Any) -> Any:
    match = _UNITS.fullmatch(time.units)
    if not match:
        raise Declined(f"Its time units {time.units!r} are not understood.")
    unit, year, month, day = match[1].lower(), int(match[2]), int(match[3] or 1), int(match[4] or 1)
    calendar = str(getattr(time, "calendar", "standard")).lower()
    if year == 0 and calendar in ("standard", "gregorian", "julian"):
        calendar = "proleptic_gregorian"  # the others have no year 0
    origin = f"since {year:04}-{month:02}-{day:02}{match[5]}"

    def decode(numbers: np.ndarray) -> np.ndarray:
        try:
            if unit.rstrip("s") in ("month", "year"):  # meant as calendar months, whatever UDUNITS says
                start = cftime.num2date(0, f"days {origin}", calendar)
                count = np.floor(numbers * (12 if unit.startswith("y") else 1) + 1e-6).astype(int)
                date = np.vectorize(lambda n: timeaxis.date_like(start, year, month + n, min(day, 28)), otypes=[object])
                return date(count)
            return np.asarray(cftime.num2date(numbers, f"{unit} {origin}", calendar))
        except (ValueError, OverflowError) as error:
            raise Declined(f"Its dates cannot be decoded: {error}") from None

    return decode


def _days(start: Any, end: Any) -> float:
    return float((end - start).total_seconds() / 86400)


def _season(start: Any, end: Any) -> str:
    """The months between bounds that fall on the edges of months. Other bounds are left over from averaging."""
    slack = timedelta(days=2)
    if any((edge - slack).month == (edge + slack).month for edge in (start, end)):
        return ""
    return f"{MONTH_NAMES[(start + slack).month - 1]}-{MONTH_NAMES[(end - slack).month - 1]}"
