"""Which years a question means, and which months must be read for them."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import ceil
from typing import Protocol

from ..catalog import Run
from ..questions.query import length_in_years
from ..questions.wording import period_words
from ..runtime.core.errors import Declined
from ..runtime.core.periods import MONTH, YEAR, Period, season_months
from .data import Data
from .draft import Draft

IDEALISED = ("piControl", "abrupt-4xCO2", "1pctCO2")


def is_relative(period: str | None) -> bool:
    """Tell whether a period counts from an end of the record, as "last 20" and "/1999" do."""
    return bool(period) and not str(period)[0].isdigit()


def years_named(*periods: str | None) -> list[int]:
    """List the calendar years that are written in these periods. "Years 21/150" and "last 20" have none."""
    years: list[int] = []
    for period in periods:
        if period and not period[0].isalpha():
            years += map(int, re.findall(r"\d{4}", period))
    return years


def spanning(*periods: str) -> str:
    """Give the years from the first start to the last end."""
    parsed = list(map(Period.parse, periods))
    return f"{min(period.start for period in parsed) // YEAR}/{(max(period.stop for period in parsed) - 1) // YEAR}"


def spans_new_year(season: str) -> bool:
    months = season_months(season)
    return months[0] > months[-1]


def lacks_start(data: Data, season: str, year: int) -> bool:
    """Tell whether a record begins after the start of a season that ends in this year and began in the one before."""
    start = (year - 1) * YEAR + (season_months(season)[0] - 1) * MONTH
    return data.frequency != "yr" and any(record.start > start for record in data.periods)


def run_years(period: str, lengths: Sequence[int] = ()) -> tuple[int, int]:
    """Give the first and last of "years 21/150", "first 20" or "last 20", counted from each run's start."""
    end, *numbers = re.split("[ /]", period)
    if end == "first":
        return 1, int(numbers[0])
    if end != "last":
        return int(numbers[0]), int(numbers[-1])
    if len(set(lengths)) > 1:
        raise Declined(f"The runs have from {min(lengths)} to {max(lengths)} years. Name them, as in years 131-150.")
    length = min(lengths, default=150)
    return length - int(numbers[0]) + 1, length


class Records(Protocol):
    """The data whose years are chosen. `sources.Sources` finds them."""

    @property
    def runs(self) -> Data: ...

    @property
    def observed(self) -> Data | None: ...

    @property
    def reference(self) -> str | None: ...

    def matching(self, names: Iterable[str], datasets: Sequence[str]) -> list[Run]: ...


