"""The daily files from which programs compute indices of extremes. Only their names tell the station."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from ..tables.cells import Column
from .files import YEARS, blocks_of_columns, checked, dates_of, head_of, labels, matching
from .format import Readings, StationFormat
from .station import Station

MISSING = -99.9
HOTTEST = 60  # °C
MONTH = 28  # rows, from which the order of the columns can be told


class Climpact(StationFormat):
    """The six columns of Climpact and RClimDex, with no header: year, month, day, rain in mm, and TX and TN in °C."""

    name = "climpact"
    patterns = ("*.txt", "*.csv")
    is_checked = False
    elements = {"column_4": ("pr", "mm"), "column_5": ("tasmax", "degC"), "column_6": ("tasmin", "degC")}  # noqa: RUF012

    def recognises(self, path: Path, start: bytes) -> bool:
        """Tell it from any other table of six numbers by the first rows, which must make sense in this order."""
        head = head_of(path)
        rows: list[list[str]] = []
        for number, line in enumerate(head.lines):
            if not line.strip(' \t,;"\x1a'):
                continue
            row = head.cells(number)
            if len(rows) < MONTH and (len(row) < 6 or any(row[6:])):
                return False
            rows.append(row)
        if len(rows) < MONTH:
            return False
        cells = pd.DataFrame([row[:6] for row in rows]).replace(",", ".", regex=True)
        numbers = cells.apply(pd.to_numeric, errors="coerce")
        year, month, day, rain, tx, tn = (column for _, column in numbers.where(numbers > -99).items())
        return _are_days(year, month, day) and _may_be_rain(rain) and _may_be_extremes(tx, tn)

    def read(self, path: Path, readings: Readings) -> None:
        head = head_of(path)
        name = re.sub(r"[_ -]*\d{4}[_-]\d{4}$", "", path.stem).replace("_", " ").strip() or path.stem
        station = readings.stations[name] = Station(name, name.title() if name.islower() else name)
        first = head.find(r".*\d") or 0
        names = ["year", "month", "day", *self.elements, "empty"][: len(head.cells(first))]
        for rows in blocks_of_columns(path, 0, names, head.separator(first)):
            dates = checked(dates_of(*(_whole(rows[part]) for part in names[:3])), rows["day"].lines)
            if head.separator(first) == r"\s+" and "" in rows["column_6"].texts:
                raise rows["column_6"].refusal("", f"ends a row of fewer than six cells. Write {MISSING} for no value.")
            for element in self.elements:
                trace = _traces(rows[element], element == "column_4")
                readings.add(station.id, element, dates, _values(rows[element]), trace=trace)


class DayOfYear(StationFormat):
    """Elements by year and day of the year, from Environment and Climate Change Canada, as climdex.pcic reads them.

    Of the flags, M is missing and T a trace. Estimates (E) count, and so do amounts of several days (A, F), which keeps
    totals right. Further columns of numbers keep their names, and have no units.
    """

    name = "day_of_year"
    patterns = ("*.csv",)
    dataset = "ECCC"
    is_checked = False
    elements = {  # noqa: RUF012
        "MAX_TEMP": ("tasmax", "degC"),
        "MIN_TEMP": ("tasmin", "degC"),
        "MEAN_TEMP": ("tas", "degC"),
        "ONE_DAY_PRECIPITATION": ("pr", "mm"),
    }
    header = rf"(?i)(?=.*\byear\b)(?=.*\bjday\b).*\b({'|'.join(elements)})\b"
    not_measured = ("YEAR", "JDAY", "MONTH", "DAY", "DATE", "FLAGS", "STATION", "ID", "INDEX")

    def recognises(self, path: Path, start: bytes) -> bool:
        head = head_of(path)
        header = head.find(self.header)
        if header is None:
            return False
        names = set(head.headings(header))
        return {"YEAR", "JDAY"} <= names and bool(names & self.elements.keys())

    def read(self, path: Path, readings: Readings) -> None:
        head = head_of(path)
        header = head.find(self.header) or 0
        names = head.headings(header)
        elements = [name for name in names if name in self.elements]
        others = [name for name in names if name not in (*elements, *self.not_measured) and name[0] != "_"]
        of_file = re.sub(rf"(?i)[_ .-]*{elements[0]}", "", path.stem).strip("_ .-") or path.absolute().parent.name
        for rows in blocks_of_columns(path, header + 1, names, head.separator(header)):
            station = labels(rows["STATION"]) if "STATION" in rows else of_file
            dates = _dates_by_day_of_year(rows["YEAR"], rows["JDAY"])
            # Beside several elements, it is not known which one the flags are about.
            flags = rows.get("FLAGS") if len(elements) == 1 else None
            for element in elements:
                values, trace = _flagged(rows[element], flags, is_rain=self.elements[element][0] == "pr")
                readings.add(station, element, dates, values, trace=trace)
            for name in others:
                if rows[name].holds_numbers:
                    readings.add(station, name, dates, _values(rows[name]))


def _are_days(year: pd.Series, month: pd.Series, day: pd.Series) -> bool:
    is_dated = year.between(*YEARS) & month.between(1, 12) & day.between(1, 31)
    return bool(is_dated[0] and is_dated.mean() > 0.9 and (day.diff() == 1).mean() > 0.5)


def _may_be_rain(values: pd.Series) -> bool:
    return bool(not values.count() or ((values == 0).any() and (values < 0).mean() < 0.02))


def _may_be_extremes(tx: pd.Series, tn: pd.Series) -> bool:
    """Tell a day's highest and lowest temperature, but for the few slips that such files have."""
    return bool((tx < tn).sum() <= 0.05 * tx.count() and (tx > HOTTEST).mean() <= 0.02)


def _dates_by_day_of_year(year: Column, day: Column) -> np.ndarray:
    first_days = dates_of(_whole(year), 1, 1)
    dates = first_days + _whole(day) - 1
    dates[dates.astype("M8[Y]") != first_days] = np.datetime64("NaT")  # such as day 366 of a common year
    return checked(dates, year.lines)


def _flagged(column: Column, flags: Column | None, is_rain: bool) -> tuple[np.ndarray, np.ndarray]:
    """Give the values that are not flagged as missing, and which of them are traces."""
    values, trace = _values(column), _traces(column, is_rain)
    if flags:
        values[matching(flags, "M$")] = np.nan
        trace |= matching(flags, "T$") & is_rain
    return values, trace


def _whole(column: Column) -> np.ndarray:
    """Read a part of a date. What is no whole number gives 0, which no date has."""
    return np.where(column.numbers % 1 == 0, column.numbers, 0).clip(0, 9999).astype(np.int64)


def _values(column: Column) -> np.ndarray:
    return np.where(np.isclose(column.numbers, MISSING), np.nan, column.numbers)


def _traces(column: Column, is_rain: bool) -> np.ndarray:
    if column.traces and not is_rain:
        raise column.refusal(column.traces[0], "is not a number. Correct it, or leave the cell empty.")
    return np.isin(column.texts, column.traces)[column.codes]
