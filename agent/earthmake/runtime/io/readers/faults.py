"""Faults in the record of one place that its physical range lets pass. A record is indexed by YYYYMM."""

import numpy as np
import pandas as pd

from ...core.errors import Declined
from ...core.stating import how_to_state

MONTHLY_LIMIT = 20.0  # K. The largest monthly anomalies on record, in Arctic winters, are some 17 K.
TENTHS = 4  # times the usual size, from which a month may be written in tenths
MAX_PLACES = 200  # of one series. More make a grid that a program wrote, and no station's record.
_CORRECT = "Correct those values, or mark them as missing."


def check_dry_steps(name: str, rain: np.ndarray, stamps: np.ndarray) -> None:
    """Decline rain that has wet spells with many gaps between them, and never a dry step."""
    present = np.isfinite(rain)
    wet = rain[present]
    if len(wet) < 10 or not 0 < wet.min() < np.median(wet) / 2:  # the mean of a large area is never dry, nor nearly so
        return
    spacing = np.diff(stamps[present])
    if (spacing > 1.5 * spacing.min()).mean() > 0.1:
        raise Declined(
            f"{name} has many gaps and is never 0, so it seems to list only the times with rain, whose mean is too "
            "high. Add the dry ones, with 0."
        )


def check_not_running(name: str, record: pd.Series) -> None:
    """Decline totals that run on until they are reset. Rain itself is followed by less about every other time."""
    values = record.dropna().to_numpy()
    change = np.diff(values)[values[:-1] > 0]
    if (change > 0).sum() >= 10 and (change < 0).mean() < 0.15 and values.min() < values.max() / 4:
        raise Declined(
            f"{name} hardly ever falls, so it seems to be a running total. Give the amount of each step in its place. "
            f"If it runs through each day from 00 UTC: {how_to_state('accumulated', name, 'running')}"
        )


def check_amounts(name: str, record: pd.Series) -> None:
    """Decline a month of rain or wind in tenths: whole numbers only, and typically far above those of a wet month."""
    positive = record[record > 0]
    by_month = positive.groupby(level=0)
    typical = by_month.median()[by_month.count() >= 5]
    if len(typical) < 10:
        return
    is_whole = (positive % 1 == 0).groupby(level=0).all()[typical.index]
    wrong = is_whole & (typical > TENTHS * typical.quantile(0.9, interpolation="lower"))
    if wrong.any():
        month = wrong.idxmax()
        raise Declined(
            f"{name} is typically {typical[month]:.4g} in {month // 100}-{month % 100:02}, and {typical.median():.4g} "
            f"in other months. That month seems to be in tenths. {_CORRECT}"
        )


def check_temperatures(name: str, record: pd.Series, kelvin: float, limit: float = MONTHLY_LIMIT) -> None:
    """Compare each month of a record in units of `kelvin` K with the same month of its other years.

    A month in tenths is both larger than usual and rougher from step to step. Monthly data have no roughness, so there
    it must also be far from the usual. No month may depart by more than `limit`.
    """
    record = record.dropna()
    by_month = record.groupby(level=0)
    mean = by_month.mean()
    count = by_month.count()
    size = record.abs().groupby(level=0).mean()
    roughness = by_month.diff().abs().groupby(level=0).mean()
    usual_mean = _usual(mean)
    departure = (mean - usual_mean).abs() * kelvin

    is_rougher = (roughness >= TENTHS * _usual(roughness)) & (count >= 10) & (departure > 3)
    in_tenths = (size > TENTHS * _usual(size)) & (is_rougher | (departure > 0.75 * MONTHLY_LIMIT))
    is_far = (departure > limit) & (count >= count.median() / 3)  # a few days alone may be a cold spell
    for wrong, cause in ((in_tenths, "in tenths of a degree"), (is_far, "in other units, or hold a code for no value")):
        if wrong.any():
            month = wrong.idxmax()
            raise Declined(
                f"{name} averages {mean[month]:.4g} in {month // 100}-{month % 100:02}, and {usual_mean[month]:.4g} "
                f"at that time of year otherwise. One of these seems to be {cause}. {_CORRECT}"
            )


def _usual(monthly: pd.Series) -> pd.Series:
    """Give the median of each calendar month, or the mean of the neighbours of one that the record has only once."""
    same_month = monthly.groupby(monthly.index % 100)
    month_count = pd.Series(monthly.index // 100 * 12 + monthly.index % 100, monthly.index)
    follows = month_count.diff() == 1
    before = monthly.shift(1).where(follows)
    after = monthly.shift(-1).where(follows.shift(-1, fill_value=False))
    return same_month.transform(_low_median).where(same_month.transform("size") > 1, (before + after) / 2)


def _low_median(years: pd.Series) -> float:
    """Give the value of median size. Of two, the one nearer to zero counts, as tenths make a number larger."""
    by_size = np.argsort(years.abs().to_numpy())
    return float(years.iloc[by_size[(len(years) - 1) // 2]])
