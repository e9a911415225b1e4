"""The daily files from which programs compute indices of extremes. Only their names tell the station."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from ..tables.cells import Column
from .files import blocks_of_columns, checked, dates_of, head_of, matching
from .format import Readings, StationFormat
from .station import Station

MISSING = -99.9
HOTTEST = 60  # °C


class Climpact(StationFormat):
    """The six columns of Climpact and RClimDex, with no header: year, month, day, rain in mm, and TX and TN in °C."""

    name = "climpact"
    patterns = ("*.txt", "*.csv")
    is_checked = False
    elements = {"column_4": ("pr", "mm"), "column_5": ("tasmax", "degC"), "column_6": ("tasmin", "degC")}  # noqa: RUF012

    def recognises(self, path: Path, start: bytes) -> bool:
        """Tell it from any other table of six numbers by the first rows, which must make sense in this order."""
        head = head_of(path)
        rows = [head.cells(row) for row, line in enumerate(head.lines) if line.strip(' \t,;"\x1a')]
        if len(rows) < 28 or any(len(row) < 6 or any(row[6:]) for row in rows[:28]):
            return False
        cells = pd.DataFrame([row[:6] for row in rows]).replace(",", ".", regex=True)
        numbers = cells.apply(pd.to_numeric, errors="coerce")
        year, month, day, rain, tx, tn = (column for _, column in numbers.where(numbers > -99).items())
        is_dated = year.between(1650, 2200) & month.between(1, 12) & day.between(1, 31)
        is_daily = is_dated[0] and is_dated.mean() > 0.9 and (day.diff() == 1).mean() > 0.5
        is_rain = not rain.count() or ((rain == 0).any() and (rain < 0).mean() < 0.02)
        are_extremes = (tx < tn).sum() <= 0.05 * tx.count() and not (tx > HOTTEST).mean() > 0.02
        return bool(is_daily and is_rain and are_extremes)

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
    """One element by year and day of the year, from Environment and Climate Change Canada, as climdex.pcic reads it.

    Of the flags, M is missing and T a trace. Estimates (E) count, and so do amounts of several days (A, F), which keeps
    totals right.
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

    def recognises(self, path: Path, start: bytes) -> bool:
        head = head_of(path)
        header = head.find(self.header)
        if header is None:
            return False
        names = {name for name in head.headings(header) if name[0] != "_"} - {"FLAGS"}
        return len(names) == 3 and names - self.elements.keys() == {"YEAR", "JDAY"}

    def read(self, path: Path, readings: Readings) -> None:
        head = head_of(path)
        header = head.find(self.header) or 0
        names = head.headings(header)
        (element,) = self.elements.keys() & names
        station = re.sub(rf"(?i)[_ .-]*{element}", "", path.stem).strip("_ .-") or path.absolute().parent.name
        for rows in blocks_of_columns(path, header + 1, names, head.separator(header)):
            first_days = dates_of(_whole(rows["YEAR"]), 1, 1)
            dates = first_days + _whole(rows["JDAY"]) - 1
            dates[dates.astype("M8[Y]") != first_days] = np.datetime64("NaT")
            values, is_rain = _values(rows[element]), self.elements[element][0] == "pr"
            trace = _traces(rows[element], is_rain)
            if flags := rows.get("FLAGS"):
                values[matching(flags, "M$")] = np.nan
                trace |= matching(flags, "T$") & is_rain
            readings.add(station, element, checked(dates, rows["YEAR"].lines), values, trace=trace)


def _whole(column: Column) -> np.ndarray:
    """Read a part of a date. What is no whole number gives 0, which no date has."""
    return np.where(column.numbers % 1 == 0, column.numbers, 0).clip(0, 9999).astype(np.int64)


def _values(column: Column) -> np.ndarray:
    return np.where(np.isclose(column.numbers, MISSING), np.nan, column.numbers)


def _traces(column: Column, is_rain: bool) -> np.ndarray:
    if column.traces and not is_rain:
        raise column.refusal(column.traces[0], "is not a number. Correct it, or leave the cell empty.")
    return np.isin(column.texts, column.traces)[column.codes]
