"""A treatment does what it says, in the files that the stand-in programs read and write."""

import json
import os
from pathlib import Path

import f90nml
import pytest

from earthmake.bundle import read_manifest
from earthmake.config import yamlfile
from earthmake.runner import costs
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.report.study import next_plan
from earthmake.wrf.runtime.simulation import perturb
from earthmake.wrf.runtime.simulation.records import RECORD
from support.quick import run_here
from support.standin_wrf import BUNDLE, NO_NEST, WARMING, answered, calls, change, compiled, simulate, use_standins

CENTRE = {"lat": 0, "lon": 0}
FINE = [{"centre": CENTRE, "dx": "9 km", "cells": [36, 36]}, *[{"ratio": 3, "cells": [36, 36]}] * 4]  # to 111 m


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    return use_standins(tmp_path / "site", monkeypatch)


def treatment(*entries):
    return {"experiments": {"control": [], "other": list(entries)}}


def namelist(run):
    return f90nml.read(next(BUNDLE.glob(f"wrf/runs/{run}-*/namelist.input")))


def test_the_whole_domains_air_changes_in_nests_and_boundaries_once_for_all_members(site):
    found = answered(**treatment({"add": {"field": "theta", "amount": "2 K"}}), members={"count": 2})
    for domain in ("d01", "d02"):
        assert change(found, "other", domain, "1") == pytest.approx(2 * 0.9**4, abs=1e-3)
    boundaries = {path.read_text() for path in BUNDLE.glob("wrf/runs/*/001/wrfbdy_d01")}
    assert (len(boundaries), len(calls(site, "real"))) == (2, 2)
    report = (BUNDLE / "results/report.html").read_text()
    assert "The mixing ratio of water vapour and sea level pressure are held" in report
    assert "+2.00 K in theta" in report


def test_a_box_stays_out_of_the_boundaries():
    box = {"lat": [-1, 1], "lon": [-1, 1]}
    simulate(compiled(**treatment({"add": {"field": "theta", "amount": "2 K", "box": box}}), domains=NO_NEST))
    assert len({path.read_text() for path in BUNDLE.glob("wrf/runs/*/001/wrfbdy_d01")}) == 1
    with pytest.raises(Declined, match="`holding` goes with"):
        compiled(**treatment({"add": {"field": "theta", "amount": "2 K", "box": box, "holding": "relative_humidity"}}))


@pytest.mark.parametrize("field", ["sst", "lake_temperature"])
def test_sea_and_lakes_are_warmed_apart(field, monkeypatch):
    monkeypatch.setenv("STANDIN_LAKE", "half of the water")
    warmer = treatment({"add": {"field": field, "amount": "2 K"}})
    found = answered(**warmer, namelist={"physics": {"sst_update": 1}}, domains=NO_NEST)
    assert change(found, "other") == pytest.approx(WARMING / 2, abs=1e-3)


def test_a_finished_run_that_warmed_lakes_is_made_again_and_its_control_is_not(site, monkeypatch):
    monkeypatch.setenv("STANDIN_LAKE", "half of the water")
    with monkeypatch.context() as release:
        release.setattr(perturb, "lakes", lambda file: file["LAKEMASK"][0] < 0)
        release.setattr("earthmake.wrf.runtime.simulation.proof.changes_lakes", lambda *_: False)
        simulate(compiled(domains=NO_NEST))
    count = len(calls(site))
    with pytest.raises(Declined, match="also reached lakes"):
        simulate(BUNDLE)
    with pytest.raises(Declined, match=r"(?s)1 run to make.*also reached lakes in warm-0"):
        costs.require_agreement(BUNDLE, None)
    costs.require_agreement(BUNDLE, lambda text: True)
    simulate(BUNDLE)
    assert change(run_here(BUNDLE), "warm") == pytest.approx(WARMING / 2, abs=1e-3)
    assert [path.parent.name[:4] for path in calls(site)[count:]] == ["warm"] * 2
    assert list(BUNDLE.glob("wrf/superseded/warm-0-*/002/wrfout_d01_*"))


@pytest.mark.parametrize("scheme", ["skebs", "sppt"])
def test_members_have_their_own_random_patterns_and_share_real_exe(scheme):
    compiled(**treatment({"namelist": {"stoch": {scheme: [1, 1]}}}), members={"count": 3})
    assert [namelist(f"other-{member}")["stoch"].get("nens", 1) for member in range(3)] == [1, 2, 3]
    assert "stoch" not in namelist("control-2")
    assert len(list(BUNDLE.glob("wrf/real/*"))) == 2


