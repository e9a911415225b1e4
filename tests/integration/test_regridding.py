import subprocess
from pathlib import Path
from unittest import mock

import netCDF4
import numpy as np
import pytest

from earthmake.runtime.core import notes
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.geo import remapping
from earthmake.runtime.io.readers import netcdf
from support import ops
from support.fields import item, write_run
from support.geo import cdo  # noqa: F401
from support.quick import findings_of, pick

pytestmark = pytest.mark.usefixtures("cdo")
FINE = {"lat": np.arange(-87.5, 90, 5), "lon": np.arange(-177.5, 180, 5), "years": (2000, 2000)}


def wave(year, month, lat, lon):
    return 280 + month + 20 * np.cos(np.radians(lat)) * (1 + np.sin(np.radians(lon)))


def real(shared, pattern, variable, stored_as=""):
    return netcdf.load([str(next(shared.glob(f"cmip6-grids/**/{pattern}")))], False, variable, stored_as=stored_as)


def total(data):
    return (data.fillna(0) * data["area"]).sum([dim for dim in data.dims if dim != "time"]).values


@pytest.mark.parametrize("lazy", [False, True])
def test_a_coarse_cell_is_the_area_mean_of_its_fine_cells(tmp_path, lazy):
    fine = item(tmp_path, wave, lazy=lazy, **FINE)
    coarse = ops.regrid(fine, to="15 deg")
    blocks = {"lat": 3, "lon": 3}
    expected = (fine * fine["area"]).coarsen(blocks).sum().values / fine["area"].coarsen(blocks).sum().values
    assert (coarse.chunks is not None) == lazy
    np.testing.assert_allclose(coarse, expected, rtol=1e-9)


def test_each_method_returns_a_plane_and_leaves_the_rest_of_the_globe_missing(tmp_path):
    def plane(year, month, lat, lon):
        return 280 + 0.2 * lat + 0.1 * lon

    regional = item(tmp_path, plane, lat=np.arange(30, 61, 2), lon=np.arange(-20, 41, 2), years=(2000, 2000))
    globe = item(tmp_path, wave, **FINE)
    for method, error in (("bilinear", 1e-6), ("nearest", 0.31), ("distance", 0.31), ("conservative", 0.1)):
        result = ops.regrid(regional, like=globe, method=method).isel(time=0)
        lon = (result["lon"] + 180) % 360 - 180
        inside = (abs(result["lat"] - 45) < 15) & (abs(lon - 10) < 30)
        far = (abs(result["lat"] - 45) > 16) | (abs(lon - 10) > 33)
        assert np.isnan(result.values[far]).all(), method
        assert abs(result - plane(0, 0, result["lat"], lon)).values[inside].max() < error, method


def test_a_cell_needs_its_wet_fraction_under_each_time_steps_own_mask(tmp_path):
    def coast(year, month, lat, lon):  # of the three columns from 0 to 15 E, one is wet in January, then two
        return np.where((lon > 0) & (lon < np.where(month == 1, 10, 5)), np.nan, 290.0 + 0 * lat)

    sea = item(tmp_path, coast, **FINE)
    cell = {"lat": 7.5, "lon": 7.5}
    np.testing.assert_allclose(ops.regrid(sea, to="15 deg").sel(cell)[:2], [np.nan, 290])
    np.testing.assert_allclose(ops.regrid(sea, to="15 deg", coverage=0.3).sel(cell)[:2], [290, 290])
    np.testing.assert_allclose(total(ops.regrid(sea, to="15 deg", conserve="total")), total(sea), rtol=1e-9)


def test_sea_ice_area_is_conserved(shared):
    ice = real(shared, "sic_*.nc", "siconc")
    np.testing.assert_allclose(total(ops.regrid(ice, to="2.5 deg")), total(ice), rtol=0.005)
    # The trap: means over each cell's wet part, taken for the whole cell.
    assert total(ops.regrid(ice, to="2.5 deg", conserve="mean", coverage=0))[2] > 1.15 * total(ice)[2]


@pytest.mark.parametrize(("name", "variable"), [("tas_*ICON*", "tas"), ("tos_*CESM2-FV2*", "tos")])
def test_irregular_grids_agree_with_cdo_on_the_file_itself(shared, name, variable):
    Path("grid.txt").write_text("gridtype=lonlat\nxsize=36\nysize=18\nxfirst=5\nxinc=10\nyfirst=-85\nyinc=10\n")
    source = next(shared.glob(f"cmip6-grids/**/{name}"))
    subprocess.run(["cdo", "-s", "remapcon,grid.txt", source, "theirs.nc"], check=True, capture_output=True)
    with netCDF4.Dataset("theirs.nc") as file:
        theirs = file[variable][0].filled(np.nan)
    ours = ops.regrid(real(shared, name, variable), to="10 deg", coverage=0)
    np.testing.assert_allclose(ours.values.reshape(18, 36), theirs, atol=1e-3)


