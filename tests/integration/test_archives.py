"""Finding data: the index, links, members, `earthmake data`, and files that are damaged."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from earthmake.bundle import read_manifest
from earthmake.catalog import Catalog, index, scan
from earthmake.cli import main
from earthmake.commands.compile import compile_plan
from earthmake.config import yamlfile
from earthmake.plan import check_plan
from earthmake.plan.exclusions import with_exclusions
from earthmake.plan.sources.choice import choose_runs
from earthmake.plan.sources.query import Query
from earthmake.runtime.core.errors import Declined
from support.archives import PLAN, flat, three_models_of_which_b_is_damaged, truncate
from support.fields import write_run
from support.files import field, months, read
from support.quick import pick, run_here


@pytest.fixture
def kept_index(monkeypatch, tmp_path):
    monkeypatch.setenv("EARTHMAKE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(index, "STABLE_AFTER_NS", -(10**12))


def drs(
    model="A",
    experiment="historical",
    member="r1i1p1f1",
    variable="tas",
    version="v1",
    years="200001-200912",
    grid="gn",
):
    """An empty file, which is enough for all that goes by names."""
    path = Path("archive", model, experiment, member, "Amon", variable, grid, version)
    path.mkdir(parents=True, exist_ok=True)
    path /= f"{variable}_Amon_{model}_{experiment}_{member}_{grid}_{years}.nc"
    path.touch()
    return path


def listed(capsys, *flags):
    assert main(["data", "--json", *flags]) == 0
    return json.loads(capsys.readouterr().out)


def chosen(**query):
    runs, left_out = choose_runs(Query(**query), Catalog.scan([Path("archive")]))
    return [run.first for run in runs], left_out


@pytest.mark.parametrize(
    ("name", "facets"),
    [
        ("pr_mon_GPCP-2-3_PCMDI_gn_197901-201912.nc", ("GPCP-2-3", "", "", "mon", "1979/2019")),
        ("pr_day_A_ssp585_r2i1p1f3_gr1_20150101-20241230.nc", ("A", "ssp585", "r2i1p1f3", "day", "2015/2024")),
        ("pr_Amon_HadCM3_rcp45_r1i1p1_200601-203012.nc", ("HadCM3", "rcp45", "r1i1p1", "mon", "2006/2030")),
    ],
)
def test_standard_names_give_their_facets_unopened(name, facets):
    Path(name).touch()
    (record,) = Catalog.scan([Path()]).records
    assert (record.dataset, record.experiment, record.member, record.frequency, str(record.period)) == facets


def test_the_index_is_kept_and_follows_changes(kept_index):
    gone = drs("B")
    drs()
    field("archive/obs.nc", "tas", 280.0, {"units": "K"})
    before = sorted(Path("archive").rglob("*"))
    Catalog.scan([Path("archive")])
    assert sorted(Path("archive").rglob("*")) == before  # nothing is written there, so it may be read-only
    with mock.patch("os.scandir", wraps=os.scandir) as listings, mock.patch("netCDF4.Dataset") as openings:
        assert Catalog.scan([Path("archive")]).values("dataset") == ["A", "B", "obs"]
        assert (listings.call_count, openings.call_count) == (0, 0)
        drs(years="201001-201412")
        gone.unlink()
        catalog = Catalog.scan([Path("archive")])
        assert (listings.call_count, catalog.values("dataset")) == (2, ["A", "obs"])
    assert str(catalog.runs[0].period) == "2000/2014"
    field("archive/obs.nc", "tas", 280.0, {"units": "K"}, months(2000, 2001))
    assert str(Catalog.scan([Path("archive")]).runs[1].period) == "2000/2001"


def test_a_current_index_spares_the_readers_and_the_files(kept_index):
    field("data/obs.nc", "tas", 280.0, {"units": "K"})
    Path("data/series.csv").write_text("year,tas (K)\n2000,280\n2001,281\n")
    Path("data/damaged.csv").write_text("year,tas (K)\n2000,280\n2000,281\n2001,282\n")
    Path("data/station.csv").write_text("year,jday,MAX_TEMP\n2000,1,3.5\n2000,2,4.5\n")
    first = Catalog.scan([Path("data")])
    code = """
