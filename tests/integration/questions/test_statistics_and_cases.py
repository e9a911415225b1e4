"""Periods, statistics and pairs of cases in questions: their numbers on a planted signal, and the near misses."""

import re

import numpy as np
import pytest

from earthmake.catalog import Catalog
from earthmake.plan import check_plan
from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.questions import planned
from support.quick import answer

pytestmark = pytest.mark.usefixtures("blank_figures")
RATES = {"ONE": 0.1, "TWO": 0.2, "SIX": 0.6}  # K a decade in the south, and three times that in the north
JULY = 7.3  # K more in that month, which is 0.62 K in a year's mean


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    for name, rate in RATES.items():

        def signal(year, month, lat, lon, rate=rate):
            return 280 + rate * (year - 1990) / 10 * (1 + 2 * (lat > 0)) + JULY * (month == 7) + 0 * lon

        write_run(root, signal, name, years=(1980, 2009), lat=[-45, 45], lon=[90, 270])
    return root


@pytest.fixture(scope="module")
def catalog(data):
    return Catalog.scan([data])


@pytest.mark.parametrize(
    ("question", "value", "units"),
    [
        ("Area-weighted mean temperature of ONE in the 2000s, in °C?", 280.62 + 0.2 * 1.45 - 273.15, "degC"),
        ("What was the NH temperature of SIX in July 2000?", 280 + 1.8 + JULY, "K"),
        ("Least-squares trend of TWO after 1990, per century", 4, "K/century"),
        ("How much did TWO warm between 1985 and 2005?", 0.8, "K"),
        ("How much faster does the northern hemisphere warm than the southern hemisphere in ONE?", 0.2, "K/decade"),
        ("Ratio of the trend in SIX to that in TWO over the last 20 years", 3, "1"),
        ("Trend of ONE in the northern hemisphere and the southern hemisphere", 0.3, "K/decade"),
        ("0-90N trend divided by the global trend in ONE, 1990-2009", 1.5, "1"),
        ("Median trend across the three models", 0.4, "K/decade"),
        ("How many models warm by more than 0.5 K from 1980-1989 to 2000-2009?", 2, "1"),
        ("What was the coldest year of SIX, and how cold was it?", 280.62 - 1.2, "K"),
        ("Standard deviation of the annual temperature of ONE", 0.02 * np.std(np.arange(30), ddof=1), "K"),
        ("In how many years was the anomaly of SIX above 1 K, relative to 1980-1989?", 17, "1"),
    ],
)
def test_the_answer_leads_with_the_number_that_was_asked_for(data, catalog, question, value, units):
    plan = check_plan(planned(question, catalog).text, catalog).plan
    (found,) = (each for each in answer(question, data) if each["name"] == (plan.answer or list(plan.findings))[0])
    assert (found["value"], found["units"]) == (pytest.approx(value, abs=1e-3), units)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Mean temperature of the Arctic (north of 30N) in ONE", "over 30°N to 90°N"),
        ("Mean temperature between the equator and 60S in ONE", "over 60°S to 0°N"),
        ("Temperature change between the 1980s and the 2000s", "in 2000-2009 relative to 1980-1989"),
        ("Temperature change in 2005, with 1981-1990 as the baseline", "in 2005 relative to 1981-1990"),
        ("How much has it warmed since 1980-1989?", "in 2000-2009 relative to 1980-1989"),
        ("Mean temperature of ONE over 1980-2009, as anomalies from 1991-2000", "in 1980-2009 relative to 1991-2000"),
        ("Temperature trend before 2000", "in 1980-1999"),
        ("Mean temperature from April 1990 to June 1995", "period: 1990-04/1995-06"),
        ("Drop SIX and give the mean trend", "without SIX"),
        ("How variable is the monthly temperature of ONE? Standard deviation, please.", "monthly_mean"),
        ("Is the trend for 1995-2009 larger than that for 1980-1994 in ONE?", "1995-2009 minus 1980-1994"),
        ("How much did it cool in 1980-1984 relative to 2000-2009 in ONE?", "minus_change"),
        ("Mean temperature in DJF 1997/98 in ONE", "1997-12/1998-02"),
        ("Mean DJF temperature in 1991-2000 in ONE", "1990-12/2000-02"),
        ("Mean fall temperature of ONE in 1981-2009", "season: SON"),
        ("Which calendar month is warmest in ONE?", "climatology"),
        ("Where is the warming trend of ONE largest?", "area_max"),
    ],
)
def test_readings(catalog, question, said):
    text = planned(question, catalog).text
    check_plan(text, catalog)
    assert re.search(said, text)


