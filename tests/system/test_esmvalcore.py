import json
import os
import subprocess
from pathlib import Path

import netCDF4
import numpy as np
import pytest

from earthmake.bundle import read_manifest
from earthmake.commands.ask import ask
from earthmake.commands.compile import compile_plan
from earthmake.commands.demo import QUESTION
from earthmake.commands.run import run
from earthmake.config.folders import PACKAGE
from earthmake.runner import conda
from earthmake.runner.run import build_environments
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.io.readers import netcdf
from support.fields import LAT, write_run
from support.folders import TESTS
from support.quick import pick

RAIN = {"variable": "pr", "units": "kg m-2 s-1", "years": (2000, 2001)}


def compiled(plan, data="data"):
    Path("plan.yaml").write_text(f"format: 1\nquestion: Q\n{plan}")
    return compile_plan(Path("plan.yaml"), Path("bundle").absolute(), [Path(data).absolute()])


def fixed(source):
    bundle = compiled(f"data: {{runs: {source}}}\nsteps: {{mean: [from: runs, area_mean]}}\nfindings: [mean]")
    jobs = read_manifest(bundle)["sources"]["runs"]["details"].get("fixes", {})
    assert (bundle / "envs/esmvalcore.yaml").exists() == bool(jobs)
    return {run["facets"]["dataset"] for runs in jobs.values() for run in runs.values()}


def constant(value):
    return lambda year, month, lat, lon: value


def test_only_a_fix_that_changes_a_number_brings_the_environment():
    for dataset in ("CIESM", "CESM2"):
        write_run("data", constant(3e-5), dataset, **RAIN)
        write_run("data", constant(280), dataset)
    assert fixed("{variable: pr}") == {"CIESM"}
    assert fixed("{variable: tas}") == fixed("{variable: pr, fixes: none}") == set()
    assert fixed("{variable: pr, units: mm/day}") == set()
    assert fixed("{variable: tas, fixes: all}") == {"CIESM", "CESM2"}


@pytest.mark.parametrize("faulty", [False, True])
def test_a_fix_of_cell_edges_counts_only_where_they_are_wrong(faulty):
    with netCDF4.Dataset(write_run("data", constant(280), "FGOALS-f3-L"), "a") as file:
        file.createVariable("lat_bnds", "f8", ("lat", "bnds"))[:] = np.c_[LAT - 15, LAT + (10 if faulty else 15)]
    assert bool(fixed("{variable: tas}")) == faulty


def test_the_reader_mends_edges_cut_at_greenwich_as_esmvalcore_does():
    lon = np.arange(0, 360, 2.5)
    with netCDF4.Dataset(path := write_run("data", constant(280), "NorESM2-LM", lon=lon), "a") as file:
        edges = np.c_[lon - 1.25, lon + 1.25]
        edges[0, 0], edges[-1, 1] = 0, 360
        file.createVariable("lon_bnds", "f8", ("lon", "bnds"))[:] = edges
    data = netcdf.load([str(path)], False, "tas")
    assert (data["west"][0], data["east"][-1]) == (-1.25, 358.75)


def test_the_demo_needs_no_esmvalcore(sample, tmp_path):
    assert not (ask(QUESTION, [sample], tmp_path / "demo", plan_only=True) / "envs/esmvalcore.yaml").exists()


@pytest.mark.parametrize(
    ("source", "step", "cause"),
    [
        ("{variable: swcre, derive: true}", "area_mean", "swcre is derived from rsut, rsutcs"),
        ("{variable: tas, derive: true}", "area_mean", "Unknown derived variable"),
        ("{variable: tas}", "esmvalcore: {name: area_statistic}", "Did you mean area_statistics"),
        ("{variable: tas}", "esmvalcore: {name: area_statistics}", "needs the parameters operator"),
        ("{variable: tas}", "esmvalcore: {name: clip, parameters: {minimun: 1}}", "Did you mean minimum"),
        ("{variable: tas}", "esmvalcore: {name: depth_integration}", "level dimension"),
        ("{variable: tas}", "esmvalcore: {name: multi_model_statistics}", "reduction over `dataset`"),
        ("{variable: tas}", "esmvalcore: {name: detrend}", "is a field"),
    ],
)
def test_the_checker_knows_esmvalcore_without_it(source, step, cause):
    write_run("data", constant(280))
    with pytest.raises(Declined, match=cause):
        compiled(f"data: {{runs: {source}}}\nsteps: {{result: [from: runs, {step}]}}\nfindings: [result]")


def test_a_model_is_read_with_its_fix_and_variables_are_derived_and_preprocessed():
    # CIESM published its rain a thousand times too small.
    write_run("data", constant(3 / 86400e3), "CIESM", **RAIN)
    write_run("data", lambda year, month, lat, lon: (month == 2) * 2 * 365 / 28 / 86400, "B", **RAIN)
    for dataset in ("CIESM", "B"):
        write_run("data", constant(4 / 86400), dataset, **RAIN | {"variable": "evspsbl"})
    bundle = compiled("""
data:
  rain: {variable: pr}
  net: {variable: qep, derive: true}
steps:
  mean_rain: [from: rain, area_mean, time_mean, convert: {to: mm/day}]
  mean_net:
    - from: net
    - esmvalcore: {name: area_statistics, parameters: {operator: mean}}
    - time_mean
    - convert: {to: mm/day}
  yearly: [from: rain, esmvalcore: {name: annual_statistics}, area_mean, time_mean, convert: {to: mm/day}]
findings: [mean_rain, mean_net, yearly]
""")
    findings = json.loads((run(bundle) / "results/findings.json").read_text())
    values = {
        name: [pick(findings, name, dataset=d)["value"] for d in ("CIESM", "B")] for name in ("mean_rain", "mean_net")
    }
    assert values == {"mean_rain": pytest.approx([3, 2]), "mean_net": pytest.approx([1, 2])}
    assert pick(findings, "yearly", dataset="B")["value"] == pytest.approx(2)  # 2.17 if months weigh alike
    assert "applied its fix ciesm.Pr" in (bundle / "results/report.html").read_text()


def test_the_tables_and_the_cubes_inside_the_environment():
    write_run("data", constant(280))
    bundle = compiled("data: {t: {variable: tas, fixes: all}}\nsteps: {m: [from: t, area_mean]}\nfindings: [m]")
    build_environments(bundle)
    python, tests = conda.built(bundle / "envs/esmvalcore.yaml") / "bin/python", TESTS
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [PACKAGE.parent, tests]))}
    done = subprocess.run([python, "-m", "support.inside_esmvalcore"], env=variables, capture_output=True, text=True)
    assert done.returncode == 0 and "checks passed" in done.stdout, done.stderr[-3000:]