def test_a_suite_drops_the_schemes_that_a_grid_resolves_and_says_so_before_the_run(caplog):
    costs.require_agreement(compiled(domains=FINE, duration="1 h"), lambda text: True)
    written = namelist("control-0")
    assert written["physics"]["cu_physics"] == [-1, 0, 0, 0, 0]  # -1 is the suite's
    assert written["physics"]["bl_pbl_physics"] == [-1, -1, -1, -1, 0]
    assert written["dynamics"]["km_opt"] == [4, 4, 4, 4, 2]
    assert "cumulus scheme is off on d02, which at 3 km" in caplog.text
    assert "d04 has a boundary layer scheme, though at 0.333 km" in caplog.text
    assert "With one member each" in caplog.text


def test_a_scheme_that_is_named_stays(caplog):
    physics = {"suite": "tropical", "cumulus": "Kain-Fritsch"}
    costs.require_agreement(compiled(domains=FINE[:2], physics=physics), None)
    assert namelist("control-0")["physics"]["cu_physics"] == [1, 1]
    assert "d02 has a cumulus scheme, though at 3 km" in caplog.text


@pytest.mark.parametrize(
    ("edited", "made_from_it"),
    [
        ("geogrid/*/run/geo_em.d01.nc", "metgrid/*/run"),
        ("ungrib/*/run/FILE:*03", "metgrid/*/run"),
        ("metgrid/*/run/met_em.d01.*06:00:00.nc", "real/*/run"),
        ("real/*/run/wrfbdy_d01", "runs/control-*/001"),  # which the run reaches through a link
        ("runs/warm-*/inputs/wrfinput_d01", "runs/warm-*/001"),
        ("runs/warm-*/001/wrfrst_d01_*", "runs/warm-*/002"),
    ],
)
def test_a_file_edited_by_hand_never_runs(edited, made_from_it):
    simulate(compiled(domains=NO_NEST))
    (path,) = BUNDLE.glob(f"wrf/{edited}")
    original = path.read_bytes()
    path.write_bytes(original[:-1] + bytes([original[-1] ^ 1]))
    with pytest.raises(Declined, match=f"{path.name} was changed or added after its job had finished"):
        costs.require_agreement(BUNDLE, None)
    (next(BUNDLE.glob(f"wrf/{made_from_it}")) / RECORD).unlink()
    with pytest.raises(Declined, match=f"{path.name} was changed or added"):
        simulate(BUNDLE)
    path.write_bytes(original)  # its time is new, as after copying the bundle
    costs.require_agreement(BUNDLE, None)


def test_a_namelist_edited_before_the_run_does_not_run(site):
    path = next(compiled().glob("wrf/runs/control-*/namelist.input"))
    path.write_text(path.read_text().replace("w_damping = 1", "w_damping = 0"))
    with pytest.raises(Declined, match=r"namelist\.input was edited by hand"):
        simulate(BUNDLE)
    assert not calls(site)


def test_a_segment_is_on_the_disk_before_it_is_reported(monkeypatch):
    compiled()
    synced = []
    monkeypatch.setattr(os, "fsync", lambda number: synced.append(os.fstat(number).st_ino))
    simulate(BUNDLE)
    segment = next(BUNDLE.glob("wrf/runs/warm-*/001"))
    reported = synced.index((segment / RECORD).stat().st_ino)
    written = [segment, *segment.glob("wrfout_*"), *segment.glob("wrfrst_*")]
    assert len(written) == 5
    assert {path.stat().st_ino for path in written} <= set(synced[:reported])
    assert json.loads(Path(segment, "done.json").read_text())["outputs"]["d01"]


def test_a_study_proposes_more_members_or_else_half_of_each_perturbation():
    drier = {"scale": {"field": "soil_moisture", "factor": 0.5}}
    bundle = compiled(**treatment({"add": {"field": "theta", "amount": "2 K"}}, drier), members={"count": 3})
    plan, sources = yamlfile.load(bundle / "plan.yaml"), read_manifest(bundle)["sources"]
    assert next_plan(plan, [{"members_needed": 7}], sources)[1]["data"]["runs"]["wrf"]["members"]["count"] == 7
    assert next_plan(plan, [{}], sources)[1]["data"]["runs"]["wrf"]["experiments"] == {
        "control": [],
        "other": [{"add": {"field": "theta", "amount": "1 K"}}, {"scale": {"field": "soil_moisture", "factor": 0.75}}],
    }