@pytest.mark.parametrize("joint", ["as well as", ", then", "also", "alongside", "+", ";", "whereas"])
def test_a_second_region_is_never_taken_for_the_numbers_of_the_first(catalog, joint):
    with pytest.raises(Declined, match=r"second region|not understood"):
        planned(f"Mean temperature of ONE in the Arctic {joint} 30-60N", catalog)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Median trend across the four models", "speaks of 4 models"),
        ("Median trend of ONE", "only one"),
        ("Least-squares mean temperature of ONE", 'no use for "Least-squares"'),
        ("Unweighted mean temperature of ONE", "Unweighted"),
        ("Mean annual maximum temperature anomaly of ONE", "not anomalies|no use for"),
        ("Maximum temperature in the tropics", "which extreme"),
        ("Mean temperature per decade in ONE", "per decade"),
        ("Standard deviation between decades in ONE", "decades"),
        ("Mean temperature of the warm pool in ONE", "warm pool"),
        ("Mean polar temperature in ONE", "no use for .polar"),
        ("Mean temperature of the Atlantic between 30N and 60N", "second region|not understood"),
        ("Global mean temperature 30N-90N in ONE", "second region|not understood"),
        ("Mean temperature of ONE over land and ocean", "For one mean of both"),
        ("Mean temperature at 45N in ONE", "no use for the latitude"),
        ("Was ONE warmer than average in 1998?", "between two periods|not understood"),
        ("Mean temperature of ONE in mm/day", "cannot be converted"),
        ("The 20-year mean temperature of 1980-2009", "20-year mean"),
        ("Mean temperature of ONE in the late 1990s", "late"),
        ("How much did ONE warm from 1980-2005 to now?", "no use for|not understood"),
        ("Mean temperature of the NH and the tropics together", "no use for|not understood"),
        ("Trend of the spread between models", 'no use for "spread"'),
        ("Which scenario warms the most?", "needs an SSP scenario"),
        ("What is the sea-ice extent?", "comes from siconc"),
    ],
)
def test_near_misses_are_declined(catalog, question, said):
    with pytest.raises(Declined, match=said):
        check_plan(planned(question, catalog).text, catalog)


def test_a_column_of_an_unknown_name_is_declined_with_the_way_to_name_it(tmp_path):
    (tmp_path / "station.csv").write_text("year,Temperature (degC)\n" + "".join(f"{y},8\n" for y in range(1990, 2010)))
    with pytest.raises(Declined, match="--variable Temperature=tas"):
        answer("What is the temperature trend?", tmp_path / "station.csv")


def test_only_a_column_whose_units_could_fit_is_suggested(tmp_path):
    rows = "".join(f"{year},8,2\n" for year in range(1990, 2010))
    (tmp_path / "station.csv").write_text("year,probe (degC),bucket (mm)\n" + rows)
    with pytest.raises(Declined, match="If bucket is pr, add"):
        answer("What is the precipitation trend?", tmp_path / "station.csv")


def test_the_limits_of_hadcrut_are_not_suggested_as_precipitation(shared):
    (file,) = shared.glob("observations/HadCRUT*global.annual.nc")
    with pytest.raises(Declined, match="no precipitation") as refusal:
        answer("What is the precipitation trend?", file)
    assert "--variable" not in str(refusal.value)


def test_a_spread_that_is_asked_for_in_celsius_is_drawn_so(catalog):
    checked = check_plan(planned("Standard deviation of the temperature of ONE in °C", catalog).text, catalog)
    assert {item.data.units for name in checked.plan.figures for item in checked.node(name).kinds} == {"degC"}
    assert checked.node("deviation").kinds.items[0].data.units == "degC"


@pytest.mark.parametrize(
    ("question", "value", "units"),
    [
        ("Trend of TWO in °C per decade", 0.4, "degC/decade"),
        ("Spread of the trend across the models in °C", 1.0, "degC/decade"),
        ("Mean temperature of SIX minus that of ONE in 2000, in °C", 1.0, "degC"),
    ],
)
def test_differences_and_trends_are_in_the_degrees_asked_for(data, question, value, units):
    findings = answer(question, data)
    assert not [found["name"] for found in findings if found["units"].startswith("K")]
    assert (pytest.approx(value, abs=1e-3), units) in [(found["value"], found["units"]) for found in findings]


def test_a_title_keeps_the_spelling_of_an_experiment(tmp_path):
    for experiment in ("ssp126", "ssp585"):
        write_run(tmp_path, lambda year, month, lat, lon: 280 + 0 * lat, experiment=experiment, years=(2015, 2016))
    text = planned("Mean temperature in ssp585 minus that in ssp126", Catalog.scan([tmp_path])).text
    assert "Experiment ssp585 minus ssp126" in text and "Ssp" not in text
