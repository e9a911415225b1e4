"""Least-squares estimates of the mean that a sample with gaps would have had without them."""

import math
from typing import Any

import numpy as np

LEAST_COVERAGE = 0.65  # two months of a season of three, or 20 days of a month, as WMO-No. 1203 asks
LARGEST_SHIFT = 0.1  # of the data's mean date from the middle of their period, in lengths of the period
ROUNDING = 1e-9
LEAP_DAYS = 1e-3  # what they may add to a shift


def ratio(total: Any, weight: Any, otherwise: float = np.nan) -> np.ndarray:
    """Divide where there is any weight."""
    return np.where(weight > 0, total / np.where(weight > 0, weight, 1), otherwise)


def percent(share: float) -> str:
    """Round a share down, so that a record with a gap is never said to be complete."""
    return f"{math.floor(share * 1000 + 1e-6) / 10:g}%"


def is_enough(share: Any, shift: Any, coverage: float) -> np.ndarray:
    """Tell whether data that hold a share of a period, and are centred so far from its middle, can stand for it.

    The largest shift is that of a record which lacks a fifth at one end. Asking for less than the usual coverage
    lifts this limit.
    """
    centred = (np.abs(shift) <= LARGEST_SHIFT + LEAP_DAYS) | (coverage < LEAST_COVERAGE)
    return np.asarray((share > 0) & (share >= coverage - ROUNDING) & centred)


def at_middle(mean: Any, shift: Any, mean_product: Any, mean_square: Any) -> np.ndarray:
    """Move a mean along its least-squares line to the middle of its period, which gaps at one end shift it from.

    With t the time from the middle in lengths of the period, the arguments are the means of value, t, value times t,
    and t squared. Beyond the largest shift the line is no guide, and the mean stays.
    """
    slope = ratio(mean_product - shift * mean, mean_square - shift**2 - ROUNDING, otherwise=0)
    movable = (np.abs(shift) > ROUNDING) & (np.abs(shift) <= LARGEST_SHIFT + 2 * LEAP_DAYS)
    return np.where(movable, mean - slope * shift, mean)


def mean_at_middle(values: np.ndarray, weights: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Average along the last axis as `at_middle` does, and give the shift too. Missing values must have no weight."""
    values = np.where(weights > 0, values, 0)
    total = weights.sum(-1)

    def average(terms: np.ndarray) -> np.ndarray:
        return ratio((weights * terms).sum(-1), total)

    shift = average(times)
    return at_middle(average(values), shift, average(values * times), average(times**2)), shift


def additive_effects(
    weights: np.ndarray, row_totals: np.ndarray, column_totals: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fit value = row effect + column effect to tables with gaps, by weighted least squares.

    Rows are years or time steps, and columns are months, cells or runs: the columns' effects are their climatology,
    and a row's is its mean anomaly. Fitting both at once keeps a trend out of the climatology of a column that covers
    only part of the record (Rohde et al. 2013, Geoinfor. Geostat. 1:2). The tables lie along the last two axes of
    `weights`, which are zero in a gap. The totals are those of weight times value.
    """
    # Starting from the columns' means puts parts of a table that share no column at one level.
    means = ratio(column_totals, weights.sum(-2), otherwise=0)
    anomaly_totals = row_totals - _product(weights, means)
    none = np.zeros_like(means)
    # The equations are solved along the shorter side of the table.
    if weights.shape[-2] <= weights.shape[-1]:
        rows, columns = _solve_for_rows(weights, anomaly_totals, none)
    else:
        columns, rows = _solve_for_rows(weights.swapaxes(-1, -2), none, anomaly_totals)
    return rows, means + columns


def linked(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the rows and columns of tables that overlaps tie to the fullest row. No others are comparable."""
    present = weights > 0
    # Grow from the fullest row to its columns, from those to their rows, and so on until nothing is added.
    rows = np.arange(weights.shape[-2]) == weights.sum(-1).argmax(-1)[..., None]
    while True:
        columns = (present & rows[..., None]).any(-2)
        reached = (present & columns[..., None, :]).any(-1)
        if np.array_equal(reached, rows):
            return rows, columns
        rows = reached


def with_gaps_estimated(tables: np.ndarray) -> np.ndarray:
    """Fill the gaps of tables along the last two axes with their additive fit. Rows not `linked` are missing."""
    present = ~np.isnan(tables)
    if (present == present[..., :1, :]).all():
        return tables
    values, weights = np.where(present, tables, 0), present.astype(float)
    row_effects, column_effects = additive_effects(weights, values.sum(-1), values.sum(-2))
    rows, columns = linked(weights)
    filled = np.where(present, tables, row_effects[..., None] + column_effects[..., None, :])
    return np.where(rows[..., None] & columns[..., None, :], filled, np.nan)


def _solve_for_rows(
    weights: np.ndarray, row_totals: np.ndarray, column_totals: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Eliminate the columns from the normal equations, which leaves as many equations as there are rows."""
    row_weights, column_weights = weights.sum(-1), weights.sum(-2)
    shares = weights * ratio(1, column_weights, otherwise=0)[..., None, :]
    equations = -shares @ weights.swapaxes(-1, -2)
    # A constant can move between rows and columns. The slightly raised diagonal keeps the rows' effects around zero.
    diagonal = np.arange(weights.shape[-2])
    equations[..., diagonal, diagonal] += np.where(row_weights > 0, row_weights * (1 + ROUNDING), 1)
    rows = np.linalg.solve(equations, (row_totals - _product(shares, column_totals))[..., None])[..., 0]
    columns = ratio(column_totals - _product(weights.swapaxes(-1, -2), rows), column_weights, otherwise=0)
    return rows, columns


def _product(tables: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Multiply each table by its vector, which has an entry for each column."""
    return np.asarray(np.einsum("...ij,...j->...i", tables, columns))
