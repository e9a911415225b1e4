"""The known answers of the real test data, each through a question in natural words."""

import csv
from pathlib import Path

import numpy as np
import pytest
import yaml

from earthmake.catalog import Catalog
from earthmake.runtime.core.errors import Declined
from support.fields import write_field, write_run
from support.questions import planned
from support.quick import answer, pick

pytestmark = pytest.mark.usefixtures("blank_figures")


def by(key, findings, name):
    return {found["labels"][key]: found["value"] for found in findings if found["name"] == name}


def test_ecs_and_tcr_as_published(shared):
    findings = answer("What are the ECS and TCR of each model?", shared / "sensitivity")
    rows = list(csv.DictReader((shared / "reference" / "ecs_tcr_schlund2020.csv").read_text().splitlines()))
    for name, exceptions in {"ecs": {"CESM2": 5.19}, "tcr": {"GISS-E2-1-G": 1.73}}.items():
        published = {row["model"]: float(row[f"{name}_K"]) for row in rows}
        assert by("dataset", findings, name) == pytest.approx(published | exceptions, abs=0.01)


def test_a_run_of_25_years_gives_no_ecs_and_its_ramp_gives_a_tcr(shared):
    with pytest.raises(Declined, match="there are 25"):
        answer("Calculate the climate sensitivity of ACCESS-ESM1-5.", shared / "cmip6")
    findings = answer("Calculate the transient climate response of ACCESS-ESM1-5.", shared / "cmip6")
    assert pick(findings, "tcr")["value"] == pytest.approx(1.97, abs=0.01)


def test_warming_under_every_scenario_and_the_gap_between_two(shared):
    rows = list(csv.reader((shared / "reference" / "warming_hauser.csv").read_text().splitlines()))[1:]
    published = {(model, experiment): float(value) for model, _, experiment, value in rows}
    findings = answer("How much will the planet warm by 2100?", shared / "scenarios")
    found = {(f["labels"]["dataset"], f["labels"]["experiment"]): f["value"] for f in findings if f["name"] == "change"}
    assert found == pytest.approx(published, abs=0.01)
    gap = answer("What is the difference in warming between SSP5-8.5 and SSP1-2.6 in MIROC6?", shared / "scenarios")
    assert pick(gap, "difference")["value"] == pytest.approx(3.78 - 1.46, abs=0.015)


def test_a_winter_belongs_to_the_year_of_its_january(tmp_path):
    # The record lacks December 1969, so the baseline has the winters of 1971-1980.
    write_run(
        tmp_path / "data", lambda y, m, lat, lon: 280 + (y + (m == 12) - 1970) ** 2 / 100 + 0 * lat, years=(1970, 2000)
    )
    findings = answer("How did DJF temperature change from 1970-1980 to 1991-2000?", tmp_path / "data")
    assert pick(findings, "change")["value"] == pytest.approx((25.5**2 - 5.5**2) / 100, abs=0.01)


def test_models_and_observations_are_averaged_over_the_same_cells(tmp_path):
    def sea(missing):
        return lambda y, m, lat, lon: np.where(lon == missing, np.nan, 10 + lon / 30 + np.cos(m) + 0 * lat)

    options = {"variable": "tos", "units": "degC", "years": (2000, 2001)}
    write_run(tmp_path / "data", sea(30), table="Omon", **options)
    write_field(tmp_path / "data" / "buoys.nc", sea(330), **options)
    findings = answer("Evaluate the seasonal cycle of SST in the model against observations", tmp_path / "data")
    assert pick(findings, "annual_mean_bias")["value"] == pytest.approx(0, abs=1e-6)


def test_the_seasonal_range_is_given_for_the_observations_too(tmp_path):
    def sea(july):
        return lambda y, m, lat, lon: 20 + july * (m == 7) + 0 * lat * lon

    options = {"variable": "tos", "units": "degC", "years": (2000, 2001)}
    write_run(tmp_path / "data", sea(3), table="Omon", **options)
    write_field(tmp_path / "data" / "buoys.nc", sea(5), **options)
    question = "What is the range of the SST seasonal cycle in the model and in the observations?"
    findings = answer(question, tmp_path / "data", out=Path("out").absolute())
    names = "seasonal_range", "observed_seasonal_range", "seasonal_range_bias", "observed_peak_month"
    assert [pick(findings, name)["value"] for name in names] == pytest.approx([3, 5, -2, 7], abs=1e-4)
    assert "Observed highest month minus lowest" in Path("out/results/answer.txt").read_text()


def test_a_peak_and_a_relative_trend_are_given_for_the_observations_too(tmp_path):
    def rain(peak, rise):
        return lambda y, m, lat, lon: (1 + (lat == lat.flat[peak]) + 0 * lon) * (1 + rise * (y - 2004.5))

    options = {"variable": "pr", "units": "mm/day", "years": (2000, 2009)}
    write_run(tmp_path / "data", rain(0, 0.01), **options)
    write_field(tmp_path / "data" / "gauges.nc", rain(-1, 0.02), **options)
    findings = answer("What is the percentage trend of precipitation in the model and the observations?", "data")
    found = [pick(findings, f"{side}relative_trend")["value"] for side in ("", "observed_")]
    assert found == pytest.approx([10, 20], abs=0.01)
    findings = answer("Where is the maximum of zonal mean precipitation in the model and the observations?", "data")
    south, north = (pick(findings, f"latitude_of_{side}highest")["value"] for side in ("", "observed_"))
    assert north == -south > 0


