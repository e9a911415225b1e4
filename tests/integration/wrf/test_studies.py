"""Storylines, ensembles of schemes, nudging and the preview, with the stand-in programs."""

import json
from pathlib import Path

import f90nml
import numpy as np
import pytest
import xarray as xr
import yaml

from earthmake.bundle import read_manifest
from earthmake.catalog import Catalog
from earthmake.commands.ask import ask
from earthmake.commands.compile import compile_plan
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.io import store
from support.fields import write_run
from support.questions import drafted
from support.quick import run_here
from support.standin_wrf import (
    BUNDLE,
    EXPERIMENT,
    NO_NEST,
    answered,
    calls,
    change,
    compiled,
    plan,
    simulate,
    use_standins,
)


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    return use_standins(tmp_path / "site", monkeypatch)


def namelist(run):
    return f90nml.read(next(BUNDLE.glob(f"wrf/runs/{run}-0-*/namelist.input")))


def bundle_of(written):
    Path("plan.yaml").write_text(yaml.safe_dump(written))
    return compile_plan(Path("plan.yaml"), BUNDLE, [Path("data")])


def test_a_storyline_stays_since_the_surface_changes_too_and_one_of_0_k_is_the_control():
    experiments = {"control": [], "same": [{"climate": "0 K"}], "past": [{"climate": "-1.5 K"}]}
    found = answered(experiments=experiments, domains=NO_NEST)
    assert (change(found, "same"), change(found, "past")) == pytest.approx((0, -1.5), abs=1e-4)


def test_a_storyline_takes_its_change_from_a_step_over_the_domain():
    def warming(year, month, lat, lon):
        return 280 + (year >= 2002) * (3 + 5 * (abs(lat) > 40))

    write_run("data", warming, years=(2000, 2003))
    written = yaml.safe_load(plan(experiments={"control": [], "later": [{"climate": {"air": {"step": "delta"}}}]}))
    written["data"]["cmip"] = {"variable": "tas", "experiment": "historical"}
    written["steps"]["delta"] = [
        {"from": "cmip"},
        "annual_mean",
        {"change": {"period": "2002/2003", "baseline": "2000/2001"}},
    ]
    run_here(bundle_of(written), until="delta")
    simulate(BUNDLE)
    assert change(run_here(BUNDLE), "later", "d02") == pytest.approx(3, abs=1e-3)
    written["steps"]["delta"][2] = "time_mean"
    with pytest.raises(Declined, match="must be a change of temperature"):
        bundle_of(written)


def test_a_matrix_names_what_it_leaves_out_and_brings_the_surface_layer():
    schemes = {"microphysics": ["WSM6", 10], "boundary_layer": ["YSU", "MYJ"]}
    manifest = read_manifest(compiled(matrix=schemes, experiments=None))
    names = {item["keys"]["experiment"] for item in manifest["sources"]["runs"]["items"]}
    assert names == {"WSM6_YSU", "WSM6_MYJ", "Morrison_YSU", "Morrison_MYJ"}
    assert namelist("Morrison_MYJ")["physics"]["sf_sfclay_physics"] == [2, 2]
    notes = read_manifest(compiled(matrix=schemes | {"surface_layer": ["MM5"]}, experiments=None))["notes"]
    assert "WSM6_MYJ_MM5 is left out. The boundary layer scheme MYJ does not go with" in str(notes)


def test_nudging_gets_its_companions_and_an_experiment_its_own_table():
    Path("VEGPARM.TBL").write_text("own")
    spectral = [{"namelist": {"fdda": {"grid_fdda": 2}}}]
    compiled(experiments={"control": [], "nudged": spectral, "own": [{"tables": ["VEGPARM.TBL"]}]})
    fdda = namelist("nudged")["fdda"]
    assert (fdda["gfdda_interval_m"], fdda["gfdda_end_h"], fdda["guv"]) == ([180] * 2, [4] * 2, [3e-4, 0])
    assert (fdda["gq"], fdda["xwavenum"][0]) == ([0, 0], 1)
    assert [path.parent.name[:4] for path in BUNDLE.glob("wrf/runs/*/VEGPARM.TBL")] == ["own-"]


@pytest.mark.parametrize(
    ("treatment", "said"),
    [
        ({"namelist": {"stoch": {"spp_pbl": 1}}}, "perturbs only the boundary layer scheme MYNN"),
        ({"namelist": {"fdda": {"grid_sfdda": 1}}}, "needs files from OBSGRID"),
        ({"land_use": {"to": "lake"}}, "Water and ice cannot be changed"),
        ({"land_use": {"to": "forest", "region": "Germany"}}, "Germany lies outside the domain"),
        ({"climate": "300 K"}, "beyond the 30 K"),
        ({"climate": {"air": {"step": "temperature"}}}, "depend on each other"),
    ],
)
def test_a_treatment_that_cannot_work_is_declined_before_any_job(treatment, said):
    with pytest.raises(Declined, match=said):
        compiled(experiments={"control": [], "other": [treatment]})


