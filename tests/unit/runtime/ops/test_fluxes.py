import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made

GRID = {"lat": np.arange(-75.0, 90, 30), "lon": np.arange(45.0, 360, 90)}


def field(values, **options):
    return made(np.broadcast_to(values, (6, 4)), frequency="", **options, **GRID)


@pytest.mark.parametrize(
    ("quantity", "expected"),
    [("rtnt", 2), ("swcre", -45), ("lwcre", 28), ("netcre", -17), ("albedo", 0.125), ("planetary_albedo", 100 / 342)],
)
def test_radiation_is_positive_downward(quantity, expected):
    fluxes = {"rlut": 240, "rsds": 200, "rsutcs": 55, "rsdt": 342, "rsus": 25, "rlutcs": 268, "rsut": 100}
    items = [field(flux, units="W m-2").assign_attrs(variable=v, long_name="any label") for v, flux in fluxes.items()]
    assert ops.radiation(items, quantity=quantity).values == pytest.approx(expected)
    with pytest.raises(Declined, match="needs the variables"):
        ops.radiation(items[:2], quantity=quantity)
