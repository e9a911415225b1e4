import numpy as np
import pytest

from support import ops
from support.ocean import made

BOUNDS = np.array([0.0, 100, 400, 900, 1100, 2000, 4000])
LEVELS = (BOUNDS[:-1] + BOUNDS[1:]) / 2


def test_zonal_meridional_and_layer_means_are_weighted():
    lat, lon = np.array([15.0, 45, 75]), np.array([0.0, 10, 50])
    data = made([[1, 2, 4], [np.nan, 2, 4], [9, 9, 9]], frequency="", lat=lat, lon=lon)
    widths, bands = np.array([10, 25, 40]), np.diff(np.sin(np.radians([0, 30, 60, 90])))
    np.testing.assert_allclose(ops.zonal_mean(data), [220 / 75, 210 / 65, 9])
    merged = (220 * bands[0] + 210 * bands[1] + 675 * bands[2]) / (widths.sum() * bands.sum() - 10 * bands[1])
    np.testing.assert_allclose(ops.zonal_mean(data, width=90), [merged])
    assert ops.meridional_mean(data)[0] == pytest.approx(np.average([1, 9], weights=bands[::2]))
    column = made([10, 4, 1, 0, 0, 0], frequency="", level=LEVELS, bounds=BOUNDS)
    assert ops.layer_mean(column, top="50 m", bottom="500 m") == pytest.approx((500 + 1200 + 100) / 450)
