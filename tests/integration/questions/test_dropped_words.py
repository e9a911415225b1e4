"""Questions of which a word was once dropped, and records that hold only what a question needs."""

import json
from pathlib import Path

import pytest

from earthmake.catalog import Catalog
from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.questions import plan_of
from support.quick import answer, pick

pytestmark = pytest.mark.usefixtures("blank_figures")


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("What is the trend of emissions in 1979-2014?", "emissions"),
        ("What is the trend of emissions under SSP5-8.5?", "emissions"),
        ("What is the trend of temperature in the basin in 1979-2014?", "basin"),
        ("What is the trend of temperature in the reanalysis in 1979-2014?", "reanalysis"),
    ],
)
def test_a_noun_is_no_filler(shared, question, word):
    with pytest.raises(Declined, match=f'"{word}"'):
        answer(question, shared / "scenarios" / "MIROC6")


@pytest.fixture(scope="module")
def sst(shared):
    return Catalog.scan([shared / "sst-climatology"])


def test_a_comparison_with_observations_keeps_the_models(sst):
    data = plan_of("Compare tropical SST with ERSSTv5", sst)["data"]
    assert [entry["dataset"] for entry in data.values()] in (["all", ["ERSSTv5"]], [["ERSSTv5"], "all"])


def test_each_model_is_mapped(sst):
    plan = plan_of("Map the SST bias of each model", sst)
    source, drawing = plan["figures"]["error_of_each_model"]
    assert (source, list(drawing)) == ({"from": "error"}, ["map"])
    assert "ensemble" not in str(plan["steps"]["error"])


def test_the_lowest_rmse_leads_the_answer(sst):
    plan = plan_of("Which model has the lowest RMSE of annual mean SST against ERSSTv5?", sst)
    assert plan["answer"][:2] == ["rmse", "min_rmse"]


def test_a_map_is_in_the_units_that_were_asked_for(shared):
    catalog = Catalog.scan([shared / "wrf" / "output"])
    plan = plan_of("Map the maximum 10 m wind in knots", catalog)
    assert plan["figures"]["field_map"][0] == {"from": "field"}
    assert plan["steps"]["field"][-1] == {"convert": {"to": "knot"}}


def warming(year, month, lat, lon):
    """0.1 K a decade in the south and 0.3 in the north, with a strong seasonal cycle."""
    return 280 + (0.1 + 0.2 * (lat > 0)) * (year - 2000) / 10 + 10 * (month > 3) + 0 * lon


@pytest.fixture
def planted():
    write_run(Path("data"), warming, "ONE", years=(2000, 2014))
    return Catalog.scan([Path("data")])


def test_a_climate_map_is_in_the_units_that_were_asked_for(planted):
    assert {"convert": {"to": "degC"}} in plan_of("Map the mean temperature in °C", planted)["figures"]["mean_map"]


def test_two_cases_are_both_drawn(planted):
    question = "Temperature trend in the northern hemisphere and the southern hemisphere"
    figures = plan_of(question, planted)["figures"]
    assert {figure[0]["from"] for figure in figures.values()} >= {"first_trend", "second_trend", "difference"}
    findings = answer(question, "data")
    assert [pick(findings, name)["value"] for name in ("first_trend", "second_trend")] == pytest.approx(
        [0.3, 0.1], abs=1e-4
    )


@pytest.mark.parametrize("period", ["since 2004", "in 2004-2012"])
def test_a_record_that_starts_within_the_first_year_is_answered(period):
    rows = [f"{y}-{m:02}-15,{warming(y, m, 1, 0)}" for y in range(2004, 2013) for m in range(1, 13)][3:]
    Path("station.csv").write_text("\n".join(["date,tas (K)", *rows]))
    assert pick(answer(f"What is the temperature trend {period}?", "station.csv"), "trend")["value"] == pytest.approx(
        0.3,
        abs=0.02,  # leap years weigh the cold months more
    )


def test_the_questions_period_never_dates_a_record(shared):
    with pytest.raises(Declined, match="--dates"):
        answer("What is the trend of the seasonal Niño 3 index in 1871-1996?", shared / "series" / "sst_nino3.dat")


def test_the_query_is_stored_in_the_bundle(planted):
    out = Path("out").absolute()
    answer("What is the JJA temperature trend in the tropics?", "data", out=out)
    query = json.loads((out / "query.json").read_text())["query"]
    assert (query["terms"], query["season"], query["region"]) == (["trend", "what"], "JJA", "tropics")


def test_nine_months_have_no_annual_mean():
    Path("station.csv").write_text("\n".join(["date,tas (K)", *(f"2001-{month:02}-15,280" for month in range(4, 13))]))
    with pytest.raises(Declined, match="complete year"):
        answer("What is the annual mean temperature?", "station.csv")


def test_a_reference_that_the_plan_does_not_read_is_declined(shared):
    data = shared / "scenarios" / "MIROC6", *shared.glob("observations/HadCRUT*")
    with pytest.raises(Declined, match='reference, "HadCRUT5"'):
        answer("Which was the warmest year in the model against HadCRUT5?", *data)
