"""What is refused before any job of WPS or WRF, and what is made impossible."""

import os
import re
import shutil
from pathlib import Path

import f90nml
import netCDF4
import numpy as np
import pytest

from earthmake.agents.lookups import describe_catalog
from earthmake.bundle import read_manifest
from earthmake.bundle.audit.review import review
from earthmake.catalog import Catalog
from earthmake.commands.compile import compile_plan
from earthmake.runner import costs
from earthmake.runtime.core.errors import Declined
from earthmake.wrf.plan.geometry import Layout
from earthmake.wrf.plan.importing import read_namelist
from earthmake.wrf.plan.namelists import derive, written
from earthmake.wrf.plan.schema import Experiment
from support.questions import plan_of
from support.standin_wrf import EXPERIMENT, FIELDS, install, plan, simulate, write_forcing

REAL_WRF = {name: os.environ.get(name) for name in ("WRF_DIR", "WPS_DIR", "WPS_GEOG")}
OUTER, NEST = EXPERIMENT["domains"]
CASE = dict.fromkeys(("period", "domains", "physics", "experiments")) | {"case": "."}


@pytest.fixture(scope="module")
def forcing(tmp_path_factory):
    return write_forcing(tmp_path_factory.mktemp("grib"))


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    for name, path in install(tmp_path / "site").items():
        monkeypatch.setenv(name, path)
    return tmp_path / "site"


def compiled(*data, **changes):
    Path("plan.yaml").write_text(plan(**changes))
    return compile_plan(Path("plan.yaml"), Path("bundle"), list(map(Path, data)))


def namelist(stage, name="namelist.input"):
    return f90nml.read(next(Path("bundle/wrf", stage).glob(f"*/{name}")))


def treatment(**entry):
    return {"experiments": {"control": [], "other": [entry]}}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"period": "2020-09-01T00/2020-09-01T07"}, "there is none for 2020-09-01 09:00"),
        ({"period": "2020-09-01T01/2020-09-01T04"}, "there is none for 2020-09-01 01:00"),
        ({"period": "2020-09-01/2020-09-02"}, "not two dates with their hours"),
        ({"forcing": "ERA5"}, "None of the 3 GRIB files among the data is ERA5"),
        ({"vtable": "ECMWF"}, "With Vtable.ECMWF, the GRIB files give no temperature aloft.*call for Vtable.GFS"),
        ({"vtable": "Vtable.GSF"}, "Did you mean Vtable.GFS"),
        ({"tables": ["../secret"]}, "cannot be a table"),
        ({"domains": [OUTER | {"centre": {"lat": 0, "lon": 8}}]}, "outside the forcing"),
        ({"domains": [OUTER, NEST | {"cells": [25, 24]}]}, "Use 24 or 27 cells"),
        ({"domains": [OUTER, NEST | {"start": [15, 9]}]}, "spans the cells 15 to 22 of its parent's 24"),
        ({"domains": [OUTER, NEST | {"dx": "12 km"}]}, "by a whole number"),
        ({"domains": [OUTER | {"dx": "30"}]}, "cannot be converted"),
        ({"top": "5 hPa"}, "above the forcing's, 10 hPa"),
        ({"levels": 20}, "20 levels do not reach 50 hPa"),
        ({"time_step": "200 s"}, "which is 180 s"),
        ({"namelist": {"domains": {"parent_time_step_ratio": [1, 1]}}}, "too long for the 10 km of d02"),
        ({"restart_every": "90 min"}, "multiples of 60 min"),
        ({"output_every": "5 h"}, "ends before its first output"),
        ({"output_every": ["never", "1 h"]}, "d01 writes no output"),
        ({"ranks": 6}, "6 ranks cannot each have 10 x 10 points of every domain. Use 4"),
        ({"physics": {"suite": "tropical", "boundary_layer": "myj"}}, "MYJ does not go with the surface layer MM5"),
        ({"physics": {"microphysics": "WSM6"}}, "No cumulus scheme is chosen"),
        ({"physics": {"suite": "conus", "microphysics": "Tompson"}}, "Did you mean Thompson"),
        ({"physics": {"suite": "conus", "longwave": [1, 4]}}, "must be the same on all domains"),
        ({"physics": {"suite": "conus", "microphysics": "P3"}}, "P3 needs p3_lookupTable"),
        ({"namelist": {"physics": {"mp_phyiscs": 6}}}, "Did you mean mp_physics"),
        ({"namelist": {"physics": {"epssm": 0.3}}}, "It belongs in &dynamics"),
        ({"namelist": {"dynamics": {"w_damping": "on"}}}, "takes whole numbers"),
        ({"namelist": {"dynamics": {"w_damping": [1, 1]}}}, "one value for all domains"),
        ({"namelist": {"domains": {"e_we": 50}}}, "follows from `domains`"),
        (treatment(add={"field": "sst", "amount": "2 K", "over": "land"}), "only over water"),
        (treatment(add={"field": "sst", "amount": "2 mm"}), "cannot be converted"),
        (treatment(scale={"field": "sst", "factor": 1.1}), "is a temperature"),
        (treatment(scale={"field": "soil_moisture", "factor": 1}), "changes nothing"),
        (
            treatment(add={"field": "sst", "amount": "2 K", "box": {"lat": [40, 50], "lon": [0, 5]}}),
            "outside the domain",
        ),
        (treatment(physics={"microphysics": "WSM6"}), "has those settings already"),
        (treatment(physics={"boundary_layer": "MYJ"}), "In other: The boundary layer scheme MYJ"),
        ({"experiments": {"control": [], "twin": []}}, "are the same experiment"),
        ({"experiments": {"../up": []}}, "must be up to 41 letters"),
    ],
)
def test_refused(forcing, changes, cause):
    with pytest.raises(Declined, match=cause):
        compiled(forcing, **changes)
    assert not Path("bundle").exists()


