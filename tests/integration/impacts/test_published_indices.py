"""Indices of real records against those that climdex, E-OBS, Climpact and xclim give."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import earthmake
from earthmake.impacts.runtime.definitions import INDICES
from support.quick import answer, findings_of, pick

# The windows of the bootstrap differ around New Year, and one value lies at its percentile but for rounding.
DIFFERING_MONTHS = {"TX90p": ["1983-12"], "TX10p": ["1982-01", "1985-01"], "TN10p": ["1960-01"]}


def test_the_27_indices_of_william_head_are_those_of_climdex(shared):
    folder = shared / "stations/william-head"
    published = {
        per: pd.read_csv(folder / f"expected_{name}.csv", index_col=0)
        for per, name in (("year", "annual"), ("month", "monthly"))
    }
    steps = ["  tas: [from: both, mid_range: {over: variable}]"]
    steps.append("  dtr: [from: both, daily_range: {over: variable}]")
    expected = {}
    for name, index in INDICES.items():
        for per, table in published.items():
            if name.lower() in table:
                expected[name] = table[name.lower()].rename(str)
                call = f"name: {name}, per: {per}, climdex: true" + ", baseline: 1981/1990" * index.baseline
                steps.append(f"  of_{name.lower()}: [from: {index.variable}, extreme_index: {{{call}}}]")
    sources = [f"  {name}: {{variable: {name}, station: all}}" for name in ("tasmax", "tasmin", "pr")]
    sources.append("  both: {variable: [tasmax, tasmin], station: all}")
    reported = f"findings: [{', '.join(f'of_{name.lower()}' for name in expected)}]"
    findings = findings_of("\n".join(["data:", *sources, "steps:", *steps, reported]), *folder.glob("1018935_*"))

    assert len(expected) == 27
    for name, values in expected.items():
        found = {}
        for row in findings:
            if row["name"] == f"of_{name.lower()}" and row["value"] is not None:
                found[str(row["labels"].get("year") or row["labels"]["time"])] = row["value"]
        difference = (values.dropna() - pd.Series(found)).abs()
        assert list(difference.index[~(difference < 1e-3)]) == DIFFERING_MONTHS.get(name, []), name


def test_six_indices_of_e_obs_are_its_makers_in_every_cell(shared, tmp_path):
    names = {"SU": "tasmax", "TXx": "tasmax", "FD": "tasmin", "Rx1day": "pr", "PRCPTOT": "pr", "CDD": "pr"}
    lines = ["data:", *(f"  {name}: {{variable: {name}}}" for name in set(names.values())), "steps:"]
    for name, variable in names.items():
        lines.append(f"  of_{name.lower()}: [from: {variable}, extreme_index: {{name: {name}, climdex: true}}]")
        lines.append(f"  mean_{name.lower()}: [from: of_{name.lower()}, area_mean]")
    lines.append(f"findings: [{', '.join(f'mean_{name.lower()}' for name in names)}]")
    findings_of("\n".join(lines), *(shared / "daily").glob("*_reg_1950-2016.nc"), out=tmp_path / "bundle")
    for name in map(str.lower, names):
        path = shared / f"daily/expected/{name}ETCCDI_yr_0.25deg_reg_1950-2016.nc"
        published = xr.load_dataset(path, decode_timedelta=False)[f"{name}ETCCDI"][:66]
        found = earthmake.load(tmp_path / "bundle", f"of_{name}").squeeze()
        np.testing.assert_allclose(found, published, atol=1e-3, err_msg=name)


def test_sens_slope_of_sydneys_summer_days(shared):
    path = shared / "stations/sydney_observatory_hill_1936-2015.txt"
    found = pick(answer("What is Sen's slope of days above 25 °C?", path), "trend")
    assert [found[part] for part in ("value", "low", "high")] == pytest.approx([5.15, 3.79, 6.54], abs=0.01)


def test_days_at_or_above_110_fahrenheit_in_phoenix(shared):
    path = shared / "stations/PHOENIX_1933_11072019.csv"
    (found,) = answer("How many days a year were at or above 110 °F in 1981-2010?", path)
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
