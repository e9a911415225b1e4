"""Finding a variable's time coordinate, and turning its numbers into dates however they are written."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import cftime
import numpy as np
import xarray as xr

from ...core import timeaxis
from ...core.errors import Declined
from .coordinates import first_present, named_coordinates
from .opening import attribute
from .packing import unpacked

TIME_NAMES = ("time", "t", "valid_time", "date", "yyyymm", "yyyymmdd", "year", "years")
_SINCE = re.compile(r"\s*(\w+)\s+since\s+(-?\d+)(?:-(\d+))?(?:-(\d+))?(.*)", re.IGNORECASE)
_TEXT = re.compile(r"(\d{4})(?:-?(\d\d)(?:-?(\d\d)(?:[T _](\d\d)(?::00)*Z?)?)?)?")
_CALENDARS = {"360": "360_day", "365": "noleap", "no_leap": "noleap", "": "standard"}
Decoder = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Clock:
    """A time coordinate: its numbers, and how they and its bounds become cftime dates."""

    variable: xr.DataArray
    numbers: np.ndarray
    decode: Decoder
    resolution: str = ""  # "yr" or "mon", where the dates are written with nothing finer

    @property
    def dim(self) -> str | None:
        return str(self.variable.dims[0]) if self.variable.ndim else None

    def bounds(self, file: xr.Dataset) -> np.ndarray | None:
        """Read the bounds in the time's own units, unless they are void or belong to other dates."""
        time = self.variable
        names = [attribute(time, "climatology"), attribute(time, "bounds")]
        names += [f"{time.name}_{ending}" for ending in ("bnds", "bounds", "bound")]
        stored = first_present(file, names)
        if stored is None or stored.size != 2 * len(self.numbers):
            return None
        stored = _as_numbers(stored)
        bounds = unpacked(stored).reshape(-1, 2)
        if not (np.isfinite(bounds).all() and (bounds[:, 1] > bounds[:, 0]).all()):
            return None
        given, wanted = attribute(stored, "units"), attribute(time, "units")
        if given != wanted and _SINCE.fullmatch(given):  # xarray may encode each with an origin of its own
            try:
                dates = cftime.num2date(bounds, given, _calendar(time))
                bounds = cftime.date2num(dates, wanted, _calendar(time)).astype(float)
            except (ValueError, OverflowError):
                return None
        is_near = np.abs(self.numbers - bounds.mean(axis=1)) <= np.ptp(bounds, axis=1)
        if is_near.all() or "climatology" in time.attrs:
            return bounds
        return None


def find_clock(file: xr.Dataset, variable: xr.DataArray) -> Clock | None:
    """Take the time coordinate of a dimension, else one that the variable names, else any with a usual name."""
    candidates = [file[dim] for dim in variable.dims if dim in file.variables]
    candidates += named_coordinates(file, variable)
    candidates += [file[name] for name in file.variables if str(name).lower() in TIME_NAMES and file[name].ndim]
    for time in candidates:
        if time.ndim > 1 or time.name == variable.name or not set(time.dims) <= set(variable.dims):
            continue
        time = _as_numbers(time)
        if time.dtype.kind in "fiu" and (clock := _counted(time) or _spelt_out(file, time)):
            return clock
    return None


def _as_numbers(time: xr.DataArray) -> xr.DataArray:
    """Encode dates that a reader has decoded, and those in text, so that all take one path from here."""
    if time.dtype.kind not in "MOUT" or not time.size:
        return time
    values = time.values.ravel()
    if time.dtype.kind == "M" or isinstance(values[0], cftime.datetime):
        encoded = xr.coders.CFDatetimeCoder().encode(time.variable.to_base_variable())
        return xr.DataArray(encoded, name=time.name)
    matches = [_TEXT.fullmatch(str(value).strip()) for value in values]
    if str(time.name).lower() not in TIME_NAMES or not all(matches):
        return time
    digits = [int("".join(match.groups(""))) for match in matches if match]
    return xr.DataArray(np.reshape(digits, time.shape), dims=time.dims, name=time.name)


def _calendar(time: xr.DataArray) -> str:
    calendar = attribute(time, "calendar").lower()
    return _CALENDARS.get(calendar, calendar)


