"""Gaps make no trend in a stationary climate, and hide none that is planted. Each trial is one `trial` of an array."""

import numpy as np
import pytest
import statsmodels.api as sm
import xarray as xr

from earthmake.runtime.core.estimates import additive_effects
from support import ops
from support.records import record

TRIALS, YEARS = 500, (1970, 2009)
LAT, LON = [-60, 0, 60], [90, 270]
RATE = 0.05
SLACK = 2.5 * np.sqrt(RATE * (1 - RATE) / TRIALS)  # standard errors of a rate that is counted in so many trials
# What is removed, from the year (0 to 39), the month, the latitude, and uniform numbers drawn for the named axes.
GAPS = {
    "late Januaries": lambda year, month, lat, draw: (year >= 30) & (month == 1),
    "early summers": lambda year, month, lat, draw: (year < 15) & (month >= 6) & (month <= 8),
    "scattered months": lambda year, month, lat, draw: draw("time") < 0.15,
    "ever more months": lambda year, month, lat, draw: draw("time") < year / 160,
    "early northern cells": lambda year, month, lat, draw: (year < 20) & (lat > 30),
    "late tropical cells": lambda year, month, lat, draw: (year >= 32) & (lat == 0) & (draw("lon") < 0.5),
    "scattered cells": lambda year, month, lat, draw: draw("time", "lat", "lon") < 0.6 - year / 80,
    "scattered years": lambda year, month, lat, draw: draw("year") < 0.15,
    "a decade": lambda year, month, lat, draw: (year >= 12) & (year < 22),
    "all of these": lambda year, month, lat, draw: (
        (year >= 30) & (month == 1) | (year < 10) & (lat > 30) | (draw("year") < 0.1) | (draw("time", "lat") < 0.1)
    ),
}


@pytest.fixture(scope="module")
def stationary():
    """Cold poles with strong seasons, and noise that is half shared by all cells and half each cell's own."""
    random = np.random.default_rng(15)
    mean = record(lambda t, lat, lon: 300 - abs(lat) / 2 + (4 + lat / 4) * np.sin(t.month / 2), YEARS, lat=LAT, lon=LON)
    noise = random.normal(size=(480, TRIALS, 1, 1)) + random.normal(size=(480, TRIALS, 3, 2))
    return (mean + xr.DataArray(noise, dims=("time", "trial", "lat", "lon"))).assign_attrs(mean.attrs)


def with_gaps(data, name):
    random, year = np.random.default_rng(16), xr.DataArray(np.arange(480) // 12, dims="time")

    def draw(*dims):
        if dims == ("year",):
            return xr.DataArray(random.random((40, TRIALS)), dims=("year", "trial")).isel(year=year)
        return xr.DataArray(random.random([data.sizes[dim] for dim in (*dims, "trial")]), dims=(*dims, "trial"))

    return data.where(~GAPS[name](year, data["time"].dt.month, data["lat"], draw))


def share_significant(result):
    answered = np.isfinite(result.values)
    assert answered.mean() > 0.95
    return (result["p"].values[answered] < RATE).mean()


@pytest.mark.parametrize("name", GAPS)
def test_gaps_make_no_trend_and_hide_none(stationary, name):
    observed = with_gaps(stationary, name)
    yearly = ops.annual_mean(ops.area_mean(observed))
    assert share_significant(ops.trend(yearly)) <= RATE + SLACK
    assert share_significant(ops.change(yearly, period="1990/2009", baseline="1970/1989", coverage=0.5)) <= RATE + SLACK

    warming = xr.DataArray(0.3 * (np.arange(480) + 0.5) / 120, dims="time")
    trend = ops.trend(ops.annual_mean(ops.area_mean((observed + warming).assign_attrs(observed.attrs))))
    assert float(trend.mean()) == pytest.approx(0.3, abs=0.01)
    assert share_significant(trend) > 0.95


@pytest.mark.parametrize("name", ["late Januaries", "ever more months", "scattered years"])
def test_gaps_make_no_trend_on_a_map_or_in_a_season(stationary, name):
    observed = with_gaps(stationary.isel(lon=[0]), name)
    for series in (observed, ops.annual_mean(observed), ops.seasonal_mean(observed, season="DJF")):
        assert share_significant(ops.trend(series)) <= RATE + SLACK


@pytest.mark.parametrize("anomalies", [0, 1])
@pytest.mark.parametrize("sparse_years", [10, 20, 30])
def test_losing_most_cells_at_once_makes_no_trend_even_if_each_has_its_own_weather(anomalies, sparse_years):
    axis = record(
        lambda t, lat, lon: (300 - abs(lat) / 2) * (1 - anomalies), YEARS, "yr", lon=LON, difference=anomalies
    )
    noise = xr.DataArray(np.random.default_rng(18).normal(size=(40, 2000, 6, 2)), dims=("time", "trial", "lat", "lon"))
    absent = xr.DataArray(np.arange(40) < sparse_years, dims="time") & (axis["lat"] < 30)
    series = ops.area_mean((axis + noise).where(~absent).assign_attrs(axis.attrs))
    # With the variance of all steps pooled, these rates reach 10%.
    assert share_significant(ops.trend(series)) <= RATE + SLACK / 2
    assert share_significant(ops.change(series, period="1990/2009", baseline="1970/1989")) <= RATE + SLACK / 2


def test_missing_years_do_not_hide_persistence():
    random = np.random.default_rng(17)
    noise = random.normal(size=(80, 3000))
    for step in range(1, 80):
        noise[step] += 0.6 * noise[step - 1]
    axis = ops.area_mean(record(lambda *_: 0.0, (1950, 2009), "yr"))
    complete = (axis + xr.DataArray(noise[20:], dims=("time", "trial"))).assign_attrs(axis.attrs)
    thinned = complete.where(random.random(complete.shape) > 0.2)
    assert share_significant(ops.trend(thinned)) <= share_significant(ops.trend(complete))


@pytest.mark.parametrize("shape", [(9, 4), (4, 9)])
def test_the_additive_fit_is_that_of_a_regression_on_rows_and_columns(shape):
    random = np.random.default_rng(3)
    values, weights = random.normal(280, 5, shape), random.uniform(1, 2, shape) * (random.random(shape) > 0.25)
    rows, columns = additive_effects(weights, (weights * values).sum(1), (weights * values).sum(0))
    row, column = np.indices(shape).reshape(2, -1)
    design = np.hstack([np.eye(shape[0])[row], np.eye(shape[1])[column][:, 1:]])
    expected = sm.WLS(values.ravel(), design, weights.ravel()).fit().predict(design)
    assert (rows[:, None] + columns).ravel() == pytest.approx(expected)
