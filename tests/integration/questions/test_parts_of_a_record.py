"""Questions that need only a part of a record: one season, or two time slices."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.quick import answer, pick

pytestmark = pytest.mark.usefixtures("blank_figures")
SUMMER, ALL_YEAR = (6, 7, 8), range(1, 13)


def write_highs(months):
    """Days of 20 degrees, but for three."""
    highs = pd.Series(20.0, pd.date_range("2001-01-01", "2006-12-31", name="time"))
    highs.loc[pd.to_datetime(["2002-05-30", "2003-07-03", "2004-12-20"])] = [39.0, 35.0, 25.0]
    series = xr.DataArray(highs[highs.index.month.isin(months)], name="tasmax", attrs={"units": "degC"})
    Path("data").mkdir()
    series.to_netcdf("data/highs.nc")


@pytest.mark.parametrize(
    ("months", "when", "expected"),
    [(ALL_YEAR, "JJA", 35), (SUMMER, "JJA", 35), (ALL_YEAR, "July 2004", 20), (ALL_YEAR, "DJF 2005", 25)],
)
def test_the_hottest_day_of_a_season_is_one_of_its_days(months, when, expected):
    write_highs(months)
    assert pick(answer(f"What was the hottest day in {when}?", "data"), "highest")["value"] == pytest.approx(expected)


def test_a_download_of_summers_gives_their_mean_and_no_years():
    write_highs(SUMMER)
    found = answer("What is the mean JJA daily maximum temperature?", "data")[0]
    assert found["value"] - (273.15 if found["units"] == "K" else 0) == pytest.approx(20 + 15 / (6 * 92), abs=1e-3)
    with pytest.raises(Declined, match="only June to August"):
        answer("What is the annual mean daily maximum temperature?", "data")


def test_two_time_slices_give_their_change_and_no_trend():
    write_run("data", lambda year, month, lat, lon: 280 + np.cos(month), years=(1995, 2014))
    write_run("data", lambda year, month, lat, lon: 283 + np.cos(month), experiment="ssp585", years=(2081, 2100))
    assert pick(answer("How much warmer is 2081-2100 than 1995-2014?", "data"), "change")["value"] == pytest.approx(3)
    with pytest.raises(Declined, match="gap in 2015/2080"):
        answer("What is the temperature trend in 1995-2100?", "data")