import sys
from pathlib import Path
from earthmake.catalog import Catalog, index
from earthmake.catalog.summary import summarise
index.STABLE_AFTER_NS = -(10**12)
opened = []
sys.addaudithook(lambda event, arguments: event == "open" and opened.append(Path(str(arguments[0])).parent))
catalog = Catalog.scan([Path("data")])
print(len(summarise(catalog)), catalog.unreadable, Path("data").absolute() in opened)
print(sorted(sys.modules.keys() & {"numpy", "pandas", "xarray", "netCDF4"}))
"""
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert len(first.unreadable) == 1
    assert printed == f"3 {first.unreadable} False\n[]\n"


def test_a_damaged_index_is_made_anew(kept_index):
    drs()
    Catalog.scan([Path("archive")])
    (kept,) = Path("home/index").iterdir()
    kept.write_text(kept.read_text()[:50])
    assert len(Catalog.scan([Path("archive")]).records) == 1


def test_in_a_large_archive_a_question_still_sees_a_new_version_of_its_variable(kept_index, monkeypatch):
    monkeypatch.setattr(scan, "LARGE", 0)
    write_run("draft", flat(280.0)).rename(drs())
    Catalog.scan([Path("archive")])
    write_run("draft", flat(281.0)).rename(drs(version="v2"))
    catalog = Catalog.scan([Path("archive")])
    assert catalog.values("version") == ["v1"]
    assert check_plan(PLAN, catalog).sources["runs"].items[0].shown["version"] == "v2"


def test_links_and_repeated_roots_count_a_file_once(capsys):
    path = drs(version="v20200101")
    path.parent.with_name("latest").symlink_to("v20200101")
    Path("archive/A/loop").symlink_to("..")
    Path("mirror").symlink_to("archive")
    shutil.copytree("archive/A/historical", "copy", symlinks=True)
    Path("archive/again.nc").symlink_to(field("archive/obs.nc", "tas", 280.0, {"units": "K"}).name)
    Path("archive/lost.nc").symlink_to("nowhere.nc")
    catalog = Catalog.scan(map(Path, ["archive/A", "archive", "mirror", "copy", path, "archive/obs.nc"]))
    assert [(run.first.dataset, run.first.version, len(run.files)) for run in catalog.runs] == [
        ("A", "v20200101", 1),
        ("again", "", 1),
    ]
    assert "lost.nc is a link that leads nowhere" in catalog.unreadable[0]
    assert listed(capsys, "--data", str(path.parent.with_name("latest")))[0]["versions"] == ["v20200101"]


def test_the_first_member_is_the_first_that_has_everything():
    for variable in ("tas", "pr"):
        for experiment in ("historical", "ssp585"):
            drs("A", experiment, "r10i1p1f1", variable)
            drs("A", experiment, "r2i1p1f1", variable, grid="gr")
            drs("B", experiment, "r1i1p1f1" if variable == "tas" else "r2i1p1f1", variable)
        drs("A", "historical", "r1i1p1f1", variable)
        drs("C", "historical", "r1i1p1f1", variable)
    drs("A", "historical", "r2i1p1f1")  # on the native grid, which its other runs lack
    wanted = {"variable": ["tas", "pr"], "experiment": ["historical", "ssp585"]}
    runs, left_out = chosen(**wanted)
    assert [(run.dataset, run.member, run.grid) for run in runs] == [("A", "r2i1p1f1", "gr")] * 4
    assert "no one member" in left_out["B"] and "no tas for ssp585" in left_out["C"]
    assert len(chosen(**wanted, member="all")[0]) == 10
    with pytest.raises(Declined, match="no member r1i1p1f1"):
        chosen(**wanted, dataset="A", member=["r1i1p1f1", "r2i1p1f1"])


def test_data_lists_periods_and_gaps_under_filters(capsys):
    drs("CanESM5")
    drs("CanESM5", years="201201-201412")
    drs("MIROC6", variable="pr", years="200001-201412")
    (row,) = listed(capsys, "--data", "archive", "--dataset", "canesm*")
    assert (row["period"], row["gaps"], row["files"]) == ("2000/2014", ["2010/2011"], 2)
    assert [row["variable"] for row in listed(capsys, "--data", "archive", "--period", "2005/2013")] == ["pr"]
    assert main(["data", "--data", "archive", "--dataset", "MIROC"]) == 2
    assert "Did you mean MIROC6" in capsys.readouterr().err


@pytest.mark.parametrize("format", ["NETCDF4", "NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET"])
def test_a_truncated_file_is_named_and_fails_only_a_plan_that_needs_it(format, capsys):
    for year in (2000, 2001):
        last = field(f"rain.{year}.nc", "pr", 1.0, {"units": "mm/day"}, months(year, year), format=format)
    truncate(last)
    truncate(write_run(".", flat(280.0)))
    assert main(["data", "--data", "."]) == 0
    said = capsys.readouterr().err
    assert "rain.2001.nc" in said and "tas_Amon_A_historical" in said
    assert read(".", variable="pr", period="2000")[0].sizes["time"] == 12
    for variable, name in (("pr", "rain.2001.nc"), ("tas", "tas_Amon_A_historical")):
        with pytest.raises(Declined, match=f"{name}.*truncated"):
            read(".", variable=variable)


def test_a_run_goes_on_without_a_bad_model_and_the_report_says_why():
    three_models_of_which_b_is_damaged()
    bundle = compile_plan(Path("plan.yaml"), Path("out"), [Path("archive")])
    with pytest.raises(Declined, match=r"tas_Amon_B_historical_r1i1p1f1_gn_200501-200912\.nc cannot be read"):
        run_here(bundle)
    assert main(["compile", "plan.yaml", "--data", "archive", "--out", "out", "--exclude", "B"]) == 0
    mean = pick(run_here(bundle), "mean")
    assert (mean["value"], mean["n"]) == (pytest.approx(281), 2)
    assert "B: excluded by the plan. tas_Amon_B_historical" in Path("out/results/report.html").read_text()
    assert main(["compile", "plan.yaml", "--data", "archive", "--out", "out", "--exclude", "Z"]) == 2
    question = ["ask", "What is the global mean tas?", "--data", "archive", "--out", "asked", "--plan-only"]
    assert main([*question, "--exclude", "B=it drifts"]) == 0
    assert [source["left_out"] for source in read_manifest(Path("asked"))["sources"].values()] == [{"B": "it drifts"}]


@pytest.mark.parametrize(
    "entry",
    [
        " {variable: tas, exclude: [C]}  # why",
        "\n    variable: tas  # why\n    exclude:\n      - C\n    period: 0101/0200",
        "\n    exclude: {C: it drifts}  # why\n    variable: tas",
    ],
)
def test_an_exclusion_joins_those_of_the_plan_and_changes_nothing_else(entry):
    text = f"data:\n  runs:{entry}\n  more:\n    variable: pr\n  obs: {{variable: tas, dataset: X}}\n"
    edited = with_exclusions(text, {"B": "it says: no"})
    before, after = (yamlfile.parse(each).data["data"] for each in (text, edited))
    assert (list(after["runs"].pop("exclude")), after["more"].pop("exclude")) == (["C", "B"], {"B": "it says: no"})
    del before["runs"]["exclude"]
    assert after == before and "# why" in edited


def test_an_exclusion_reaches_derived_data_and_is_not_lost_on_fetched_ones():
    text = "data:\n  runs: {variable: tas}\n  net: {variable: qep, derive: true}\n"
    assert yamlfile.parse(with_exclusions(text, {"B": "it drifts"})).data["data"]["net"]["exclude"] == {
        "B": "it drifts"
    }
    with pytest.raises(Declined, match="`far` fetches B by name"):
        with_exclusions(text + "  far: {fetch: CMIP6, dataset: [A, B]}\n", {"B": "it drifts"})


def test_no_root_takes_the_name_of_another():
    roots = [Path("a/run_3"), Path("a/run"), Path("b/run")]
    for root, dataset in zip(roots, "ABC", strict=True):
        write_run(root, flat(280.0), dataset, years=(2000, 2000))
    assert Catalog.scan(roots).values("dataset") == ["A", "B", "C"]


def test_a_climatology_keeps_the_years_that_only_its_name_gives():
    time = months()
    field("tas_my_198101-201012-clim.nc", "tas", 280.0, {"units": "K"}, (*time[:2], time[2] | {"climatology": "none"}))
    cycle, _ = read("tas_my_198101-201012-clim.nc", variable="tas")
    assert (cycle.dims[0], cycle.attrs["period"]) == ("month", "1981/2010")


def test_a_plan_saved_on_windows_gives_the_same_bundle():
    write_run("archive", flat(280.0))
    for name, encoding in (("plain", "utf-8"), ("marked", "utf-8-sig"), ("wide", "utf-16")):
        Path("plan.yaml").write_bytes(PLAN.replace("\n", "\n" if name == "plain" else "\r\n").encode(encoding))
        assert read_manifest(compile_plan(Path("plan.yaml"), Path(name), [Path("archive")])) == read_manifest(
            Path("plain")
        )


@pytest.mark.parametrize(
    "text",
    [
        "a: &0 [x, x]\n" + "".join(f"k{n}: &{n + 1} [*{n}, *{n}]\n" for n in range(30)),
        "a: " + "[" * 5000,
        "".join(" " * n + "a:\n" for n in range(100)),
        "a: &a [*a]",
        "#" * 2_000_000,
    ],
    ids=["aliases", "brackets", "indents", "a loop", "size"],
)
def test_yaml_past_a_limit_is_refused(text):
    assert "limit" in yamlfile.parse(text).problems[0][1]
