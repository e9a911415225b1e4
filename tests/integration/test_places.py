"""Countries, files of shapes, and cells that count by their share."""

import shutil
from pathlib import Path

import geopandas as gpd
import numpy as np
import pytest
import shapely
import xarray as xr

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.geo import outlines
from support.fields import write_run
from support.geo import shapes  # noqa: F401
from support.quick import answer, findings_of, pick

pytestmark = pytest.mark.usefixtures("shapes", "blank_figures")
COARSE = {"lat": np.arange(-85, 90, 10), "lon": np.arange(5, 360, 10), "years": (2000, 2000)}


def coded(year, month, lat, lon):
    return 250 + lat / 10 + lon % 360 / 10


def means(selections, *data):
    """The findings of a step for each selection, in one plan."""
    steps = [f"  {name}: [from: t, select: {{{text}}}, area_mean, time_mean]" for name, text in selections.items()]
    plan = "\n".join(["data: {t: {variable: tas}}", "steps:", *steps, f"findings: [{', '.join(selections)}]"])
    return findings_of(plan, *data)


def cordex(shared, domain):
    return next(shared.glob(f"cordex/**/tas_{domain}_*_mon_*.nc"))


def by_exactextract(file, outline):
    """The mean in °C by the share of each cell, in the rotated coordinates in which the grid is regular."""
    raster = pytest.importorskip("exactextract.raster")
    from exactextract import exact_extract
    from pyproj import CRS

    data = xr.load_dataset(file, decode_times=False)
    rotated = CRS.from_cf(data[data["tas"].attrs["grid_mapping"]].attrs)
    outline = outline.segmentize(0.05).set_crs(rotated.source_crs, allow_override=True).to_crs(rotated)
    x, y = data["rlon"].values.astype(float), data["rlat"].values.astype(float)
    half, values = (x[1] - x[0]) / 2, data["tas"].values.squeeze()[::-1].astype(float)
    edges = x[0] - half, y[0] - half, x[-1] + half, y[-1] + half
    weights = np.cos(np.radians(y[::-1]))[:, None] * np.ones_like(values)
    feature = {"type": "Feature", "properties": {}, "geometry": outline.union_all().__geo_interface__}
    field, weighting = (raster.NumPyRasterSource(array, *edges) for array in (values, weights))
    return exact_extract(field, feature, "weighted_mean", weights=weighting)[0]["properties"]["weighted_mean"] - 273.15


def test_shapes_in_each_format_give_the_known_answers(shared):
    shutil.copytree(shared / "shapes", "shapes")
    countries = gpd.read_file("shapes/naturalearth_lowres.zip")
    countries.to_crs("EPSG:3857").query("name == 'Germany'").to_file("shapes/mercator.shp")
    files = ["naturalearth_lowres.zip", "six_countries.geojson", "europe_epsg3035.gpkg", "mercator.shp"]
    selections = {f"file_{n}": f"region: {{file: shapes/{file}, feature: Germany}}" for n, file in enumerate(files)}
    selections |= {
        "wce": "region: {file: shapes/IPCC-WGI-reference-regions-v4.zip, feature: WCE}",
        "share": "region: {file: shapes/naturalearth_lowres.zip, feature: DEU}, cells: share",
        "france": "region: {file: shapes/naturalearth_lowres.zip, feature: FRA}, cells: share",
        "box": "region: {lat: [45, 55], lon: [0, 20]}, cells: share",
    }
    found = means(selections, file := cordex(shared, "EUR-11"))
    celsius = {row["name"]: row["value"] - 273.15 for row in found}
    assert [celsius[f"file_{n}"] for n in range(4)] == pytest.approx([2.46] * 4, abs=0.006)
    assert celsius["wce"] == pytest.approx(1.71, abs=0.006)
    for name, country in (("share", "Germany"), ("france", "France")):
        outline = countries[countries["name"] == country].geometry
        assert celsius[name] == pytest.approx(by_exactextract(file, outline), abs=0.001)
    assert celsius["box"] == pytest.approx(
        by_exactextract(file, gpd.GeoSeries([shapely.box(0, 45, 20, 55)])), abs=0.001
    )
    assert "far from its main part" in " ".join(pick(found, "france")["warnings"])

    (found,) = means({"germany": selections["file_0"]}, cordex(shared, "EUR-22"))
    assert found["value"] - 273.15 == pytest.approx(-4.88, abs=0.006)


