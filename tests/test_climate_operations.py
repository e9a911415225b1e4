import numpy as np
import pytest

from earthmake.runtime.core import notes, timeaxis, units
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.value import Item, Value
from support import ops
from support.ocean import made, red_noise

GRID = {"lat": np.arange(-75.0, 90, 30), "lon": np.arange(45.0, 360, 90)}


def field(values, **options):
    return made(np.broadcast_to(values, (6, 4)), frequency="", **options, **GRID)


def yearly(values, **options):
    return made(values, frequency="yr", **options)


def warnings_of(call):
    said = notes.start()
    return call(), " ".join(note.text for note in said if note.level == "warning")


def test_change_in_units_and_in_percent():
    rain = yearly(np.repeat([4.0, 9, 3], 10), units="mm/day")
    periods = {"period": "1970/1979", "baseline": "1950/1959"}
    assert float(ops.change(rain, **periods)) == pytest.approx(-1)
    assert float(ops.change(rain, **periods, percent=True)) == pytest.approx(-25)
    assert "low" not in ops.change(rain, period="1955/1964", baseline="1950/1959").coords
    with pytest.raises(Declined, match="percent"):
        ops.change(yearly(np.ones(30)), **periods, percent=True)


@pytest.mark.parametrize("lag1", [0, 0.5])
def test_the_interval_of_a_change_covers_the_truth(lag1):
    noise = red_noise(np.random.default_rng(1), (80, 3000), lag1) + 2 * (np.arange(80) >= 60)[:, None]
    found = ops.change(yearly(noise, trial=np.arange(3000)), period="2010/2029", baseline="1950/1979")
    assert 0.93 < ((found["low"] < 2) & (found["high"] > 2)).mean() < 0.98


def test_false_discoveries_are_controlled():
    random, grid = np.random.default_rng(2), {"lat": np.arange(-85.0, 90, 10), "lon": np.arange(5.0, 360, 10)}
    north = (grid["lat"] > 0)[:, None]
    noise = random.standard_normal((40, 18, 36))
    assert (ops.trend(yearly(noise, **grid))["p"] < 0.05).sum() > 15
    assert ops.significant(ops.trend(yearly(noise, **grid))).sum() == 0
    marks = ops.significant(ops.trend(yearly(noise + 0.1 * np.arange(40)[:, None, None] * north, **grid))).values
    assert marks[9:].mean() > 0.97
    assert 0 < marks[:9].sum() < 0.1 * marks.sum()


def test_agreement_counts_each_model_once():
    signs = {("A", "r1"): -1, ("A", "r2"): -1, ("A", "r3"): -1, ("B", "r1"): 2, ("C", "r1"): 1, ("D", "r1"): 1}
    runs = Value([Item({"dataset": d, "member": m}, field(s, difference=True)) for (d, m), s in signs.items()])
    assert runs.reduce(ops.agreement, over="dataset").items[0].data.values == pytest.approx(0.75)
    assert runs.reduce(ops.agreement, over="dataset", least=0.8).items[0].data.values == pytest.approx(0)


def test_variability_is_about_the_trend():
    wiggle = np.tile([1, -2, 1], 10) / 2**0.5
    assert float(ops.variability(yearly(wiggle + np.arange(30)))) == pytest.approx((30 / 28) ** 0.5)
    assert float(ops.variability(yearly(wiggle), detrend=False)) == pytest.approx((30 / 29) ** 0.5)
    assert "uncertain" in warnings_of(lambda: ops.variability(yearly(wiggle[:9])))[1]


@pytest.mark.parametrize("peak", [1, 3.4, 12])
def test_amplitude_and_phase(peak):
    cycle = ops.climatology(made(280 + 3 * np.cos(2 * np.pi * (np.arange(1, 25) - peak) / 12)))
    found = [float(ops.seasonality(cycle, measure=measure)) for measure in ("amplitude", "phase", "peak_month")]
    assert found == pytest.approx([3, peak, round(peak)])


def test_a_splice_counts_no_year_twice():
    historical, scenario = made(np.full(7 * 12, 1.0), start=2010), made(np.full(5 * 12, 2.0), start=2015)
    spliced = ops.annual_mean(ops.splice(scenario, after=historical))
    assert dict(zip(timeaxis.years(spliced), spliced.values, strict=True)) == {
        year: 1 + (year >= 2015) for year in range(2010, 2020)
    }
    with pytest.raises(Declined, match="Neither run covers 2017/2017"):
        ops.splice(made(np.ones(24), start=2018), after=historical)


def test_spread_is_the_models_own_range():
    spread = ops.ensemble_spread([made(number, frequency="") for number in [*range(20), 41]])
    assert (float(spread), float(spread["low"]), float(spread["high"])) == pytest.approx((11, 1, 19))


def test_a_warming_level_and_the_climate_at_it():
    warming = yearly(0.02 * np.arange(150), difference=True)  # the mean of 2016-2035 is 1.51
    year = ops.warming_year(warming, level="1.5 degC")
    assert float(year) == 2026
    assert float(ops.around_year(yearly(np.arange(1950.0, 2100)), year=year)) == 2025.5
    never = ops.warming_year(warming, level="4 K")
    assert np.isnan(ops.around_year(warming, year=never))
    assert "up to 2099" in never.attrs["reason"]


def test_selected_years_keep_their_distances_in_time():
    line, keep = 0.1 * np.arange(60.0), np.isin(np.arange(60), [0, 1, 2, 3, 4, 20, 35, 36, 37, 38, 39, 59])
    some = ops.select_years(yearly(line, difference=True), index=yearly(keep * 1.0, units="1"), above="0.5")
    assert float(ops.variability(some)) == pytest.approx(0, abs=1e-9)
    change = ops.change(some, period="1980/2009", baseline="1950/1979")
    assert float(change["high"] - change["low"]) == pytest.approx(0, abs=1e-9)
    with pytest.raises(Declined, match="even time steps"):
        ops.warming_year(some, level="1 K", window=3)


def test_a_rate_per_kelvin_is_no_temperature():
    assert [units.is_temperature(text) for text in ("degC", "(K/decade) year", "%/K", "dBZ")] == [1, 1, 0, 0]
    rise = ops.multiply(made(7.0, "%/K", frequency=""), amount="2 K")
    assert float(ops.convert(rise, to="%")) == pytest.approx(14)


def test_no_region_is_selected_once_the_latitudes_are_gone():
    with pytest.raises(Declined, match="no latitudes"):
        ops.select(ops.meridional_mean(field(280)), region={"lon": [0, 180]})


def test_months_and_models_are_counted_by_a_condition():
    months = made(np.resize([0.0, 1, 2], 36))
    assert float(ops.count_months(months, above="0.5 K", below="1.5 K")) == 12
    assert float(ops.variability(months, detrend=False)) == pytest.approx((24 / 35) ** 0.5)
    models = [ops.time_mean(yearly([value])) for value in (1.0, 3.0, 5.0, np.nan)]
    counted = ops.ensemble_count(models, above="2 K")
    assert (float(counted), int(counted["n"])) == (2, 3)
