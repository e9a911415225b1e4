"""What a NetCDF file's time coordinate means: its steps, their frequency, and whether they are dates at all."""

import re
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import cftime
import numpy as np

from ...core import timeaxis
from ...core.errors import Declined
from ...core.periods import MONTH, MONTH_NAMES, YEAR, Period, ordinal_of, period_in_name
from .steps import TimeAxis, dated, days_between, frequency_of, spacing_of, undated

_UNITS = re.compile(r"\s*(\w+)\s+since\s+(-?\d+)(?:-(\d+))?(?:-(\d+))?(.*)", re.IGNORECASE)
_NAMES = ("time", "t", "valid_time", "date", "year", "years")
_CALENDARS = {"360": "360_day", "365": "noleap", "no_leap": "noleap", "": "standard"}
_RESOLUTIONS = {
    "mon": r"mon|P(0Y)?0?1M(0D)?|0000-01-00.*|monthly",
    "day": r"day|P1D|0000-00-01.*|daily",
    "yr": "yr|P1Y",
}
Decoder = Callable[[np.ndarray], np.ndarray]


def read_time(file: Any, variable: Any, frequency: str = "") -> TimeAxis | None:
    """The variable's time axis. A step's month comes from its bounds; `frequency` settles a file of one step."""
    time, decode = _find(file, variable)
    if decode is None:
        return _without_dates(file, variable)
    if not time.size:
        raise Declined("It holds no time steps.")
    dim, units = time.dimensions[0] if time.ndim else None, str(getattr(time, "units", ""))
    numbers = np.atleast_1d(np.ma.filled(np.ma.asarray(time[...]).astype(float), np.nan))
    if not np.isfinite(numbers).all():
        raise Declined("Its time coordinate has missing values.")
    bounds = _bounds(file, time, numbers)
    first, last = decode(numbers[[0, -1]] if bounds is None else bounds[[0, -1], [0, 1]])
    width = 0.0 if bounds is None else days_between(*decode(bounds[len(bounds) // 2]))
    spanned = Period(round(ordinal_of(first) / MONTH) * MONTH, round(ordinal_of(last) / MONTH) * MONTH)
    if len(numbers) == 1 and (width > 370 or dim is None):
        return TimeAxis(dim, "mean", decode(numbers), np.ones(1), behind=spanned if width > 27 else None)
    spacing = spacing_of(decode(numbers[:200])) or width
    # A model's first year is year 1 too, but its time counts from there.
    yearless = first.year <= 1 and last.year <= 2 and len(numbers) == 12 and not re.search(r"since 0*1-", units)
    yearless = yearless and frequency != "mon"
    if hasattr(time, "climatology") or yearless or (width > 360 and spacing < 32):
        years = Period(spanned.start, spanned.start + round((spanned.stop - spanned.start) / YEAR) * YEAR)
        behind = years if len(numbers) == 12 and width > 360 and not yearless else None
        return _climatology(file, dim, decode(numbers), behind)
    if spacing:
        frequency = frequency_of(spacing)
    elif frequency in ("", "instant"):
        frequency = _stated_frequency(file, time)
    stamps = decode(numbers if bounds is None else bounds.mean(axis=1))
    if bounds is None:
        return dated(dim, stamps, frequency, spacing or 1.0)
    if frequency == "yr" and 27 < width < 320 and (season := _season(*decode(bounds[len(bounds) // 2]))):
        # A season belongs to the year of its last month.
        return dated(dim, decode(bounds[:, 1]) - timedelta(days=5), frequency, None, season)
    regular = frequency in ("yr", "season", "mon")
    return dated(dim, stamps, frequency, None if regular else [days_between(*pair) for pair in decode(bounds)])


def _find(file: Any, variable: Any) -> tuple[Any, Decoder | None]:
    """The time coordinate: a dimension's own, else one that is named, else any along a dimension."""
    along = (v.name for v in file.variables.values() if v.name.lower() in _NAMES and v.ndim)
    for name in (*variable.dimensions, *getattr(variable, "coordinates", "").split(), *along):
        time = file.variables.get(name)
        if time is None or time.ndim > 1 or not set(time.dimensions) <= set(variable.dimensions):
            continue
        if getattr(time.dtype, "kind", "S") in "fiu" and name != variable.name and (decode := _decoder(time)):
            return time, decode
    return None, None


def _without_dates(file: Any, variable: Any) -> TimeAxis | None:
    for dim, size in zip(variable.dimensions, variable.shape, strict=True):
        if dim.lower() in ("month", "months") and size == 12:
            sample = cftime.datetime(1, 1, 1, calendar="proleptic_gregorian")
            months = np.ravel(file[dim][:]) if dim in file.variables and min(file[dim][:]) == 1 else range(1, 13)
            return _climatology(file, dim, np.array([timeaxis.date_like(sample, 1, month) for month in months]), None)
        if dim.lower() in _NAMES and size > 1:
            return undated(dim, size)
    return None


def _climatology(file: Any, dim: str | None, stamps: np.ndarray, behind: Period | None) -> TimeAxis:
    if len({stamp.month for stamp in stamps}) != len(stamps):
        raise Declined("It is a climatology, but not of calendar months.")
    if not behind and hasattr(file, "filepath"):  # CMOR puts a climatology's years in its name
        behind = period_in_name("".join(re.findall(r"_(\d+-\d+)-clim\.[^/]*$", file.filepath())))
    days = np.array([timeaxis.days_in(stamp, 1999, stamp.month) for stamp in stamps], dtype=float)
    return TimeAxis(dim, "climatology", stamps, days, behind=behind)


def _bounds(file: Any, time: Any, numbers: np.ndarray) -> np.ndarray | None:
    """The bounds in the time's own units, unless they are void or belong to other dates."""
    names = (getattr(time, "climatology", ""), getattr(time, "bounds", ""), f"{time.name}_bnds", f"{time.name}_bounds")
    stored = next((file[name] for name in names if name in file.variables), None)
    if stored is None or stored.size != 2 * len(numbers):
        return None
    bounds = np.ma.filled(np.ma.asarray(stored[:]).astype(float), np.nan).reshape(-1, 2)
    if not (np.isfinite(bounds).all() and (bounds[:, 1] > bounds[:, 0]).all()):
        return None
    own, calendar = getattr(stored, "units", ""), _calendar(time)
    if own != getattr(time, "units", own) and _UNITS.fullmatch(own):
        try:
            bounds = cftime.date2num(cftime.num2date(bounds, own, calendar), time.units, calendar).astype(float)
        except (ValueError, OverflowError):
            return None
    near = np.abs(numbers - bounds.mean(axis=1)) <= np.ptp(bounds, axis=1)
    return bounds if near.all() or hasattr(time, "climatology") else None


def _stated_frequency(file: Any, time: Any) -> str:
    """What a file of one step, with no bounds, says of that step's length."""
    said = [getattr(file, name, "") for name in ("frequency", "time_coverage_resolution", "time_coverage_duration")]
    said += [getattr(time, name, "") for name in ("avg_period", "delta_t")]
    found = (name for text in said for name, pattern in _RESOLUTIONS.items() if re.fullmatch(pattern, str(text)))
    return next(found, "instant")


def _calendar(time: Any) -> str:
    calendar = str(getattr(time, "calendar", "standard")).lower().strip()
    return _CALENDARS.get(calendar, calendar)


def _decoder(time: Any) -> Decoder | None:
    units, calendar = str(getattr(time, "units", "")), _calendar(time)
    match = _UNITS.fullmatch(units)
    if not match:
        return _spelt_out(time, units, calendar)
    unit, year, month, day = match[1].lower(), int(match[2]), int(match[3] or 1), int(match[4] or 1)
    if year == 0 and calendar in ("standard", "gregorian", "julian"):
        calendar = "proleptic_gregorian"  # the others have no year 0
    origin = f"since {year:04}-{month:02}-{day:02}{match[5]}"

    def decode(numbers: np.ndarray) -> np.ndarray:
        try:
            if unit.rstrip("s") in ("month", "year"):  # meant as calendar months, whatever UDUNITS says
                start = cftime.num2date(0, f"days {origin}", calendar)
                count = np.floor(numbers * (12 if unit.startswith("y") else 1) + 1e-3).astype(int)
                date = np.vectorize(lambda n: timeaxis.date_like(start, year, month + n, min(day, 28)), otypes=[object])
                return date(count)
            return np.asarray(cftime.num2date(numbers, f"{unit} {origin}", calendar))
        except (ValueError, OverflowError) as error:
            raise Declined(f"Its dates cannot be decoded: {error}") from None

    return decode


def _spelt_out(time: Any, units: str, calendar: str) -> Decoder | None:
    """Dates written as numbers: 19790101, as CDO and the CDS do, or 1979.04."""
    if time.name.lower() not in _NAMES or not time.size:
        return None
    least, most = float(np.min(time[...])), float(np.max(time[...]))
    sample = cftime.datetime(1, 1, 1, calendar=calendar)

    def date(number: float) -> Any:
        if most < 10_000:
            return timeaxis.date_like(sample, int(number), int(number % 1 * 12 + 0.1) + 1)
        year, month, day = int(number // 10_000), int(number // 100 % 100), int(number % 100)
        return timeaxis.date_like(sample, year, month, 1) + timedelta(days=max(day, 1) - 1 + number % 1)

    in_years = 1000 < least <= most < 3000 and "year" in f"{time.name} {units}".lower()
    in_days = "%Y%m%d" in units or (time.name == "date" and 1e7 < least <= most < 3e7)
    return np.vectorize(date, otypes=[object]) if in_years or in_days else None


def _season(start: Any, end: Any) -> str:
    """The months between bounds that fall on the edges of months. Other bounds are left over from averaging."""
    slack = timedelta(days=2)
    if any((edge - slack).month == (edge + slack).month for edge in (start, end)):
        return ""
    return f"{MONTH_NAMES[(start + slack).month - 1]}-{MONTH_NAMES[(end - slack).month - 1]}"