def test_all_faults_come_at_once_with_their_lines(forcing):
    with pytest.raises(Declined) as refusal:
        compiled(forcing, top="5 hPa", time_step="200 s", ranks=6)
    lines = Path("plan.yaml").read_text().splitlines()
    assert [lines[line - 1].split()[0] for line, _ in refusal.value.problems] == ["top:", "time_step:", "ranks:"]


def test_unsound_forcing_is_refused(forcing):
    with pytest.raises(Declined, match="give no soil moisture"):
        compiled(write_forcing("dry", fields=FIELDS[:-2]))
    with pytest.raises(Declined, match="hold temperatures for 2020-09-01 03:00"):
        compiled(forcing, write_forcing("other", [3], value=2.0))
    fewer = [(*field[:-1], field[-1][:2]) for field in FIELDS]
    with pytest.raises(Declined, match="3 levels at 2020-09-01 00:00 and 2 at 2020-09-01 06:00"):
        compiled(write_forcing("early", [0, 3]), write_forcing("late", [6], fewer))
    cut = next(write_forcing("cut").glob("*"))
    cut.write_bytes(cut.read_bytes()[:-50])
    with pytest.raises(Declined, match="damaged or cut short"):
        compiled("cut")


def test_a_missing_program_is_refused_and_a_bundle_compiles_with_no_wrf(forcing, site, monkeypatch):
    (site / "WPS" / "metgrid.exe").unlink()
    with pytest.raises(Declined, match=r"no metgrid\.exe"):
        compiled(forcing)
    monkeypatch.delenv("WRF_DIR")
    with pytest.raises(Declined, match="Set WRF_DIR"):
        costs.require_agreement(compiled(forcing), None)


def test_a_box_is_covered_by_its_domain_and_nest(forcing):
    boxes = [{"lat": [-5, 4], "lon": [355, 6]}, {"lat": [-1, 1.5], "lon": [-2, 0.5]}]
    compiled(forcing, domains=[{"box": box, "dx": dx} for box, dx in zip(boxes, ("27 km", "9 km"), strict=True)])
    group = dict(namelist("geogrid", "namelist.wps")["geogrid"])
    for domain, wanted in enumerate([(-5, 4, -5, 6), (-1, 1.5, -2, 0.5)]):
        lat, lon = Layout(group).points(domain, edges=True)
        beyond = (np.array([lat.min(), lat.max(), lon.min(), lon.max()]) - wanted) * (-1, 1, -1, 1)
        assert ((beyond >= 0) & (beyond < 0.25)).all()  # by less than one outer cell


@pytest.mark.parametrize("case", ["cyclone", "squall"])
def test_cells_lie_where_geogrid_put_them(shared, case):
    group = read_namelist(shared / "wrf" / case / "namelist.wps")["geogrid"]
    per_domain = {name: [value] for name, value in group.items() if "parent" in name or name.startswith("e_")}
    lat, lon = Layout(group | per_domain).points(0)
    with netCDF4.Dataset(shared / "wrf" / "output" / f"wrfout_{case}_control.nc") as file:
        np.testing.assert_allclose([lat, lon], [file["XLAT"][0], file["XLONG"][0]], atol=2e-3)


