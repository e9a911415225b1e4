import numpy as np
import pytest

from earthmake.runtime.core.grids import EARTH_RADIUS, rectilinear_areas
from earthmake.runtime.geo.voronoi import voronoi_areas


def listed(lat, lon, step):
    """The centres of a regular grid as a list, and the true areas of its cells."""
    lons, lats = np.meshgrid(lon, lat)
    areas = rectilinear_areas(lat - step / 2, lat + step / 2, lon - step / 2, lon + step / 2)
    return lats.ravel(), lons.ravel(), areas.ravel()


@pytest.mark.parametrize(
    ("lat", "lon", "step"),
    [
        (np.arange(-85.0, 90, 10), np.arange(5.0, 360, 10), 10),
        (np.arange(31.0, 70, 2), np.arange(-19.0, 40, 2), 2),
        (np.arange(48.0, 48.2, 0.01), np.arange(11.0, 11.2, 0.01), 0.01),
    ],
    ids=["globe", "region", "city"],
)
def test_a_regular_grid_written_as_a_list_has_its_true_areas(lat, lon, step):
    lats, lons, true = listed(lat, lon, step)
    areas = voronoi_areas(lats, lons)
    assert areas.sum() == pytest.approx(true.sum(), rel=0.01)
    assert np.average(lats**2, weights=areas) == pytest.approx(np.average(lats**2, weights=true), rel=0.01)


def test_the_coast_of_an_ocean_mesh_does_not_get_the_continent():
    lats, lons, true = listed(np.arange(-87.5, 90, 5), np.arange(2.5, 360, 5), 5)
    sea = ~((abs(lats) < 40) & (lons > 20) & (lons < 120))
    assert voronoi_areas(lats[sea], lons[sea]).sum() == pytest.approx(true[sea].sum(), rel=0.02)


def test_a_refined_mesh_gives_each_hemisphere_half():
    turn = np.arange(3000)
    lat, lon = np.degrees(np.arcsin(1 - (2 * turn + 1) / 3000)), turn * 137.50776 % 360
    coarse_lat = np.degrees(np.arcsin(1 - (2 * turn[:600] + 1) / 600))
    lats = np.append(lat[lat > 0], coarse_lat[coarse_lat < 0])
    areas = voronoi_areas(lats, np.append(lon[lat > 0], lon[:600][coarse_lat < 0]))
    assert areas[lats > 0].sum() == pytest.approx(2 * np.pi * EARTH_RADIUS**2, rel=0.05)  # by count it is 1.67 times
    assert areas.sum() == pytest.approx(4 * np.pi * EARTH_RADIUS**2, rel=0.01)


@pytest.mark.parametrize(("lat", "lon"), [([10, 20, 30], [0, 5, 0]), ([0, 10, 20, 30, 40], [5] * 5)])
def test_points_that_span_no_area_have_none(lat, lon):
    assert voronoi_areas(np.array(lat, float), np.array(lon, float)) is None
