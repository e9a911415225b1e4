import hashlib
import json
import os
import subprocess
from itertools import product
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr

from earthmake.bundle import read_manifest
from earthmake.bundle.folder import read_config
from earthmake.commands.compile import compile_plan
from earthmake.commands.run import run
from earthmake.config import yamlfile
from earthmake.config.settings import load_settings
from earthmake.plan.sources import downloads
from earthmake.plan.sources.source import Source
from earthmake.runner import conda, costs
from earthmake.runner.run import build_environments, snakemake
from earthmake.runtime.core.errors import Declined, Failed
from earthmake.runtime.io.fetching import entries, fetch, https
from support.fields import write_run
from support.quick import pick, run_here
from support.services import serving

CONTENT = np.random.default_rng(0).bytes(400_000)
MEAN = "steps: {mean: [from: runs, area_mean, annual_mean]}\nfindings: [mean]\n"


@pytest.fixture
def server(monkeypatch, tmp_path):
    with serving(monkeypatch, tmp_path) as server:
        server.files["/file"] = CONTENT
        yield server


def fetch_address(server, paths=("/file",), size=400_000, agree=True, **options):
    download = downloads.from_address("GFS", [server.url + path for path in paths], size, **options)
    manifest = {
        "sources": {"forcing": {"details": downloads.fetching(Source([]), [download], load_settings()).details}}
    }
    fetch(download.name, manifest, {"agree_to_download": agree, "retry_seconds": 0}, download.path)
    return Path(download.path).read_bytes()


def compiled(source, server=None, steps=MEAN):
    Path("plan.yaml").write_text(f"format: 1\nquestion: Q\ndata:\n  runs: {source}\n{steps}")
    bundle = compile_plan(Path("plan.yaml"), Path("bundle").absolute())
    # Naming an index switches off those that the client has by default.
    own = {"downloads": str(Path("kept").absolute()), "retry_seconds": 0, "esgf_index": server and server.host}
    (bundle / "config.yaml").write_text(yamlfile.dump(read_config(bundle) | own))
    return bundle


def fetch_all(bundle):
    manifest, config = read_manifest(bundle), read_config(bundle)
    for name, entry in entries(manifest, config, bundle).items():
        fetch(name, manifest, config, bundle / "work/fetched" / entry.download["service"] / name)


def test_nothing_is_asked_for_without_agreement_and_nothing_twice(server):
    with pytest.raises(Declined, match=r"Nobody has agreed to download GFS \(400 kB\)"):
        fetch_address(server, agree=False)
    assert not server.asked
    assert fetch_address(server) == fetch_address(server, agree=False) == CONTENT
    assert len(server.asked) == 1


def test_a_file_far_above_its_estimate_needs_agreement_again(server):
    with pytest.raises(Declined, match="is 400 kB, and 1 kB were agreed to"):
        fetch_address(server, size=1000)
    with pytest.raises(Declined, match=r"Nobody has agreed.*400 kB"):
        fetch_address(server, size=1000, agree=False)
    assert fetch_address(server, size=1000) == CONTENT


@pytest.mark.parametrize("fault", [503, 429, "cut", "garbled", "empty", "page"])
def test_a_passing_fault_is_tried_again_and_a_lasting_one_leaves_no_file(server, fault):
    checksum = hashlib.sha256(CONTENT).hexdigest()
    server.faults["/file"] = [fault] * (https.TRIES + 1)
    with pytest.raises(Declined, match="could not be downloaded"):
        fetch_address(server, sha256=checksum)
    assert len(server.asked) == https.TRIES and not list(Path("downloads/https").glob("GFS*"))
    assert fetch_address(server, sha256=checksum) == CONTENT
    assert bool(server.asked[-1][1]) == (fault == "cut")  # only that is resumed


def test_a_missing_file_is_asked_for_once_and_a_mirror_serves(server):
    with pytest.raises(Declined, match="HTTP 404"):
        fetch_address(server, ["/gone"])
    assert len(server.asked) == 1
    assert fetch_address(server, ["/gone", "/file"]) == CONTENT


def test_a_dead_mirror_is_not_tried_anew_for_each_file(server):
    for number in range(3):
        server.files[f"/live/{number}"], server.faults[f"/dead/{number}"] = CONTENT, [503]
        assert fetch_address(server, [f"/dead/{number}", f"/live/{number}"]) == CONTENT
    assert server.count("/dead/") == 1


def era5(dataset, request):
    """Temperatures in the CDS's layout: 280 K in 2000, and 1 K more each year."""
    times = product(request["year"], request["month"], request.get("day", ["01"]), request["time"])
    dates = np.array(["{}-{}-{}T{}".format(*parts) for parts in times], "datetime64[s]")
    axes = {
        "valid_time": (dates.astype(int), "seconds since 1970-01-01"),
        "pressure_level": (np.array(request.get("pressure_level", []), float)[::-1], "hPa"),
        "latitude": (np.arange(60.0, 34, -5), "degrees_north"),
        "longitude": (np.arange(-10.0, 31, 5), "degrees_east"),
    }
    with netCDF4.Dataset("reply.nc", "w") as file:
        for name, (values, units) in axes.items():
            if len(values):
                file.createDimension(name, len(values))
                file.createVariable(name, values.dtype, (name,)).units = units
                file[name][:] = values
        file["valid_time"].setncatts({"standard_name": "time", "calendar": "proleptic_gregorian"})
        field = file.createVariable("t" if "pressure" in dataset else "t2m", "f4", tuple(file.dimensions))
        field.units = "K"
        field[:] = (250 + dates.astype("datetime64[Y]").astype(int) + np.zeros(field.shape[::-1])).T
    return Path("reply.nc").read_bytes()