def test_tianjis_prefix_vtable_and_level_counts_cannot_go_wrong(forcing):
    wrong = {"ungrib": {"prefix": "GRIBFILE"}, "domains": {"num_metgrid_levels": 38, "num_metgrid_soil_levels": 4}}
    simulate(compiled(forcing, namelist=wrong))  # the stand-ins stop at each of these, and with no Vtable
    assert namelist("real")["domains"]["e_vert"] == [45, 45]
    repairs = " ".join(text for level, text, _ in read_manifest(Path("bundle"))["notes"] if level == "repair")
    for said in (
        "num_metgrid_levels is 38, but the forcing has 4",
        "is 4, but the forcing has 2",
        "prefix is GRIBFILE",
    ):
        assert said in repairs


def test_own_tables_replace_the_installations_and_travel_with_the_bundle(forcing, site):
    Path("own").mkdir()
    Path("own/VEGPARM.TBL").write_text("greener")
    shutil.move(site / "WPS/ungrib/Variable_Tables/Vtable.GFS", "Vtable.mine")
    bundle = compiled(forcing, tables=["own/VEGPARM.TBL"], vtable="Vtable.mine")
    simulate(compile_plan(bundle / "plan.yaml", bundle))
    assert {path.read_text() for path in bundle.glob("wrf/runs/*/00?/VEGPARM.TBL")} == {"greener"}
    assert (site / "WRF/run/VEGPARM.TBL").read_text() == "stand-in"


def test_forcing_is_fetched_where_the_data_hold_none():
    Path("empty").mkdir()
    downloads = read_manifest(compiled("empty", forcing="FNL"))["sources"]["runs"]["details"]["downloads"]
    names = [entry["request"]["urls"][0].rpartition("/")[2] for entry in downloads.values()]
    assert names == ["fnl_20200901_00_00.grib2", "fnl_20200901_06_00.grib2"]
    details = read_manifest(compiled("empty", forcing="ERA5"))["sources"]["runs"]["details"]
    aloft, _ = (entry["request"]["request"] for entry in details["downloads"].values())
    # The domain reaches 3.2° each way.
    assert (aloft["area"], aloft["time"]) == ([6, -6, -6, 6], ["00:00", "03:00", "06:00"])
    (ungrib,) = (job for folder, job in details["wrf_jobs"].items() if "ungrib" in folder)
    assert [Path(path).name for _, path in ungrib["grib"]] == list(details["downloads"])
    with pytest.raises(Declined, match="comes every 6 h"):
        compiled("empty", forcing="GFS", period="2020-09-01T03/2020-09-01T09")


@pytest.mark.parametrize(
    ("day", "folder"), [("2021-02-01", "gfs.20210201/00"), ("2022-02-01", "gfs.20220201/00/atmos")]
)
def test_gfs_comes_from_aws_first(day, folder):
    Path("empty").mkdir()
    bundle = compiled("empty", forcing="GFS", period=f"{day}T00/{day}T06")
    first, _ = read_manifest(bundle)["sources"]["runs"]["details"]["downloads"].values()
    aws, *ncar = first["request"]["urls"]
    assert ncar and aws == f"https://noaa-gfs-bdp-pds.s3.amazonaws.com/{folder}/gfs.t00z.pgrb2.0p25.f000"


def test_a_planner_is_told_of_the_forcing(forcing):
    said = describe_catalog(Catalog.scan([forcing]))
    assert "2020-09-01 00:00:00 to 2020-09-01 06:00:00 UTC, -10 to 10 N and 350 to 370 E" in said


@pytest.fixture
def real_case(shared, site, monkeypatch):
    """Compiles the namelists of a real failure with a case's GRIB files."""
    if not all(REAL_WRF.values()):
        pytest.skip("needs a real WRF: set WRF_DIR, WPS_DIR and WPS_GEOG")
    for name, path in REAL_WRF.items():
        monkeypatch.setenv(name, path)

    def case(failure, grib, **changes):
        return compiled(shared / "wrf" / "failures" / failure, shared / "wrf" / grib / "grib", **CASE | changes)

    return case


@pytest.mark.parametrize(
    ("failure", "grib", "changes", "cause"),
    [
        ("time-step-too-large", "alps", {}, "time step of 150 s is too long"),
        ("forcing-ends-early", "cyclone", {}, "none for 2020-09-03 06:00"),
        ("boundary-ends-early", "squall", {"duration": "15 h"}, "none for 2020-06-16 06:00"),
        ("outside-forcing", "cyclone", {}, "outside the forcing"),
        ("p-top", "cyclone", {}, "0.5 hPa is above the forcing's, 1 hPa"),
        ("wrong-vtable", "cyclone", {"vtable": "Vtable.ECMWF"}, "call for Vtable.GFS"),
        ("wrong-vtable-era5", "alps", {"vtable": "Vtable.GFS"}, "call for Vtable.ECMWF"),
        ("nest-size", "alps", {}, r"\(e_we = 33\), which is no multiple"),
        ("pbl-surface-layer", "cyclone", {}, "MYJ does not go with the surface layer Revised-MM5"),
        ("namelist-typo", "cyclone", {}, "no entry mp_phyiscs in &physics. Did you mean mp_physics"),
        ("too-many-ranks", "squall", {"ranks": 9}, "9 ranks cannot"),
    ],
)
def test_real_failures_are_refused(real_case, failure, grib, changes, cause):
    with pytest.raises(Declined, match=cause):
        real_case(failure, grib, **changes)