def test_a_country_is_asked_for_by_name(shared):
    found = answer("What is the mean temperature of Germany in January 2091?", shared / "cordex")
    value = pick(found, "mean")["value"]
    assert value - 273.15 * (value > 100) == pytest.approx(2.46, abs=0.05)  # which is by a coarser outline


def test_cells_count_by_their_share():
    write_run("data", coded, **COARSE)
    found = means(
        {
            "equator": "region: {lat: [-2, 2], lon: [-2, 6]}, cells: share",
            "date_line": "region: {lat: [0, 10], lon: [175, -170]}, cells: share",
            "small": "region: Luxembourg, cells: share",
            "france": "region: France, cells: share",
        },
        "data",
    )
    assert pick(found, "equator")["value"] == pytest.approx((2 * coded(0, 0, 0, 355) + 6 * coded(0, 0, 0, 5)) / 8)
    assert pick(found, "date_line")["value"] == pytest.approx((coded(0, 0, 5, 175) + 2 * coded(0, 0, 5, 185)) / 3)
    assert "far smaller than a grid cell" in pick(found, "small")["warnings"][0]
    assert "warnings" not in pick(found, "france")
    with pytest.raises(Declined, match="cells: share"):
        means({"equator": "region: {lat: [-2, 2]}"}, "data")


def test_land_is_the_models_own_where_it_has_one():
    def fraction(year, month, lat, lon):
        return np.where(lat == 5, np.select([lon == 185, lon == 195], [100.0, 25.0]), 0)

    for dataset in "AB":
        write_run("data", coded, dataset, **COARSE)
    file = write_run("made", fraction, variable="sftlf", units="%", **COARSE)
    sftlf = xr.load_dataset(file, decode_times=False)[["sftlf"]].isel(time=0, drop=True)
    sftlf.to_netcdf("data/sftlf_fx_A_piControl_r1i1p1f1_gn.nc")
    found = answer("What was the mean temperature over land in 2000, in K?", "data")
    own = (coded(0, 0, 5, 185) + 0.25 * coded(0, 0, 5, 195)) / 1.25
    assert pick(found, "mean", dataset="A")["value"] == pytest.approx(own)

    # The other has Natural Earth's, which regionmask finds at points half a degree apart.
    lat, lon = (axis.ravel() for axis in np.meshgrid(np.arange(-89.75, 90, 0.5), np.arange(0.25, 360, 0.5)))
    weights = np.cos(np.radians(lat)) * outlines.contain(outlines.shipped("land"), lat, lon)
    expected = np.average(coded(0, 0, lat // 10 * 10 + 5, lon // 10 * 10 + 5), weights=weights)
    assert pick(found, "mean", dataset="B")["value"] == pytest.approx(expected, abs=0.02)


def test_all_features_of_a_file_become_a_key():
    write_run("data", coded, lat=np.arange(5, 60, 10), lon=np.arange(5, 60, 10), years=(2000, 2000))
    boxes = [shapely.box(west, 0, west + 10, 10) for west in (0, 10, 20, 100)]
    table = gpd.GeoDataFrame({"name": list("ABCD"), "code": ["-99", "-99", "CCC", "DDD"]}, geometry=boxes, crs=4326)
    table.to_file("basins.gpkg")
    found = means({"each": "region: {file: basins.gpkg, by: code}"}, "data")
    values = {row["labels"]["region"]: row["value"] for row in found}
    assert values == pytest.approx({"A": coded(0, 0, 5, 5), "B": coded(0, 0, 5, 15), "CCC": coded(0, 0, 5, 25)})

    found = answer("What is the mean temperature of each region in basins.gpkg, in K?", "data", out=Path("b"))
    assert pick(found, "mean", region="C")["value"] == pytest.approx(coded(0, 0, 5, 25))
    assert "left out: D" in Path("b/results/report.html").read_text()
    assert Path("b/regions/basins.gpkg").is_file()


def test_a_projected_outline_may_hold_a_pole():
    write_run("data", coded, **COARSE)
    radius = gpd.GeoSeries([shapely.Point(0, -70)], crs=4326).to_crs(3031).y[0]
    gpd.GeoSeries([shapely.Point(0, 0).buffer(radius, 64)], crs=3031).to_file("cap.gpkg")
    found = means({"cap": "region: {file: cap.gpkg}, cells: share", "band": "region: {lat: [-90, -70]}"}, "data")
    assert pick(found, "cap")["value"] == pytest.approx(pick(found, "band")["value"], abs=1e-3)
