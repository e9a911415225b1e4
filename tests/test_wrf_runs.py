"""The rules that run WPS and WRF, with stand-in programs."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import netCDF4
import numpy as np
import psutil
import pytest
import xarray as xr

from earthmake.catalog import Catalog
from earthmake.commands.compile import compile_plan
from earthmake.runner import costs
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import WHERE
from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.io.rows import rows
from earthmake.runtime.simulation import perturb
from earthmake.runtime.simulation.installation import Installation
from support import real
from support.quick import pick, run_here
from support.standin_wrf import WARMING, calls, install, plan, simulate, write_forcing

BUNDLE = Path("bundle")


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    for name, path in install(tmp_path / "site").items():
        monkeypatch.setenv(name, path)
    write_forcing("data")
    return tmp_path / "site"


def compiled(**changes):
    Path("plan.yaml").write_text(plan(**changes))
    return compile_plan(Path("plan.yaml"), BUNDLE, [Path("data")])


def answered(**changes):
    simulate(compiled(**changes))
    return run_here(BUNDLE)


def change(findings, experiment, domain="d01", member="0"):
    treated, control = (
        pick(findings, "temperature", experiment=name, domain=domain, member=member) for name in (experiment, "control")
    )
    return treated["value"] - control["value"]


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
    assert [len(calls(site, program)) for program in ("geogrid", "ungrib", "metgrid", "real", "wrf")] == [
        1,
        1,
        1,
        1,
        16,
    ]
    assert {path: path.stat().st_mtime_ns for path in before} == before
    runs = Catalog.scan([BUNDLE / "wrf" / "runs"]).wrf_output[0]  # as a second question finds them
    assert {(run.experiment, run.member) for run in runs} == {(name, seed) for name in experiments for seed in "01"}
    assert "was verified in the input and in the first output" in (BUNDLE / "results/report.html").read_text()


def test_a_warmer_sea_survives_sst_update():
    assert change(answered(namelist={"physics": {"sst_update": 1}}), "warm") == pytest.approx(WARMING, abs=1e-3)


def test_computed_tables_are_made_once(site):
    found = answered(
        experiments={"control": [], "thompson": [{"physics": {"microphysics": "Thompson"}}]}, members={"count": 2}
    )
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
        simulate(compiled(experiments={"control": [], "other": [treatment]}))


def test_a_change_that_wrf_ignores_is_an_error(monkeypatch):
    monkeypatch.setitem(perturb.FIELDS, "theta", perturb.FIELDS["theta"]._replace(surface="land"))  # so THM is left
    with pytest.raises(Declined, match=r"is in wrfinput_d01, but not in wrfout_d01"):
        simulate(compiled(experiments={"hot": [{"add": {"field": "theta", "amount": "1 K"}}]}))


def test_wps_fails_though_it_exits_with_zero(site):
    compiled()
    shutil.rmtree(site / "geog" / "terrain")
    with pytest.raises(Declined, match="static data are missing"):
        costs.settle(BUNDLE, None)
    with pytest.raises(Declined, match=r"(?s)geogrid.exe ended with no line of success.*Could not open"):
        simulate(BUNDLE)
    assert list(BUNDLE.glob("logs/geogrid/*/*/geogrid.log"))


def test_a_site_that_offers_too_many_ranks_gets_those_that_fit():
    simulate(compiled(), ranks=97)
    splits = [json.loads(path.read_text())["decomposition"] for path in BUNDLE.glob("wrf/runs/*/00?/done.json")]
    assert splits == [[2, 2]] * 4


def test_a_new_member_repeats_no_run_and_a_change_asks_and_keeps(site):
    simulate(compiled())
    first = calls(site)
    costs.settle(compiled(members={"count": 2}, ranks=2), None)
    simulate(BUNDLE)
    assert [path.parent.name.split("-")[1] for path in calls(site)[len(first) :]] == ["1"] * 4
    with pytest.raises(Declined, match=r"(?s)2 runs to make: about .* core hours.*It is kept.*--yes"):
        costs.settle(compiled(time_step="60 s"), None)
    costs.settle(BUNDLE, lambda text: True)
    costs.settle(BUNDLE, None)  # agreed to once
    simulate(BUNDLE)
    assert all(list(folder.glob("wrfout_d02_*")) for folder in first)
    count = len(calls(site))
    simulate(compiled())
    assert len(calls(site)) == count


def test_a_finished_folder_does_not_outlive_its_forcing_or_namelist():
    simulate(compiled())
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


@pytest.mark.slow
def test_a_killed_run_resumes_from_its_restart_and_finished_runs_stay(site, monkeypatch):
    compiled()
    Path("wait").touch()
    monkeypatch.setenv("STANDIN_WAIT", str(Path("wait").absolute()))
    process = subprocess.Popen([*real.EARTHMAKE, "run", str(BUNDLE)], stderr=subprocess.DEVNULL)
    while not list(BUNDLE.glob("wrf/runs/*/002/waiting")):
        assert process.poll() is None
        time.sleep(0.2)
    waiting = next(BUNDLE.glob("wrf/runs/*/002/waiting")).parent.resolve()
    for own in (psutil.Process(process.pid), *psutil.Process(process.pid).children()):  # its jobs are left running
        own.kill()
    process.wait()
    monkeypatch.delenv("STANDIN_WAIT")
    real.earthmake("run", BUNDLE)
    assert change(real.findings(BUNDLE), "warm", "d02") == pytest.approx(WARMING, abs=1e-3)
    assert (calls(site).count(waiting.with_name("001")), calls(site).count(waiting)) == (1, 2)

    count = len(calls(site))
    with (BUNDLE / "scripts/packages/earthmake/runtime/core/units.py").open("a") as file:
        file.write("# another version\n")
    assert not real.rules_run(BUNDLE) & {"geogrid", "ungrib", "metgrid", "real", "perturb", "wrf"}
    real.earthmake("run", BUNDLE, "--", "--forcerun", "wrf")
    assert len(calls(site)) == count


REAL_WRF = {name: os.environ.get(name) for name in ("WRF_DIR", "WPS_DIR", "WPS_GEOG")}


@pytest.mark.slow
@pytest.mark.skipif(not all(REAL_WRF.values()), reason="needs a real WRF: set WRF_DIR, WPS_DIR and WPS_GEOG")
def test_real_wrf_restarts_to_the_fields_of_an_unbroken_run(shared, monkeypatch):
    for name, path in REAL_WRF.items():
        monkeypatch.setenv(name, path)
    case = dict.fromkeys(("period", "domains", "physics")) | {"case": ".", "duration": "1 h"}
    results = []
    for every in ("1 h", "30 min"):
        Path("plan.yaml").write_text(plan(**case, output_every="30 min", restart_every=every))
        real.earthmake("compile", "plan.yaml", "--data", shared / "wrf" / "cyclone", "--out", BUNDLE)
        real.earthmake("run", BUNDLE, "--yes")
        results.append(real.findings(BUNDLE))
    assert results[0] == results[1]
    assert 0 < change(results[0], "warm") < 2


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
