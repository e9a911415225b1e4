import numpy as np
import pytest
import xarray as xr

from support import ops
from support.ocean import made

R = 6.371e6


def ocean(values, units, level=(5.0, 20, 45, 80)):
    axes = {"lat": np.array([38.0, 40, 42]), "lon": np.array([200.0, 202, 204])}
    if level:
        axes = {"level": np.array(level), **axes}
    t, *rest = np.meshgrid(np.arange(6.0), *axes.values(), indexing="ij")
    bounds = {"bounds": np.array([0, 10, 30, 60, 100.0])} if len(level) == 4 else {}
    return made(np.broadcast_to(values(t, *rest), t.shape), units, **axes, **bounds)


@pytest.mark.parametrize("lazy", [False, True])
def test_each_term_of_the_heat_budget_has_its_planted_size_and_sign(lazy):
    month, degree = 365.2422 * 86400 / 12, R * np.pi / 180
    temperature = ocean(lambda t, z, lat, lon: 300 + 0.3 * t - 0.05 * z + 0.2 * lat - 0.1 * lon, "K")
    budget = ops.heat_budget(
        temperature.chunk(level=1, time=2) if lazy else temperature,
        u=ocean(lambda t, z, lat, lon: np.where(z < 10, 0.5, 0), "m s-1"),
        v=ocean(lambda *_: 2.0, "cm s-1"),
        w=ocean(lambda t, z, lat, lon: 1e-7 * z, "m s-1", level=(10.0, 30, 60)),
        flux=ocean(lambda *_: 100.0, "W m-2", level=()),
    )
    terms = [
        100 / (1025 * 3991.868 * 50) * month,
        0.5 / 5 * 0.1 / (degree * np.cos(np.radians(40))) * month,
        -0.02 * 0.2 / degree * month,
        -0.05 * 1e-7 * (5 * 10 + 20 * 20 + 45 * 20) / 50 * month,
    ]
    np.testing.assert_allclose(budget.sel(lat=40, lon=202)[2], [0.3, *terms, 0.3 - sum(terms)], rtol=1e-4)
    assert budget.attrs["units"] == "K/month"


def test_diverging_currents_lift_cold_water():
    degree = R * np.pi / 180 * np.cos(np.radians(40))
    inputs = {
        "u": ocean(lambda t, z, lat, lon: 1e-7 * lon * degree, "m s-1"),
        "v": ocean(lambda *_: 0.0, "m s-1"),
        "flux": ocean(lambda *_: 0.0, "W m-2", level=()),
    }
    temperature = ocean(lambda t, z, lat, lon: 25 - 0.05 * z, "degC")
    given = ops.heat_budget(temperature, **inputs, w=ocean(lambda t, z, lat, lon: 1e-7 * z, "m s-1"))
    xr.testing.assert_allclose(ops.heat_budget(temperature, **inputs).sel(lat=40), given.sel(lat=40), atol=1e-9)
    assert given.sel(term="vertical advection").max() < -0.3
