"""Means over the months of each year and over the years, in which missing months and years make no signal."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import notes
from .estimates import additive_effects, is_enough, mean_at_middle, ratio
from .sampling import SLIGHT
from .streaming import summarise

BATCH = 2**21  # entries of the tables that are fitted at once
LEAST_YEARS_OF_A_MONTH = 1 / 3  # the share of the years from which a month's own climatology is given


@dataclass(frozen=True)
class Table:
    """A record of at most one step a month, laid out with a row for each year and a column for each calendar month."""

    years: np.ndarray  # of the rows
    months: np.ndarray  # of the columns
    row_of_step: np.ndarray
    column_of_step: np.ndarray
    days: np.ndarray  # of each entry, and zero for those that lie outside the record

    @classmethod
    def of(cls, year_of_step: np.ndarray, month_of_step: np.ndarray, days_of_step: np.ndarray) -> "Table":
        years, rows = np.unique(year_of_step, return_inverse=True)
        months, columns = np.unique(month_of_step, return_inverse=True)
        days = np.zeros((len(years), len(months)))
        days[rows, columns] = days_of_step
        return cls(years, months, rows, columns, days)


def mean_of_each_year(values: Any, table: Table, coverage: float, anomalies: bool) -> Any:
    """Give each row's mean: the climatology of all its months plus the mean anomaly of those present.

    It is missing under `coverage` of its days, and, but for anomalies, if one of its months has no data in any year.
    """

    def finish(sums: _Sums) -> np.ndarray:
        # The plain weighted means stand, but for the cells with gaps, which are fitted.
        means = sums.year_totals / table.days.sum(1)[:, None]
        means[:, sums.empty] = np.nan
        for fit in sums.fits():
            known_days = table.days * fit.known[:, None, :]
            climate = ratio((known_days * fit.month_effects[:, None, :]).sum(-1), known_days.sum(-1))
            share = fit.weights.sum(-1) / table.days.sum(-1)
            enough = is_enough(share, 0, coverage) & (anomalies | fit.known.all(-1, keepdims=True))
            means[:, fit.cells] = np.where(enough, climate + fit.year_effects, np.nan).T
        return means

    rule = f"A year's mean is the climatology plus the mean anomaly of its months, and is missing under {coverage:.0%}."
    return _summarised(values, table, finish, len(table.years), rule)


def mean_of_each_month(values: Any, table: Table, coverage: float) -> Any:
    """Give each column's mean over all the years. It is missing unless the years with data can stand for them."""

    def finish(sums: _Sums) -> np.ndarray:
        means = sums.month_totals / table.days.sum(0)[:, None]
        means[:, sums.empty] = np.nan
        for fit in sums.fits():
            cycle, shift = fit.seasonal_cycle(table)
            share = fit.weights.sum((1, 2)) / (fit.known @ table.days.sum(0))
            sampled = is_enough(fit.weights.sum(1) / table.days.sum(0), 0, min(coverage, LEAST_YEARS_OF_A_MONTH))
            enough = is_enough(share, shift, coverage)[:, None] & sampled
            means[:, fit.cells] = np.where(enough, cycle, np.nan).T
        return means

    return _summarised(values, table, finish, len(table.months), _rule_over_years(coverage))


def mean_of_all(values: Any, table: Table, month_weights: np.ndarray, coverage: float, anomalies: bool) -> Any:
    """Give the weighted mean of the columns' means, and in a second row whether a cell has data but too few.

    But for anomalies, the mean is missing if a month never has data.
    """
    month_weights = month_weights / month_weights.sum()

    def finish(sums: _Sums) -> np.ndarray:
        means = month_weights @ (sums.month_totals / table.days.sum(0)[:, None])
        means[sums.empty] = np.nan
        for fit in sums.fits():
            cycle, shift = fit.seasonal_cycle(table)
            known_share = fit.known @ month_weights
            share = fit.weights.sum((1, 2)) / table.days.sum()
            has_its_months = anomalies or not coverage or known_share >= 1 - SLIGHT
            enough = is_enough(share, shift, coverage) & has_its_months
            means[fit.cells] = np.where(enough, (cycle * fit.known) @ month_weights / known_share, np.nan)
        return np.stack([means, np.isnan(means) & ~sums.empty])

    return _summarised(values, table, finish, 2, _rule_over_years(coverage))


