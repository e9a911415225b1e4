import numpy as np
import pytest
import xarray as xr

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of
from support import ops
from support.geo import shapes  # noqa: F401
from support.records import record


def on_rows(south, north, step=2, lon=(0, 360)):
    grid = {"lat": np.arange(south, north + 0.1, step), "lon": np.arange(lon[0], lon[1], step)}
    return record(lambda *_: 280.0, (2000, 2000), "yr", **grid)


def test_a_box_across_greenwich(field):
    data = field(lambda t, lat, lon: 250 + lon / 10 + lat / 15)
    for lon in ([-40, 40], [320, 40]):
        box = ops.select(data, region={"lat": [0, 30], "lon": lon})
        assert ops.area_mean(box).values == pytest.approx(250 + (3 + 33) / 2 + 1)


@pytest.mark.parametrize("step", ["mon", 24, 12])
def test_a_year_that_the_record_begins_in_can_be_selected_and_is_missing_in_part(field, step):
    whole = field(lambda t, *_: 280.0 + t.month, (2004, 2006), step, lat=[26], lon=[300])
    since = ops.select(ops.select(whole, period="2004-04/"), period="2004/2006")
    assert (since["time"].values == whole["time"].values).all()
    assert (str(kind_of(since).period), since.attrs["gaps"]) == ("2004/2006", "2004-01/2004-03")
    assert ops.annual_mean(since).values == pytest.approx(ops.annual_mean(whole).values)


def test_a_period_beyond_the_records_years_or_inside_a_gap_is_declined():
    data = record(lambda *_: 280.0, gaps="2003/2004")
    with pytest.raises(Declined, match="The data cover 2000/2009, not 1999/2009"):
        ops.select(data, period="1999/2009")
    with pytest.raises(Declined, match="gap in 2003/2003"):
        ops.select(data, period="2003")
    with pytest.raises(Declined, match="gap in 2003/2004"):
        ops.select(data, period="2000/2009", allow_gaps=False)


@pytest.mark.parametrize(
    ("grid", "region", "place"),
    [
        (on_rows(-88, 88), "global", "global"),
        (on_rows(-20, 20, 10), "tropics", "tropics"),
        (on_rows(-4, 4, lon=(190, 241)), "nino34", "Niño 3.4"),
        (on_rows(88, 89, 1, lon=(0, 2)), "north_pole", "North Pole: 87.5°N to 89.5°N, 0.5°W to 1.5°E"),
        (on_rows(-29, 29, lon=(101, 290)), {"lat": [0, 10]}, "0°N to 10°N, 100°E to 70°W"),
        (on_rows(-88, 88), {"lat": [30, 60], "lon": [0, 40]}, "30°N to 60°N, 0°E to 40°E"),
    ],
)
def test_a_region_that_the_grid_covers_names_the_result(grid, region, place):
    assert kind_of(ops.area_mean(ops.select(grid, region=region))).place == place


@pytest.mark.parametrize(
    ("grid", "region"),
    [
        (on_rows(-19, 89), "global"),
        (on_rows(-59, 59), "global"),
        (on_rows(-88, 88, lon=(0, 270)), "global"),
        (on_rows(1, 59), "northern_hemisphere"),
        (on_rows(-9, 23), "tropics"),
        (on_rows(41, 59), {"lat": [30, 60]}),
    ],
)
def test_a_region_that_the_grid_does_not_cover_is_declined_from_the_header(grid, region):
    with pytest.raises(Declined, match="too little of the region"):
        ops.select.check(kind_of(grid), region=region)


@pytest.mark.usefixtures("shapes")
def test_an_outline_is_judged_by_its_own_area_and_not_by_its_box():
    assert kind_of(ops.select(on_rows(-35, 37, lon=(-18, 53)), region="africa")).region == "Africa"
    with pytest.raises(Declined, match="too little of the region africa"):
        ops.select(on_rows(-35, 15, lon=(-26, 59)), region="africa")


def test_a_corner_that_a_turned_grid_leaves_out_is_not_covered():
    row, column = np.meshgrid(np.arange(-10.0, 11), np.arange(-10.0, 11), indexing="ij")
    places = {"lat": (("y", "x"), row + column), "lon": (("y", "x"), 100 + row - column)}
    diamond = xr.DataArray(np.ones(row.shape), places | {"area": (("y", "x"), np.full(row.shape, 2.5e10))}, ("y", "x"))
    diamond.attrs["units"] = "K"
    assert float(ops.area_mean(ops.select(diamond, region={"lat": [-5, 5], "lon": [95, 105]}))) == pytest.approx(1)
    with pytest.raises(Declined, match="too little"):
        ops.select(diamond, region={"lat": [5, 18], "lon": [105, 118]})


def test_no_region_is_selected_once_the_latitudes_are_gone():
    with pytest.raises(Declined, match="no latitudes"):
        ops.select(ops.meridional_mean(record(lambda *_: 280.0)), region={"lon": [0, 180]})