ERA5 = "{fetch: ERA5, variable: tas, period: 1999-11/2002-02, area: [60, -10, 35, 30]}"


def test_era5_is_fetched_after_agreement_and_read(server):
    server.make, bundle = era5, compiled(ERA5)
    with pytest.raises(Declined, match=r"downloads an estimated [\d.]+ [kM]B from the Climate Data Store"):
        costs.require_agreement(bundle, lambda text: False)
    assert not server.asked
    costs.require_agreement(bundle, lambda text: True)
    server.faults["/cache/0"] = [503]
    fetch_all(bundle)
    costs.require_agreement(bundle, None)
    assert {dataset for dataset, _, _ in server.jobs} == {"reanalysis-era5-single-levels-monthly-means"}
    assert sum(len(request["year"]) * len(request["month"]) for _, request, _ in server.jobs) == 28
    assert [finding["value"] for finding in run_here(bundle)] == pytest.approx([280, 281])


def test_a_request_that_a_full_queue_rejects_is_made_again(server):
    server.make, server.rejections = era5, 7
    costs.require_agreement(bundle := compiled("{fetch: ERA5, variable: tas, period: 2000}"), lambda text: True)
    fetch_all(bundle)
    assert len(server.jobs) == 8 and run_here(bundle)[0]["value"] == pytest.approx(280)


@pytest.mark.parametrize(("expired", "requests"), [([], 1), ([404], 2)])
def test_a_resumed_run_does_not_queue_its_request_again(server, expired, requests):
    server.make, server.faults["/api/retrieve/v1/jobs/0"] = era5, [503] * https.TRIES + expired
    costs.require_agreement(bundle := compiled("{fetch: ERA5, variable: tas, period: 2000}"), lambda text: True)
    with pytest.raises(Declined, match="503"):
        fetch_all(bundle)
    fetch_all(bundle)
    assert len(server.jobs) == requests and run_here(bundle)[0]["value"] == pytest.approx(280)


def test_hourly_era5_on_levels_comes_a_month_at_a_time(server):
    steps = "steps: {mean: [from: runs, select: {level: 850 hPa}, area_mean, time_mean]}\nfindings: [mean]\n"
    source = "{fetch: ERA5, variable: ta, levels: [850, 500], frequency: hour, period: 1999-12/2000-02}"
    server.make, bundle = era5, compiled(source, steps=steps)
    costs.require_agreement(bundle, lambda text: True)
    fetch_all(bundle)
    assert [len(request["day"]) for _, request, _ in server.jobs] == [31, 31, 29]
    assert run_here(bundle)[0]["value"] == pytest.approx((31 * 279 + 60 * 280) / 91)


def test_a_reply_that_lacks_months_is_not_taken_for_the_period(server):
    server.make = lambda dataset, request: era5(dataset, request | {"year": ["2000"]})
    bundle = compiled("{fetch: ERA5, variable: tas, period: 2000/2001}")
    costs.require_agreement(bundle, lambda text: True)
    fetch_all(bundle)
    with pytest.raises(Declined, match="lack 2001/2001 of 2000/2001"):
        run_here(bundle)


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [("job", "MARS has no data"), ("empty", "empty file"), ("key", "401"), ("down", "503"), ("account", "cdsapirc")],
)
def test_the_cds_failing_is_named(server, monkeypatch, trouble, cause):
    server.make = lambda dataset, request: "MARS has no data" if trouble == "job" else b""
    process = "/api/retrieve/v1/processes/reanalysis-era5-single-levels-monthly-means"
    server.faults[process] = [503] * 99 if trouble == "down" else []
    monkeypatch.setenv("ECMWF_DATASTORES_KEY", {"key": "wrong", "account": ""}.get(trouble, "test-key"))
    costs.require_agreement(bundle := compiled(ERA5), lambda text: True)
    with pytest.raises(Declined, match=cause):
        fetch_all(bundle)
    assert len(server.asked) < 12 and not list(Path("kept").glob("cds/*"))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{fetch: CMIP6, variable: tas, dataset: all, experiment: historical, period: 2000}", "Nothing was searched"),
        ("{fetch: CMIP6, variable: tas, dataset: A, experiment: ssp585, period: 2000}", "has no part in"),
        ("{fetch: CMIP6, variable: tas, dataset: A, experiment: amip, period: 2000, levels: [1]}", "takes no levels"),
        ("{fetch: CMIP6, variable: tas, dataset: A, experiment: historical, period: 1979/2020}", "leaves out part"),
        ("{fetch: ERA5, variable: tas, period: 1979/}", "both ends"),
        ("{fetch: ERA5, variable: tas, period: 1900/2000}", "starts in 1940"),
        ("{fetch: ERA5, variable: ta, period: 2000}", "which `levels`"),
        ("{fetch: ERA5, variable: tass, period: 2000}", "Did you mean tas"),
    ],
)
def test_a_request_that_cannot_be_met_is_declined_at_compile_time(source, cause):
    with pytest.raises(Declined, match=cause):
        compiled(source)


