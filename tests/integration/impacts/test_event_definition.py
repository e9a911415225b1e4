"""Which event a question means: a day's peak or a whole season, the high values or the low."""

import json

import numpy as np
import pandas as pd
import pytest

from earthmake.catalog import Catalog
from earthmake.runtime.core.errors import Declined
from support.planted_events import without_figures
from support.questions import plan_of
from support.quick import findings_of, pick


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """A station's file, and its days."""
    random, dates = np.random.default_rng(0), pd.date_range("1990", "2014-12-31", name="date")
    mean = 10 - 12 * np.cos(2 * np.pi * (dates.day_of_year - 15) / 365) + random.normal(0, 3, len(dates))
    rain = random.gamma(0.4, 6, len(dates))
    days = pd.DataFrame({"tmax": mean + 4, "tmin": mean - 4, "rain": rain}, dates).round(2)
    path = tmp_path_factory.mktemp("station") / "town.csv"
    days.set_axis(["tmax (degC)", "tmin (degC)", "precip (mm)"], axis=1).to_csv(path)
    return path, days


@pytest.mark.parametrize(
    ("event", "column", "first", "last", "statistic"),
    [
        ("the annual rainfall of 2003", "rain", "2003-01", "2003-12", "sum"),
        ("the wet summer of 2003", "rain", "2003-06", "2003-08", "sum"),
        ("the rain of summer 2003", "rain", "2003-06", "2003-08", "max"),
        ("the summer of 2003", "tmax", "2003-06", "2003-08", "mean"),
        ("the winter of 2003", "tmin", "2002-12", "2003-02", "mean"),
    ],
)
def test_the_event_is_the_one_that_the_words_name(town, event, column, first, last, statistic):
    path, days = town
    found = without_figures(f"How rare was {event}?", path, draws=100)
    assert pick(found, "event")["value"] == pytest.approx(days[column][first:last].agg(statistic), rel=0.002)


def test_the_level_of_annual_totals_is_no_wettest_day_times_365(town):
    path, days = town
    found = without_figures("What is the 2-year return level of annual total precipitation?", path, draws=100)
    assert found[0]["value"] == pytest.approx(days["rain"].resample("YS").sum().mean(), rel=0.01)


def test_a_frost_is_an_extreme_of_the_lower_tail(town):
    path, days = town
    usual = days["tmin"].resample("YS").min().median()
    found = without_figures(f"What is the return period of {usual:.1f} °C?", path, draws=100)
    assert found[0]["value"] == pytest.approx(2, abs=0.5)


@pytest.mark.parametrize(
    ("event", "variable", "tail"),
    [
        ("a minimum temperature of 25 °C", "tasmin", "upper"),
        ("a minimum temperature of 298 K", "tasmin", "upper"),
        ("a minimum temperature of -15 °C", "tasmin", "lower"),
        ("a maximum temperature of -5 °C", "tasmax", "lower"),
        ("a minimum temperature above 15 °C", "tasmin", "upper"),
        ("a cold spell of 5 °C", "tasmin", "lower"),
    ],
)
def test_the_tail_follows_from_the_words_or_the_value(town, event, variable, tail):
    plan = plan_of(f"How rare is {event}?", Catalog.scan([town[0]]))
    assert plan["data"]["observations"]["variable"] == variable
    assert plan["steps"]["fit"][-1]["fit_distribution"].get("tail", "upper") == tail


@pytest.mark.parametrize("event", ["a minimum temperature of 15 °C", "a minimum temperature of 25", "a low of 25 °C"])
def test_a_value_that_may_lie_in_either_tail_is_declined(town, event):
    with pytest.raises(Declined, match=r'"below .*" or "above '):
        plan_of(f"How rare is {event}?", Catalog.scan([town[0]]))


def test_a_ratio_that_crosses_one_is_fragile(tmp_path):
    years = np.arange(1950, 2020)
    warming = (years - 1950) / 60
    # Heat falls with the warming for 40 years, and then rises by much more.
    heat = 30 + np.where(years < 1990, -3 * warming, 8 * warming - 7) + np.random.default_rng(0).normal(0, 0.7, 70)
    pd.DataFrame({"year": years, "tmax (degC)": heat, "gmst (K)": warming}).to_csv(tmp_path / "town.csv", index=False)
    plan = """
data: {heat: {variable: tasmax}, globe: {variable: gmst}}
steps:
  warming: [from: globe, annual_mean]
  fit: [from: heat, select: {period: 1950/2019},
    fit_distribution: {distribution: normal, covariate: warming, match: [], draws: 100}]
  ratio: [from: fit, probability_ratio: {return_period: 10, warming: 0.3 K}]
findings: [ratio]
choices: {fit.select.period: [1950/1989], fit.fit_distribution.distribution: []}
robustness: {combinations: 0}
"""
    findings_of(plan, tmp_path / "town.csv", out=tmp_path / "bundle")
    (ratio,) = json.loads((tmp_path / "bundle/results/robustness.json").read_text())
    assert ratio["lowest"] < 1 < ratio["value"]
    assert (ratio["significant"], ratio["sign_holds"], ratio["fragile"]) == (True, False, True)
