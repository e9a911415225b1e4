import numpy as np
import pytest
import xarray as xr
from scipy import stats

from support import ops
from support.fields import item
from support.records import blank, record, said


def test_trend_ignores_the_seasonal_cycle(field):
    data = field(lambda t, lat, lon: 250 + 3 * t.month + lat / 750 * (t.year - 2000 + (t.month - 0.5) / 12))
    trend = ops.trend(data)
    assert trend.attrs["units"] == "K/decade"
    assert trend.values[:, 0] == pytest.approx(np.arange(-75, 90, 30) / 75)


def test_trend_interval_is_ordinary_without_persistence(field):
    values = 250 + 0.03 * np.arange(10) + np.array([1, -1, 2, -1, 0, 1, -2, 1, -1, 1])
    trend = ops.trend(ops.annual_mean(ops.area_mean(field(lambda t, *_: values[t.year - 2000]))))
    fit = stats.linregress(np.arange(10) / 10, values)
    assert float(trend["high"]) == pytest.approx(fit.slope + stats.t.ppf(0.975, 8) * fit.stderr)
    assert float(trend["p"]) == pytest.approx(fit.pvalue)


@pytest.mark.parametrize("persistence", [0, 0.3, 0.6])
def test_trend_interval_covers_the_truth(persistence):
    yearly = ops.area_mean(record(lambda *_: 280.0, (1955, 2014), "yr"))
    noise = np.random.default_rng(1).normal(size=(80, 3000))
    for step in range(1, 80):
        noise[step] += persistence * noise[step - 1]
    series = yearly + xr.DataArray(noise[20:] + 0.02 * np.arange(60)[:, None], dims=("time", "trial"))
    trend = ops.trend(series.assign_attrs(yearly.attrs))
    # Ordinary least squares covers 67% at a persistence of 0.6.
    assert 0.91 < float(((trend["low"] < 0.2) & (trend["high"] > 0.2)).mean()) < 0.97


def test_a_cell_has_a_trend_only_if_its_data_stand_for_the_period(field):
    def signal(t, lat, lon):
        late_start, scattered = (lat > 60) & (t.year < 1980), (lat < -60) & (t.year % 3 == 1)
        return blank(late_start | scattered, 0.02 * t.age)

    trend, warnings = said(lambda: ops.trend(field(signal, (1970, 1999), "yr")))
    assert trend.values[:, 0] == pytest.approx([0.2] * 5 + [np.nan], nan_ok=True)
    assert "coverage is 88.8%" in warnings


def test_the_rounding_of_an_estimate_is_no_trend():
    data = record(lambda t, *_: blank((t.month == 1) & (t.year >= 2000), 273 - 15 * np.cos(t.month / 2)), (1990, 2009))
    yearly = ops.annual_mean(ops.area_mean(data))
    for result in (ops.trend(yearly), ops.change(yearly, period="2000/2009", baseline="1990/1999")):
        assert float(result) == 0
        assert not result["p"] < 0.05


def test_sens_slope_ignores_an_outlier_and_is_that_of_scipy(tmp_path):
    values = 280 + 0.05 * np.arange(40) + np.random.default_rng(0).standard_normal(40).round(1)
    values[38] += 20
    series = ops.annual_mean(item(tmp_path, lambda year, month, lat, lon: values[year - 2000], years=(2000, 2039)))
    found = ops.trend(series, per="year", estimator="sen")[0, 0]
    expected = stats.theilslopes(series[:, 0, 0])
    assert [found, found["low"], found["high"]] == pytest.approx([expected.slope, *expected[2:]])
    assert found["p"] == pytest.approx(
        stats.kendalltau(np.arange(40), series[:, 0, 0], method="asymptotic")[1], rel=0.1
    )
