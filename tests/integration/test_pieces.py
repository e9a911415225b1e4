"""A dataset that is split by years or into tiles gives what one job gives."""

import re
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr

from earthmake.bundle import read_manifest
from earthmake.bundle.emit import pieces
from earthmake.commands.compile import compile_plan
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.io import store
from earthmake.runtime.job import parts, years
from support.fields import write_run
from support.quick import findings_of, run_here

YEARS, ROWS, COLUMNS = 6, 6, 4
A_YEAR = 372 * ROWS * COLUMNS * 8  # bytes, as a plan estimates them
PLAN = """format: 1
question: A test
data:
  days: {file: days.nc, variable: tasmax}
steps:
  x: [from: days, CALLS]
  y: [from: x, ensemble_mean: {over: dataset}, area_mean, time_mean]
findings: [y]
"""
ENSEMBLE = """data:
  runs: {variable: tas}
steps:
  yearly: [from: runs, area_mean, annual_mean]
  rate: [from: yearly, trend]
findings: [rate]
robustness: true
"""


@pytest.fixture(autouse=True)
def lazy(monkeypatch):
    monkeypatch.setattr(parts, "EAGER_BYTES", 0)


def write_days(change=None, curvilinear=False, calendar="360_day", first_day=0):
    """Daily maxima in degC from 2000, with a cell and a whole row that never have data."""
    days = np.arange(first_day, YEARS * (360 if calendar == "360_day" else 365))
    values = np.random.default_rng(0).normal(20, 3, (len(days), ROWS, COLUMNS))
    values += (days / 1000 - 4 * np.cos(days / 58))[:, None, None]
    values[:, 0] = values[:, 3, 1] = np.nan
    if change:
        change(values)
    lat, lon = 40.0 + 2 * np.arange(ROWS), 2.0 * np.arange(COLUMNS)
    dims = ("j", "i") if curvilinear else ("lat", "lon")
    places = {"lat": ("lat", lat), "lon": ("lon", lon)}
    if curvilinear:
        places = {"lat": (dims, lat[:, None] + lon / 9), "lon": (dims, lon + lat[:, None] / 7)}
    time = ("time", days + 0.5, {"units": "days since 2000-01-01", "calendar": calendar})
    file = xr.Dataset({"tasmax": (("time", *dims), values, {"units": "degC"})}, {"time": time, **places})
    file["lat"].attrs["units"], file["lon"].attrs["units"] = "degrees_north", "degrees_east"
    Path("data").mkdir()
    file.to_netcdf("data/days.nc")


def computed(calls, out, limit=pieces.JOB_MEMORY):
    Path("plan.yaml").write_text(PLAN.replace("CALLS", calls))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "JOB_MEMORY", limit)
        run_here(compile_plan(Path("plan.yaml"), Path(out).absolute(), [Path("data")]), until="x")
    return sorted([*Path(out).glob("work/x.nc"), *Path(out).glob("work/x/*.nc")])


def assert_same_when_split(calls, limit=2 * A_YEAR):
    """Compare values, coordinates, attributes and notes. Returns the pieces' labels and the notes' texts."""
    whole, whole_notes = store.read(computed(calls, "whole"))
    joined, joined_notes = store.read(computed(calls, "split", limit))
    assert set(joined_notes) == set(whole_notes)
    for ours, theirs in zip(joined, whole, strict=True):
        assert np.isfinite(theirs.data).any()
        assert (ours.keys, ours.data.attrs) == (theirs.keys, theirs.data.attrs)
        assert set(ours.trail.warnings()) == set(theirs.trail.warnings())
        xr.testing.assert_allclose(ours.data, theirs.data, rtol=1e-12, atol=1e-12)
    (labels,) = next(iter(read_manifest(Path("split"))["rules"].values()))["pieces"].values()
    return labels, " ".join(note.text for note in joined_notes)


@pytest.mark.parametrize(
    ("calls", "curvilinear"),
    [
        ("area_mean", True),
        ("select: {period: 2001/2005, region: {lat: [43, 51], lon: [0, 5]}}, monthly_mean", False),
        ("seasonal_mean: {season: {each: [DJF, JJA]}}", False),
        ("annual_extreme: {steps: 5}", True),
        ("select: {season: Nov-Mar}, annual_extreme", False),
        ("extreme_index: {name: SU, season: DJF, threshold: 17 degC}", False),
    ],
)
def test_years_equal_the_whole_record(calls, curvilinear, capsys):
    write_days(curvilinear=curvilinear, first_day=100)
    labels, _ = assert_same_when_split(calls, limit=2 * A_YEAR)
    assert len(labels) == 3
    assert years.ONE_PASS not in capsys.readouterr().out


