"""Diagnostics of real WRF output, in the environment that holds wrf-python."""

import json
from pathlib import Path

import netCDF4
import numpy as np
import pytest

from earthmake.cli import main
from earthmake.wrf.runtime.output.table import fields
from support.quick import pick


def run(*arguments):
    assert main([*map(str, arguments)]) in (0, None)
    results = Path("out/results/findings.json")
    return json.loads(results.read_text()) if results.exists() else None


def test_diagnostics_match_the_references_of_wrf_python(shared):
    """In the environment `wrf`, on each level, against the file that wrf-python's own tests use."""
    folder = shared / "wrf" / "katrina"
    with netCDF4.Dataset(folder / "ci_result_file.nc") as file:
        known = {name: np.ma.filled(variable[:].astype(float), np.nan) for name, variable in file.variables.items()}
    known["cloudfrac"] = known["cfrac"]
    parts = {name: field.part_of or (name, ...) for name, field in fields().items()}
    parts |= {f"{axis}met{height}": (f"uvmet{height}", i) for i, axis in enumerate("uv") for height in ("", "10")}
    expected = {name: known[source][part] for name, (source, part) in parts.items() if source in known}
    assert len(expected) == 40
    ends = [{"lat": float(known["lat"][24, i]), "lon": float(known["lon"][24, i])} for i in (0, 47)]
    line = {"cross_section": dict(zip(("start", "end"), ends, strict=True))}
    steps = {
        f"{name}_{way}": [{"from": "first"}, {"getvar": {"name": name}}, f"area_{way}"]
        for name in expected
        for way in ("min", "max")
    }
    steps["z850"] = [{"from": "first"}, {"getvar": {"name": "z", "level": "850 hPa"}}, "area_min"]
    steps["line"] = [{"from": "first"}, {"getvar": {"name": "T2"}}, line]
    steps["centre"] = [{"from": "runs"}, {"getvar": {"name": "slp"}}, "storm_centre", "time_min"]
    place = {"lat": float(known["lat"][10, 30]), "lon": float(known["lon"][10, 30])}
    aloft = {"name": "tc", "level": "1 km", "above": "ground"}
    for name, field in {"shear": {"name": "shear03"}, "aloft": aloft}.items():
        steps[name] = [{"from": "first"}, {"getvar": field}, {"at_point": place}]
    steps["column"] = [{"from": "first"}, {"sounding": place}]
    steps["lcl"] = [{"from": "column"}, {"parcel": {"quantity": "lcl"}}]
    plan = {"format": 1, "question": "A test", "data": {"runs": {"wrfout": "all"}}, "findings": list(steps)}
    plan["figures"] = {"diagram": [{"from": "column"}, "skew_t"]}
    steps["first"] = [{"from": "runs"}, {"snapshot": {"time": "first"}}]
    Path("plan.yaml").write_text(json.dumps(plan | {"steps": steps}))
    run("compile", "plan.yaml", "--data", folder / "ci_test_file.nc", "--out", "out")
    findings = run("run", "out")

    def values(name):
        return np.array([row["value"] for row in findings if row["name"] == name], dtype=float)

    for name, field in expected.items():
        for way, extreme in (("min", np.fmin), ("max", np.fmax)):
            wanted = np.ravel(extreme.reduce(field, axis=(-2, -1)))
            assert values(f"{name}_{way}") == pytest.approx(wanted, rel=1e-3, abs=1e-2, nan_ok=True), name
    assert values("z850") == pytest.approx(known["interplevel"].min(), abs=0.01)
    along = np.linspace(0, 47, len(values("line")))  # a great circle strays 2 km from the reference's row
    assert values("line") == pytest.approx(np.interp(along, range(48), known["interpline"]), abs=0.1)
    cell = {name: field[..., 10, 30] for name, field in known.items() if field.shape[-2:] == (48, 48)}
    height = cell["z"] - cell["ter"]
    assert values("aloft") == pytest.approx(np.interp(1000, height, cell["tc"]), abs=0.01)
    top = [np.interp(3000, height, component) for component in cell["uvmet"]]
    assert values("shear") == pytest.approx(np.hypot(*(top - cell["uvmet10"])), abs=0.01)
    assert values("column")[-2::-1] == pytest.approx(cell["tc"], abs=0.01)
    assert 800 < values("lcl")[0] < cell["pressure"][0] and Path("out/results/figures/diagram.png").exists()
    assert pick(findings, "centre")["value"] is None
    assert "off the grid" in pick(findings, "centre")["reason"] and "942.8" in pick(findings, "centre")["reason"]


def test_a_warmer_sea_from_existing_output(shared):
    """The values are those measured when the runs were made."""
    question = "Does a 2 K warmer sea deepen this storm, or move its track?"
    findings = run("ask", question, "--data", shared / "wrf" / "output", "--out", "out", "--yes")
    control = pick(findings, "lowest_pressure", experiment="cyclone_control")
    assert (control["value"], control["at_lat"], control["at_lon"]) == pytest.approx((946.7, 20.5, 123.3), abs=0.2)
    assert pick(findings, "lowest_pressure_change")["value"] == pytest.approx(929.2 - 946.7, abs=0.2)
    assert pick(findings, "strongest_wind_change")["value"] == pytest.approx(53.5 - 47.9, abs=0.1)
    assert pick(findings, "eastward_steering", experiment="cyclone_control")["value"] == pytest.approx(-4, abs=0.5)
    assert len(list(Path("out/results/figures").glob("*.png"))) == 5
