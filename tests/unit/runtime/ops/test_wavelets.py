import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made, red_noise


def yearly(values, **options):
    return made(values, frequency="yr", difference=True, **options)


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


def test_red_noise_is_converted_with_its_spectrum():
    spectrum = ops.wavelet_spectrum(yearly(red_noise(np.random.default_rng(5), 60, 0.5), units="Pa"))
    converted = ops.convert(spectrum, to="hPa2")
    np.testing.assert_allclose(converted / converted["red_noise_limit"], spectrum / spectrum["red_noise_limit"])
