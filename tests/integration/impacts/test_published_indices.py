"""Indices of real records against those that climdex, E-OBS, Climpact and xclim give."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from earthmake.impacts.runtime.definitions import INDICES
from support import ops
from support.quick import answer, pick

# The windows of the bootstrap differ around New Year, and one value lies at its percentile but for rounding.
DIFFERING_MONTHS = {"TX90p": ["1983-12"], "TX10p": ["1982-01", "1985-01"], "TN10p": ["1960-01"]}


def as_item(values, variable, units):
    daily = values.convert_calendar("standard", use_cftime=True).assign_coords(days=("time", np.ones(len(values))))
    return daily.assign_attrs(units=units, frequency="day", variable=variable)


def test_the_27_indices_of_william_head_are_those_of_climdex(shared):
    folder, daily, compared = shared / "stations/william-head", {}, 0
    for name, column in (("tasmax", "MAX_TEMP"), ("tasmin", "MIN_TEMP"), ("pr", "ONE_DAY_PRECIPITATION")):
        table = pd.read_csv(folder / f"1018935_{column}.csv")
        table.index = pd.to_datetime(table["year"] * 1000 + table["jday"], format="%Y%j")
        values = table[column].reindex(pd.date_range("1959", "2004-12-31", name="time")).to_xarray()
        daily[name] = as_item(values, name, "mm/day" if name == "pr" else "degC")
    both = [daily["tasmax"], daily["tasmin"]]
    daily |= {"tas": ops.mid_range(both), "dtr": ops.daily_range(both)}
    for per, file in (("year", "expected_annual.csv"), ("month", "expected_monthly.csv")):
        published = pd.read_csv(folder / file, index_col=0)
        for name, index in INDICES.items():
            if name.lower() in published:
                baseline = "1981/1990" if index.baseline else None
                found = ops.extreme_index(daily[index.variable], name=name, per=per, baseline=baseline, climdex=True)
                agrees = np.isclose(found, published[name.lower()], rtol=0, atol=1e-3, equal_nan=True)
                assert list(published.index[~agrees]) == DIFFERING_MONTHS.get(name, []), name
                compared += 1
    assert compared == 27


@pytest.mark.parametrize(
    ("stored", "variable", "names"),
    [("tx", "tasmax", ["SU", "TXx"]), ("tn", "tasmin", ["FD"]), ("rr", "pr", ["Rx1day", "PRCPTOT", "CDD"])],
)
def test_six_indices_of_e_obs_are_its_makers_in_every_cell(shared, stored, variable, names):
    values = xr.load_dataset(shared / f"daily/{stored}_0.25deg_reg_1950-2016.nc")[stored]
    daily = as_item(values, variable, "mm/day" if variable == "pr" else "degC")
    for name in names:
        path = shared / f"daily/expected/{name.lower()}ETCCDI_yr_0.25deg_reg_1950-2016.nc"
        published = xr.load_dataset(path, decode_timedelta=False)[f"{name.lower()}ETCCDI"][:66]
        np.testing.assert_allclose(ops.extreme_index(daily, name=name, climdex=True), published, atol=1e-3)


def test_sens_slope_of_sydneys_summer_days(shared):
    path = shared / "stations/sydney_observatory_hill_1936-2015.txt"
    found = pick(answer("What is Sen's slope of days above 25 °C?", path), "trend")
    assert [found[part] for part in ("value", "low", "high")] == pytest.approx([5.15, 3.79, 6.54], abs=0.01)


def test_days_at_or_above_110_fahrenheit_in_phoenix(shared):
    path = shared / "stations/PHOENIX_1933_11072019.csv"
    found = answer("How many days a year were at or above 110 °F in 1981-2010?", path)[0]
    assert found["value"] == pytest.approx(18.5, abs=0.05)


def test_frost_days_at_montreal(shared):
    path = shared / "daily/daily_surface_cancities_1990-1993.nc"
    findings = answer("How many frost days were there at Montréal each year?", path)
    assert [found["value"] for found in findings] == [137, 138, 145, 147]


def test_canesm2_adjusted_to_the_vancouver_station(shared):
    files = [shared / "daily/CanESM2_1950-2100.nc", shared / "daily/ahccd_1950-2013.nc"]
    question = "How many days above 25 °C will there be at Vancouver in 2071-2100, bias-adjusted with all days pooled?"
    found = {each["name"]: each["value"] for each in answer(question, *files)}
    assert found["adjusted"] == pytest.approx(110.5, abs=0.7)
    assert [found[name] for name in ("raw", "observed", "raw_bias")] == pytest.approx([120.5, 11.1, 34.8], abs=0.1)
    assert [found["raw_mean_change"], found["adjusted_mean_change"]] == pytest.approx([5.10, 5.10], abs=0.02)
    assert abs(found["held_out_bias"]) < found["held_out_raw_bias"] / 4
    raw = answer("How many days above 25 °C will there be at Vancouver in 2071-2100?", *files)
    assert pick(raw, "raw_bias")["value"] == pytest.approx(34.8, abs=0.1)