def test_an_ensembles_gap_from_the_observations_leads_the_answer(tmp_path):
    def warming(rate):
        return lambda y, m, lat, lon: 280 + rate * (y - 2000) / 10 + 0 * lat * lon

    for member, rate in enumerate((0.3, 0.4, 0.8), 1):
        write_run(tmp_path / "data", warming(rate), "ONE", member=f"r{member}i1p1f1")
    write_field(tmp_path / "data" / "stations.nc", warming(0.2))
    question = "By how much does the ensemble-mean trend of ONE exceed the observed trend?"
    findings = answer(question, "data", out=Path("out").absolute())
    assert pick(findings, "trend_bias_over_members")["value"] == pytest.approx(0.3, abs=1e-3)
    assert Path("out/results/answer.txt").read_text().startswith("Mean over members: trend minus the observed")


def test_the_best_models_of_sea_surface_temperature(shared):
    findings = answer(
        "Which models have the smallest SST bias?", shared / "sst-climatology", out=Path("out").absolute()
    )
    biases = by("dataset", findings, "bias")
    nearest = min(biases, key=lambda name: abs(biases[name]))
    leading = yaml.safe_load(Path("out/plan.yaml").read_text())["answer"][0]
    assert pick(findings, leading)["value"] == pytest.approx(abs(biases[nearest]))
    assert nearest in "".join(Path("out/results/answer.txt").read_text().splitlines()[:2])
    # From NumPy, on the cells that all the models share.
    ranks, errors = by("dataset", findings, "rank"), by("dataset", findings, "rmse")
    assert (ranks["GFDL-ESM4"], ranks["CMCC-ESM2"], len(ranks)) == (1, 2, 40)
    assert (errors["GFDL-ESM4"], errors["CMCC-ESM2"]) == pytest.approx((0.841, 0.876), abs=0.002)
    assert (ranks["E3SM-1-0"], errors["E3SM-1-0"]) == (18, pytest.approx(1.272, abs=0.002))
    assert "filler over land" in Path("out/results/report.html").read_text()


def test_responses_to_single_forcings(shared):
    question = "How much do the hist-GHG, hist-aer and hist-nat runs warm from 1850-1900 to 2005-2014?"
    findings = answer(question, shared / "damip")
    expected = {"hist-GHG": 1.36, "hist-aer": -0.57, "hist-nat": 0.06}
    assert by("experiment", findings, "mean_change") == pytest.approx(expected, abs=0.006)
    assert pick(findings, "mean_change", experiment="hist-nat")["n"] == 13


def test_cloud_radiative_effect(shared):
    question = "What is the global mean shortwave and longwave cloud radiative effect in CERES?"
    findings = answer(question, shared / "cloud-radiative-effect")
    found = [pick(findings, name)["value"] for name in ("swcre", "lwcre", "mean")]
    assert found == pytest.approx([-45.6, 27.8, -17.8], abs=0.05)


@pytest.mark.parametrize(("measure", "expected"), [("area", 3.350), ("extent", 4.547)])  # from NumPy
def test_arctic_sea_ice_is_that_of_the_hemisphere(shared, measure, expected):
    findings = answer(
        f"What is the September sea ice {measure} in the Arctic under ssp245?", *shared.glob("cmip6-grids/sic*")
    )
    assert pick(findings, "mean")["value"] == pytest.approx(expected, abs=0.001)


WORDINGS = {
    "How much warmer will the world be in 2081-2100 than in 1850-1900 under SSP5-8.5?": ("projection", "ssp585"),
    "What's the projected global temperature increase by mid-century for SSP2-4.5?": ("projection", "in 2041-2060"),
    "Did the models warm faster than HadCRUT5 over 1979-2014?": ("trend", "against HadCRUT5"),
    "Temperature trends in HadCRUT and the CMIP6 models": ("trend", "against HadCRUT5"),
    "Is the simulated warming trend since 1970 consistent with observations?": ("trend", "against HadCRUT5"),
    "What is the observed rate of global warming since 1980?": ("trend", "1980 onwards in HadCRUT5"),
    "How much warmer was 2011-2020 than 1850-1900 according to HadCRUT5?": ("change", "1850-1900 in HadCRUT5"),
    "Plot global mean temperature from 1850 to 2100 for all scenarios": ("series", "ssp370 and ssp585"),
    "When will global warming exceed 2°C under SSP2-4.5?": ("warming_level", "exceed 2°C"),
    "In which year does each model cross the 1.5 degree threshold?": ("warming_level", "1.5 degree"),
    "How much does winter temperature change at 3 °C of global warming?": ("change_at_level", "DJF"),
    "How large is the interannual variability of temperature in CMIP6 compared to HadCRUT5?": (
        "variability",
        "against",
    ),
    "Evaluate global temperature in the models": ("evaluation", "against HadCRUT5"),
    "Which scenario keeps warming below 2 °C?": None,
    "How much more does CanESM5 warm than MIROC6 under ssp585?": ("projection", "CanESM5 minus MIROC6"),
    "Temperature trend in MIROC6 relative to CanESM5": ("trend", "MIROC6 minus CanESM5"),
    "Temperature trend of MIROC6 relative to the multi-model mean": None,
    "Is the warming trend in 1998-2012 slower than in 1970-1997?": ("trend", "1998-2012 minus 1970-1997"),
    "What is the temperature range in 1995-2014?": None,
    "Mean temperature in each season": None,
    "When does the Arctic reach 2 °C of warming?": None,
    "What is the ECS from 1pctCO2?": None,
}


def test_wordings_are_read_rightly_or_declined(shared):
    catalog = Catalog.scan([*shared.glob("scenarios/[CM][aI]*"), *shared.glob("observations/HadCRUT*")])
    for question, expected in WORDINGS.items():
        try:
            filled = planned(question, catalog)
        except Declined:
            assert expected is None, question
        else:
            assert expected, question
            assert filled.recipe == expected[0]
            assert expected[1] in filled.sentence, question
