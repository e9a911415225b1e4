import numpy as np
import pytest

from earthmake.runtime.core import notes, timeaxis
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of
from support import ops
from support.records import blank, record, said

DAYS = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
CYCLE = 280 - 15 * np.cos(2 * np.pi * np.arange(12) / 12)
MEAN = np.average(CYCLE, weights=DAYS)
ONE_CELL = {"lat": [50], "lon": [10]}


def seasons(t):
    return CYCLE[t.month - 1]


@pytest.mark.parametrize(
    ("calendar", "share"), [("noleap", 28 / 365), ("360_day", 1 / 12), ("standard", 29 / 366), ("julian", 29 / 366)]
)
def test_means_weigh_by_month_length(field, calendar, share):
    data = field(lambda t, *_: 250 + 50.0 * (t.month == 2), calendar=calendar, years=(2000, 2000))
    for mean in (ops.annual_mean(data), ops.time_mean(data), ops.time_mean(ops.climatology(data))):
        assert mean.values == pytest.approx(250 + 50 * share)


@pytest.mark.parametrize("step", [24, 6])
def test_complete_days_and_hours_give_their_plain_means(field, step):
    data = field(lambda t, *_: np.random.default_rng(1).normal(size=t.age.shape), (2003, 2004), step, "standard")
    for ours, rule in ((ops.annual_mean, "YS"), (ops.monthly_mean, "MS")):
        result, warnings = said(lambda mean=ours: mean(data))
        np.testing.assert_allclose(result.values, data.compute().resample(time=rule).mean().values, atol=1e-12)
        assert not warnings
    np.testing.assert_allclose(ops.time_mean(data).values, data.values.mean(0), atol=1e-12)
    some_days = ops.select(data, period="2003-01-28/2003-05-02")
    np.testing.assert_allclose(ops.time_mean(some_days).values, some_days.values.mean(0), atol=1e-12)


def test_december_joins_the_following_january(field):
    data, made = field(lambda t, *_: 250.0 + (t.year - 2000) * (t.month == 12)), notes.start()
    for monthly in (data, ops.select(data, season="DJF")):
        winters = ops.area_mean(ops.seasonal_mean(monthly, season="DJF"))
        assert timeaxis.years(winters).tolist() == list(range(2001, 2010))
        assert winters.values == pytest.approx(250 + np.arange(9) * 31 / 90)
    assert any("Incomplete seasons were dropped: 2000, 2010" in note.text for note in made)
    with pytest.raises(Declined, match="seasonal_mean"):
        ops.annual_mean(ops.select(data, season="DJF"))


def test_anomaly_removes_the_baselines_cycle(field):
    data = field(lambda t, lat, lon: 250.0 + t.month**2 / 4 + (t.year - 2000) + lat / 10)
    anomaly = ops.anomaly(data, baseline="2000/2004")
    assert anomaly.values[:, 2, 1] == pytest.approx(np.repeat(np.arange(10) - 2, 12))
    assert ops.convert(anomaly, to="degC").values == pytest.approx(anomaly.values)
    assert str(kind_of(ops.time_mean(anomaly)).baseline) == "2000/2004"


def test_a_missing_january_makes_no_year_warm_and_hides_no_warming(field):
    data = field(lambda t, *_: blank((t.month == 1) & (t.year >= 2005), seasons(t) + 0.1 * (t.year - 2000)))
    yearly, warnings = said(lambda: ops.annual_mean(data))
    assert yearly.values[:, 0, 0] == pytest.approx(MEAN + 0.1 * np.arange(10))
    assert "coverage is 95.7%" in warnings
    assert ops.climatology(data).values[:, 0, 0] == pytest.approx(CYCLE + 0.45)
    assert ops.time_mean(data).values == pytest.approx(MEAN + 0.45)
    winters = ops.seasonal_mean(data, season="JFM").values[:, 0, 0]
    assert winters == pytest.approx(np.average(CYCLE[:3], weights=DAYS[:3]) + 0.1 * np.arange(10))


def test_a_year_needs_two_thirds_of_its_months(field):
    data = field(lambda t, *_: blank(t.month <= t.year - 2000, seasons(t)))
    assert ops.annual_mean(data).values[:7, 0, 0] == pytest.approx([MEAN] * 5 + [np.nan] * 2, nan_ok=True)
    assert np.isnan(ops.annual_mean(data, coverage=1).values[1:]).all()


def test_a_month_that_never_has_data_is_not_guessed():
    data = record(lambda t, *_: blank(t.month == 1, seasons(t)))
    for mean in (ops.annual_mean(data), ops.time_mean(data), ops.time_mean(ops.climatology(data))):
        assert np.isnan(mean.values).all()
    assert ops.annual_mean(ops.anomaly(data)).values == pytest.approx(0, abs=1e-6)


