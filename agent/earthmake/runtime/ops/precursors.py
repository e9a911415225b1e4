"""How well one season's values foretell those of a later season."""

import math
from typing import Annotated

import numpy as np
import xarray as xr

from ..core import series as records
from ..core import timeaxis
from ..core.averaging import WHOLE_YEAR
from ..core.declare import operation
from ..core.errors import Declined
from ..core.estimates import ratio
from ..core.kinds import Kind
from ..core.periods import YEAR, season_months
from .parameters import Confidence, check_confidence, confidence_in_words

MIN_PAIRS = 10
MIN_SHARE = 0.8  # of the target's years, which a series must have


def years_to_next(season: str, later_season: str) -> int:
    """Count the years to the first later season that starts after this one ends. Each has its last month's year."""
    months = season_months(season) if season else WHOLE_YEAR
    later_months = season_months(later_season) if later_season else WHOLE_YEAR
    return math.ceil((months[-1] - later_months[-1] + len(later_months)) / 12)


def _skill(kind: Kind, target: Kind, skip: int, confidence: float) -> Kind:
    check_confidence(confidence)
    records.require_yearly(kind, target)
    records.require_series(target, "The target")
    if skip < 0:
        raise Declined("A precursor comes before its target, so `skip` cannot be negative.")
    if kind.period and target.period:
        lead = (years_to_next(kind.season, target.season) + skip) * YEAR
        shared = min(kind.period.stop, target.period.stop - lead) - max(kind.period.start, target.period.start - lead)
        if shared < MIN_PAIRS * YEAR:
            raise Declined(
                f"It needs {MIN_PAIRS} pairs of years. The data cover {kind.period}, and the target {target.period}."
            )
    return kind.without("time").but(units="1", difference=True, name=f"forecast skill of {kind.name}")


def detrended_correlation(series: np.ndarray, target: np.ndarray, confidence: float) -> tuple[np.ndarray, ...]:
    """Correlate paired yearly values along the last axis. Give r, the ends of its interval, p and the pairs' count."""
    paired = np.isfinite(series) & np.isfinite(target)
    n = paired.sum(-1)
    years, one_season = np.arange(len(target), dtype=float), np.zeros(len(target))
    x = records.about_line(np.where(paired, series, np.nan), years, one_season)[1]
    y = records.about_line(np.where(paired, target, np.nan), years, one_season)[1]

    r = np.clip(ratio(np.nansum(x * y, -1), np.sqrt(np.nansum(x * x, -1) * np.nansum(y * y, -1))), -1, 1)
    is_complete = n >= MIN_SHARE * np.isfinite(target).sum()
    r = np.where(is_complete & (n >= MIN_PAIRS), r, np.nan)

    persistence = np.clip(_unbiased_lag1(x, n) * _unbiased_lag1(y, n), 0, 1)
    independent = records.effective_size(n, persistence) - 1  # the trend takes one
    freedom = np.maximum(independent - 2, 1)
    p = records.t_test(r, np.sqrt((1 - r**2) / freedom), freedom, confidence)[2]
    return r, *records.fisher_interval(r, np.maximum(independent, 3), confidence), p, n


def _unbiased_lag1(residuals: np.ndarray, n: np.ndarray) -> np.ndarray:
    """Add what a short record hides of its persistence, without which red noise passes too often."""
    lag1 = records.lag1(residuals)
    return np.clip(lag1 + ratio(1 + 3 * lag1, n, otherwise=0), -1, 1)


@operation(gives=_skill)
def forecast_skill(
    data: xr.DataArray,
    target: Annotated[xr.DataArray, "the step to be predicted: one series, with one value a year"],
    skip: Annotated[int, "seasons of the target to pass over, for a longer lead"] = 0,
    confidence: Confidence = 0.95,
) -> xr.DataArray:
    """Correlate each year's value with the target's next season, giving Pearson's r with an interval and a p-value.

    Both are seasonal or annual means, and the next season is the first that starts after the data's has ended: MAM
    is paired with the following DJF. Each loses its linear trend over the paired years. The effective sample size is
    n (1 - a b) / (1 + a b) (Bretherton et al. 1999, J. Climate 12, 1990), with each lag-1 autocorrelation raised by its
    bias (1 + 3 a) / n (Kendall 1954, Biometrika 41, 403). A cell that lacks over a fifth of the years has no value.
    """
    lead = years_to_next(data.attrs.get("season", ""), target.attrs.get("season", "")) + skip
    by_year = dict(zip(timeaxis.steps(target) // YEAR, target.values, strict=True))
    later = np.array([by_year.get(year + lead, np.nan) for year in timeaxis.steps(data) // YEAR], dtype=float)
    records.require_even(data)
    skill = records.reduced(
        data, lambda series: detrended_correlation(series, later, confidence), "low", "high", "p", "n"
    )
    interval = f"{confidence_in_words(confidence)}, allowing for autocorrelation"
    return skill.assign_attrs(interval=interval, counted="year", variable="correlation")
