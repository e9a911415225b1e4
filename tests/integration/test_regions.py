import json
from pathlib import Path

import numpy as np
import pytest

from earthmake.commands.ask import ask
from earthmake.commands.compile import compile_plan
from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.geo import shapes  # noqa: F401
from support.quick import answer, findings_of, pick

ONE_YEAR = {"years": (2000, 2000)}
COARSE = {"lat": np.arange(-85, 90, 10), "lon": np.arange(5, 360, 10), **ONE_YEAR}
with_shapes = pytest.mark.usefixtures("shapes")


def coded(year, month, lat, lon):
    return 250 + lat / 10 + lon % 360 / 1000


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
        ("in Ivory Coast", "cote_d'ivoire", "geo"),
        ("for US", "united_states", "geo"),
    ],
)
def test_a_question_names_a_region(tmp_path, words, region, env):
    write_run("data", coded, **COARSE)
    bundle = ask(f"What was the mean temperature {words} in 2000?", [tmp_path / "data"], tmp_path / "b", plan_only=True)
    assert f"region: {region}" in (bundle / "plan.yaml").read_text()
    assert (bundle / "envs/geo.yaml").exists() == (env == "geo")
    # The script states the region in full, so the bundle needs no names, and polygons only for an outline.
    carried = {path.name for path in (bundle / "scripts/packages").rglob("*")}
    assert "countries.toml" not in carried
    assert ("outlines.py" in carried) == (env == "geo")


@pytest.mark.parametrize("words", ["over land and in Europe", "over land and over the ocean", "of the ocean"])
def test_two_places_are_not_read_as_one(tmp_path, words):
    write_run("data", coded, **COARSE)
    with pytest.raises(Declined):
        answer(f"What was the mean temperature {words} in 2000?", tmp_path / "data")
