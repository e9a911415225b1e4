"""Combining the results of observations and models, as World Weather Attribution does (Otto et al. 2024).

A result is a row of its estimate and the two ends of its interval, on a scale on which errors are about normal.
"""

import numpy as np
import xarray as xr

from ...runtime.core import notes
from .statements import LARGEST

Z = 1.96  # half of a 95% interval, in standard deviations


def as_row(result: xr.DataArray) -> np.ndarray:
    """Put a result on the scale of the synthesis: ratios and percentages are combined as logarithms."""
    row = np.array([result.item(), result["low"].item(), result["high"].item()])
    if result.attrs["measure"] == "percent":
        return np.asarray(np.log1p(row / 100))
    with np.errstate(divide="ignore"):
        return np.log(row) if result.attrs["measure"] == "ratio" else row


def from_rows(rows: np.ndarray, measure: str) -> np.ndarray:
    """Undo `as_row`."""
    if measure == "percent":
        return np.asarray(100 * np.expm1(rows))
    return np.exp(rows) if measure == "ratio" else rows


def combined(sides: dict[str, list[np.ndarray]]) -> dict[str, np.ndarray]:
    """Average the results of the "observations" and of the "models". Their synthesis leads, if both have any."""
    means, found = {}, {}
    for name, average in (("observations", of_observations), ("models", of_models)):
        if rows := sides[name]:
            means[name] = average(np.array([made_finite(row) for row in rows]))
            found[name] = rows[0] if len(rows) == 1 else _left_open(means[name], rows)
    if len(means) < 2:
        return found
    observed, simulated = means.values()
    if observed[1] > simulated[2] or simulated[1] > observed[2]:
        notes.warn("The observations and the models disagree beyond their intervals. Weigh each by itself.")
    both = weighted(np.array([observed, simulated]))
    return {"synthesis": _left_open(both, [*sides["observations"], *sides["models"]]), **found}


def _left_open(mean: np.ndarray, rows: list[np.ndarray]) -> np.ndarray:
    """Leave a mean's interval open towards any estimate that was infinite."""
    estimates, opened = [row[0] for row in rows], mean.copy()
    if -np.inf in estimates:
        opened[1] = -np.inf
    if np.inf in estimates:
        opened[2] = np.inf
    if np.isinf(opened).any():
        notes.warn("A ratio that is infinite or zero counts as a finite one, so the synthesis understates the change.")
    return opened


def made_finite(row: np.ndarray) -> np.ndarray:
    """Put finite logarithms in the place of a ratio's infinite ones, so that it can be averaged.

    An infinite estimate counts as 10,000, or as ten times its lower end if that is more. An infinite end lies three
    times as far from the estimate as the other end does.
    """
    estimate, low, high = row
    largest = np.log(LARGEST)
    if estimate == -np.inf:
        return -made_finite(-row[[0, 2, 1]])[[0, 2, 1]]
    if estimate == np.inf:
        low = min(low, largest)
        estimate = max(largest, low + np.log(10))
    if np.isinf(low) and np.isinf(high):
        low, high = estimate - 2 * largest, estimate + 2 * largest
    elif np.isinf(high):
        high = estimate + 3 * (estimate - low)
    elif np.isinf(low):
        low = estimate - 3 * (high - estimate)
    return np.array([estimate, low, high])


def of_observations(rows: np.ndarray) -> np.ndarray:
    """Average datasets that saw the same weather. Their scatter is added to the interval, which does not shrink."""
    mean = rows.mean(0)
    scatter = rows[:, 0].std(ddof=1) if len(rows) > 1 else 0
    return _row(mean[0], np.hypot(mean[1:] - mean[0], Z * scatter))


def of_models(rows: np.ndarray) -> np.ndarray:
    """Average models, weighted by their precision. If they scatter by more than that explains, each gets the rest."""
    from scipy.optimize import brentq

    def excess_scatter(model_error: float) -> float:
        departures = rows[:, 0] - weighted(rows, model_error)[0]
        towards_mean = np.where(departures > 0, rows[:, 0] - rows[:, 1], rows[:, 2] - rows[:, 0])
        return float((departures**2 / ((towards_mean / Z) ** 2 + model_error**2)).sum() - (len(rows) - 1))

    if len(rows) == 1 or excess_scatter(0) <= 0:
        return weighted(rows)
    return weighted(rows, brentq(excess_scatter, 0, 2 * np.ptp(rows[:, 0])))


def weighted(rows: np.ndarray, model_error: float = 0) -> np.ndarray:
    """Weight results by their inverse variance. The variances are averaged too, since errors may be shared."""
    weights = 1 / (((rows[:, 2] - rows[:, 1]) / (2 * Z)) ** 2 + model_error**2)
    squared_arms = (rows[:, 1:] - rows[:, :1]) ** 2 + (Z * model_error) ** 2
    return _row(np.average(rows[:, 0], weights=weights), np.sqrt(np.average(squared_arms, 0, weights)))


def unweighted(rows: np.ndarray) -> np.ndarray:
    """Give the plain mean of independent results."""
    return _row(rows[:, 0].mean(), np.sqrt(((rows[:, 1:] - rows[:, :1]) ** 2).sum(0)) / len(rows))


def _row(estimate: float, arms: np.ndarray) -> np.ndarray:
    return np.array([estimate, estimate - arms[0], estimate + arms[1]])
