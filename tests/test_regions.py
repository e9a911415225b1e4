import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from earthmake.commands.ask import ask
from earthmake.commands.compile import compile_plan
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.geo import outlines, regions
from earthmake.runtime.io.readers import netcdf
from support import ops
from support.fields import item, write_run
from support.geo import shapes  # noqa: F401
from support.quick import answer, findings_of, pick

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
    total = sum(million_km2(regions.cut(coarse, regions.resolve(acronym))) for acronym in acronyms)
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


def square(west, east, south, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def plan_over(geometry, region="{geojson: my shapes/a.geojson}"):
    Path("my shapes").mkdir(exist_ok=True)
    text = geometry if isinstance(geometry, str) else json.dumps(geometry, indent=1)
    Path("my shapes/a.geojson").write_text(text, "utf-8-sig", newline="\r\n")
    write_run("data", coded, **COARSE)
    steps = f"steps: {{mean: [from: t, select: {{region: {region}}}, area_mean, time_mean]}}"
    return f"format: 1\nquestion: Q\ndata: {{t: {{variable: tas}}}}\n{steps}\nfindings: [mean]\n"


@pytest.mark.parametrize(
    ("polygons", "lons"),
    [
        ([[square(-10, 20, 0, 10), square(2, 8, 2, 8)]], [355, 15]),
        ([[square(170, 180, 0, 10)], [square(-180, -160, 0, 10)]], [175, 185, 195]),
        ([[square(170, 200, 0, 10)[::-1]]], [175, 185, 195]),
    ],
)
def test_a_geojson_region_travels_with_the_bundle(tmp_path, polygons, lons):
    features = [
        {"type": "Feature", "properties": {"name": name}, "geometry": {"type": "MultiPolygon", "coordinates": own}}
        for name, own in (("mine", polygons), ("other", [[square(50, 90, 40, 60)]]))
    ]
    plan = plan_over(
        {"type": "FeatureCollection", "features": features}, "{geojson: my shapes/a.geojson, feature: mine}"
    )
    found = findings_of(plan, tmp_path / "data", out=tmp_path / "bundle")
    assert pick(found, "mean")["value"] == pytest.approx(coded(0, 0, 5, np.array(lons)).mean())
    assert (tmp_path / "bundle/my shapes/a.geojson").is_file()


def test_an_edited_outline_changes_the_jobs_script(tmp_path):
    scripts = []
    for ring in (square(0, 20, 0, 20), [[0, 0], [20, 0], [0, 20], [0, 0]]):
        Path("plan.yaml").write_text(plan_over({"type": "Polygon", "coordinates": [ring]}))
        compile_plan(Path("plan.yaml"), tmp_path / "bundle", [tmp_path / "data"])
        scripts.append((tmp_path / "bundle/scripts/compute_mean.py").read_text())
    assert scripts[0] != scripts[1]


@pytest.mark.parametrize(
    ("geometry", "region", "cause"),
    [
        ("{", None, "not valid GeoJSON"),
        ("[]", None, "not valid GeoJSON"),
        ({"type": "Point", "coordinates": [1, 2]}, None, "holds a Point"),
        ({"type": "Polygon", "coordinates": [square(4e5, 5e5, 5e6, 6e6)]}, None, "WGS 84"),
        ({"type": "Polygon", "coordinates": [square(170, -170, 0, 10)]}, None, "date line"),
        ({"type": "FeatureCollection", "features": []}, None, "no polygon"),
        ("{}", "{geojson: ../a.geojson}", "in or below the plan's folder"),
        ("{}", "{geojson: absent.geojson}", "cannot be read"),
        ("{}", "eurpe", "Did you mean europe"),
        ("{}", "{name: tropics, surface: ice}", "Unknown surface"),
        ("{}", "{lat: 10, lon: [0, 20]}", "A region is a name"),
    ],
)
def test_a_bad_region_is_declined_at_compile_time(tmp_path, geometry, region, cause):
    Path("plan.yaml").write_text(plan_over(geometry, *filter(None, [region])))
    with pytest.raises(Declined, match=cause):
        compile_plan(Path("plan.yaml"), tmp_path / "bundle", [tmp_path / "data"])


@pytest.mark.parametrize(
    ("words", "region", "env"),
    [
        ("in the Sahel", "sahel", "core"),
        ("at 48.1°N, 11.6°W", "{lat: 48.1, lon: -11.6}", "core"),
        ("at latitude -33.9, longitude 151.2", "{lat: -33.9, lon: 151.2}", "core"),
        ("over land", "{surface: land}", "geo"),
        ("over land in the tropics", "{name: tropics, surface: land}", "geo"),
        ("in 30N-60N over the ocean", "{lat: [30, 60], surface: sea}", "geo"),
        ("in South Asia", "south_asia", "geo"),
        ("in the MED region", "ar6_med", "geo"),
    ],
)
def test_a_question_names_a_region(tmp_path, words, region, env):
    write_run("data", coded, **COARSE)
    bundle = ask(f"What was the mean temperature {words} in 2000?", [tmp_path / "data"], tmp_path / "b", plan_only=True)
    assert f"region: {region}" in (bundle / "plan.yaml").read_text()
    assert (bundle / "envs/geo.yaml").exists() == (env == "geo")


@pytest.mark.parametrize("words", ["over land and in Europe", "over land and over the ocean", "of the ocean"])
def test_two_places_are_not_read_as_one(tmp_path, words):
    write_run("data", coded, **COARSE)
    with pytest.raises(Declined):
        answer(f"What was the mean temperature {words} in 2000?", tmp_path / "data")


@pytest.mark.slow
def test_regridding_and_an_ar6_region_in_the_real_environment(tmp_path):
    write_run("data", lambda year, month, lat, lon: np.where((lat > 40) & (lon < 50), 280.0, 300.0), **COARSE)
    Path("plan.yaml").write_text(
        "format: 1\nquestion: Q\ndata: {t: {variable: tas}}\nfindings: [mean]\n"
        "steps: {mean: [from: t, regrid: {to: 2 deg}, select: {region: {name: EEU, surface: land}}, area_mean, "
        "time_mean]}\n"
    )
    compile_plan(Path("plan.yaml"), tmp_path / "b", [tmp_path / "data"])
    subprocess.run([sys.executable, "-m", "earthmake", "run", "b"], check=True)
    # Eastern Europe spans 40 to 60 E, so half of it is cold. The White and Caspian seas take a little.
    assert json.loads(Path("b/results/findings.json").read_text())[0]["value"] == pytest.approx(290, abs=0.4)
