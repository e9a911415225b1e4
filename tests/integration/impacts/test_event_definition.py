"""Which event a question means: a day's peak or a whole season, the high values or the low."""

import numpy as np
import pandas as pd
import pytest

from support.planted_events import without_figures
from support.quick import pick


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
