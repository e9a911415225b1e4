import numpy as np
import pytest

from earthmake.runtime.core.grids import EARTH_RADIUS
from earthmake.runtime.geo import cutting, regions
from earthmake.runtime.geo.areas import true_areas
from support.fields import item
from support.geo import shapes  # noqa: F401


@pytest.fixture
def coarse(tmp_path):
    grid = {"lat": np.arange(-85, 90, 10), "lon": np.arange(0, 360, 10), "years": (2000, 2000)}
    return item(tmp_path, lambda year, month, lat, lon: 280 + lat / 10, **grid)


def square_km(data, region):
    return float(true_areas(cutting.cut(data, regions.resolve(region), by_share=True, own_land=False)).sum()) / 1e6


@pytest.mark.usefixtures("shapes")
@pytest.mark.parametrize(
    ("name", "published"), [("Germany", 357_600), ("France", 551_700), ("Norway", 323_800), ("Russia", 17_098_000)]
)
def test_the_shares_of_a_country_add_up_to_its_area(coarse, name, published):
    assert square_km(coarse, name) == pytest.approx(published, rel=0.025)


def test_selecting_twice_does_not_square_the_shares(coarse):
    box = {"lat": [-2, 2], "lon": [-7, 8]}
    once = cutting.cut(coarse, regions.resolve(box), by_share=True, own_land=False)
    exact = (EARTH_RADIUS / 1e3) ** 2 * 2 * np.sin(np.radians(2)) * np.radians(15)
    assert square_km(once, box) == pytest.approx(exact)
