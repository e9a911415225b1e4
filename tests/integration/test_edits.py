"""After an edit of the plan, or a change among the data, nothing stale stands and nothing is lost."""

import html
import json
import re
from pathlib import Path

import pytest

from earthmake.bundle import read_manifest
from earthmake.bundle.audit.review import review
from earthmake.cli import main
from earthmake.commands import run as running
from earthmake.commands.ask import ask
from earthmake.commands.compile import compile_plan, open_catalog, write
from earthmake.config.settings import Settings
from earthmake.plan import check_plan
from earthmake.runner.status import status
from support.fields import write_run
from support.quick import pick, run_here

pytestmark = pytest.mark.usefixtures("blank_figures", "in_process")
BUNDLE = Path("bundle")
# As the planner of 0.1.0 wrote it, with the period typed into each text.
PLAN = """format: 1
question: How warm is it in 2081-2100?
assumptions: [The mean is over 2081-2100.]
data:
  runs: {variable: tas, experiment: ssp585}
steps:
  warmth: [from: runs, select: {period: 2081/2100}, area_mean, time_mean]
  early: [from: runs, select: {period: 2031/2040}, area_mean, time_mean]
findings:
  warmth: Mean annual temperature in 2081-2100
  early: Early temperature in 2031-2040
figures:
  by_model: [from: warmth, bars: {title: Mean annual temperature in 2081-2100}]
"""
WHOLE_RECORD = """format: 1
question: How warm is it?
data:
  runs: {variable: tas}
steps:
  warmth: [from: runs, time_mean]
findings: [warmth]
"""
EDITED = "no longer is the one made for its question"


@pytest.fixture
def in_process(monkeypatch):
    """`earthmake run` with no Snakemake, and so with no environments to record."""
    monkeypatch.setattr(running, "run_bundle", lambda bundle, *_: run_here(bundle))
    monkeypatch.setattr(running, "_record", lambda bundle: None)


def add_run(dataset="A", root="data", years=(2031, 2100), **options):
    """A tenth of a degree a year, from 280 K in 2000."""
    return write_run(root, lambda year, *_: 280 + (year - 2000) / 10, dataset, "ssp585", years=years, **options)


def planned(text=PLAN):
    """A bundle as `ask` leaves it."""
    if not Path("data").exists():
        add_run()
    write(check_plan(text, open_catalog(Settings(), [Path("data")])), BUNDLE)


def edit(old, new, count=-1):
    plan = BUNDLE / "plan.yaml"
    assert old in plan.read_text()
    plan.write_text(plan.read_text().replace(old, new, count))


def run(*flags):
    """The findings and the answer."""
    assert main(["run", str(BUNDLE), *flags]) == 0
    return json.loads((BUNDLE / "results/findings.json").read_text()), (BUNDLE / "results/answer.txt").read_text()


def stated():
    """The report's text, but for what it marks as written for an earlier plan."""
    page = html.unescape((BUNDLE / "results/report.html").read_text())
    page = re.sub(r'<section id="outdated">.*?</section>', "", page, flags=re.S)
    return re.sub(r'<details class="muted">\s*<summary>These were written before.*?</details>', "", page, flags=re.S)


@pytest.mark.parametrize("released", [False, True])
def test_an_edited_period_leaves_no_word_of_the_old_one(released):
    planned()
    if released:
        manifest = read_manifest(BUNDLE)
        del manifest["origin"]
        for finding in manifest["findings"]:
            del finding["template"]
        (BUNDLE / "manifest.json").write_text(json.dumps(manifest))
    edit("2081/2100", "2041/2060")
    if released:
        compile_plan(BUNDLE / "plan.yaml", BUNDLE, force=True)
    findings, answer = run()
    assert pick(findings, "warmth")["value"] == pytest.approx(285.05)
    assert EDITED in answer and "2041-2060), A: 285.05 K" in answer
    assert "Early temperature in 2031-2040" in answer  # the edit did not touch it
    for text in (answer, stated(), *(path.read_text() for path in BUNDLE.glob("scripts/*.py"))):
        assert "2081" not in text
    assert re.search(r"<figcaption>Figure 1\. Mean near-surface air temperature \(.*2041-2060\)", stated())


