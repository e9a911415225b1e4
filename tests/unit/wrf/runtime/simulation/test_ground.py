"""Changes to the ground of a generated met_em file: a row of sea, then rows of land."""

from pathlib import Path

import netCDF4
import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.wrf.runtime.simulation.ground import change_file

LAT, LON = np.mgrid[:13, :13].astype(float)
LAND = LAT > 0
WEST = {"lat": [-1, 20], "lon": [-1, 6.5]}


def changed(change, classification="MODIFIED_IGBP_MODIS_NOAH", shares=None):
    fractions = np.zeros((21, *LAT.shape))
    for number, share in (shares or {12: 0.5, 14: 0.1, 10: 0.4}).items():
        fractions[number - 1] = share * LAND
    fractions[16] = ~LAND
    fields = {"XLAT_M": LAT, "XLONG_M": LON, "LANDMASK": LAND, "LANDUSEF": fractions}
    fields |= {"LU_INDEX": fractions.argmax(0) + 1, "HGT_M": 1000 * LAND, "VAR_SSO": 400 * LAND}
    fields |= {"SNOW": 30 * (LAT > 6), "SNOWH": 0.1 * (LAT > 6), "GREENFRAC": 0.8 * LAND, "LAI12M": 4 * LAND}
    with netCDF4.Dataset("met_em.nc", "w") as file:
        file.setncatts({"MMINLU": classification, "ISWATER": 17, "ISLAKE": 21, "ISICE": 15, "FLAG_SNOW": 1})
        for dim, size in {"Time": 1, "class": 21, "y": 13, "x": 13}.items():
            file.createDimension(dim, size)
        for name, values in fields.items():
            file.createVariable(name, "f4", ("Time", *("class", "y", "x")[-values.ndim :]))[0] = values
    change_file(Path("met_em.nc"), [{"box": None} | change])
    with netCDF4.Dataset("met_em.nc") as file:
        return {name: np.array(file[name][0]) for name in fields}


def test_cropland_turns_to_forest_in_a_region_and_the_fractions_still_add_up():
    after = changed({"field": "land_use", "from": "cropland", "to": "forest", "region": WEST})
    assert after["LU_INDEX"].tolist() == np.where(LAND, np.where(LON < 7, 5, 12), 17).tolist()
    assert after["LANDUSEF"][[4, 9, 11, 13], 1, 0] == pytest.approx([0.6, 0.4, 0, 0])
    assert after["LANDUSEF"].sum(axis=0) == pytest.approx(1)


def test_classes_follow_the_files_own_numbering_and_water_is_none_of_them():
    assert changed({"field": "land_use", "from": "cropland", "to": "urban"}, "USGS", {2: 1})["LU_INDEX"][1, 0] == 1
    with pytest.raises(Declined, match="no class of ice-free land"):
        changed({"field": "land_use", "from": None, "to": 17})


def test_terrain_fades_in_from_an_edge_and_the_sea_stays():
    after = changed({"field": "terrain", "how": "scale", "amount": 0.5, "box": WEST})
    assert after["HGT_M"][5, 2:8].tolist() == [500, 500, 625, 750, 875, 1000]
    assert after["VAR_SSO"][5, [0, 12]].tolist() == [100, 400]
    raised = changed({"field": "terrain", "how": "add", "amount": 400})
    assert raised["HGT_M"][:6, 0].tolist() == [0, 1100, 1200, 1300, 1400, 1400]


def test_snow_keeps_its_density_and_leaves_follow_the_green_fraction():
    after = changed({"field": "snow", "how": "add", "amount": 30})
    assert after["SNOW"][[0, 1, 12], 0].tolist() == [0, 30, 60]
    assert after["SNOWH"][[0, 1, 12], 0] == pytest.approx([0, 0.15, 0.2])
    after = changed({"field": "vegetation", "how": "scale", "amount": 2})
    assert (after["GREENFRAC"][1, 0], after["LAI12M"][1, 0]) == pytest.approx((1, 5))
