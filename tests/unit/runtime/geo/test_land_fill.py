import numpy as np
import pytest
import xarray as xr

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.geo.land_fill import INLAND, require_sea_only, without_land_fill, without_zero_fill

LAT, LON = np.arange(-87.5, 90, 5)[:, None], np.arange(2.5, 360, 5)
LAND = np.any([(abs(LAT - north) < 9) & (abs(LON - east) < 9) for north, east in INLAND], axis=0)
SEA = np.maximum(30 * np.cos(np.radians(LAT)) - 8 + np.sin(np.arange(12))[:, None, None], -1.8) + 0 * LON


def field(values, **attrs):
    coords = {"lat": LAT[:, 0], "lon": LON, "area": (("lat", "lon"), np.ones(LAND.shape))}
    return xr.DataArray(values, coords, ("month", "lat", "lon"), attrs={"units": "degC", **attrs})


@pytest.mark.parametrize("filler", [0, 1, 15, -40])
def test_a_filler_is_masked_and_water_under_ice_is_not(filler):
    masked = without_land_fill(field(np.where(LAND, filler, SEA)))
    assert (masked.isnull() == LAND).all()


def test_land_filled_with_the_freezing_point_is_masked_and_the_arctic_is_kept():
    masked = without_land_fill(field(np.where(LAND, -1.8, SEA)))
    assert masked.isnull().values[:, LAND].all()
    assert masked.sel(lat=slice(75, 90)).notnull().all()


def test_zeros_on_a_coast_far_from_any_continents_middle_are_masked():
    island = (abs(LAT + 20) < 6) & (abs(LON - 170) < 6)
    region = field(np.where(island, 0, SEA)).sel(lat=slice(-35, -5), lon=slice(155, 190))
    assert without_land_fill(region).isnull().sum() == 12 * island.sum()


@pytest.mark.parametrize("values", [SEA, 0 * SEA + 20, np.where(LAND, np.nan, SEA)], ids=["aqua", "uniform", "masked"])
def test_a_field_without_filler_is_left_alone(values):
    kept = without_land_fill(field(values))
    np.testing.assert_array_equal(kept, values)
    require_sea_only(kept)


def test_a_field_carried_across_the_continents_is_averaged_over_the_sea_only():
    gulf_stream = 5 * np.exp(-((LAT - 63) ** 2 + ((LON + 180) % 360 - 180) ** 2) / 200)
    carried = without_land_fill(field(SEA + gulf_stream))
    with pytest.raises(Declined, match="region: sea"):
        require_sea_only(carried)
    require_sea_only(carried.sel(lat=slice(-50, 45), lon=slice(180, 230)))  # the Pacific


def western_mediterranean(eastward_warming):
    lat, lon = np.arange(30.25, 46, 0.5), np.arange(-5.75, 16, 0.5)
    values = 30 - 0.3 * lat[:, None] + eastward_warming * lon + np.sin(np.arange(12))[:, None, None]
    coords = {"lat": lat, "lon": lon, "area": (("lat", "lon"), np.full(values.shape[1:], 2.5e9))}
    return xr.DataArray(values, coords, ("month", "lat", "lon"), attrs={"units": "degC"})


def test_a_regional_field_carried_over_land_is_averaged_at_sea_only():
    carried = without_land_fill(western_mediterranean(0.1))
    with pytest.raises(Declined, match="region: sea"):
        require_sea_only(carried)
    require_sea_only(carried.sel(lat=slice(37.5, 42), lon=slice(3.5, 8)))  # between Majorca and Sardinia


def test_a_regional_field_that_masks_land_or_is_idealised_passes():
    real = western_mediterranean(0.1)
    masked = real.where((real["lat"] > 36) & (real["lat"] < 42) & (real["lon"] > 0))
    for data in (masked, western_mediterranean(0)):
        assert "filled_over_land" not in without_land_fill(data).attrs


@pytest.mark.parametrize(("filler", "sea"), [(0, SEA), (1, SEA), (0, 0 * SEA + 20), (-1.8, 0 * SEA + 20)])
def test_a_cold_filler_is_masked_on_a_planet_with_other_continents(filler, sea):
    land = (abs(LAT) < 60) & (LON < 110)
    assert (without_land_fill(field(np.where(land, filler, sea))).isnull() == land).all()


@pytest.mark.parametrize(("name", "masked"), [("sos", True), ("mrsos", True), ("snw", False)])
def test_zeros_are_masked_in_salinity_and_soil_moisture_and_kept_in_snow(name, masked):
    found = without_zero_fill(field(np.where(LAND, 0, 30 + SEA), units="1"), name)
    assert (found.isnull() == (LAND & masked)).all()
