import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made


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


def test_an_eof_of_a_mostly_incomplete_field_is_declined():
    values = np.random.default_rng(0).standard_normal((40, 4, 4))
    values[0, :3] = np.nan
    with pytest.raises(Declined, match="25% of the area"):
        ops.eof(made(values, frequency="yr", lat=[-3, -1, 1, 3], lon=[0, 2, 4, 6]))
