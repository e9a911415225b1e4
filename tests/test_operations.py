"""The basic operations on planted signals, in memory and through Dask."""

import numpy as np
import pytest
import xarray as xr
from scipy import stats

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.io.readers import slabs
from support import ops
from support.fields import item

DAYS = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])


@pytest.fixture(params=[False, True], ids=["eager", "lazy"])
def field(request, tmp_path, monkeypatch):
    monkeypatch.setattr(slabs, "CHUNK_BYTES", 2100)  # seven months, so that chunks cut through years and seasons
    return lambda signal, **options: item(tmp_path, signal, request.param, **options)


def test_area_mean_weighs_by_area(field):
    data = field(lambda y, m, lat, lon: 280 + 8.0 * (lat > 30))  # a quarter of the globe, a third of the rows
    assert ops.area_mean(data).values == pytest.approx(282)


def test_area_mean_renormalises_and_has_a_threshold(field):
    def signal(year, month, lat, lon):
        return np.where(((month == 2) & (lat > 30)) | ((month == 3) & (lat > -30)), np.nan, 280 + 8.0 * (lat > 0))

    assert ops.area_mean(field(signal)).values[:3] == pytest.approx([284, 280 + 8 / 3, np.nan], nan_ok=True)


@pytest.mark.parametrize(("calendar", "share"), [("noleap", 28 / 365), ("360_day", 1 / 12), ("all_leap", 29 / 366)])
def test_means_weigh_by_month_length(field, calendar, share):
    data = field(lambda y, month, lat, lon: 250 + 50.0 * (month == 2), calendar=calendar, years=(2000, 2002))
    for mean in (ops.annual_mean(data), ops.time_mean(data), ops.time_mean(ops.climatology(data))):
        assert mean.values == pytest.approx(250 + 50 * share)


def test_december_joins_the_following_january(field):
    data = field(lambda year, month, lat, lon: 250.0 + (year - 2000) * (month == 12))
    for monthly in (data, ops.select(data, season="DJF")):
        winters = ops.area_mean(ops.seasonal_mean(monthly, season="DJF"))
        assert winters["time"].dt.year.values.tolist() == list(range(2001, 2010))
        assert winters.values == pytest.approx(250 + np.arange(9) * 31 / 90)
    with pytest.raises(Declined, match="seasonal_mean"):
        ops.annual_mean(ops.select(data, season="DJF"))


def test_a_year_with_too_few_months_is_missing(field):
    data = field(lambda year, month, lat, lon: np.where(month <= year - 2000, np.nan, 250.0 + month))
    eleven = 250 + np.average(np.arange(2, 13), weights=DAYS[1:])
    assert ops.annual_mean(data).values[1:3, 0, 0] == pytest.approx([eleven, np.nan], nan_ok=True)


def test_anomaly_removes_the_baselines_cycle(field):
    data = field(lambda year, month, lat, lon: 250.0 + month**2 / 4 + (year - 2000) + lat / 10)
    anomaly = ops.anomaly(data, baseline="2000/2004")
    assert anomaly.values[:, 2, 1] == pytest.approx(np.repeat(np.arange(10) - 2, 12))
    assert ops.convert(anomaly, to="degC").values == pytest.approx(anomaly.values)


def test_a_box_across_greenwich(field):
    data = field(lambda y, m, lat, lon: 250 + lon / 10 + lat / 15)
    for lon in ([-40, 40], [320, 40]):
        box = ops.select(data, region={"lat": [0, 30], "lon": lon})
        assert ops.area_mean(box).values == pytest.approx(250 + (3 + 33) / 2 + 1)


