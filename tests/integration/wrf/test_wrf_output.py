"""Existing WRF output, from the files given with --data to the answer."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earthmake.catalog import Catalog
from earthmake.plan import check_plan
from earthmake.recipes.declare import recipes
from earthmake.recipes.planner import planners
from earthmake.runtime.core.errors import Declined
from earthmake.wrf.data.runs import runs_in
from support.questions import drafted, plan_of, planned
from support.quick import answer, findings_of, pick
from support.wrfout import Domain, low

GRID = Domain(shape=(21, 25))
# TianJi's simple tasks (table 1), word for word but for the date.
TASKS = {
    "storm_intensity": "Extract the minimum central pressure every 6 hours, plot the time-pressure evolution line "
    "chart, and mark the peak intensity time and value.",
    "storm_track": "Track the typhoon movement path and plot the trajectory on a high-resolution map overlaid with the "
    "sea level pressure field at peak intensity (12:00 on September 1).",
    "rain_total": "Calculate the total accumulated precipitation field (convective + non-convective), plot the spatial "
    "distribution using a meteorological color bar, and mark the maximum precipitation center and value with a "
    "red star.",
    "convergence": "Calculate the divergence field based on the 10-m wind field, plot the 2D filled contour map using "
    "a divergent color bar, and extract and highlight the extreme strong convergence zone.",
}


def write(path, hours=(0, 6, 12), warmth=0.0, **more):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    surface = {"T2": 290 + warmth, "PSFC": low(lambda _: (50, 20)), "U10": 3, "V10": 4, "RAINC": lambda h, *_: h}
    GRID.write(path, hours, RAINNC=lambda h, lat, lon: h * (lat > 50.5), **surface, **more)


def found(*paths):
    runs = runs_in(Catalog.scan(map(Path, paths)))
    return {(run.experiment, run.member, run.domain): len(run.files) for run in runs}


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    root = tmp_path_factory.mktemp("pair")
    for seed, noise in enumerate([0.0, 0.1, -0.1], 1):
        write(root / f"control/seed{seed}/wrfout_d01_2020-09-01_00:00:00", warmth=noise)
        write(root / f"heated/seed{seed}/wrfout_d01_2020-09-01_00:00:00", warmth=2 + 2 * noise)
    return root


@pytest.fixture(scope="module")
def catalog(pair):
    return Catalog.scan([pair])


def test_the_runs_of_a_bundle_keep_their_experiments_and_seeds():
    for run in ("control-0-2020090112", "control-1-3fdf0a1b2c", "warm_sea-0-aaaaaaaaaa", "warm_sea-0-bbbbbbbbbb"):
        for segment, hours in (("001", [0, 6]), ("002", [12])):
            write(f"runs/{run}/{segment}/wrfout_d01_2020-09-01_{hours[0]:02}_00_00", hours)
    names = [("control", "0"), ("control", "1"), ("warm_sea_aaaaaaaaaa", "0"), ("warm_sea_bbbbbbbbbb", "0")]
    assert found("runs") == {(*name, "d01"): 2 for name in names}


def test_files_are_grouped_into_experiments_members_and_domains():
    for hour in (0, 6):
        write(f"data/ctrl/wrfout_d01_2020-09-01_{hour:02}:00:00", [hour])
        write(f"data/ctrl/wrfout_d02_2020-09-01_{hour:02}_00_00", [hour], attrs={"GRID_ID": 2})
        write(f"data/long/part{hour}.nc", [hour, hour + 6])
        write(f"data/test{hour}_mem2.nc")
    write("data/ctrl/wrfrst_d01", attrs={"FLAG_RESTART": 1})
    write("data/ctrl/wrfinput_d01", attrs={"TITLE": " OUTPUT FROM REAL_EM V4.5.2 PREPROCESSOR"})
    assert found("data") == {
        ("ctrl", "base", "d01"): 2,
        ("ctrl", "base", "d02"): 2,
        ("long_part", "base", "d01"): 2,
        ("test0", "mem2", "d01"): 1,
        ("test6", "mem2", "d01"): 1,
    }


def test_forecasts_from_two_starts_in_one_folder_stay_apart():
    write("data/wrfout_d01_2020-09-01_00:00:00")
    write("data/wrfout_d01_2020-09-01_12:00:00", [12, 18], attrs={"SIMULATION_START_DATE": "2020-09-01_12:00:00"})
    assert [key[0] for key in found("data")] == ["data_202009010000", "data_202009011200"]


def test_a_second_data_path_renames_no_run_of_the_first():
    for folder in ("study/control/run", "study/warm/run", "again/control/run"):
        write(f"{folder}/wrfout_d01")
    write("later/control/wrfout_d01", [12, 18], attrs={"SIMULATION_START_DATE": "2020-09-01_12:00:00"})
    write("cases/wrfout_dry.nc")
    for first in ("study/control/run", "study", "cases"):
        for second in ("study/warm/run", "again/control/run", "later", "cases"):
            assert found(first).items() <= found(first, second).items()
    names = [key[0] for key in found("study/control/run", "study/warm/run", "again/control/run")]
    assert names == ["again_control", "control", "warm"]


def test_a_broken_file_is_named():
    Path("data").mkdir()
    Path("data/wrfout_d01_2020-09-01_00:00:00").write_bytes(b"CDF\x02 cut short")
    with pytest.raises(Declined, match=r"wrfout_d01_2020-09-01_00:00:00"):
        findings_of(
            "data: {runs: {wrfout: all}}\nsteps: {t: [from: runs, rain_total, area_max]}\nfindings: [t]", "data"
        )


def test_a_field_that_the_files_lack_is_declined_before_the_run(pair):
    with pytest.raises(Declined, match="no variable HFX"):
        plan = "data: {runs: {wrfout: all}}\nsteps: {t: [from: runs, getvar: {name: HFX}, area_max]}\nfindings: [t]"
        check_plan(f"format: 1\nquestion: A test\n{plan}", Catalog.scan([pair]))


@pytest.mark.parametrize("recipe", recipes("wrf output"), ids=lambda recipe: recipe.name)
def test_each_recipe_answers_its_example(recipe, catalog):
    if recipe.name == "verification":
        pytest.skip("it needs observations, which test_verification.py has")
    assert drafted(recipe.example, catalog, "wrf output").recipe == recipe.name


@pytest.mark.parametrize("name", TASKS)
def test_the_papers_tasks_find_their_recipes(name, catalog):
    assert planned(TASKS[name], catalog).recipe == name


@pytest.fixture(scope="module")
def planner(catalog):
    """It declines without the advice of a whole refusal, for which several other questions are planned."""
    (only,) = planners(catalog)
    return only


@settings(max_examples=60)
@given(
    st.sampled_from(sorted(TASKS.values())),
    st.sampled_from("not only if land ocean 1990 % winter Arctic snow hail daily median ssp585 Taiwan".split()),
    st.integers(0, 40),
)
def test_no_telling_word_is_ignored(planner, task, word, place):
    sentence = task.split()
    with pytest.raises(Declined):
        planner.checked(" ".join([*sentence[:place], word, *sentence[place:]]))


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Map the track at 12:00 on September 15", "lies outside the output"),
        ("Map the geopotential height", "Name a level"),
        ("Map the convective precipitation", "convective"),
        ("What is the maximum central pressure?", 'no use for "maximum"'),
        ("Plot a cross-section of wind from 50N 20E", "two places"),
    ],
)
def test_refusals_name_the_cause(catalog, question, said):
    with pytest.raises(Declined, match=said):
        planned(question, catalog)


def test_a_comparison_needs_to_know_its_control():
    write("data/east.nc")
    write("data/west.nc")
    with pytest.raises(Declined, match="relative to east"):
        answer("Compare the temperature", "data")
    steps = plan_of("Compare the temperature relative to west", Catalog.scan([Path("data")]))["steps"]
    assert steps["mean_rain_control"][1] == {"select": {"experiment": "west"}}
    assert steps["mean_rain_change"][1] == {"select": {"experiment": ["east"]}}


@pytest.mark.usefixtures("blank_figures")
def test_experiments_are_compared_against_their_noise(pair):
    findings = answer("Compare the temperature, wind and precipitation after a spin-up of 6 h", pair, out=Path("out"))
    change = pick(findings, "mean_temperature_change", experiment="heated", domain="d01")
    assert (change["value"], change["high"], change["n"]) == pytest.approx((2, 2 + 4.303 * 0.1 / 3**0.5, 3), abs=1e-3)
    assert pick(findings, "most_rain", experiment="control", member="seed1")["value"] == 12
    assert "It stands out from the noise (spread over members 0.1" in Path("out/results/answer.txt").read_text()
