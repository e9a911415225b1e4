import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.geo import outlines, regions
from earthmake.runtime.geo.cutting import by_centre
from earthmake.runtime.io.readers import netcdf
from support import ops
from support.fields import item
from support.geo import shapes  # noqa: F401

ONE_YEAR = {"years": (2000, 2000)}
COARSE = {"lat": np.arange(-85, 90, 10), "lon": np.arange(5, 360, 10), **ONE_YEAR}
with_shapes = pytest.mark.usefixtures("shapes")


def coded(year, month, lat, lon):
    return 250 + lat / 10 + lon % 360 / 1000


@pytest.fixture(scope="module")
def globe(tmp_path_factory):
    grid = {"lat": np.arange(-89.5, 90), "lon": np.arange(0.5, 360), **ONE_YEAR}
    return item(tmp_path_factory.mktemp("globe"), coded, **grid).isel(time=[0])


def million_km2(data):
    return float(data["area"].sum()) / 1e12


def holds(data, lat, lon):
    near = (abs(data["lat"] - lat) < 0.51) & (abs((data["lon"] - lon + 180) % 360 - 180) < 0.51)
    return bool(data.where(near).notnull().any())


@with_shapes
@pytest.mark.parametrize(
    ("region", "area", "inside", "outside"),
    [  # areas from the Encyclopaedia Britannica and NOAA's ETOPO1 volumes of the oceans
        ("land", 148.9, (23, 10), (0, -30)),
        ("sea", 361.9, (0, -179.5), (-85, 0)),
        ("africa", 30.4, (-20, 46.5), (24, 45)),
        ("europe", 10.2, (55.5, 37.5), (60, 100)),
        ("asia", 44.6, (67, -178), (55.5, 37.5)),
        ("North America", 24.2, (72, -40), (4, -74)),
        ("south_america", 17.8, (4, -53), (20, -100)),
        ("north_atlantic", 41.5, (28, -60), (35, 18)),
        ("pacific", 168.7, (15, 135), (15, -75)),
        ("indian_ocean", 70.6, (15, 88), (-30, 0)),
        ("southern_ocean", 22.0, (-65, 0), (-75, 90)),
    ],
)
def test_continents_and_basins_have_their_published_areas(globe, region, area, inside, outside):
    cells = ops.select(globe, region=region)
    assert million_km2(cells) == pytest.approx(area, rel=0.06)
    assert holds(cells, *inside) and not holds(cells, *outside)


@with_shapes
def test_the_ar6_regions_cover_the_globe_once(globe):
    coarse = globe.isel(lat=slice(1, None, 4), lon=slice(1, None, 4))
    acronyms = {entry["ar6"] for entry in regions.named().values() if "ar6" in entry}
    total = sum(million_km2(by_centre(coarse, regions.resolve(acronym))) for acronym in acronyms)
    assert len(acronyms) == 58 and total == pytest.approx(million_km2(coarse), rel=1e-3)


@with_shapes
def test_every_named_outline_exists():
    names = {name for key in regions.named() for own, _ in regions.resolve(key).parts for name in own}
    assert all(outlines.shipped(name) for name in names)


@with_shapes
def test_a_region_divides_into_land_and_sea(globe):
    whole, land, sea = (
        ops.select(globe, region=region) for region in ("NEU", "Northern Europe", {"name": "NEU", "surface": "sea"})
    )
    assert million_km2(land) + million_km2(sea) == pytest.approx(million_km2(whole))
    assert holds(land, 61, 15) and not holds(land, 56, 3) and holds(sea, 56, 3)


@with_shapes
def test_a_basin_and_a_point_on_an_ocean_models_own_grid(shared):
    sst = netcdf.load([str(next(shared.glob("cmip6-grids/**/tos_*CESM2-FV2*")))], False, "tos")
    assert million_km2(ops.select(sst, region="north_atlantic")) == pytest.approx(41.5, rel=0.06)
    cell = ops.select(sst, region={"lat": 0, "lon": -140})
    assert cell.size == 1 and abs(cell["lat"].item()) < 0.3 and abs(cell["lon"].item() - 220) < 0.6


def test_a_selection_without_data_is_an_error(tmp_path):
    sea = item(tmp_path, lambda year, month, lat, lon: np.where(lat > 0, np.nan, 290.0), lazy=True, **COARSE)
    with pytest.raises(Declined, match="hold no data"):
        ops.select(sea, region={"lat": 23, "lon": 10})


@pytest.mark.parametrize("lon", [np.arange(5, 360, 10), np.arange(-175, 180, 10)])
def test_a_point_is_the_cell_that_holds_it(tmp_path, lon):
    data = item(tmp_path, coded, **COARSE | {"lon": lon})
    mean = ops.area_mean(ops.select(data, region={"lat": 41, "lon": -0.1}))
    assert mean[0].item() == pytest.approx(coded(0, 0, 45, 355))
    with pytest.raises(Declined, match="cover too little"):
        ops.select(ops.select(data, region="tropics"), region={"lat": 41, "lon": 0})
