"""How often the 95% intervals of fitted extremes hold the truth: `python -m benchmarks.intervals`.

SciPy draws the samples and gives the true values. It takes about a minute.
"""

import sys
from collections import defaultdict

import cftime
import numpy as np
import xarray as xr
from scipy import stats

from earthmake.impacts.runtime.ops.distribution_fits import fit_distribution
from earthmake.impacts.runtime.ops.event_attribution import intensity_change, probability_ratio
from earthmake.impacts.runtime.ops.return_periods import return_level, return_period
from earthmake.runtime.core import timeaxis

TRIALS, DRAWS, TARGET = 200, 200, 0.88
PEAKS_A_YEAR, THRESHOLD, COOLER = 3, 10, 1.2
# The distribution today, the years of the record, and how much it shifts (in its units) or scales for each K.
CASES = {
    "GEV, shape 0.15, 50 years": ("gev", stats.genextreme(-0.15, 30, 8), 50, {}),
    "GEV, shape -0.25, 50 years": ("gev", stats.genextreme(0.25, 30, 1), 50, {}),
    "GEV that shifts, shape -0.2, 70 years": ("gev", stats.genextreme(0.2, 30, 1), 70, {"shift": 1.2}),
    "GEV that scales, shape 0.1, 70 years": ("gev", stats.genextreme(-0.1, 30, 8), 70, {"scale": 0.1}),
    "Normal that shifts, 45 years": ("normal", stats.norm(30, 1), 45, {"shift": 1.2}),
    "Gamma that scales, 60 years": ("gamma", stats.gamma(8, scale=4), 60, {"scale": 0.1}),
    "GPD, shape 0.1, 30 years of days": ("gpd", stats.genpareto(0.1, THRESHOLD, 5), 30, {}),
}
START = cftime.DatetimeNoLeap(1950, 1, 1)


def yearly(values: np.ndarray, units: str) -> xr.DataArray:
    axis = timeaxis.regular_axis(START, 1950 + np.arange(len(values)), "yr")
    return xr.DataArray(values, axis, "time", attrs={"units": units, "frequency": "yr"})


def warmed(values: np.ndarray, change: dict[str, float], kelvins: np.ndarray | float) -> np.ndarray:
    return np.asarray((values + change.get("shift", 0) * kelvins) * np.exp(change.get("scale", 0) * kelvins))


def trials_of_years(name, truth, years, change, random):
    """Give each trial's results, with their true values."""
    warming, level = 1.1 * np.linspace(0, 1, years) ** 2 - 1.1, truth.isf(0.1)
    options = {"covariate": yearly(warming, "K"), "dependence": next(iter(change))} if change else {}
    for _ in range(TRIALS):
        values = warmed(truth.rvs(years, random_state=random), change, warming)
        fit = fit_distribution(yearly(values, "m"), distribution=name, draws=DRAWS, **options)
        yield "100-year level", return_level(fit), truth.isf(0.01)
        yield "return period", return_period(fit, value=level), 10
        if change:
            rarer = truth.sf(warmed(level, change, COOLER))
            yield "ratio", probability_ratio(fit, value=level, warming=f"{COOLER} K"), 0.1 / rarer
            size = change["shift"] * COOLER if "shift" in change else 100 * np.expm1(change["scale"] * COOLER)
            yield (
                "intensity",
                intensity_change(fit, percent="scale" in change, value=level, warming=f"{COOLER} K"),
                size,
            )


def trials_of_peaks(name, truth, years, change, random):
    days = xr.date_range(START, periods=365 * years, calendar="noleap", use_cftime=True)
    empty = xr.DataArray(np.zeros(len(days)), {"time": days, "days": ("time", np.ones(len(days)))}, "time")
    empty.attrs = {"units": "m", "frequency": "day"}
    for _ in range(TRIALS):
        is_peak = random.random(len(days)) < PEAKS_A_YEAR / 365
        daily = empty.copy(data=np.where(is_peak, truth.rvs(len(days), random_state=random), 0))
        fit = fit_distribution(daily, distribution=name, threshold=THRESHOLD, separation=0, draws=DRAWS)
        yield "100-year level", return_level(fit), truth.isf(0.01 / PEAKS_A_YEAR)
        yield "return period", return_period(fit, value=truth.isf(0.1 / PEAKS_A_YEAR)), 10


def main() -> int:
    random, shares = np.random.default_rng(0), []
    for title, case in CASES.items():
        hits = defaultdict(list)
        for what, result, truth in (trials_of_peaks if case[0] == "gpd" else trials_of_years)(*case, random):
            hits[what].append(bool(result["low"] <= truth <= result["high"]))  # a fit that fails counts as a miss
        shares += map(np.mean, hits.values())
        print(f"{title:40}", ", ".join(f"{what} {np.mean(each):.1%}" for what, each in hits.items()), flush=True)
    print(f"{np.mean(shares):.1%} in all, from {min(shares):.1%} to {max(shares):.1%}. The target is {TARGET:.0%}.")
    return int(min(shares) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
