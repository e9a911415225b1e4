"""The rules that run WPS and WRF, with stand-in programs."""

import json
import shutil
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr

from earthmake.bundle import read_manifest
from earthmake.catalog import Catalog
from earthmake.runner import costs
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import WHERE
from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.io.rows import rows
from earthmake.wrf.data.runs import runs_in
from earthmake.wrf.runtime.simulation import perturb
from earthmake.wrf.runtime.simulation.installation import Installation
from support.standin_wrf import (
    BUNDLE,
    NO_NEST,
    WARMING,
    answered,
    calls,
    change,
    compiled,
    simulate,
    use_standins,
    write_forcing,
)


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    return use_standins(tmp_path / "site", monkeypatch)


def test_treatments_reach_every_domain_and_members_share_seeds(site):
    experiments = {
        "control": [],
        "warm": [{"add": {"field": "sst", "amount": "2 degC"}}],
        "dry": [{"scale": {"field": "soil_moisture", "factor": 0.5, "box": {"lat": [0, 9], "lon": [350, 5]}}}],
        "hot": [{"add": {"field": "theta", "amount": "1 K", "over": "land"}}],
    }
    before = {path: path.stat().st_mtime_ns for path in site.rglob("*") if path.is_file()}
    found = answered(experiments=experiments, members={"count": 2, "noise": {"field": "theta", "amount": "0.5 K"}})
    for domain in ("d01", "d02"):
        for member in "01":
            assert change(found, "warm", domain, member) == pytest.approx(WARMING, abs=1e-3)
            # A quarter of the domain is land in the box, whose surface the stand-in makes 1.5 K warmer.
            assert change(found, "dry", domain, member) == pytest.approx(0.25 * 1.5 * (1 - 0.9**4), abs=1e-3)
            assert change(found, "hot", domain, member) == pytest.approx(0.5 * 0.9**4, abs=1e-3)
    with netCDF4.Dataset(next(BUNDLE.glob("wrf/runs/control-1-*/inputs/wrfinput_d02"))) as file:
        assert np.std(file["T"][:]) == pytest.approx(0.5, rel=0.1)
    starts = {"geogrid": 1, "ungrib": 1, "metgrid": 1, "real": 1, "wrf": 16}
    assert {program: len(calls(site, program)) for program in starts} == starts
    assert {path: path.stat().st_mtime_ns for path in before} == before
    runs = runs_in(Catalog.scan([BUNDLE / "wrf" / "runs"]))  # as a second question finds them
    assert {(run.experiment, run.member) for run in runs} == {(name, seed) for name in experiments for seed in "01"}
    assert "was verified in the input and in the first output" in (BUNDLE / "results/report.html").read_text()


def test_a_warmer_sea_survives_sst_update():
    found = answered(namelist={"physics": {"sst_update": 1}}, domains=NO_NEST)
    assert change(found, "warm") == pytest.approx(WARMING, abs=1e-3)


def test_computed_tables_are_made_once(site):
    experiments = {"control": [], "thompson": [{"physics": {"microphysics": "Thompson"}}]}
    found = answered(experiments=experiments, members={"count": 2}, domains=NO_NEST)
    assert change(found, "thompson") == pytest.approx(1 - 0.9**4, abs=1e-3)
    tables = list(BUNDLE.rglob("freezeH2O.dat"))
    assert (len(tables), sum(not path.is_symlink() for path in tables)) == (5, 1)
    assert len(calls(site, "real")) == 2


@pytest.mark.parametrize(
    ("treatment", "cause"),
    [
        ({"namelist": {"physics": {"icloud": 0}}}, "did not diverge"),
        ({"add": {"field": "sst", "amount": "2 K", "box": {"lat": [-2, 2], "lon": [-3, -1]}}}, "alters no cell"),
        ({"scale": {"field": "soil_moisture", "factor": 5}}, "outside what WRF can take"),
    ],
)
def test_a_treatment_that_cannot_act_is_an_error(treatment, cause):
    with pytest.raises(Declined, match=cause):
        simulate(compiled(experiments={"control": [], "other": [treatment]}, domains=NO_NEST))


def test_a_change_that_wrf_ignores_is_an_error(monkeypatch):
    def without_thm(file, change, where, domain):
        file["T"][0] += change["amount"]

    monkeypatch.setattr(perturb, "_change_air", without_thm)
    with pytest.raises(Declined, match=r"is in wrfinput_d01, but not in wrfout_d01"):
        simulate(compiled(experiments={"hot": [{"add": {"field": "theta", "amount": "1 K", "over": "land"}}]}))


def test_wps_fails_though_it_exits_with_zero(site):
    compiled()
    shutil.rmtree(site / "geog" / "terrain")
    with pytest.raises(Declined, match="static data are missing"):
        costs.require_agreement(BUNDLE, None)
    with pytest.raises(Declined, match=r"(?s)geogrid.exe ended with no line of success.*Could not open"):
        simulate(BUNDLE)
    assert list(BUNDLE.glob("logs/geogrid/*/*/geogrid.log"))