def test_part_years_favour_no_season_but_anomalies_count_as_they_are(field):
    data = ops.select(field(lambda t, *_: seasons(t) + (t.year == 2001)), period="2000-04/2001-09")
    summers = np.average([1, 1, 1, *[0.5] * 6, 0, 0, 0], weights=DAYS)
    assert ops.time_mean(data).values == pytest.approx(MEAN + summers)
    anomalies = ops.select(field(lambda t, *_: 1.0 * (t.year == 2001), difference=1), period="2000-04/2001-09")
    assert ops.time_mean(anomalies).values == pytest.approx(273 / (273 + 275))


def test_years_missing_at_one_end_do_not_shift_a_mean_of_a_warming_climate():
    def lacking(years):
        return record(lambda t, *_: blank(np.isin(t.year, years), 0.1 * (t.year - 2000)), (2000, 2019), "yr")

    assert ops.time_mean(lacking([2016, 2017, 2018, 2019])).values == pytest.approx(0.95)
    assert ops.time_mean(lacking([2000, 2003, 2009, 2012, 2015, 2019])).values == pytest.approx(0.95)
    assert np.isnan(ops.time_mean(lacking(range(2014, 2020))).values).all()
    assert ops.time_mean(lacking(range(2014, 2020)), coverage=0.5).values == pytest.approx(0.65)


def test_days_missing_from_one_end_of_a_month_do_not_shift_it(field):
    def spring(t, *_):
        return blank((t.day > 26) & (t.month == 4) | (t.day > 20) & (t.month == 5), 100 * t.age)

    months, warnings = said(lambda: ops.monthly_mean(field(spring, (2000, 2000), 24)))
    assert months.values[3:5, 0, 0] == pytest.approx([100 * 105 / 365, np.nan], nan_ok=True)
    assert "coverage is 95.9%" in warnings


def test_hours_that_are_often_missing_keep_their_weight(field):
    def day(t):
        return 280 + 5 * np.cos(2 * np.pi * (t.hour - 14) / 24)

    def signal(t, *_):
        sparse_nights = (t.month == 2) & (t.hour < 8) & (t.day % 2 == 0)
        synoptic = (t.month == 3) & (t.hour % 6 > 0)
        daytime = (t.month == 4) & ((t.hour < 6) | (t.hour > 18))
        return blank(sparse_nights | synoptic | daytime, day(t))

    data = ops.select(field(signal, (2000, 2000), 1, **ONE_CELL), period="2000-01/2000-04")
    assert ops.monthly_mean(data).values.ravel() == pytest.approx([280, 280, 280, np.nan], abs=0.01, nan_ok=True)


@pytest.mark.parametrize("mean", ["annual_mean", "monthly_mean", "time_mean", "climatology"])
def test_only_noons_are_no_mean_of_the_day_until_they_are_asked_for(mean):
    hourly = record(lambda t, *_: 280.0 + t.hour, (2000, 2000), 3, **ONE_CELL)
    noons = record(lambda *_: 292.0, (2000, 2000), 24, hours="12", **ONE_CELL)
    daytime = hourly.isel(time=np.isin(timeaxis.hours_of_day(hourly), [9, 12, 15]))
    for data in (noons, daytime):
        with pytest.raises(Declined, match=r"12:00.*select: \{hours"):
            getattr(ops, mean)(data)
    for data in (noons, daytime, hourly):
        result = getattr(ops, mean)(ops.select(data, hours=[12]))
        assert (result.values, result.attrs["long_name"]) == (pytest.approx(292), "temperature at 12 UTC")


def test_nothing_is_estimated_under_a_moving_mask(field):
    ice = field(lambda t, *_: blank((t.month == 9) & (t.year > 2004), 1.0 + (t.month != 9)), moving_mask=1)
    assert ops.annual_mean(ice).values[[0, -1], 0, 0] == pytest.approx([2 - 30 / 365, 2])


def test_absent_months_and_part_years_shift_no_mean_under_a_moving_mask(field):
    def thickness(t, *_):
        return blank((t.year == 2003) & (t.month == 3), seasons(t))

    ice = field(thickness, moving_mask=1, gaps="2003-03")
    assert ops.annual_mean(ice).values[2:5, 0, 0] == pytest.approx([MEAN, np.nan, MEAN], nan_ok=True)
    assert ops.time_mean(ops.select(ice, period="2002-04/2004-09")).values == pytest.approx(MEAN)
