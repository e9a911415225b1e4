"""Whole plans and questions on records with gaps, other periods and other baselines."""

from pathlib import Path

import netCDF4
import numpy as np
import pytest

from earthmake.commands.compile import compile_plan
from earthmake.runtime.core.errors import Declined
from support.fields import write_field, write_run
from support.quick import answer, findings_of, pick

pytestmark = pytest.mark.usefixtures("blank_figures")
RUNS = "data: {runs: {variable: tas, experiment: historical}}\n"


def warming(year, month, lat, lon):
    return 280 + 10 * np.sin(month / 2) + 0.02 * (year - 2000) + 0 * lat


def two_records():
    write_run("data", warming, "A", years=(1950, 2014))
    write_run("data", warming, "B", years=(1995, 2014))


def compiled(plan):
    Path("plan.yaml").write_text(f"format: 1\nquestion: A test\n{plan}")
    return compile_plan(Path("plan.yaml"), Path("bundle").absolute(), [Path("data")])


def ensemble_of(steps, data=RUNS):
    return f"{data}steps: {{mean: [from: runs, {steps}, ensemble_mean: {{over: dataset}}]}}\nfindings: [mean]"


def test_anomalies_with_no_named_baseline_depart_from_the_years_that_all_runs_share():
    two_records()
    found = findings_of(ensemble_of("area_mean, annual_mean, anomaly, select: {period: 2005/2014}, time_mean"), "data")
    assert pick(found, "mean")["value"] == pytest.approx(0.1)


@pytest.mark.parametrize("statistic", ["time_mean", "trend", "variability", "climatology"])
def test_runs_of_different_periods_are_not_averaged(statistic):
    two_records()
    with pytest.raises(Declined, match=r"different periods: 1950/2014 for A .* 1995/2014 for B"):
        compiled(ensemble_of(f"area_mean, {statistic}"))


def test_control_runs_count_their_years_in_their_own_way():
    write_run("data", lambda *_: 280.0, "A", "piControl", years=(101, 110))
    write_run("data", lambda *_: 282.0, "B", "piControl", years=(1850, 1869))
    plan = ensemble_of("area_mean, time_mean", "data: {runs: {variable: tas, experiment: piControl}}\n")
    assert pick(findings_of(plan, "data"), "mean")["value"] == pytest.approx(281)


def test_means_over_different_areas_are_not_averaged():
    write_run("data", warming, "A")
    write_run("data", warming, "B", lat=[45, 55], lon=[5, 15])
    with pytest.raises(Declined, match="different areas"):
        compiled(ensemble_of("area_mean, time_mean"))


def test_observed_anomalies_are_put_on_one_baseline_before_they_are_averaged():
    for name, baseline in (("one", 1965), ("other", 1975)):
        write_field(f"data/{name}.nc", lambda year, *_, b=baseline: 0.02 * (year - b), years=(1990, 2009))
    data = "data: {runs: {variable: tas, anomaly: true}}\n"
    with pytest.raises(Declined, match="one `baseline`"):
        compiled(ensemble_of("area_mean, time_mean", data))
    rebased = "area_mean, anomaly: {baseline: 1990/1999}, select: {period: 2000/2009}, time_mean"
    assert pick(findings_of(ensemble_of(rebased, data), "data"), "mean")["value"] == pytest.approx(0.2)


def test_anomalies_that_cover_ever_more_of_the_globe_are_answered_with_their_coverage():
    def observed(year, month, lat, lon):
        seen = np.random.default_rng(1).random((len(year), lat.size, lon.size)) < 0.2 + (year - 1900) / 150
        return np.where(seen & (abs(lat) < 75), 0.01 * (year - 1975), np.nan)

    grid = {"lat": np.arange(-85, 90, 10), "lon": np.arange(10, 360, 20)}
    with netCDF4.Dataset(write_field("data/gridded.nc", observed, years=(1900, 1999), **grid), "a") as file:
        file["tas"].long_name = "near-surface air temperature anomaly"
    trend = pick(answer("What is the trend of global temperature in 1900-1999?", "data"), "trend")
    assert trend["value"] == pytest.approx(0.1, abs=1e-4)
    assert any("coverage is" in warning for warning in trend["warnings"])


def test_a_missing_file_costs_a_trend_only_its_years():
    write_run("data", warming, years=(1970, 1984))
    write_run("data", warming, years=(1990, 2009))
    assert pick(answer("What is the trend of temperature in 1970-2009?", "data"), "trend")["value"] == pytest.approx(
        0.2
    )


def test_a_record_that_starts_in_april_answers_for_that_year(shared):
    """RAPID's mean over all its steps is 17.04 Sv."""
    rapid = shared / "observations" / "moc_transports.nc"
    assert answer("What is the mean AMOC since 2004?", rapid)[0]["value"] == pytest.approx(17.04, abs=0.1)
    assert answer("What is the trend of the AMOC in 2004-2018?", rapid)[0]["value"] < 0


def test_one_datasets_mean_is_taken_from_anothers_over_the_same_years_only():
    two_records()
    plan = f"""{RUNS}steps:
  a: [from: runs, select: {{dataset: A}}, area_mean, YEARS time_mean]
  gap: [from: runs, select: {{dataset: B}}, area_mean, time_mean, subtract: {{other: a, match: []}}]
findings: [gap]"""
    with pytest.raises(Declined, match="Select the period 1995/2014 of both"):
        compiled(plan.replace("YEARS", ""))
    (gap,) = findings_of(plan.replace("YEARS", "select: {period: 1995/2014},"), "data")
    assert gap["value"] == pytest.approx(0, abs=1e-6)
