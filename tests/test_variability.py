"""Regressions, composites, EOFs, wavelets and extremes, on planted signals and in seeded simulations."""

from datetime import timedelta

import cftime
import numpy as np
import pytest
import xarray as xr

from earthmake.runtime.core import notes, timeaxis
from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made, red_noise


def yearly(values, **options):
    return made(values, frequency="yr", difference=True, **options)


def covers(result, truth):
    return float(((result["low"] <= truth) & (truth <= result["high"])).mean())


@pytest.mark.parametrize("lazy", [False, True])
def test_a_response_that_follows_the_index_peaks_at_a_positive_lag(lazy):
    index = np.random.default_rng(1).standard_normal(363)
    cycle = 50 * np.sin(np.arange(360) * np.pi / 6)
    rain = made((cycle - 2 * index[:-3])[:, None] * [1, -1], "mm/day", place=[0, 1])
    rain, nino = rain.chunk(time=50) if lazy else rain, made(index[3:] + cycle + 27, "degC")
    slopes = ops.regression(rain, index=nino, lag=[-3, 0, 3])
    np.testing.assert_allclose(slopes.sel(lag=3), [-2, 2])
    assert abs(slopes.sel(lag=-3)).max() < 0.3
    assert slopes.attrs["units"] == "(mm/day)/K" or slopes.attrs["units"] == "mm/day/K"
    np.testing.assert_allclose(ops.correlation(rain, index=nino, lag=3), [-1, 1])
    assert ops.regression(rain, index=ops.multiply(nino, amount="7"), lag=3, standardize=True)[1] == pytest.approx(
        2 * index.std(), rel=0.03
    )


def test_an_index_is_paired_by_date_and_not_by_position():
    index = np.random.default_rng(2).standard_normal(60)
    fit = ops.regression(yearly(3 * index[20:], start=1970), index=yearly(index[:50]))
    assert (fit.item(), fit["n"].item(), fit.attrs["period"]) == (pytest.approx(3), 30, "1970/1999")


def test_intervals_of_fits_to_an_index_cover_the_truth_in_red_noise():
    random, found = np.random.default_rng(3), []
    for _ in range(25):
        index, noise = red_noise(random, 120, 0.7), red_noise(random, (120, 40), 0.7)
        data, unrelated, x = (
            yearly(0.5 * index[:, None] + noise, run=range(40)),
            yearly(noise, run=range(40)),
            yearly(index),
        )
        events = ops.composite(unrelated, index=x, above="0.5 sigma")
        found.append(
            [
                covers(ops.regression(data, index=x), 0.5),
                covers(ops.correlation(data, index=x), 0.5 / np.sqrt(1.25)),
                float((ops.correlation(unrelated, index=x)["p"] > 0.05).mean()),
                covers(events, 0),
            ]
        )
    np.testing.assert_allclose(np.mean(found, 0), 0.95, atol=0.035)


def test_years_are_selected_counted_and_composited_by_a_condition():
    index = yearly([2, 0, -2, 0, 0, 1, 0, 0, np.nan, 0])
    data = made([10, 1, 1, 1, 1, 4, 1, 1, 99, 7], frequency="yr")
    assert timeaxis.years(ops.select_years(data, index=index, above="0.5 degC", lag=1)).tolist() == [1951, 1956]
    with pytest.raises(Declined, match="even time steps"):
        ops.running_mean(ops.select_years(data, index=index, below="0.5 K"), steps=3)
    assert ops.count_years(index, below="-1 sigma") == 1
    assert ops.composite(data, index=index, above="0.5 K") == pytest.approx(7 - 3)
    assert np.isnan(ops.composite(data, index=index, above="5 K"))
    with pytest.raises(Declined, match="cannot be converted"):
        ops.count_years(index, above="0.5")


def test_el_nino_types_go_by_the_larger_anomaly():
    nino3, nino4 = yearly([3, 0.4, -1, 0.2, 2.2, *[0] * 7]), yearly([1, 1.2, -0.5, 0.1, 0.1, *[0] * 7])
    for kind, years in {"eastern": [0, 4], "central": [1]}.items():
        assert np.flatnonzero(ops.el_nino_years(nino3, nino4=nino4, type=kind)).tolist() == years


@pytest.mark.parametrize("sign", [1, -1])
def test_eofs_are_weighted_by_area_and_have_their_strongest_centre_positive(sign):
    time, lat = np.arange(48)[:, None, None], np.array([0.0, 40, 80])
    tropical, polar = np.outer([1, 0, 0], [2, -1]), np.outer([0, 0, 1], [3, 2])
    first, second = (np.sqrt(2) * np.sin(time * np.pi / half) for half in (4, 6))
    data = made(sign * first * tropical + second * polar + 280, frequency="yr", lat=lat, lon=np.array([0.0, 10]))
    np.testing.assert_allclose(ops.eof(data), tropical, atol=0.03)
    np.testing.assert_allclose(ops.principal_component(data), sign * first.ravel(), atol=0.03)
    variances = data["area"].values[::2, 0] * [5, 13]
    np.testing.assert_allclose(ops.explained_variance(data, modes=2), 100 * variances / variances.sum())