def test_a_shape_is_carried_and_only_its_own_cells_change():
    ring = [[0, 0], [9, 0], [9, 9], [0, 9], [0, 0]]  # the northern half of the sea
    Path("bay.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    warm = {"add": {"field": "sst", "amount": "2 K", "region": {"file": "bay.geojson"}}}
    found = answered(experiments={"control": [], "bay": [warm]}, domains=NO_NEST)
    assert change(found, "bay") == pytest.approx(0.25 * 2 * (1 - 0.9**4), abs=1e-3)
    assert (BUNDLE / "bay.geojson").exists() and (BUNDLE / "envs/geo.yaml").exists()


def test_a_plan_that_asks_for_nothing_is_a_preview_for_which_only_geogrid_runs(site):
    simulate(bundle_of({"format": 1, "question": "A preview", "data": {"runs": {"wrf": EXPERIMENT}}}))
    run_here(BUNDLE)
    assert (len(calls(site, "geogrid")), calls(site, "real")) == (1, [])
    answer = (BUNDLE / "results/answer.txt").read_text()
    assert "Grid spacing: 30 km | 10 km" in answer and "Cumulus: New-Tiedtke" in answer and "core hours" in answer
    assert (BUNDLE / "results/figures/runs_preview.png").exists()


def test_questions_reach_the_treatments(shared):
    catalog = Catalog.scan([shared / "wrf" / "squall"])
    forest = {"land_use": {"from": "cropland", "to": "forest"}}
    expected = {
        "How would this storm change in a 2 K warmer climate?": {"climate": "2 K"},
        "How would the rain change in a world 1.5 °C colder?": {"climate": "-1.5 K"},
        "What if cropland is turned to forest?": forest,
        "How do the fluxes change with forest instead of cropland?": forest,
        "What if the terrain is 30% lower in Mexico?": {
            "scale": {"field": "terrain", "factor": 0.7, "region": "mexico"}
        },
    }
    for question, treatment in expected.items():
        written = yaml.safe_load(drafted(question, catalog, "wrf experiment").text)
        assert list(written["data"]["runs"]["wrf"]["experiments"].values()) == [[], [treatment]]
    written = yaml.safe_load(drafted("Compare YSU with MYJ.", catalog, "wrf experiment").text)
    assert written["data"]["runs"]["wrf"]["matrix"] == {"boundary_layer": ["YSU", "MYJ"]}
    for control in ("with MYJ as the control", "with the MYJ control", "against the control (MYJ)"):
        question = f"Compare YSU {control}."
        written = yaml.safe_load(drafted(question, catalog, "wrf experiment").text)
        assert written["data"]["runs"]["wrf"]["matrix"] == {"boundary_layer": ["MYJ", "YSU"]}


@pytest.mark.parametrize(
    ("question", "treated", "is_ysu_shared"),
    [
        ("Compare YSU and MYJ with the control", ["MYJ"], True),
        ("Compare MYJ and YSU against the control", ["MYJ"], True),
        ("Compare MYJ, MYNN and the control", ["MYJ", "MYNN"], False),
        ("Run MYJ relative to the control", ["MYJ"], False),
    ],
)
def test_the_control_that_a_question_names_is_the_case_as_it_is(shared, question, treated, is_ysu_shared):
    written = yaml.safe_load(drafted(question, Catalog.scan([shared / "wrf" / "squall"]), "wrf experiment").text)
    experiments = written["data"]["runs"]["wrf"]["experiments"]
    assert list(experiments) == ["control", *treated] and experiments["control"] == []
    assert ("the case as it is, which has YSU" in str(written["assumptions"])) == is_ysu_shared


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Compare YSU with the control", "has YSU already"),
        ("Compare Thompson with MYJ as the control", "Name another boundary layer scheme"),
        ("Compare MYJ with nudging as the control", "For another, write a plan"),
        ("Compare MYNN against MYJ and the control", "not with both"),
        ("Compare YSU, MYJ and Thompson with the control", "one kind of scheme"),
        ("Run the control and MYJ", "To compare runs, say so"),
    ],
)
def test_a_control_that_would_not_be_run_is_declined(shared, question, said):
    with pytest.raises(Declined, match=said):
        drafted(question, Catalog.scan([shared / "wrf" / "squall"]), "wrf experiment")


def test_a_question_takes_a_scenarios_profile_for_the_cases_month(shared, monkeypatch):
    for name in ("WRF_DIR", "WPS_DIR", "WPS_GEOG"):  # the stand-ins know too few entries for a real case
        monkeypatch.delenv(name)
    levels = xr.DataArray([1e5, 25_000], dims="plev", attrs={"units": "Pa", "standard_name": "air_pressure"})
    for experiment, year, kelvins in (("historical", 2010, [0, 0]), ("ssp585", 2090, [2, 5])):
        path = write_run("cmip", lambda *_: 250, experiment=experiment, variable="ta", years=(year, year + 1))
        flat = xr.load_dataset(path, decode_times=False)
        september = xr.DataArray(np.arange(24) % 12 == 8, dims="time")
        air = flat["ta"] + september * xr.DataArray(kelvins, {"plev": levels})
        flat.assign(ta=air.transpose("time", "plev", ...).assign_attrs(units="K")).to_netcdf(path)
    question = "How would this storm change under SSP5-8.5 in 2090-2091, relative to 2010-2011?"
    bundle = ask(question, [shared / "wrf" / "cyclone", Path("cmip")], BUNDLE, plan_only=True)
    run_here(bundle, until="warming_ssp585")
    (item,) = store.read([bundle / "work/warming_ssp585.nc"])[0]
    assert item.data.sel(level=[1000, 250]).values == pytest.approx([2, 5])
