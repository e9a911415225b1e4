"""Questions as new users type them, on real data. Expected values come from xarray on the same files."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from earthmake.catalog import Catalog
from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.questions import plan_of, planned
from support.quick import answer, pick

pytestmark = pytest.mark.usefixtures("blank_figures")
HIGHS = "daily/tx_0.25deg_reg_1950-2016.nc"


@pytest.fixture(scope="module")
def catalog_of(shared):
    catalogs = {}

    def scan(folder):
        if folder not in catalogs:
            catalogs[folder] = Catalog.scan([shared / folder])
        return catalogs[folder]

    return scan


def test_the_hottest_day_is_the_record_and_not_the_mean_of_each_years(shared):
    pytest.importorskip("xclim")
    with xr.open_dataset(shared / HIGHS) as file:
        record = float(file["tx"].max())
    findings = answer("What was the hottest day?", shared / HIGHS)
    assert pick(findings, "highest")["value"] == pytest.approx(record, abs=1e-3)
    assert pick(findings, "year_of_highest")["value"] == 2003


def test_days_above_a_threshold_are_counted(shared):
    pytest.importorskip("xclim")
    with xr.open_dataset(shared / HIGHS) as file:
        highs = file["tx"].sel(time="2003")
        days = (highs > 30).sum("time").where(highs.notnull().all("time"))
        mean = float(days.weighted(np.cos(np.deg2rad(file["latitude"]))).mean())
    found = pick(answer("How many days above 30 °C were there in 2003?", shared / HIGHS), "mean")
    assert found["value"] == pytest.approx(mean, abs=0.01)


def test_a_count_over_many_years_gives_their_total_and_says_what_its_mean_is(shared):
    path = shared / "extremes/fort_collins.csv"
    wet = int((pd.read_csv(path)["Prec"] > 2).sum())
    stated = {"variable": ["Prec=pr"], "units": ["Prec=inch"]}
    findings = answer("How many days had more than 2 inches of rain?", path, stated=stated, out=Path("out").absolute())
    assert (pick(findings, "total")["value"], pick(findings, "mean")["value"]) == (
        wet,
        pytest.approx(wet / 100, abs=1e-3),
    )
    assert "Mean over the years of" in Path("out/results/answer.txt").read_text()
    with pytest.raises(Declined, match=r"--variable (Prec|NAME)=pr"):
        answer("How many days had more than 2 inches of rain?", path)


@pytest.mark.parametrize(
    ("folder", "question", "first"),
    [
        ("sst-climatology", "Which model has the largest cold bias?", ["bias", "min_bias"]),
        ("sst-climatology", "Which model has the largest warm bias?", ["bias", "max_bias"]),
        ("sst-climatology", "Which model has the best SST?", ["rmse", "min_rmse"]),
        ("sst-climatology", "Which model has the worst SST?", ["rmse", "max_rmse"]),
        ("sensitivity", "How much warming do you get from doubling CO2?", ["mean_ecs", "mean_tcr"]),
        ("wrf/output", "How does dry soil affect the squall line's rainfall?", ["mean_rain_change"]),
    ],
)
def test_what_was_asked_leads(catalog_of, folder, question, first):
    assert plan_of(question, catalog_of(folder))["answer"][: len(first)] == first


@pytest.mark.parametrize(
    ("folder", "question", "written"),
    [
        (HIGHS, "trend of summer maximum temperature", '"tasmax".*"JJA".*"trend"'),
        (HIGHS, "What is the trend of the hottest day?", '"TXx".*"area_mean".*"trend"'),
        (HIGHS, "How many days below 41 F are there?", '"ID", "threshold": "41 degF"'),
        ("cmip6", "What is the total precipitation over Europe in 2005?", '"to": "mm/yr"'),
        ("cmip6", "Mean precipitation in inches per year", '"to": "inch/yr"'),
        ("cmip6", "Temperature difference between 2010-2014 and 2000-2004", '"baseline": "2000/2004"'),
        ("cmip6", "Map the difference between JJA and DJF temperature", '"difference_map".*"JJA minus DJF"'),
        ("cmip6", "Mean temperature of Europe minus that of Africa", '"difference": "Europe minus Africa"'),
        ("series", "What is the mean AMOC in the historical runs?", '"member": "all".*"mean_over_members"'),
        ("observations", "global temperature trend over the last 50 years", '"HadCRUT5".*1972/2021'),
        ("scenarios", "Plot SSP1-2.6 and SSP5-8.5 warming through 2100", '"baseline": "1850/1900".*"time_series"'),
        ("scenarios", "Plot the 11-year running mean of temperature", '"running_mean": {"steps": 11}'),
        ("scenarios", "What is the temperature around 2050 under ssp245?", '"period": "2041/2060"'),
        ("sst-climatology", "Map the SST bias of MIROC6 and CanESM5", '"error_of_each_model"'),
        ("sst-climatology", "Plot the mean SST of GFDL-ESM4", '"mean_map"'),
    ],
)
def test_readings(catalog_of, folder, question, written):
    assert re.search(written, json.dumps(plan_of(question, catalog_of(folder))))


@pytest.mark.parametrize(
    ("folder", "question", "said"),
    [
        ("cmip6", "What is the annual mean temperature from January 2003 to June 2003?", "no annual mean"),
        ("observations", "What is the annual mean SST in 2020 in ERSSTv5?", "only January to August"),
        ("cmip6", "What is the return period of rainfall?", "too short"),
        ("cmip6", "What is the record temperature of tas?", '"record temperature"'),
        ("cmip6", "What is the lag correlation of temperature and rain?", '"lag correlation"'),
        ("sst-climatology", "Rank the models by mean absolute error of SST", '"mean absolute"'),
        ("sst-climatology", "What is the SST bias over land?", "no sea surface temperature over land"),
        ("sst-climatology", "What is the SST trend of MIROC6?", "means over many years"),
        (HIGHS, "standard deviation of daily tasmax", '"daily"'),
        ("scenarios", "Trend of temprature in MIROC6", '"Trend of temperature in MIROC6"'),
    ],
)
def test_refusals(catalog_of, folder, question, said):
    with pytest.raises(Declined, match=said):
        planned(question, catalog_of(folder))


def test_a_refusal_does_not_offer_the_opposite_question(catalog_of):
    with pytest.raises(Declined) as refusal:
        planned("What is the mean temperature outside the tropics?", catalog_of("cmip6"))
    assert "tropics" not in str(refusal.value)


def test_a_word_is_not_skipped_because_the_folder_has_its_name(tmp_path):
    write_run(tmp_path / "extremes", lambda *_, **__: 280, "ONE", years=(1980, 1999))
    catalog = Catalog.scan([tmp_path / "extremes"])
    assert planned("Trend of temperature in the extremes folder", catalog).recipe == "trend"
    with pytest.raises(Declined, match='"extremes"'):
        planned("Trend of temperature extremes", catalog)