@pytest.fixture
def esgf(monkeypatch, tmp_path):
    """Five yearly files on two data nodes, so that replies have pages. A newer version holds only the last year."""
    build_environments(compiled(ERA5))  # while the package registries' certificates still count
    with serving(monkeypatch, tmp_path, tls=True) as server:
        files = [
            write_run("remote", lambda year, *rest: year - 1720.0, years=(year, year)) for year in range(2000, 2005)
        ]
        server.publish("CMIP6.CMIP.X.A.historical.r1i1p1f1.Amon.tas.gn.v20190101", files, nodes=("a", "b"))
        server.publish("CMIP6.CMIP.X.A.historical.r1i1p1f1.Amon.tas.gn.v20200101", files[-1:], nodes=("c",))
        server.names = [file.name for file in files]
        yield server


def test_the_fetched_land_fractions_tell_land_from_sea(esgf):
    def is_land(year, month, lat, lon):
        return 100.0 * (lat > 0) * (lon > 180)

    file = write_run("remote", lambda *where: 280 + is_land(*where) / 10, "B", years=(2000, 2000))
    made = write_run("made", is_land, variable="sftlf", units="%")
    land = Path("remote/sftlf_fx_B_piControl_r1i1p1f1_gn.nc")
    xr.load_dataset(made, decode_times=False)[["sftlf"]].isel(time=0, drop=True).to_netcdf(land)
    esgf.publish("CMIP6.CMIP.X.B.historical.r1i1p1f1.Amon.tas.gn.v1", [file])
    esgf.publish("CMIP6.CMIP.X.B.piControl.r1i1p1f1.fx.sftlf.gn.v1", [land])
    steps = MEAN.replace("area_mean", "select: {region: land, land: model}, area_mean")
    bundle = compiled("{fetch: CMIP6, variable: tas, dataset: B, experiment: historical, period: 2000}", esgf, steps)
    run(bundle, approve=lambda text: True)
    assert json.loads((bundle / "results/findings.json").read_text())[0]["value"] == pytest.approx(290)


def test_a_bundle_fetches_from_esgf_and_keeps_what_is_finished(esgf):
    bundle = compiled("{fetch: CMIP6, variable: tas, dataset: A, experiment: historical, period: 2001/2004}", esgf)
    assert snakemake(bundle, "--cores", "1") and not esgf.asked
    esgf.faults["/esg-search/search"] = [503]
    esgf.faults[f"/a/{esgf.names[1]}"] = ["garbled"]
    esgf.faults |= {f"/{node}/{esgf.names[3]}": [500] * https.TRIES for node in "ab"}
    with pytest.raises(Failed, match="HTTP 500"):
        run(bundle, approve=lambda text: "from ESGF" in text)
    run(bundle)
    findings = json.loads((bundle / "results/findings.json").read_text())
    assert [finding["value"] for finding in findings] == pytest.approx([281, 282, 283, 284])
    assert pick(findings[:1], "mean", dataset="A", member="r1i1p1f1")
    assert [esgf.count(name) for name in esgf.names] == [0, 2, 1, 2 * https.TRIES + 1, 1]
    assert "version v20190101" in (bundle / "results/report.html").read_text()


@pytest.mark.parametrize(
    ("wanted", "down", "cause"),
    [
        ("member: r2i1p1f1, period: 2001", 0, "Its members are r1i1p1f1"),
        ("period: 1990/2004", 0, "do not cover 1990/2004"),
        ("period: 2001", 99, "did not answer in 4 tries"),
    ],
)
def test_esgf_lacking_a_run_is_told_from_esgf_being_down(esgf, wanted, down, cause):
    bundle = compiled(f"{{fetch: CMIP6, variable: tas, dataset: A, experiment: historical, {wanted}}}", esgf)
    esgf.faults["/esg-search/search"] = [503] * down
    manifest, config = read_manifest(bundle), read_config(bundle) | {"agree_to_download": True}
    code = "from earthmake.runtime.io.fetching import fetch; "
    code += f"fetch({next(iter(entries(manifest, config, bundle)))!r}, "
    code += f"{manifest!r}, {config!r}, 'out')"
    python = conda.built(bundle / "envs/fetch.yaml") / "bin" / "python"
    variables = os.environ | {"PYTHONPATH": str(bundle / "scripts/packages"), "HOME": str(Path.cwd())}
    done = subprocess.run([python, "-c", code], env=variables, capture_output=True, text=True)
    assert cause in done.stderr and not esgf.count(".nc")
