import json
from pathlib import Path

import numpy as np
import pyproj
import pytest
import xarray as xr
from cf_units import Unit

from earthmake.runtime.core import masks
from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.io import store
from support.result_files import KINDS, climate, of_datasets


def opened(*arrays):
    store.write({"value.nc": of_datasets(*arrays)}, [])
    return xr.load_dataset("value.nc", decode_times=xr.coders.CFDatetimeCoder(use_cftime=True))


def with_mask_as_text(data):
    """A job has the record of a mean's cells as an object. A file has it as text, and only on the numbers."""
    data = data.copy()
    for coordinate in data.coords.values():
        coordinate.attrs.pop(masks.RECORD, None)
    return data.assign_attrs({masks.RECORD: str(data.attrs.get(masks.RECORD))})


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_item_comes_back_as_it_was(kind):
    value = of_datasets(*KINDS[kind]())
    store.write({"value.nc": value}, [])
    for was, now in zip(value, store.read(["value.nc"])[0], strict=True):
        assert now.keys == was.keys
        xr.testing.assert_identical(with_mask_as_text(now.data), with_mask_as_text(was.data.rename(None)))
        assert all(now.data[name].dtype == each.dtype for name, each in was.data.coords.items() if each.dtype != object)


def test_xarray_shows_a_variable_for_each_item_on_shared_coordinates():
    file = opened(climate(), climate() + 1)
    assert list(file.data_vars)[:2] == ["tas_Model_0", "tas_Model_1"]
    assert file["tas_Model_1"].dims == file["tas_Model_0"].dims == ("time", "lat", "lon")
    assert file["tas_Model_1"].attrs["dataset"] == "Model-1"
    assert np.allclose(file["tas_Model_1"] - file["tas_Model_0"], 1)
    assert file["lat_bnds"].values[0].tolist() == [-90, -60]
    assert [stamp.strftime("%F") for stamp in file["time_bnds"].values[1]] == ["2000-02-01", "2000-03-01"]


def test_an_interval_is_in_the_units_of_its_trend_as_udunits_spells_them():
    file = opened(*KINDS["trends"]()[:1])
    assert "tas_low" in file["tas"].attrs["ancillary_variables"].split()
    assert Unit(file["tas"].units) == Unit(file["tas_low"].units) == Unit("0.1 K year-1")


def test_a_sverdrup_is_no_sievert():
    assert Unit(opened(xr.DataArray(17.0, attrs={"units": "Sv"}))["value"].units).convert(1, "m3 s-1") == 1e6


def test_labels_that_give_one_name_stay_apart():
    labels = ["a-b", "a.b", "A B", "北京", "lat"]
    store.write({"value.nc": Value([Item({"variable": each}, climate()[0] * n) for n, each in enumerate(labels)])}, [])
    read = store.read(["value.nc"])[0]
    assert read.labels("variable") == labels
    assert [float((item.data / climate()[0]).mean()) for item in read] == pytest.approx([0, 1, 2, 3, 4])


@pytest.mark.parametrize(
    ("kind", "parallels", "centre", "proj"),
    [
        (1, (30, 60), (20, 50), "+proj=lcc +lat_1=30 +lat_2=60"),
        (1, (-35, -35), (20, -40), "+proj=lcc +lat_1=-35 +lat_2=-35"),
        (2, (70, 0), (100, 80), "+proj=stere +lat_0=90 +lat_ts=70"),
        (2, (-70, 0), (100, -80), "+proj=stere +lat_0=-90 +lat_ts=-70"),
        (3, (15, 0), (179.9, 10), "+proj=merc +lat_ts=15"),
    ],
)
def test_proj_finds_the_cells_from_the_grid_mapping(kind, parallels, centre, proj):
    projection = pyproj.Proj(f"{proj} +lon_0=10 +R=6370000")
    x, y = projection(*centre)
    lon, lat = projection(*np.meshgrid(x + 2e4 * np.arange(4), y + 2e4 * np.arange(3)), inverse=True)
    run = {"MAP_PROJ": kind, "TRUELAT1": parallels[0], "TRUELAT2": parallels[1], "STAND_LON": 10.0}
    attrs = {"units": "1", "projection": json.dumps(run | {"MOAD_CEN_LAT": centre[1]})}
    file = opened(xr.DataArray(lat, {"lat": (("y", "x"), lat), "lon": (("y", "x"), lon)}, ("y", "x"), attrs=attrs))
    mapped = pyproj.Proj(pyproj.CRS.from_cf(file[file["value"].grid_mapping].attrs))
    assert np.allclose(mapped(*np.meshgrid(file["x"], file["y"]), inverse=True), (lon, lat), rtol=0, atol=1e-6)


@pytest.mark.parametrize(("kind", "count"), [("calendars", 2), ("grids", 2), ("maps of trends", 0)])
def test_items_get_files_of_their_own_only_where_their_axes_differ(kind, count):
    store.write_for_others(Path("fields.nc"), of_datasets(*KINDS[kind]()))
    files = sorted(Path().glob("fields.items/*.nc"))
    assert [store.read([file])[0].labels("dataset") for file in files] == [["Model-0"], ["Model-1"]][:count]