def test_a_site_that_offers_too_many_ranks_gets_those_that_fit():
    simulate(compiled(), ranks=97)
    splits = [json.loads(path.read_text())["decomposition"] for path in BUNDLE.glob("wrf/runs/*/00?/done.json")]
    assert splits == [[2, 2]] * 4


def test_a_new_member_repeats_no_run_and_a_change_asks_and_keeps(site):
    simulate(compiled(domains=NO_NEST))
    first = calls(site)
    costs.require_agreement(compiled(members={"count": 2}, ranks=2, domains=NO_NEST), None)
    simulate(BUNDLE)
    assert [path.parent.name.split("-")[1] for path in calls(site)[len(first) :]] == ["1"] * 4
    with pytest.raises(Declined, match=r"(?s)2 runs to make: about .* core hours.*It is kept.*--yes"):
        costs.require_agreement(compiled(time_step="60 s", domains=NO_NEST), None)
    costs.require_agreement(BUNDLE, lambda text: True)
    costs.require_agreement(BUNDLE, None)  # agreed to once
    simulate(BUNDLE)
    assert all(list(folder.glob("wrfout_d01_*")) for folder in first)
    count = len(calls(site))
    simulate(compiled(domains=NO_NEST))
    assert len(calls(site)) == count


def test_a_finished_folder_does_not_outlive_its_forcing_or_namelist():
    simulate(compiled(experiments=None, domains=NO_NEST))
    namelist = next(BUNDLE.glob("wrf/real/*/namelist.input"))
    namelist.write_text(namelist.read_text().replace("w_damping = 1", "w_damping = 0"))
    with pytest.raises(Declined, match="edited by hand"):
        simulate(BUNDLE)
    write_forcing("data", value=2.0)
    with pytest.raises(Declined, match="has changed since the plan was compiled"):
        simulate(BUNDLE)


def test_programs_get_the_sites_libraries_modules_and_stack(site, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.prefix", "/job/conda")
    monkeypatch.setenv("LD_LIBRARY_PATH", "/job/conda/lib:/site/lib")
    monkeypatch.setenv("HOME", str(tmp_path))
    Path(".bash_profile").write_text('module() { export LOADED="$*"; }\n')
    installation = Installation.find({"wrf_modules": ["gcc/12", "$(touch x)"]})
    shown = 'echo "$LD_LIBRARY_PATH|$LOADED"; [ "$(ulimit -s)" = "$(ulimit -Hs)" ]'
    assert installation.start(["bash", "-c", shown], tmp_path, Path("out")) == 0
    assert Path("out").read_text().splitlines()[-1] == "/site/lib|load gcc/12 $(touch x)"


@pytest.mark.parametrize("named", ["", "install"])
def test_trees_built_with_cmake_are_found(site, monkeypatch, named):
    for tree in ("WRF", "WPS"):
        (site / tree / "install" / "bin").mkdir(parents=True)
        for program in list((site / tree).rglob("*.exe")):
            program.rename(site / tree / "install" / "bin" / program.stem)
        monkeypatch.setenv(f"{tree}_DIR", str(site / tree / named))
    (site / "WRF" / "run").rename(site / "WRF" / "install" / "run")
    with (site / "WRF/install/bin/wrf").open("a") as program:  # like the real one, it holds the names of its entries
        program.write((site / "WRF/inc/namelist_statements.inc").read_text())
    simulate(compiled(experiments=None, restart_every="4 h", domains=NO_NEST))
    assert list(BUNDLE.glob("wrf/runs/*/001/wrfout_d01_*"))


def test_thompson_with_hail_is_told_to_compute_its_table_and_has_room_for_it_in_each_rank():
    compiled(experiments={"control": [], "hail": [{"physics": {"microphysics": "Thompson-hail"}}]})
    told = [path.parts[2] for path in BUNDLE.glob("wrf/*/*/namelist.input") if "mp38table = .true." in path.read_text()]
    assert told == ["tables"]
    (source,) = read_manifest(BUNDLE)["sources"].values()
    control, hail = (job["rank_mem_mb"] for job in source["details"]["wrf_jobs"].values() if "segments" in job)
    # Five more arrays of 37**4 doubles for each of eight more densities, beside the 374 MB of plain Thompson.
    assert hail - control == pytest.approx(374 + 8 * 5 * 37**4 * 8 / 1e6, abs=1)


def test_a_finding_with_no_position_is_still_written():
    length = xr.DataArray(
        [0.0, 5.0], {"step": [0, 1], WHERE[1]: ("step", [np.nan, 37.0])}, ["step"], attrs={"units": "km"}
    )
    assert [row.get(WHERE[1], "absent") for row in rows(Value([Item({}, length)]))] == ["absent", 37.0]


def test_a_program_with_no_launcher_does_not_see_slurm(monkeypatch):
    monkeypatch.setenv("SLURM_STEP_ID", "0")
    for command, seen in ((["env"], False), (["env", "env"], True)):
        Installation.find({}).start(command, Path(), Path("seen"))
        assert ("SLURM_STEP_ID" in Path("seen").read_text()) == seen
