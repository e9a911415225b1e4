"""What is declined from a kind alone, before any job."""

import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import Kind
from earthmake.runtime.core.periods import Period
from support import ops


def kind(period, *gaps, frequency="mon"):
    parsed = tuple(map(Period.parse, gaps))
    return Kind(frozenset({"time"}), "K", frequency=frequency, period=Period.parse(period), gaps=parsed)


JULYS = kind("2001-07/2004-07", *(f"{year}-08/{year + 1}-06" for year in range(2001, 2004)))
SLICES = kind("1995/2100", "2015/2080")


@pytest.mark.parametrize("name", ["annual_mean", "time_mean", "climatology", "trend", "variability"])
def test_only_julys_are_no_year(name):
    with pytest.raises(Declined, match=r"only July in .* never August to June.*season: Jul\b"):
        getattr(ops, name).check(ops.select.check(JULYS, period="2001/2004"))


def test_the_season_of_a_download_is_answered_and_no_other():
    selected = ops.select.check(JULYS, period="2001/2004")
    julys = ops.seasonal_mean.check(selected, season="Jul")
    assert (str(julys.period), julys.gaps) == ("2001/2004", ())
    assert ops.time_mean.check(ops.select.check(selected, season="Jul")).season == "Jul"
    with pytest.raises(Declined, match="never June, August"):
        ops.seasonal_mean.check(selected, season="JJA")
    with pytest.raises(Declined, match="nothing of December to February"):
        ops.seasonal_mean.check(selected, season="DJF")


def test_two_time_slices_have_a_change_but_no_trend_or_mean():
    yearly = ops.annual_mean.check(SLICES)
    assert str(ops.change.check(yearly, period="2081/2100", baseline="1995/2014").baseline) == "1995/2014"
    for name in ("trend", "time_mean", "anomaly"):
        with pytest.raises(Declined, match="gap in 2015/2080, and hold 38% of 1995/2100"):
            getattr(ops, name).check(yearly)
    with pytest.raises(Declined, match="hold 25% of 2010/2029"):
        ops.change.check(yearly, period="2010/2029", baseline="1995/2004")


def test_a_few_absent_days_or_months_cost_no_year():
    station = kind("1981/2010", "1985-03-04/1985-03-09", "1990-02/1990-03", "1999-01/1999-08", frequency="day")
    yearly = ops.annual_mean.check(station)
    assert yearly.gaps == (Period.parse("1999"),)
    assert ops.trend.check(yearly).units == "K/decade"


def test_the_first_days_of_each_month_are_no_year():
    gaps = [f"2001-{month:02}-11/2001-{month:02}-31" for month in range(1, 13)]
    with pytest.raises(Declined, match="under half of the days of January to December"):
        ops.annual_mean.check(kind("2001", *gaps, frequency="day"))