def test_arithmetic_converts_units(field):
    kelvin = field(lambda *_: 280.0)
    celsius = field(lambda *_: 5.0, variable="tos", units="degC", calendar="360_day")
    difference = ops.subtract(kelvin, other=celsius)
    assert ops.convert(difference, to="degC").values == pytest.approx(1.85)
    assert ops.add(celsius, other=difference).values == pytest.approx(6.85)
    assert ops.add(celsius, amount="2 K").values == pytest.approx(7)
    percent = ops.convert(ops.divide(difference, other=kelvin), to="%")
    assert percent.values == pytest.approx(185 / 280)
    assert percent.attrs["long_name"].startswith("ratio of ")
    rain = field(lambda *_: 1 / 86400, variable="pr", units="kg m-2 s-1")
    assert ops.convert(ops.multiply(rain, amount="30 day"), to="mm").values == pytest.approx(30)
    assert ops.add(rain, other=rain.assign_attrs(long_name="snow")).attrs["long_name"].endswith(" plus snow")
    with pytest.raises(Declined, match="cannot be converted"):
        ops.add(kelvin, other=rain)
    with pytest.raises(Declined, match="anomaly"):
        ops.subtract(difference, other=kelvin)


def test_nothing_is_dropped_to_make_items_fit(field):
    data = field(lambda *_: 280.0)
    with pytest.raises(Declined, match="periods differ"):
        ops.subtract(data, other=field(lambda *_: 280.0, years=(2001, 2010)))
    with pytest.raises(Declined, match="differ"):
        ops.subtract(data, other=field(lambda *_: 280.0, lon=np.arange(30.5, 360, 60)))
    rounded = field(lambda *_: 279.0, lat=np.arange(-75, 90, 30) + 1e-6)
    assert ops.subtract(data, other=rounded).values == pytest.approx(np.ones(data.shape))


def test_trend_ignores_the_seasonal_cycle(field):
    data = field(lambda year, month, lat, lon: 250 + 3 * month + lat / 750 * (year - 2000 + (month - 0.5) / 12))
    trend = ops.trend(data)
    assert trend.attrs["units"] == "K/decade"
    assert trend.values[:, 0] == pytest.approx(np.arange(-75, 90, 30) / 75)


def test_trend_interval_is_ordinary_without_persistence(field):
    values = 250 + 0.03 * np.arange(10) + np.array([1, -1, 2, -1, 0, 1, -2, 1, -1, 1])
    trend = ops.trend(ops.annual_mean(ops.area_mean(field(lambda year, *_: values[year - 2000]))))
    fit = stats.linregress(np.arange(10) / 10, values)
    assert float(trend["high"]) == pytest.approx(fit.slope + stats.t.ppf(0.975, 8) * fit.stderr)
    assert float(trend["p"]) == pytest.approx(fit.pvalue)


@pytest.mark.parametrize("persistence", [0, 0.3, 0.6])
def test_trend_interval_covers_the_truth(tmp_path, persistence):
    yearly = ops.annual_mean(ops.area_mean(item(tmp_path, lambda *_: 280.0, years=(1955, 2014))))
    noise = np.random.default_rng(1).normal(size=(80, 3000))
    for step in range(1, 80):
        noise[step] += persistence * noise[step - 1]
    series = yearly + xr.DataArray(noise[20:] + 0.02 * np.arange(60)[:, None], dims=("time", "trial"))
    trend = ops.trend(series.assign_attrs(yearly.attrs))
    # Ordinary least squares covers 67% at a persistence of 0.6.
    assert 0.91 < float(((trend["low"] < 0.2) & (trend["high"] > 0.2)).mean()) < 0.97


def test_each_model_counts_once(field):
    runs = {("A", "r1"): 280.0, ("A", "r2"): 282.0, ("A", "r3"): 284.0, ("B", "r1"): 290.0, ("C", "r1"): 292.0}
    value = Value([Item({"dataset": d, "member": m}, field(lambda *_, v=v: v)) for (d, m), v in runs.items()])
    (mean,) = value.reduce(ops.ensemble_mean, over="dataset", confidence=0.95)
    models = [282, 290, 292]
    assert (mean.keys, int(mean.data["n"])) == ({}, 3)
    assert mean.data.values == pytest.approx(288)
    assert mean.data["low"].values == pytest.approx(stats.t.interval(0.95, 2, 288, stats.sem(models))[0])
    for statistic, expected in {"median": 290, "std": np.std(models, ddof=1), "min": 282, "max": 292}.items():
        (result,) = value.reduce(ops.ensemble_statistic, over="dataset", statistic=statistic)
        assert result.data.values == pytest.approx(expected)