@pytest.mark.parametrize("model", ["IITM-ESM", "FGOALS-f3-L"])
def test_a_grid_without_corners_is_interpolated_with_a_warning_or_refused(shared, model):
    sst, said = real(shared, f"tos_*{model}*", "tos"), notes.start()
    result = ops.regrid(sst, to="5 deg")
    assert any(note.level == "warning" and "no cell corners" in note.text for note in said)
    assert ops.area_mean(result).item() == pytest.approx(ops.area_mean(sst).item(), abs=0.3)
    with pytest.raises(Declined, match="needs cell corners"):
        ops.regrid(sst, to="5 deg", method="conservative")


def test_no_column_is_lost_where_an_ocean_grid_repeats_itself(shared):
    sst = ops.regrid(real(shared, "tos_*CNRM-CM6-1*", "tos"), to="1 deg")
    assert sst.sel(lat=slice(-40, -30), lon=slice(60, 90)).notnull().all()


def test_nearest_leaves_no_holes_between_triangles(shared):
    assert ops.regrid(real(shared, "tas_*ICON*", "tas"), to="2 deg", method="nearest").notnull().all()


def test_weights_are_made_once_for_a_pair_of_grids(tmp_path):
    one, other = item(tmp_path, wave, **FINE), item(tmp_path, wave, years=(2000, 2000))
    with mock.patch.object(remapping.subprocess, "run", wraps=subprocess.run) as calls:
        for data in (one, one.where(one > 295), other):
            ops.regrid(data, to="10 deg")
    assert calls.call_count == 2


def test_a_plan_compares_models_on_the_grid_of_another(tmp_path):
    write_run(tmp_path / "data", lambda *place: wave(*place) + 1.5, dataset="A", **FINE)
    write_run(tmp_path / "data", wave, dataset="B", lat=np.arange(-85, 90, 10), lon=np.arange(5, 360, 10))
    plan = """
data: {a: {variable: tas, dataset: A}, b: {variable: tas, dataset: B}}
steps:
  reference: [from: b, time_mean]
  bias: [from: a, time_mean, regrid: {like: reference, match: []}, subtract: {other: reference, match: []}, area_mean]
findings: [bias]
"""
    assert pick(findings_of(plan, tmp_path / "data"), "bias")["value"] == pytest.approx(1.5, abs=0.03)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "either `to`"),
        ({"to": "7 deg"}, "divides 180"),
        ({"to": "100 km"}, "such as '2.5 deg'"),
        ({"to": "0.001 deg"}, "wider spacing"),
        ({"to": "5 deg", "method": "nearest", "conserve": "total"}, "cannot conserve"),
    ],
)
def test_what_makes_no_grid_is_declined(tmp_path, given, cause):
    with pytest.raises(Declined, match=cause):
        ops.regrid(item(tmp_path, wave, years=(2000, 2000)), **given)


def test_directions_and_reflectivity_are_regridded_on_their_own_scales(tmp_path):
    grid = {"lat": np.arange(-87.5, 90, 5), "lon": np.arange(2.5, 360, 5), "years": (2000, 2000)}
    wind = item(
        tmp_path, lambda y, m, lat, lon: np.where(lon % 10 < 5, 350, 20), variable="wdir", units="degree", **grid
    )
    echo = item(tmp_path, lambda y, m, lat, lon: np.where(lon % 10 < 5, -30, 40), variable="dbz", units="dBZ", **grid)
    np.testing.assert_allclose(ops.regrid(wind, to="10 deg"), 5, atol=1e-4)
    np.testing.assert_allclose(ops.regrid(echo, to="10 deg"), 40 - 10 * np.log10(2), atol=1e-4)


def test_a_current_along_a_turned_grid_is_not_regridded_as_eastward(shared):
    field = real(shared, "tos_*CNRM*", "tos")
    plain, current = (ops.regrid(field.assign_attrs(variable=name), to="5 deg") for name in ("tos", "uo"))
    tropical_pacific, arctic = {"lat": 2.5, "lon": 202.5}, {"lat": 82.5, "lon": 32.5}
    np.testing.assert_allclose(current.sel(tropical_pacific), plain.sel(tropical_pacific))
    assert plain.sel(arctic).notnull().all() and current.sel(arctic).isnull().all()