def _rule_over_years(coverage: float) -> str:
    return (
        "A mean over the years allows for the climatology and the trend of what is missing, and is missing itself "
        f"under {coverage:.0%}, or where the data are gathered at one end."
    )


def _summarised(values: Any, table: Table, finish: Callable[["_Sums"], np.ndarray], rows: int, rule: str) -> Any:
    steps = "months" if len(table.months) > 1 else "years"
    tally = notes.Coverage(f"Some {steps} have no data: coverage is {{share}}. {rule}")

    def start(_: int, shape: tuple[int, ...]) -> _Sums:
        return _Sums(table, shape, finish, tally)

    return summarise(values, [slice(0, len(values))], start, rows)


@dataclass(frozen=True)
class _Fit:
    """The tables of some cells with gaps, as (cell, year, month), and their additive effects."""

    cells: np.ndarray
    weights: np.ndarray  # days, and zero in a gap
    known: np.ndarray  # whether a month has data in any year
    year_effects: np.ndarray
    month_effects: np.ndarray

    def seasonal_cycle(self, table: Table) -> tuple[np.ndarray, np.ndarray]:
        """Give each month's value in the middle of the record, and the shift of the data from that middle."""
        full_years = self.known @ table.days.T
        middle = (full_years @ table.years) / full_years.sum(-1)
        times = (table.years - middle[:, None]) / (np.ptp(table.years) + 1)
        level, shift = mean_at_middle(self.year_effects, self.weights.sum(-1), times)
        return self.month_effects + level[:, None], shift


class _Sums:
    """The totals of each cell's rows and columns, and which entries have data, which is all that the fit needs."""

    def __init__(
        self,
        table: Table,
        shape: tuple[int, ...],
        finish: Callable[["_Sums"], np.ndarray],
        tally: notes.Coverage,
    ) -> None:
        self.table = table
        self.shape = shape
        self.finish = finish
        self.tally = tally
        cells = int(np.prod(shape))
        self.year_totals = np.zeros((len(table.years), cells))
        self.month_totals = np.zeros((len(table.months), cells))
        self.missing = np.zeros((len(table.years), cells), np.uint16)  # a bit for each month
        self.empty = np.ones(cells, bool)

    def add(self, block: np.ndarray, steps: slice) -> None:
        block = block.reshape(len(block), -1)
        rows, columns = self.table.row_of_step[steps], self.table.column_of_step[steps]
        for column in set(columns.tolist()):
            values = block[columns == column]
            years = rows[columns == column]
            amounts = values * self.table.days[years, column, None]
            missing = np.isnan(values)
            if missing.any():
                amounts[missing] = 0
                self.missing[years] |= missing * np.uint16(1 << column)
            self.empty &= missing.all(0)
            self.year_totals[years] += amounts
            self.month_totals[column] += amounts.sum(0)

    def result(self) -> np.ndarray:
        means = self.finish(self)
        return means.reshape(len(means), *self.shape)

    def fits(self) -> Iterator[_Fit]:
        """Fit the cells that have both data and gaps, a batch at a time, and report the coverage."""
        with_gaps = np.flatnonzero(self.missing.any(0) & ~self.empty)
        days = self.table.days
        bits = np.arange(len(self.table.months), dtype=np.uint16)
        size = max(BATCH // days.size, 1)
        missing_days, lacking_months = 0.0, False
        for first in range(0, len(with_gaps), size):
            cells = with_gaps[first : first + size]
            has_data = (self.missing[:, cells].T[..., None] >> bits) & 1 == 0
            weights = days * has_data
            known = weights.any(1)
            missing_days += len(cells) * days.sum() - weights.sum()
            lacking_months |= not known.all()
            effects = additive_effects(weights, self.year_totals[:, cells].T, self.month_totals[:, cells].T)
            yield _Fit(cells, weights, known, *effects)
        possible_days = days.sum() * np.count_nonzero(~self.empty)
        remark = "Some calendar months have none in any year." if lacking_months else ""
        self.tally.add(possible_days - missing_days, possible_days, remark)