@pytest.mark.parametrize(
    ("failure", "said"),
    [
        ("metgrid-levels", "num_metgrid_levels is 38, but the forcing has 34"),
        ("soil-levels", "num_metgrid_soil_levels is 2, but the forcing has 4"),
        ("prefix-mismatch", "prefix is GRIBFILE"),
        ("missing-vtable", "through Vtable.GFS"),
    ],
)
def test_real_failures_are_set_right_before_the_run(real_case, failure, said):
    manifest = read_manifest(real_case(failure, "cyclone"))
    assert said in str([manifest["notes"], manifest["sources"]["runs"]["details"]["setup"]])


def test_real_missing_static_data_are_refused(real_case, monkeypatch):
    Path("geog").mkdir()
    for folder in Path(REAL_WRF["WPS_GEOG"]).iterdir():
        if folder.name != "soiltype_top_30s":
            Path("geog", folder.name).symlink_to(folder)
    monkeypatch.setenv("WPS_GEOG", "geog")
    with pytest.raises(Declined, match=r"\(WPS_GEOG\): soiltype_top_30s\."):
        real_case("missing-geog", "cyclone")


@pytest.fixture(scope="module")
def case(forcing, tmp_path_factory):
    """The catalog of a folder with both namelists and their forcing."""
    folder = shutil.copytree(forcing, tmp_path_factory.mktemp("cases") / "case")
    groups = derive(Experiment.model_validate(EXPERIMENT), 10_800).groups
    (folder / "namelist.wps").write_text(written(groups, wps=True))
    (folder / "namelist.input").write_text(written(groups, wps=False))
    return Catalog.scan([folder])


@pytest.mark.parametrize(
    ("question", "treatment", "count"),
    [
        ("Does a 2 K warmer sea deepen this storm, or move its track?", {"amount": "2 K"}, 3),
        ("Does an SST increase of +1.5°C lead to a northward deflection of the typhoon track?", {"amount": "1.5 K"}, 3),
        ("What happens to the hurricane if the sea is 3 degrees cooler?", {"amount": "-3 K"}, 3),
        ("How does cooling the ocean by 3 K affect the hurricane, with five seeds?", {"amount": "-3 K"}, 5),
        ("Does dry soil strengthen the cold pool and gust front of the squall line?", {"factor": 0.5}, 3),
        ("How does reducing soil moisture by 30% change the rain, with 4 members?", {"factor": 0.7}, 4),
        ("How does soil moisture reduced to 30% affect the surface fluxes?", {"factor": 0.3}, 3),
        ("Does a 2 K warmer sea deepen this storm after a spin-up of 2 h?", {"amount": "2 K"}, 3),
        ("Does a sea that is not 2 K warmer deepen the storm?", 'not understood.*"not"', 0),
        ("Does a 2 K warmer sea and drier soil change the rain?", "one treatment at a time", 0),
    ],
)
def test_a_case_is_asked_about_with_no_model(case, question, treatment, count):
    if isinstance(treatment, str):  # the cause of a refusal
        with pytest.raises(Declined, match=treatment):
            plan_of(question, case)
        return
    plan = plan_of(question, case)
    source = plan["data"]["runs"]["wrf"]
    assert ({"trim": {"spin_up": "2 h"}} in plan["steps"]["analysed"]) == ("spin-up" in question)
    control, (change,) = source["experiments"].values()
    assert (control, source["members"]["count"]) == ([], count)
    assert treatment.items() <= next(iter(change.values())).items()


def test_forcing_in_a_path_that_snakemake_cannot_carry_is_refused(forcing):
    shutil.copytree(forcing, "<gfs>")
    with pytest.raises(Declined, match="cannot carry '<'"):
        compiled("<gfs>")


def test_the_rule_graph_holds_the_rules_of_wps_and_wrf(forcing):
    bundle = compiled(forcing, physics={"suite": "conus"}, **treatment(add={"field": "theta", "amount": "1 K"}))
    graph = (bundle / "README.md").read_text().split("```")[1]
    assert set(re.findall(r"(?m)^rule (\w+):", (bundle / "rules/wrf.smk").read_text())) <= set(graph.split())
    assert "README.md" in review(bundle).exact