class Years:
    """A recipe has it as `plan.data.years`."""

    def __init__(self, plan: Draft, data: Records) -> None:
        self.plan = plan
        self.data = data

    @cached_property
    def period(self) -> str | None:
        """Give the period that the question names, in dates."""
        return self.dated(self.plan.query.period)

    @cached_property
    def baseline(self) -> str | None:
        return self.dated(self.plan.query.baseline)

    @property
    def idealised(self) -> bool:
        """Tell whether each model gives the runs dates of its own."""
        return any(name in IDEALISED for name in self.plan.asked.experiments)

    def dated(self, period: str | None, data: Data | None = None) -> str | None:
        """Find the years behind "the last 20 years", "years 21-150" or "before 1900"."""
        if not period or not is_relative(period):
            return period
        spans = {self._whole_years(record) for record in (data or self.data.runs).periods}
        if not spans or (len(spans) > 1 and self.idealised):
            raise Declined("The runs have no years in common to count from. Name one model, or the years.")
        starts, ends = zip(*spans, strict=True)
        first, last = max(starts), min(ends)
        if period.startswith("/"):
            return f"{first}{period}"
        start, end = run_years(period, [last - first + 1])
        # "Years 101-150" are dates where the run has them, and too few years to count so far.
        if period.startswith("years") and first + end - 1 > last and first <= start:
            return f"{start}/{end}"
        return f"{first + start - 1}/{first + end - 1}"

    def chosen(self, limit: int | None = None) -> str | None:
        """Give the question's period, or else the last `limit` years that all the records cover.

        A single record is left open at its end, so that the years it gains are used too.
        """
        sides = [side for side in (self.data.runs, self.data.observed) if side]
        is_one_record = len(sides) == 1 and len(set(sides[0].periods)) == 1
        if self.period and self.period.endswith("/") and not (is_one_record and not self.plan.asked.season):
            shared = self.shared(*sides)
            if shared and Period.parse(self.period).overlaps(Period.parse(shared)):
                return self.period + shared.partition("/")[2]
        if self.period:
            return self.period
        if self.idealised or (is_one_record and not limit):
            self.plan.assume("No period was named, so each whole record is used.")
            return None
        return self._common(sides, limit)

    def _common(self, sides: list[Data], limit: int | None) -> str | None:
        shared = self.shared(*sides)
        if not shared:
            if len(sides) > 1 and all(side.periods for side in sides):
                raise Declined(f"The data and {self.data.reference} have no whole year in common.")
            return None
        averaged = self._years_of_climatology(sides)
        if averaged and Period.parse(shared).covers(averaged):
            years = self.shared(averaged) or shared
        else:
            years = self.shared(*sides, limit=limit) or shared
        self.plan.assume(f"No period was named, so {period_words(years)} is used, which all the records cover.")
        return years

    def _years_of_climatology(self, sides: list[Data]) -> Period | None:
        """Find the years of the first side that is a climatology. Its file may give them, or only the file's name."""
        for side in sides:
            if not side.dated:
                runs = self.data.matching(side.variables, side.datasets)
                named = runs[0].period if runs else None
                return side.kinds[0].period or named
        return None

    def _whole_years(self, record: Period) -> tuple[int, int]:
        """Give the first and the last year of which a record has all, or all of the question's season."""
        months = season_months(self.plan.asked.season or "Jan-Dec")
        first, last = months[0], months[-1]
        if first > last:  # `of_seasons` sees to a season that spans the new year
            first, last = 1, 12
        start = record.start - (first - 1) * MONTH
        stop = record.stop + (12 - last) * MONTH
        return ceil(start / YEAR), stop // YEAR - 1

    def shared(self, *sides: Data | Period | None, limit: int | None = None) -> str | None:
        """Give the whole years that all these data and periods cover, or the last `limit` of them."""
        records: list[Period] = []
        for side in sides:
            if isinstance(side, Data):
                records += side.periods
            elif isinstance(side, Period):
                records.append(side)
        if not records:
            return None
        starts, ends = zip(*map(self._whole_years, records), strict=True)
        first, last = max(starts), min(ends)
        if first > last:
            return None
        if limit:
            first = max(first, last - limit + 1)
        return f"{first}/{last}"

    def base_period(self, data: Data) -> str | None:
        """Give the years that an index is measured against: those named, 1961-1990, or else the first 30.

        One of single months, such as the SPI, is fitted to all years.
        """
        period = self.dated(self.plan.query.one("base_period") or self.plan.asked.baseline)
        record = self.shared(data, self.data.observed if self.plan.asked.reference else None)
        if not period and record and data.derived.monthly:
            period = record
        elif not period and record and not Period.parse(record).covers(Period.parse("1961/1990")):
            first, last = record.split("/")
            period = f"{first}/{min(int(first) + 29, int(last))}"
        period = period or "1961/1990"
        self.plan.assume(f"The index is measured against the base period {period_words(period)}.")
        return period

    def within(self, period: str, data: Data) -> str:
        """Give the whole years of a period that the data have."""
        if not data.periods:
            return period
        return self.shared(Period.parse(period), data) or period

    def of_seasons(self, period: str) -> str:
        """Give the years of a period's seasons. One that spans the new year belongs to the later year."""
        season = self.plan.asked.season
        first, _, last = period.partition("/")
        if not (season and spans_new_year(season) and first.isdigit()):
            return period
        sides = [self.data.runs]
        if self.plan.asked.reference and self.data.observed:
            sides.append(self.data.observed)
        is_one_winter = length_in_years(period) == 2  # as 2015/16 is
        is_cut = is_one_winter or any(lacks_start(side, season, int(first)) for side in sides)
        if first == last or not is_cut:
            self.plan.assume(f"A {season} belongs to the year in which it ends.")
            return f"{int(first)}/{last}"
        self.plan.assume(f"A {season} belongs to the year in which it ends, and that of {first} is left out.")
        return f"{int(first) + 1}/{last}"

    def to_read(self, period: str | None, data: Data) -> str | None:
        """Give the months to read for a period's seasons, where these begin in the year before."""
        season = self.plan.asked.season
        if not (period and season and length_in_years(period) and data.kinds) or data.frequency in ("yr", "season", ""):
            return period
        if not spans_new_year(season):
            return period
        months = season_months(season)
        first, last = self.of_seasons(period).split("/")
        return f"{int(first) - 1}-{months[0]:02}/{last}-{months[-1]:02}"