def test_an_edited_copy_of_a_plan_is_caught_by_its_years():
    add_run()
    Path("copy.yaml").write_text(PLAN.replace("2081/2100", "2041/2060"))
    compile_plan(Path("copy.yaml"), BUNDLE, [Path("data")])
    assert EDITED in run()[1]
    assert "2081" not in stated()


@pytest.mark.parametrize(
    ("caption", "outdated"),
    [
        ("From 2031-2050, after Hawkins and Sutton (2009), 1095-1107.", False),
        ("The lines enclose 2061-2070.", False),
        ("From 2041-2060.", True),
    ],
)
def test_a_caption_may_name_the_years_of_a_script_or_of_its_figure(caption, outdated):
    add_run()
    Path("mine.py").write_text("def f(data):\n    return data - data.sel(time=slice('2031', '2050')).mean()\n")
    steps = "from: runs, area_mean, script: {file: mine.py, function: f}"
    figure = f"figures:\n  lines: [{steps}, series: {{x_lines: [2061, 2070], caption: '{caption}'}}]\n"
    Path("plan.yaml").write_text(WHOLE_RECORD.replace("time_mean", "area_mean, time_mean") + figure)
    compile_plan(Path("plan.yaml"), BUNDLE, [Path("data")])
    assert (caption not in (BUNDLE / "scripts/draw_lines.py").read_text()) == outdated


def test_a_planners_title_falls_with_any_change_and_returns_when_that_is_undone():
    planned()
    edit("2100}, area_mean", "2100}, area_mean, seasonal_mean: {season: JJA}")
    answer = run()[1]
    assert "annual" not in answer and "JJA" in answer
    edit(", seasonal_mean: {season: JJA}", "")
    answer = run()[1]
    assert EDITED not in answer and "Mean annual temperature in 2081-2100" in answer


def test_the_users_own_words_stand_until_they_name_what_has_changed():
    planned()
    edit("2081/2100", "2041/2060, region: arctic")
    edit("How warm is it in 2081-2100?", "How warm is the Arctic?")
    edit("warmth: Mean annual temperature in 2081-2100", "warmth: Arctic warmth")
    edit("title: Mean annual temperature in 2081-2100", "caption: 'Models in {period}, {as typed}'")
    answer = run()[1]
    assert answer.startswith("Arctic warmth, A:")
    assert "The mean is over 2081-2100" not in stated()
    edit("2041/2060", "2051/2070")
    assert "Arctic warmth, A:" in run()[1]
    assert "Figure 1. Models in 2051-2070, {as typed}" in stated()
    edit("region: arctic", "region: tropics")
    assert "Arctic" not in run()[1]


def test_an_edit_that_changes_no_number_outdates_nothing():
    planned()
    edit("figures:\n", "figures:  # mine\n  more: [from: early, bars]\n")
    edit("bars: {title", "bars: {width: single, title")
    answer = run()[1]
    assert answer.startswith("Mean annual temperature in 2081-2100")
    assert "The mean is over 2081-2100." in stated()


def test_an_edit_of_code_in_the_plan_outdates_the_question():
    planned(PLAN.replace("time_mean]", 'time_mean, script: {function: f, code: "def f(data): return data"}]', 1))
    edit("return data", "return data + 1")
    assert EDITED in run()[1]


def test_a_bundle_with_outdated_words_passes_review():
    planned()
    edit("2081/2100", "2041/2060")
    run()
    Path(BUNDLE / "job.log").unlink(missing_ok=True)
    assert review(BUNDLE).to_read == {}


@pytest.mark.parametrize(
    ("arrive", "said"),
    [
        (lambda: add_run("B"), "B ssp585 r1i1p1f1 is new"),
        (lambda: add_run(years=(2101, 2110)), "now covers 2031/2110, where it covered 2031/2100"),
    ],
)
def test_what_has_arrived_is_named_and_left_until_it_is_asked_for(arrive, said, capsys):
    planned(WHOLE_RECORD.replace("time_mean", "area_mean, time_mean"))
    before = run()[0]
    assert len(status(BUNDLE, Settings())) == 1
    arrive()
    told = "\n".join(status(BUNDLE, Settings()))
    assert said in told and "--update" in told
    assert run()[0] == before
    assert said in capsys.readouterr().err
    findings, answer = run("--update")
    assert findings != before and said in answer and EDITED not in answer
    assert len(status(BUNDLE, Settings())) == 1


