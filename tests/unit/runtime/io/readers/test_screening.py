"""Time steps of NetCDF files that lie in the physical range and cannot be real."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.io.readers import netcdf, slabs
from earthmake.runtime.io.readers.loaders import final_checks

DAYS = pd.date_range("2001-01-01", "2003-12-31")
JANUARY = (DAYS.year == 2002) & (DAYS.month == 1)
SHAPE = (len(DAYS), 5, 5)
pytestmark = pytest.mark.parametrize("lazy", [False, True])


@pytest.fixture(autouse=True)
def chunks_of_a_few_weeks(monkeypatch):
    monkeypatch.setattr(slabs, "CHUNK_BYTES", 8 * 25 * 48)


def temperatures():
    cycle = 8 - 6 * np.cos(2 * np.pi * DAYS.day_of_year.to_numpy() / 365)
    return cycle[:, None, None] + np.random.default_rng(1).normal(0, 1, SHAPE)


def rain():
    values = np.random.default_rng(1).gamma(1, 4, SHAPE).round(1)
    values[::3] = 0
    return values


def open_field(values, lazy, name, units):
    coords = {"time": DAYS, "lat": 50.0 + np.arange(5), "lon": 10.0 + np.arange(5)}
    xr.DataArray(values, coords, name=name, attrs={"units": units}).to_netcdf("obs.nc")
    data = netcdf.load(["obs.nc"], lazy, name)
    assert (data.chunks is not None) == lazy
    return data


def load(values, lazy, name="tas", units="degC", months=range(1, 13)):
    with final_checks():
        return open_field(values, lazy, name, units)[DAYS.month.isin(months)].values


@pytest.mark.parametrize(("make", "name", "units"), [(temperatures, "tas", "degC"), (rain, "pr", "mm")])
@pytest.mark.parametrize("months", [range(1, 13), [12, 1, 2, 3]], ids=["all chunks", "winters"])
def test_a_month_in_tenths_is_declined(lazy, make, name, units, months):
    values = make()
    assert np.isfinite(load(values, lazy, name, units, months)).all()
    values[JANUARY] *= 10
    with pytest.raises(Declined, match=r"2002-01.*tenths"):
        load(values, lazy, name, units, months)


def test_a_cold_spell_at_the_edge_of_what_is_read_is_no_fault(lazy):
    values = temperatures()
    values[424:432] -= 25  # all of March 2002 that lies in the ninth chunk
    with final_checks():
        data = open_field(values, lazy, "tas", "degC")
        np.testing.assert_allclose(data[:432].values, values[:432] + 273.15)


def test_rain_without_its_dry_days_is_declined(lazy):
    with pytest.raises(Declined, match="only the times with rain"):
        load(np.where(rain() > 0, rain(), np.nan), lazy, "pr", "mm")


def test_rain_that_adds_up_through_each_month_is_declined(lazy):
    totals = pd.DataFrame(rain().reshape(len(DAYS), -1)).groupby(DAYS.to_period("M")).cumsum()
    with pytest.raises(Declined, match="running total"):
        load(totals.to_numpy().reshape(SHAPE), lazy, "pr", "mm")


def test_a_map_of_zeros_is_missing(lazy):
    values = temperatures()
    expected = values + 273.15
    values[40], expected[40] = 0, np.nan
    np.testing.assert_allclose(load(values, lazy), expected)
