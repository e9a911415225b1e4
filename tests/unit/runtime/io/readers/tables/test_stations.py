"""Station records with the faults that real ones have: each is read rightly, or declined with its cause."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from earthmake.catalog import Catalog
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.io.readers import table
from earthmake.runtime.io.readers.codes import find_codes
from earthmake.runtime.io.readers.tables.series import read_table

DAYS = pd.date_range("2001-01-01", "2002-12-31")


def weather(mean, swing, noise=3.0, days=DAYS, seed=1):
    cycle = mean - swing * np.cos(2 * np.pi * (days.day_of_year.to_numpy() - 15) / 365)
    return pd.Series(cycle + np.random.default_rng(seed).normal(0, noise, len(days)), days).round(1)


def load(record, heading="tas (degC)", variable="tas", **options):
    record.rename(heading).to_csv("station.csv", index_label="date")
    return table.load(["station.csv"], False, variable, heading.split()[0], **options)


def series_in(text):
    Path("t.csv").write_text(text)
    return {series.name: series for series in read_table(Path("t.csv")).series}


@pytest.mark.parametrize("codes", [(-99, -99.9), (-99.9, -999, 999.9), (99.9, -9999), (-99.99, -99.9, -99), (-888,)])
@pytest.mark.parametrize(("mean", "swing"), [(-55, 20), (-10, 30), (22, 8)])
def test_several_codes_do_not_hide_each_other(codes, mean, swing):
    clean = weather(mean, swing)
    record = clean.copy()
    record.iloc[10 : 10 + 6 * len(codes)] = codes * 6
    clean.iloc[10 : 10 + 6 * len(codes)] = np.nan
    np.testing.assert_allclose(load(record), clean + 273.15)


@pytest.mark.parametrize(
    ("low", "high", "number"),
    [(980, 1040, 999.9), (1003, 1030, 999.9), (0, 80, 99.9), (20, 100, 99), (-300, 200, -99), (-15, 20, -9.99)],
)
def test_a_measurement_that_looks_like_a_code_stays(low, high, number):
    values = np.append(np.linspace(low, high, 100), number)
    assert find_codes(values, whole_record=True) == []


def test_a_trace_is_no_rain_and_is_not_missing():
    rain = load(pd.Series(["T", 6, "trace", "Tr", 4], DAYS[:5]), "precipitation (mm)", "pr")
    assert rain.values * 86400 == pytest.approx([0, 6, 0, 0, 4])
    with pytest.raises(Declined, match="Line 3: 'T' is not a number"):
        load(pd.Series([-2, "T", 3], DAYS[:3]))


def test_negative_rain_is_never_added_up():
    rain = load(pd.Series([2, -9.9, 4], DAYS[:3]), "rain (mm)", "pr")
    np.testing.assert_allclose(rain * 86400, [2, np.nan, 4])
    with pytest.raises(Declined, match=r"cannot be negative.*--missing rain=-1"):
        load(pd.Series([2, -1, 4], DAYS[:3]), "rain (mm)", "pr")
    assert np.isnan(load(pd.Series([2, -1, 4], DAYS[:3]), "rain (mm)", "pr", missing=[-1])[1])


@pytest.mark.parametrize(("mean", "swing", "noise"), [(12, 6, 0), (9, 7, 2), (5, 9, 3), (10, 9, 1)])
@pytest.mark.parametrize("month", ["2001-01", "2002-02", "2002-12"])
def test_a_month_in_tenths_is_named(mean, swing, noise, month):
    record = weather(mean, swing, noise)
    record[month] *= 10
    with pytest.raises(Declined, match=f"in {month},.*tenths"):
        load(record)


def test_a_month_in_tenths_is_found_in_a_single_year_and_in_monthly_means():
    record = weather(9, 7, 2)[:"2001"]
    record["2001-02"] *= 10
    with pytest.raises(Declined, match=r"2001-02.*tenths"):
        load(record)
    monthly = weather(10, 7, days=pd.date_range("1991", "2000-12-31")).resample("MS").mean().round(1)
    monthly["1995-01"] *= 10
    with pytest.raises(Declined, match=r"1995-01.*tenths"):
        load(monthly)


def test_a_month_of_rain_in_tenths_is_named_and_a_monsoon_is_not():
    random = np.random.default_rng(2)
    rain = pd.Series(random.gamma(0.8, 6, len(DAYS)) * (random.random(len(DAYS)) < 0.4), DAYS)
    rain = (rain * np.where(DAYS.month == 7, 6, 1)).round(1)
    assert float(load(rain, "pr (mm)", "pr").sum()) * 86400 == pytest.approx(rain.sum())
    rain["2002-03"] = (rain["2002-03"] * 10).round()
    with pytest.raises(Declined, match=r"2002-03.*tenths"):
        load(rain, "pr (mm)", "pr")


def test_years_in_fahrenheit_among_years_in_celsius_are_declined():
    record = weather(10, 8, days=pd.date_range("2001", "2005-12-31"))
    record["2005"] = record["2005"] * 1.8 + 32
    with pytest.raises(Declined, match=r"2005-01.*(other units|tenths)"):
        load(record)


def test_an_unusual_code_within_the_physical_range_is_left_out():
    record = weather(10, 8)
    record.iloc[[50, 400]] = -77.7
    assert np.flatnonzero(np.isnan(load(record))).tolist() == [50, 400]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("years", [1, 2, 8])
def test_a_harsh_climate_is_no_fault(seed, years):
    """Winters about freezing, with months that are up to 12 K off."""
    days = pd.date_range("2001", periods=365 * years)
    months = np.random.default_rng(seed).uniform(-6, 6, 12 * years + 1)
    record = (weather(8, 11, 4, days, seed) + months[(days.year - 2001) * 12 + days.month]).round(1)
    np.testing.assert_allclose(load(record), record + 273.15)


@pytest.mark.parametrize("heading", ["level (m)", "depth (cm)", "forcing (W m-2)", "forcing", "elevation", "ensemble"])
@pytest.mark.parametrize("stations", [[""], ["A", "B"]])
def test_a_measurement_with_the_name_of_a_key_is_a_variable(heading, stations):
    rows = [f"{year},{year - 1999.5},7" + f",{name}" * bool(name) for name in stations for year in range(2000, 2004)]
    found = series_in("\n".join([f"year,{heading},tas" + ",station" * (len(stations) > 1), *rows, ""]))
    assert found[heading.split()[0]].values.tolist() == [0.5, 1.5, 2.5, 3.5]
    assert found["tas"].values.tolist() == [7] * 4


def test_a_depth_that_tells_rows_apart_is_a_dimension():
    rows = [f"{year},{year - 2000 + depth / 100},{depth}" for year in (2000, 2001, 2002) for depth in (10, 50)]
    (level,) = series_in("\n".join(["year,level (m),depth (m)", *rows, ""])).values()
    assert (level.name, level.labels["depth"].tolist()) == ("level", [10, 50])
    assert level.values[1].tolist() == [1.1, 1.5]


def test_a_scenario_that_is_a_number_stays_a_key():
    Path("t.csv").write_text("year,scenario,x\n2000,4.5,1\n2001,4.5,2\n2000,8.5,3\n2001,8.5,4\n")
    assert [record.experiment for record in Catalog.scan([Path("t.csv")]).records] == ["4.5", "8.5"]


@pytest.mark.parametrize(
    ("heading", "name", "units"),
    [
        ("tmax_F", "tmax", "degF"),
        ("wind 10 m", "wind 10 m", ""),
        ("T (2m)", "T (2m)", ""),
        ("RR (0.1 mm)", "RR", "0.1 mm"),
    ],
)
def test_a_height_in_a_heading_is_not_its_units(heading, name, units):
    assert series_in(f"year,{heading}\n2000,1\n2001,2\n")[name].units == units


def test_a_legend_gives_the_units_of_its_own_column_only():
    found = series_in("# TG = mean temperature (in 0.1 degrees Celsius)\ndate,TG,UG\n20010101,55,80\n20010102,60,70\n")
    assert (found["TG"].units, found["UG"].units) == ("0.1 degC", "")
    assert table.load(["t.csv"], False, "tas", "TG").values == pytest.approx([278.65, 279.15])


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("year,doy,x\n2000,59,1\n2000,60,2\n2000,61,3\n", "2000-02-28/2000-03-01"),
        ("time,x\n2000010122,1\n2000010123,2\n2000010200,3\n", "2000-01-01T22:00/2000-01-02T00:00"),
        ("date,hour,x\n2000-01-01,22,1\n2000-01-01,23,2\n2000-01-02,0,3\n", "2000-01-01T22:00/2000-01-02T00:00"),
    ],
)
def test_further_ways_to_write_dates(text, period):
    assert str(series_in(text)["x"].dates.period) == period


def test_a_count_is_not_taken_for_years():
    assert series_in("time,x\n1,5\n2,6\n")["x"].frequency == "undated"
    assert series_in("year,x\n1,5\n2,6\n3,7\n")["x"].frequency == "yr"
    with pytest.raises(Declined, match="century"):
        series_in("yy,x\n98,5\n99,6\n00,7\n")


def test_the_rain_of_one_month_a_year_fell_in_that_month():
    Path("t.csv").write_text("year,month,pr (mm)\n2000,9,30\n2001,9,60\n2002,9,90\n")
    assert table.load(["t.csv"], False, "pr", "pr").values * 86400 == pytest.approx([1, 2, 3])


@pytest.mark.parametrize("step", ["D", "6h"])
def test_the_catalog_has_the_period_and_gaps_of_the_whole_axis(step):
    days = pd.date_range("1999-12-01", "2000-03-31 23:00", freq=step)
    days = days[~days.normalize().isin(pd.to_datetime(["1999-12-31", "2000-01-01", "2000-02-29", "2000-03-01"]))]
    load(pd.Series(5.0, days))
    (record,) = Catalog.scan([Path("station.csv")]).records
    assert str(record.period) == "1999-12/2000-03"
    assert list(map(str, record.gaps)) == ["1999-12-31/2000-01-01", "2000-02-29/2000-03-01"]


@pytest.mark.parametrize(
    ("heading", "good", "bad"), [("Q_TX", "0", "1"), ("TX_ATTRIBUTES", '"T,,6"', '",X,6"'), ("qflag_tx", "", "I")]
)
def test_a_value_that_its_quality_flag_rejects_is_missing(heading, good, bad):
    found = series_in(f"DATE,TX,{heading}\n20010101,10,{good}\n20010102,45,{bad}\n20010103,12,{good}\n")
    assert list(found) == ["TX"]
    np.testing.assert_array_equal(found["TX"].values, [10, np.nan, 12])
    assert "quality flags" in found["TX"].repairs[0]


def test_a_measurement_is_not_taken_for_a_flag():
    found = series_in("date,river,Q_river\n2001-01-01,10,1\n2001-01-02,11,2.5\n2001-01-03,12,9\n")
    np.testing.assert_array_equal(found["river"].values, [10, 11, 12])


def test_a_code_for_variable_wind_is_no_direction():
    record = pd.Series(np.where(np.arange(len(DAYS)) % 50, 90.0, 990), DAYS)
    found = load(record, "wdir (degree)", "wdir")
    np.testing.assert_array_equal(found, record.where(record < 360))


def showers(wet_share):
    random = np.random.default_rng(2)
    return pd.Series((random.gamma(1, 4, len(DAYS)) + 0.1) * (random.random(len(DAYS)) < wet_share), DAYS).round(1)


@pytest.mark.parametrize("wet_share", [0.2, 0.8])
def test_rain_without_its_dry_days_is_declined(wet_share):
    rain = showers(wet_share)
    for record in (rain[rain > 0], rain.where(rain > 0)):
        with pytest.raises(Declined, match="only the times with rain"):
            load(record, "rain (mm)", "pr")
    weekdays = rain[DAYS.day_of_week < 5]
    assert float(load(weekdays, "rain (mm)", "pr").mean()) * 86400 == pytest.approx(weekdays.mean())


@pytest.mark.parametrize("reset", [DAYS.year, DAYS.year * 12 + DAYS.month, DAYS.year * 0])
def test_running_totals_are_declined(reset):
    with pytest.raises(Declined, match="running total"):
        load(showers(0.2).groupby(reset).cumsum().round(1), "rain (mm)", "pr")


def test_a_long_table_has_the_numbers_and_gaps_of_a_short_one():
    hours = pd.date_range("2001", periods=50_000, freq="h", name="time")
    level = pd.Series(np.arange(50_000) / 8, hours).mask(hours.hour == 5)
    pd.DataFrame({"lat": 33.5, "level (m)": level, "remark": ""}).to_csv("a.csv")
    Path("a.csv").write_text(Path("a.csv").read_text().replace(",\n", "\n", 3))
    (series,) = read_table(Path("a.csv")).series
    np.testing.assert_array_equal(series.values, level)