def _counted(time: xr.DataArray) -> Clock | None:
    """Read CF's form, such as days since 1850-01-01. xarray's decoder takes neither a year 0 nor months since."""
    match = _SINCE.fullmatch(attribute(time, "units"))
    if not match:
        return None
    unit = match[1].lower().rstrip("s")
    year, month, day = int(match[2]), int(match[3] or 1), int(match[4] or 1)
    calendar = _calendar(time)
    if year == 0 and calendar in ("standard", "gregorian", "julian"):
        calendar = "proleptic_gregorian"  # the others have no year 0
    origin = f"since {year:04}-{month:02}-{day:02}{match[5]}"

    def decode(numbers: np.ndarray) -> np.ndarray:
        try:
            if unit not in ("month", "year"):
                return np.asarray(cftime.num2date(numbers, f"{match[1].lower()} {origin}", calendar))
            start = cftime.num2date(0, f"days {origin}", calendar)  # calendar months are meant, whatever UDUNITS says
            months = np.floor(numbers * {"month": 1, "year": 12}[unit] + 1e-3).astype(int)
            return _each(lambda count: timeaxis.date_like(start, year, month + count, min(day, 28)))(months)
        except (ValueError, OverflowError) as error:
            raise Declined(f"Its dates cannot be decoded: {error}") from None

    return Clock(time, np.atleast_1d(unpacked(time)), decode, "yr" if unit == "year" else "")


def _spelt_out(file: xr.Dataset, time: xr.DataArray) -> Clock | None:
    """Read dates that are written as numbers: 1979.04, 197901, 19790101 as CDO and the CDS do, or 1979010112."""
    units = attribute(time, "units").lower()
    says_so = bool(re.search(r"%y|yyyy", units))
    if not time.size or not (says_so or str(time.name).lower() in TIME_NAMES):
        return None
    numbers = np.atleast_1d(unpacked(time))
    sample = cftime.datetime(1, 1, 1, calendar=_calendar(time))
    if _are_years(numbers, str(time.name), units):
        return _in_years(file, time, numbers, sample)
    if not (says_so or units in ("", "1") or time.name == "date"):
        return None
    # A model's early years have fewer digits than their form.
    digits = len(f"{numbers.max():.0f}")
    if re.search(r"%d|dd", units) and numbers.max() < 1e8:
        digits = 8
    elif says_so:
        digits = max(digits, 6)
    return _in_digits(time, numbers, sample, digits, says_so)


def _are_years(numbers: np.ndarray, name: str, units: str) -> bool:
    """Tell years by their name. Numbers with neither such a name nor units must be those of our era."""
    if "year" in f"{name} {units}".lower():
        return bool(1000 < numbers.min() <= numbers.max() < 3000)
    return units in ("", "1") and bool(1700 < numbers.min() <= numbers.max() < 2400)


def _in_years(file: xr.Dataset, time: xr.DataArray, years: np.ndarray, sample: Any) -> Clock | None:
    """Read whole or decimal years, with the month and the day from variables of their own where there are such."""
    numbers, digits = years, 4
    for name in ("month", "day"):
        if name not in file.variables or file[name].dims != time.dims or file[name].dtype.kind not in "fiu":
            break
        numbers = np.floor(numbers) * 100 + unpacked(file[name])
        digits += 2
    if digits > 4:
        return _in_digits(time, numbers, sample, digits, True)
    decode = _each(lambda number: timeaxis.date_like(sample, int(number), int(number % 1 * 12 + 0.1) + 1))
    return Clock(time, years, decode, "yr")


def _in_digits(time: xr.DataArray, numbers: np.ndarray, sample: Any, digits: int, certain: bool) -> Clock | None:
    """Read YYYYMM, YYYYMMDD or YYYYMMDDHH. Unless that is `certain`, every number must be a date of our era."""
    if digits not in (6, 8, 10):
        return None

    def parts(number: Any) -> tuple[Any, Any, Any, Any]:
        hours = np.floor(number) * 10 ** (10 - digits)
        return hours // 10**6, hours // 10**4 % 100, hours // 100 % 100, hours % 100

    def date(number: float) -> Any:
        year, month, day, hour = parts(number)
        if digits == 6:
            return timeaxis.date_like(sample, year, month)
        return timeaxis.date_like(sample, year, month, 1) + timedelta(days=max(day, 1) - 1 + number % 1, hours=hour)

    year, month, day, hour = parts(numbers)
    valid = (month >= 1) & (month <= 12) & (day <= 31) & (hour <= 24)
    if certain and not valid.all():
        raise Declined(f"Its time {numbers[~valid][0]:.0f} is no date.")
    if not certain and not (valid & (year > 1000) & (year < 3000)).all():
        return None
    return Clock(time, numbers, _each(date), "mon" if digits == 6 else "")


def _each(date: Callable[[Any], Any]) -> Decoder:
    return np.vectorize(date, otypes=[object])
