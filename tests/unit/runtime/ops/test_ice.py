import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made

GRID = {"lat": np.arange(-75.0, 90, 30), "lon": np.arange(45.0, 360, 90)}
TROPICS = np.broadcast_to((np.abs(GRID["lat"]) < 30)[:, None], (6, 4)) * 1.0  # half the area, a third of the cells


def field(values, **options):
    return made(np.broadcast_to(values, (6, 4)), frequency="", **options, **GRID)


def test_sea_ice_area_and_extent():
    cover, globe = field(np.where(TROPICS, 10, 60), units="%"), 510.06
    assert float(ops.sea_ice(cover, measure="area")) == pytest.approx(0.35 * globe, rel=1e-4)
    assert float(ops.sea_ice(cover, measure="extent")) == pytest.approx(0.5 * globe, rel=1e-4)
    with pytest.raises(Declined, match="no total"):
        ops.sea_ice(cover.assign_coords(area=cover["area"] * 1.023), measure="area")


def arctic(values):
    grid = {"lat": np.arange(70.5, 90), "lon": np.arange(5.0, 360, 10)}
    return made(np.broadcast_to(values, (2, 20, 36)).copy(), units="%", **grid)


@pytest.mark.parametrize("measure", ["area", "extent"])
def test_a_gap_at_the_pole_is_no_loss_of_ice_and_a_gap_elsewhere_gives_no_value(measure):
    cover = arctic(np.where(np.arange(20) > 4, 90, 0)[:, None])
    whole = ops.sea_ice(cover, measure=measure).values
    cover[0, 15:] = np.nan
    assert ops.sea_ice(cover, measure=measure).values == pytest.approx(whole)
    cover[1, :, :9] = np.nan
    assert ops.sea_ice(cover, measure=measure).isnull().values.tolist() == [False, True]


def test_a_yearly_mean_concentration_has_no_extent():
    with pytest.raises(Declined, match="before the mean"):
        ops.sea_ice(arctic(50).assign_attrs(frequency="yr"), measure="extent")