def test_a_new_version_is_named():
    folder = "data/CMIP6/ScenarioMIP/X/A/ssp585/r1i1p1f1/Amon/tas/gn/{}"
    for version in ("v20190101", "v20240101"):
        file = add_run(root="made")
        Path(folder.format(version)).mkdir(parents=True)
        file.rename(Path(folder.format(version), file.name))
        if version == "v20190101":
            planned()
    assert "has the version v20240101, in place of v20190101" in "\n".join(status(BUNDLE, Settings()))


def test_data_that_the_plan_would_not_read_are_no_news():
    planned(PLAN.replace("experiment: ssp585", "experiment: ssp585, dataset: A"))
    run()
    add_run("B")
    add_run(variable="pr", units="mm/day")
    assert len(status(BUNDLE, Settings())) == 1


def test_a_later_edit_says_what_it_takes_in(capsys):
    planned()
    add_run("B")
    edit("2081/2100", "2041/2060")
    assert "Taken in when the plan was last compiled: B ssp585 r1i1p1f1 is new." in run()[1]
    assert "B ssp585 r1i1p1f1 is new" in capsys.readouterr().err


def test_a_later_edit_says_which_model_is_gone():
    add_run()
    file = add_run("B")
    planned()
    file.unlink()
    edit("2081/2100", "2041/2060")
    assert "B ssp585 r1i1p1f1 is no longer among the data." in run()[1]


def station(last_year):
    Path("data").mkdir(exist_ok=True)
    rows = [f"{year},{year - 1990}\n" for year in range(1991, last_year + 1)]
    Path("data/station.csv").write_text("year,tas (degC)\n" + "".join(rows))


def test_a_table_that_gained_rows_is_read_whole():
    station(2000)
    planned(WHOLE_RECORD)
    assert "1991-2000), station: 278.65 K" in run()[1]
    station(2010)
    assert "now covers 1991/2010" in "\n".join(status(BUNDLE, Settings()))
    assert "1991-2010), station: 283.65 K" in run()[1]


def test_a_table_that_lost_its_last_rows_is_not_taken_in_unasked():
    station(2010)
    planned(WHOLE_RECORD)
    station(2000)
    assert f"earthmake run {BUNDLE.resolve()} --update" in "\n".join(status(BUNDLE, Settings()))


def test_rows_beyond_a_period_that_ended_with_the_table_are_named():
    station(2000)
    planned(WHOLE_RECORD.replace("time_mean", "select: {period: 1991/2000}, time_mean"))
    station(2010)
    told = "\n".join(status(BUNDLE, Settings()))
    assert "now covers 1991/2010" in told and "The plan selects 1991/2000" in told


def test_status_tells_of_replaced_and_missing_inputs():
    planned()
    run()
    file = add_run()
    assert "The results are older than" in status(BUNDLE, Settings())[-1]
    file.unlink()
    assert "Input files are missing" in status(BUNDLE, Settings())[-1]


def test_asking_again_keeps_an_edited_plan_that_was_run(capsys):
    planned()
    edit("2081/2100", "2041/2060")
    mine = (BUNDLE / "plan.yaml").read_text()
    run()
    ask("What is the trend of tas in 2041-2060 under ssp585?", [Path("data")], BUNDLE, plan_only=True)
    assert [path.read_text() for path in BUNDLE.glob("history/*/plan.yaml")] == [mine]
    assert not read_manifest(BUNDLE)["question_is_outdated"]


def test_compiling_another_plan_keeps_an_edited_script_that_was_compiled():
    add_run()
    Path("mine.py").write_text("def mine(data):\n    return data\n")
    Path("plan.yaml").write_text(PLAN.replace("time_mean]", "time_mean, script: {file: mine.py, function: mine}]", 1))
    compile_plan(Path("plan.yaml"), BUNDLE, [Path("data")])
    (BUNDLE / "mine.py").write_text(mine := "def mine(data):\n    return 2 * data\n")
    compile_plan(BUNDLE / "plan.yaml", BUNDLE)
    compile_plan(Path("plan.yaml"), BUNDLE)
    assert [path.read_text() for path in BUNDLE.glob("history/*/mine.py")] == [mine]