def test_regressing_out_one_index_leaves_the_pattern_of_the_other():
    time = np.arange(48)[:, None, None]
    east, centre = np.outer([1, 1], [0, 1, 3]), np.outer([1, 1], [1, 0.5, 0])
    one, two = np.sin(time * np.pi / 4), np.sqrt(2) * np.sin(time * np.pi / 6)
    data = yearly(one * east + two * centre, lat=np.array([-2.0, 2]), lon=np.array([180.0, 220, 260]))
    np.testing.assert_allclose(ops.eof(ops.regress_out(data, index=yearly(one.ravel()))), centre, atol=0.02)


def test_the_wavelet_finds_a_planted_period_and_when_it_is_there():
    years = np.arange(960) / 12
    wave = np.sin(2 * np.pi * years / 4) * (years < 40) + 5 * np.cos(2 * np.pi * years)
    series = made(wave + 0.3 * np.random.default_rng(4).standard_normal(960))
    peak = ops.spectral_peak(ops.wavelet_spectrum(series))
    assert (peak.item(), peak.attrs["units"]) == (pytest.approx(4, rel=0.03), "year")
    assert peak["p"] < 0.001
    p = ops.wavelet_power(series)["p"].sel(period=4, method="nearest")
    assert p[240] < 0.01 < p[720]
    with pytest.raises(Declined, match="no gaps"):
        ops.wavelet_spectrum(series.where(np.arange(960) != 100))


def test_red_noise_passes_the_wavelet_threshold_about_one_time_in_twenty():
    spectra = [ops.wavelet_spectrum(yearly(run)) for run in red_noise(np.random.default_rng(5), (200, 80), 0.6).T]
    assert 0.02 < np.mean([(each > each["red_noise_limit"]).mean() for each in spectra]) < 0.08


def daily(values, units, variable):
    stamps = [cftime.Datetime360Day(2000, 1, 1, 12) + timedelta(days=day) for day in range(len(values))]
    coords = {"time": stamps, "days": ("time", np.ones(len(values)))}
    return xr.DataArray(
        values, dims="time", coords=coords, attrs={"units": units, "frequency": "day", "variable": variable}
    )


@pytest.mark.slow
def test_indices_of_extremes_have_planted_values_and_a_year_with_a_missing_day_has_none():
    notes.start()
    rain = np.full(4 * 360 + 20, 2.0)
    rain[10:25], rain[100:103], rain[400] = 0.5, 30, np.nan
    pr = daily(rain / 86400, "kg m-2 s-1", "pr").drop_isel(time=800)
    for name, first, last in (("CDD", 15, 0), ("Rx5day", 94, 10), ("Rx1day", 30, 2), ("R20mm", 3, 0)):
        np.testing.assert_allclose(ops.extreme_index(pr, name=name), [first, np.nan, np.nan, last])
    heat = daily(np.where(np.arange(720) % 360 < 7, 309.15, 299.15), "K", "tasmax")
    np.testing.assert_allclose(ops.extreme_index(heat.chunk(time=100), name="TXx"), [36, 36])
    np.testing.assert_allclose(ops.extreme_index(heat, name="SU", threshold="35 degC"), [7, 7])
    with pytest.raises(Declined, match="defined on tasmin"):
        ops.extreme_index(heat, name="FD")


@pytest.mark.slow
def test_warm_days_are_a_tenth_of_the_baseline_and_all_days_of_a_hot_year():
    values = 290 + np.random.default_rng(6).standard_normal(11 * 360) + 10 * (np.arange(11 * 360) >= 3600)
    days = ops.extreme_index(daily(values, "K", "tasmax"), name="TX90p", baseline="2000/2009")
    assert (float(days[:10].mean()), float(days[10])) == (pytest.approx(36, abs=3), 360)


def test_detrending_leaves_the_wave_and_a_running_mean_is_centred():
    months = np.arange(120)
    wave = np.cos((months - 59.5) * np.pi / 30)
    left = ops.detrend(made(20 + 0.1 * months + 4 * (months % 12 == 0) + wave, "degC"))
    np.testing.assert_allclose(left, wave, atol=0.05)
    np.testing.assert_allclose(ops.running_mean(made([0, 3, 9, 0]), steps=3), [np.nan, 4, 4, np.nan])


def test_red_noise_is_converted_with_its_spectrum():
    spectrum = ops.wavelet_spectrum(yearly(red_noise(np.random.default_rng(5), 60, 0.5), units="Pa"))
    converted = ops.convert(spectrum, to="hPa2")
    np.testing.assert_allclose(converted / converted["red_noise_limit"], spectrum / spectrum["red_noise_limit"])
