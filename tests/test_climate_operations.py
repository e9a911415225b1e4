"""Scores, changes, cycles, splices and sensitivity, each on a planted signal."""

import numpy as np
import pytest

from earthmake.runtime.core import notes, timeaxis, units, variables
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.value import Item, Value
from support import ops
from support.ocean import made, red_noise

GRID = {"lat": np.arange(-75.0, 90, 30), "lon": np.arange(45.0, 360, 90)}
TROPICS = np.broadcast_to((np.abs(GRID["lat"]) < 30)[:, None], (6, 4)) * 1.0  # half the area, a third of the cells


def field(values, **options):
    return made(np.broadcast_to(values, (6, 4)), frequency="", **options, **GRID)


def yearly(values, **options):
    return made(values, frequency="yr", **options)


def value_of(*items):
    return Value([Item({"dataset": str(number)}, data) for number, data in enumerate(items)])


def warnings_of(call):
    said = notes.start()
    return call(), " ".join(note.text for note in said if note.level == "warning")


@pytest.mark.parametrize(
    ("statistic", "expected"),
    [("bias", -1.5), ("rmse", 4.5**0.5), ("centred_rmse", 1.5), ("correlation", -1), ("std_ratio", 2)],
)
def test_scores_weigh_by_area_and_convert_units(statistic, expected):
    model, observed = field(273.15 - 2 * TROPICS), field(TROPICS, units="degC")
    assert float(ops.compare(model, reference=observed, statistic=statistic)) == pytest.approx(expected)


def test_scores_and_means_use_the_cells_that_both_have():
    model, observed = field(np.where(TROPICS, 291, 0)), field(np.where(TROPICS, 290, np.nan))
    assert float(ops.compare(model, reference=observed, statistic="rmse")) == pytest.approx(1)
    assert float(ops.area_mean(ops.mask_like(model, other=value_of(model, observed)))) == pytest.approx(291)


def test_anomalies_are_not_scored_against_absolute_values():
    with pytest.raises(Declined, match="anomalies"):
        ops.compare(field(280), reference=field(1, difference=True), statistic="bias")


def test_ranks():
    numbers = [made(number, frequency="") for number in (3, 1, 3, np.nan, 2)]
    ranks = [float(ops.rank(number, among=value_of(*numbers))) for number in numbers]
    np.testing.assert_array_equal(ranks, [3, 1, 3, np.nan, 2])
    assert float(ops.rank(numbers[1], among=value_of(*numbers), first="highest")) == 4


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


def test_the_control_is_read_from_the_branch_time_in_the_parents_calendar():
    control = yearly(280 + 1e-5 * (np.arange(600) - 200.0) ** 2, start=100)
    # 109500 days are 300 years without leap days. The fit to the 40 years from 400 on is all but exact.
    branch = {"branch_time_in_parent": "109500.0D0", "parent_time_units": "days since 0100-01-01-00-00-00"}
    run = yearly(control.values[300:340] + 2, start=1850).assign_attrs(branch)
    assert ops.control_anomaly(ops.run_years(run), control=control).values == pytest.approx(2, abs=0.003)
    for attrs, said in (({"parent_time_units": ""}, "no branch time"), ({"branch_time_in_parent": "9e5"}, "lacks")):
        found, warned = warnings_of(lambda a=attrs: ops.control_anomaly(run.assign_attrs(a), control=control))
        assert said in warned
        assert found.values == pytest.approx(run.values - control.values.mean())


def test_a_run_whose_first_years_are_missing_gets_a_warning():
    run = yearly(np.ones(100), start=1900).assign_attrs(branch_time_in_child="0.0", time_units="days since 1850-01-01")
    assert "50 years after" in warnings_of(lambda: ops.run_years(run))[1]


@pytest.mark.parametrize("method", ["gregory", "two_periods"])
def test_sensitivity_forcing_and_feedback(method):
    warming = yearly(6 * (1 - np.exp(-np.arange(1, 151) / 60)), difference=True)
    flux = yearly(7.2 - 1.2 * warming.values, units="W m-2", difference=True)
    found = [
        ops.climate_sensitivity(flux, warming=warming, quantity=q, method=method)
        for q in ("ecs", "forcing", "feedback")
    ]
    assert list(map(float, found)) == pytest.approx([3, 3.6, -1.2])


def test_the_interval_of_ecs_covers_the_truth():
    warming = yearly(6 * (1 - np.exp(-np.arange(1, 151) / 60)), difference=True)
    flux, covered = yearly(7.2 - 1.2 * warming.values, units="W m-2", difference=True), []
    for noise in 0.4 * red_noise(np.random.default_rng(3), (150, 150), 0.4).T:
        ecs = ops.climate_sensitivity(flux.copy(data=flux.values + noise), warming=warming)
        covered.append(ecs["low"] < 3 < ecs["high"])
    assert 0.9 <= np.mean(covered) < 0.99


@pytest.mark.parametrize(
    ("quantity", "expected"),
    [("rtnt", 2), ("swcre", -45), ("lwcre", 28), ("netcre", -17), ("albedo", 0.125), ("planetary_albedo", 100 / 342)],
)
def test_radiation_is_positive_downward(quantity, expected):
    fluxes = {"rlut": 240, "rsds": 200, "rsutcs": 55, "rsdt": 342, "rsus": 25, "rlutcs": 268, "rsut": 100}
    items = [
        field(flux, units="W m-2").assign_attrs(long_name=variables.table()[v]["name"]) for v, flux in fluxes.items()
    ]
    assert ops.radiation(items, quantity=quantity).values == pytest.approx(expected)
    with pytest.raises(Declined, match="needs the variables"):
        ops.radiation(items[:2], quantity=quantity)


def test_sea_ice_area_and_extent():
    cover, globe = field(np.where(TROPICS, 10, 60), units="%"), 510.06
    assert float(ops.sea_ice(cover, measure="area")) == pytest.approx(0.35 * globe, rel=1e-4)
    assert float(ops.sea_ice(cover, measure="extent")) == pytest.approx(0.5 * globe, rel=1e-4)
    with pytest.raises(Declined, match="no total"):
        ops.sea_ice(cover.assign_coords(area=cover["area"] * 1.023), measure="area")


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


def test_an_extreme_is_located_in_time_and_on_the_grid():
    months = made(np.arange(36.0) == 16)
    peak = ops.time_max(months)
    assert [float(ops.locate(peak, part=part)) for part in ("year", "month")] == [timeaxis.years(months)[16], 5]
    low = ops.area_min(field(-1.0 * (np.arange(24) == 6).reshape(6, 4)))
    assert [float(ops.locate(low, part=part)) for part in ("lat", "lon")] == [-45, 225]
    with pytest.raises(Declined, match="no year"):
        ops.locate(low, part="year")


def test_months_and_models_are_counted_by_a_condition():
    months = made(np.resize([0.0, 1, 2], 36))
    assert float(ops.count_months(months, above="0.5 K", below="1.5 K")) == 12
    assert float(ops.variability(months, detrend=False)) == pytest.approx((24 / 35) ** 0.5)
    models = [ops.time_mean(yearly([value])) for value in (1.0, 3.0, 5.0, np.nan)]
    counted = ops.ensemble_count(models, above="2 K")
    assert (float(counted), int(counted["n"])) == (2, 3)
