"""Questions and plans whose runs are found on a loopback ESGF."""

import json
import re
from pathlib import Path

import netCDF4
import numpy as np
import pytest

from earthmake.bundle import read_manifest
from earthmake.bundle.folder import read_config
from earthmake.commands.ask import ask
from earthmake.commands.compile import compile_plan
from earthmake.commands.missing_data import fetch_for
from earthmake.config import yamlfile
from earthmake.config.settings import Settings
from earthmake.runner.costs import agree_to_all
from earthmake.runner.services import run_task
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.io.fetching import fetch
from support.fields import write_field, write_run
from support.quick import pick, run_here
from support.replay import MODEL, replaying
from support.services import serving

QUESTION = "What is the global mean temperature of each model in 2001-2002?"


@pytest.fixture(scope="module")
def clients():
    """The environment, built while the package registries' certificates still count."""
    run_task("download_all", config={}, downloads={})


@pytest.fixture
def esgf(clients, monkeypatch, tmp_path):
    """A's first whole member is r2, with 282 K. B has 290 K in the north and 280 K in the south. C ends too early."""
    with serving(monkeypatch, tmp_path, tls=True) as server:

        def publish(dataset, number, signal, last):
            member = f"r{number}i1p1f1"
            file = write_run("remote", signal, dataset, member=member, years=(2000, last))
            server.publish(f"CMIP6.CMIP.X.{dataset}.historical.{member}.Amon.tas.gn.v1", [file], nodes=("a", "b"))
            return file

        publish("A", 1, lambda *_: 281.0, 2001)
        publish("A", 10, lambda *_: 283.0, 2002)
        publish("A", 2, lambda *_: 282.0, 2002)
        publish("C", 1, lambda *_: 284.0, 2001)
        areas = write_areas(publish("B", 1, lambda year, month, lat, lon: 280.0 + 10 * (lat > 0), 2002))
        server.publish("CMIP6.CMIP.X.B.piControl.r1i1p1f1.fx.areacella.gn.v1", [areas])
        server.settings = Settings(esgf_index=server.host, downloads=tmp_path / "kept")
        yield server


def write_areas(run):
    """Cell areas of which the north has 51%, so that a mean shows whether they were used."""
    path = Path("remote/areacella_fx_B_piControl_r1i1p1f1_gn.nc")
    with netCDF4.Dataset(run) as source, netCDF4.Dataset(path, "w") as file:
        for name in ("lat", "lon"):
            file.createDimension(name, len(source[name]))
            file.createVariable(name, "f8", (name,)).units = source[name].units
            file[name][:] = source[name][:]
        lat = source["lat"][:][:, None] + np.zeros(len(source["lon"]))
        weights = np.cos(np.radians(lat)) * np.where(lat > 0, 51, 49)
        file.createVariable("areacella", "f8", ("lat", "lon")).units = "m2"
        file["areacella"][:] = 5.1e14 * weights / weights.sum()
    return path


def means(findings):
    """Give each model's value in kelvin."""
    own = [finding for finding in findings if "dataset" in finding["labels"]]
    return {each["labels"]["dataset"]: each["value"] + 273.15 * (each["units"] != "K") for each in own}


def test_a_question_is_answered_after_the_search_and_the_size_are_agreed_to(esgf):
    with pytest.raises(Declined, match=r"(?s)No data were found.*CMIP6 historical tas. Nothing was searched"):
        ask(QUESTION, settings=esgf.settings)
    assert not esgf.asked
    shown = []

    def approve(text):
        shown.append(text)
        return not esgf.count(".nc")

    bundle = ask(QUESTION, settings=esgf.settings, approve=approve, plan_only=True)
    assert "can be searched" in shown[0] and re.search(r"\d kB from ESGF.*A historical r2i1p1f1", shown[1])
    assert means(run_here(bundle)) == pytest.approx({"A": 282, "B": 285.1})
    assert esgf.count(".nc") == 3


def test_no_client_is_started_without_agreement(monkeypatch):
    monkeypatch.setattr("earthmake.commands.acquire.run_task", None)
    with pytest.raises(Declined, match="set `esgf_index`"):
        ask(QUESTION, approve=agree_to_all)
    with pytest.raises(Declined, match=r"(?s)from the Climate Data Store.*Nothing was downloaded"):
        ask("What is the trend of temperature in ERA5 in 1979-2020?", approve=lambda text: False)


def test_a_model_says_what_a_question_beyond_the_recipes_needs(esgf, monkeypatch):
    need = {"fetch": "CMIP6", "variable": "tas", "dataset": "a", "experiment": "historical", "member": "all"}
    replies = [json.dumps({"data": [need | {"period": period}]}) for period in ("2002/2050", "2002")]
    with replaying(monkeypatch, {"finder": replies}) as requests:
        (folder,) = fetch_for("How skewed is the heat in A?", MODEL, False, esgf.settings, agree_to_all)
    assert "leaves out part" in requests[1]["messages"][-1]["content"]
    assert {file.name.split("_")[4] for file in folder.rglob("*.nc")} == {"r2i1p1f1", "r10i1p1f1"}


def fetched(source, esgf):
    steps = "steps: {mean: [from: runs, area_mean, time_mean]}\nfindings: [mean]\n"
    Path("plan.yaml").write_text(f"format: 1\nquestion: Q\ndata:\n  runs: {source}\n{steps}")
    bundle = compile_plan(Path("plan.yaml"), Path("bundle").absolute(), settings=esgf.settings, approve=agree_to_all)
    assert not esgf.count(".nc")
    manifest, config = read_manifest(bundle), read_config(bundle) | {"agree_to_download": True}
    downloads = manifest["sources"]["runs"]["details"]["downloads"]
    run_task("download_all", config=config, downloads=downloads)
    for name in downloads:
        fetch(name, manifest, config, bundle / "work/fetched/esgf" / name)
    return run_here(bundle)


def test_a_plans_all_and_first_are_written_out_and_its_runs_come_with_their_areas(esgf):
    source = "{fetch: CMIP6, variable: tas, dataset: all, member: first, experiment: historical, period: 2001/2002}"
    assert means(fetched(source, esgf)) == pytest.approx({"A": 282, "B": 285.1})
    plan = yamlfile.load(Path("bundle/plan.yaml"))
    assert plan["data"]["runs"]["member"] == {"A": ["r2i1p1f1"], "B": ["r1i1p1f1"]}
    assert plan["assumptions"][-1].startswith("C is left out")


def test_cmip7s_maximum_is_told_from_its_mean_in_a_scenario_to_2300(esgf):
    for suffix, kelvin in {"tavg-h2m-hxy-u": 280.0, "tmaxavg-h2m-hxy-u": 290.0, "tminavg-h2m-hxy-u": 270.0}.items():
        name = f"tas_{suffix}_mon_glb_g101_A_scen7-h_r1i1p1f1_229901-230012.nc"
        file = write_field(Path("remote", name), lambda *_, value=kelvin: value, years=(2299, 2300))
        esgf.publish_cmip7(f"MIP-DRS7.CMIP7.ScenarioMIP.X.A.scen7-h.r1i1p1f1.glb.mon.tas.{suffix}.g101.v1", file)
    source = "{fetch: CMIP7, variable: tasmax, dataset: A, experiment: scen7-h, period: 2299/2300}"
    assert pick(fetched(source, esgf), "mean", dataset="A")["value"] == pytest.approx(290)