def lose_a_cell_at_new_year(values):
    values[: 2 * 360, 5, 3] += 10
    values[2 * 360 :, 5, 3] = np.nan


def test_a_cell_that_is_lost_between_two_pieces_makes_no_signal(capsys):
    write_days(lose_a_cell_at_new_year)
    labels, said = assert_same_when_split("area_mean")
    assert labels == ["2000-2001", "2002-2003", "2004-2005"]
    assert "The cells with data change over time" in said
    assert years.ONE_PASS in capsys.readouterr().out


def lose_days(values):
    values[400:406, 4] = values[800:900, 5, :2] = np.nan


@pytest.mark.parametrize(
    ("calls", "curvilinear", "calendar", "count"),
    [
        ("climatology", True, "360_day", 8),  # more tiles than rows
        ("anomaly, annual_mean, trend", False, "noleap", 3),
        ("extreme_index: {name: TX90p, baseline: 2000/2004}", True, "360_day", 3),
    ],
)
def test_tiles_equal_the_whole_grid(calls, curvilinear, calendar, count):
    write_days(lose_days, curvilinear, calendar)
    labels, said = assert_same_when_split(calls, limit=YEARS * A_YEAR // count)
    assert labels[-1] == f"{count}-of-{count}"
    assert "coverage is 99." in said


@pytest.mark.parametrize("calls", ["area_mean", "climatology"])
def test_a_month_in_tenths_is_found_against_the_other_years(calls):
    def in_tenths(values):
        values /= 7
        values[720:750] *= 10

    write_days(in_tenths)
    with pytest.raises(Declined, match=r"2002-01.*tenths"):
        computed(calls, "split", A_YEAR)


def test_an_operation_that_does_not_allow_it_is_not_split():
    write_days()
    computed("running_mean: {steps: 5}, time_mean", "split", A_YEAR)
    assert not Path("split/rules/pieces.smk").exists()


def test_an_ensemble_in_pieces_has_the_same_findings_and_variants(monkeypatch, blank_figures):
    def warming(year, month, lat, lon):
        return 280 + (year - 2000) / 10 + month + lat / 30 + np.sin(year * lon)

    write_run("data", warming)
    write_run("data", lambda *place: warming(*place) + 1, member="r2i1p1f1")
    write_run("data", warming, dataset="B", years=(2000, 2012))
    whole = findings_of(ENSEMBLE, "data", out=Path("whole"))
    monkeypatch.setattr(pieces, "JOB_MEMORY", 15_000)
    joined = findings_of(ENSEMBLE, "data", out=Path("split"))
    assert list(read_manifest(Path("split"))["rules"]["compute_yearly__1"]["pieces"]) == ["A", "B"]
    assert joined == whole
    assert Path("split/results/robustness.json").read_text() == Path("whole/results/robustness.json").read_text()


@pytest.mark.parametrize(("limit", "tiles", "megabytes"), [("600 MB", 14, 572), ("2 GB", 0, 1907)])
def test_a_mean_map_is_tiled_only_where_one_job_would_exceed_the_plans_memory(limit, tiles, megabytes):
    axes = {"time": np.arange(3 * 360) + 0.5, "lat": np.arange(600) / 10, "lon": np.arange(1500) / 10}
    Path("data").mkdir()
    with netCDF4.Dataset("data/days.nc", "w") as file:  # 8 GB, of which no value is stored
        for name, units in zip(axes, ("days since 2000-01-01", "degrees_north", "degrees_east"), strict=True):
            file.createDimension(name, len(axes[name]))
            file.createVariable(name, float, [name]).units = units
            file[name][:] = axes[name]
        file["time"].calendar = "360_day"
        file.createVariable("tasmax", float, list(axes), chunksizes=(1, 600, 1500)).units = "K"
    Path("plan.yaml").write_text(PLAN.replace("CALLS", "time_mean") + f"job_memory: {limit}\n")
    bundle = compile_plan(Path("plan.yaml"), Path("out").absolute(), [Path("data")])
    assert len(read_manifest(bundle)["rules"]["compute_x"].get("pieces", {}).get("days", ())) == tiles
    assert max(map(int, re.findall(r"mem_mb=doubling\((\d+)", (bundle / "Snakefile").read_text()))) <= megabytes
