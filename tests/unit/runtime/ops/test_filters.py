import numpy as np

from support import ops
from support.ocean import made


def test_detrending_leaves_the_wave_and_a_running_mean_is_centred():
    months = np.arange(120)
    wave = np.cos((months - 59.5) * np.pi / 30)
    left = ops.detrend(made(20 + 0.1 * months + 4 * (months % 12 == 0) + wave, "degC"))
    np.testing.assert_allclose(left, wave, atol=0.05)
    np.testing.assert_allclose(ops.running_mean(made([0, 3, 9, 0]), steps=3), [np.nan, 4, 4, np.nan])
