"""`revise` without a model, and the exclusion of one member."""

import json
from pathlib import Path

import pytest
import yaml

from earthmake.bundle import read_manifest
from earthmake.cli import main
from earthmake.commands.ask import ask
from earthmake.commands.compile import compile_plan
from earthmake.commands.review import Edit
from earthmake.commands.revise import revise
from earthmake.runtime.core.errors import Declined
from support import released
from support.fields import write_run
from support.quick import answer, pick, run_here

pytestmark = pytest.mark.usefixtures("blank_figures")
WARMING = "How much will the tropics warm by 2081-2100 under SSP5-8.5 relative to 1995-2014?"
TREND = "What is the trend of annual GMST in AA from 1980 to 2014 in historical in K per decade?"
RATES = {"historical": 0.01, "ssp126": 0.01, "ssp245": 0.02, "ssp585": 0.05}  # K a year, from 2000


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Make two models, and a second member of AA that is 10 K warmer."""
    root = tmp_path_factory.mktemp("data")
    for dataset, member, offset in [("AA", "r1i1p1f1", 0), ("AA", "r2i1p1f1", 10), ("BB", "r1i1p1f1", 2)]:
        for experiment, rate in RATES.items():
            years = (1960, 2014) if experiment == "historical" else (2015, 2100)

            def signal(year, month, lat, lon, rate=rate, offset=offset):
                return 280.0 + offset + rate * (year - 2000)

            write_run(root, signal, dataset, experiment, member, years=years)
    return root


def asked(question, data, out="bundle", **options):
    return ask(question, [data], Path(out).absolute(), plan_only=True, **options)


def plan(bundle):
    return yaml.safe_load((bundle / "plan.yaml").read_text())


def edit(bundle, old, new):
    text = (bundle / "plan.yaml").read_text()
    assert old in text
    (bundle / "plan.yaml").write_text(text.replace(old, new, 1))


@pytest.mark.parametrize(
    ("question", "change", "old", "new"),
    [
        (WARMING, "use 2041-2060 instead", "2081-2100", "2041-2060"),
        (WARMING, "change the baseline to 1961-1990", "1995-2014", "1961-1990"),
        (WARMING, "replace 1995-2014 with 1961-1990", "1995-2014", "1961-1990"),
        (WARMING, "use the Arctic instead", "tropics", "Arctic"),
        (WARMING, "only winter, please", "?", " in winter?"),
        (WARMING, "switch to SSP2-4.5", "SSP5-8.5", "SSP2-4.5"),
        (WARMING, "add SSP1-2.6", "SSP5-8.5", "SSP5-8.5 and SSP1-2.6"),
        (WARMING, "without BB", "?", " without BB?"),
        (WARMING, "use degF", "?", " in degF?"),
        (WARMING, "use ssp126 and mid-century", "2081-2100 under SSP5-8.5", "mid-century under ssp126"),
        (TREND, "use BB rather than AA", "AA", "BB"),
        (TREND, "use BB too", "AA", "AA and BB"),
        (
            f"{WARMING} Use AA.",
            "add SSP1-2.6, and use BB",
            "8.5 relative to 1995-2014? Use AA",
            "8.5 and SSP1-2.6 relative to 1995-2014? Use BB",
        ),
        (TREND, "use 1970-2000", "1980 to 2014", "1970 to 2000"),
        (TREND, "per century", "decade", "century"),
        (TREND, "use JJA", "annual", "JJA"),
        (TREND, "use all models", " in AA", ""),
    ],
)
def test_a_change_gives_the_plan_of_asking_anew(data, question, change, old, new):
    bundle = revise(asked(question, data), change, plan_only=True, model="openai/never-called")
    anew = asked(question.replace(old, new), data, "anew")
    for name in ("plan.yaml", "query.json"):
        assert (bundle / name).read_text() == (anew / name).read_text()
    assert not any(statement.get("outdated") for statement in read_manifest(bundle)["origin"]["statements"])
    assert [path.parent.name for path in bundle.glob("history/**/*.*")] == ["plans"]


def test_changes_follow_each_other_and_the_report_is_true(data):
    bundle = asked(WARMING, data)
    for change in ("use 2041-2060 instead", "use SSP2-4.5"):
        assert main(["revise", str(bundle), change, "--plan-only", "--yes"]) == 0
    assert pick(run_here(bundle), "mean_change")["value"] == pytest.approx(0.02 * 50.5 - 0.01 * 4.5, abs=1e-3)
    page = (bundle / "results" / "report.html").read_text()
    assert "<h1>How much will the tropics warm by 2041-2060 under SSP2-4.5 relative to 1995-2014?</h1>" in page
    assert "2081" not in page


@pytest.mark.parametrize(
    ("question", "change", "choices"),
    [
        (WARMING, "use 1961-1990 instead", ["use 1961-1990 as the period", "use 1961-1990 as the baseline"]),
        (
            "Compare the trend of temperature in 1960-1980 and 1990-2014 in historical",
            "use 1985-2010 instead",
            ["use 1985-2010 instead of 1960-1980", "use 1985-2010 instead of 1990-2014"],
        ),
        (
            "How much warmer is 2081-2100 than 1995-2014 under SSP1-2.6 and SSP5-8.5?",
            "use SSP2-4.5 instead",
            ["use SSP2-4.5 instead of SSP1-2.6", "use SSP2-4.5 instead of SSP5-8.5", "use only SSP2-4.5"],
        ),
    ],
)
def test_an_ambiguous_change_lists_choices_that_work(data, question, change, choices):
    with pytest.raises(Declined) as caught:
        revise(asked(question, data), change, plan_only=True)
    assert [line.strip(' "') for line in str(caught.value).splitlines()[1:]] == choices
    revised = [revise(asked(question, data, f"b{n}"), each, plan_only=True) for n, each in enumerate(choices)]
    assert len({str(plan(bundle)["steps"]) for bundle in revised}) == len(choices)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("use 2041-2060, detrended", '"detrended"'),
        ("do not use 2041-2060", "2041-2060"),
        ("use the trend in 2041-2060", '"trend"'),
        ("use 2041-2060 instead of 2071-2100", 'does not say "2071-2100"'),
        ("also 2041-2060", "second period"),
        ("change the region to 2041-2060", "names none"),
        ("use 2141-2160", "The data cover"),
    ],
)
def test_a_declined_change_leaves_the_bundle(data, change, cause):
    bundle = asked(WARMING, data)
    before = {path: path.read_bytes() for path in bundle.rglob("*") if path.is_file()}
    with pytest.raises(Declined, match=cause):
        revise(bundle, change, plan_only=True)
    assert {path: path.read_bytes() for path in bundle.rglob("*") if path.is_file()} == before


def test_hand_edits_are_carried_over(data):
    bundle = asked(WARMING, data)
    edit(bundle, "steps:\n", "steps:\n  # for the appendix\n  mine: [from: yearly, time_mean]\n")
    edit(bundle, "findings:\n", "findings:\n  mine: My mean\n")
    edit(bundle, "confidence: 0.95", "confidence: 0.9")
    for change in ("use 2041-2060 instead", "use DJF"):
        revise(bundle, change, plan_only=True)
    text, anew = (bundle / "plan.yaml").read_text(), asked(plan(bundle)["question"], data, "anew")
    assert all(kept in text for kept in ("# for the appendix", "mine: My mean", "confidence: 0.9}"))
    assert [plan(bundle)["steps"][name] for name in ("yearly", "change")] == [
        plan(anew)["steps"][name] for name in ("yearly", "change")
    ]


def test_a_plan_that_was_edited_to_answer_another_question_is_left(data):
    bundle = asked(WARMING, data)
    edit(bundle, "region: tropics", "region: arctic")
    with pytest.raises(Declined, match=r"steps\.yearly\.select\.region"):
        revise(bundle, "use 2041-2060 instead", plan_only=True)
    assert "region: arctic" in (bundle / "plan.yaml").read_text()


def test_the_user_may_refuse_or_edit_the_revision(data):
    bundle = asked(WARMING, data)
    with pytest.raises(Declined, match="left as it was"):
        revise(bundle, "use DJF", plan_only=True, review=lambda text, remark: False)
    assert plan(bundle)["question"] == WARMING
    revise(bundle, "use DJF", plan_only=True, review=lambda text, _: "# seen" in text or Edit(f"# seen\n{text}"))
    assert (bundle / "plan.yaml").read_text().startswith("# seen") and "DJF" in plan(bundle)["question"]


def test_exclusions_outlast_a_revision(data):
    bundle = asked(WARMING, data, exclude=["BB=it drifts"])
    compile_plan(bundle / "plan.yaml", bundle, exclude=["AA:r1i1p1f1"])
    revise(bundle, "use 2041-2060 instead", plan_only=True)
    assert plan(bundle)["data"]["runs"]["exclude"] == {"BB": "it drifts", "AA:r1i1p1f1": "excluded by the plan"}


def test_what_the_flags_said_of_the_data_still_holds():
    Path("station.csv").write_text("year,reading\n" + "".join(f"{year},{year / 100}\n" for year in range(1950, 2021)))
    stated = {"variable": ["reading=tas"], "units": ["degC"]}
    bundle = asked("What is the mean temperature in 1951-1959?", Path("station.csv"), stated=stated)
    revise(bundle, "use 2001-2009", plan_only=True)
    assert pick(run_here(bundle), "mean")["value"] == pytest.approx(273.15 + 20.05, abs=1e-3)


def test_a_bundle_of_the_release_is_read_again():
    released.extract_bundles()
    bundle = Path("question").absolute()
    revise(bundle, "use the tropics", plan_only=True)
    anew = asked(plan(bundle)["question"], Path("data"), "anew")
    assert "tropic" in plan(bundle)["question"]
    assert plan(bundle) == plan(anew)
    with pytest.raises(Declined, match="needs a model"):
        revise(Path("script"), "use the tropics", plan_only=True)


@pytest.mark.parametrize(
    ("words", "exclude"),
    [("", "AA:r1i1p1f1"), ("", "AA/r1i1p1f1"), (" without AA r1i1p1f1", ""), (" without member r1i1p1f1 of AA", "")],
)
def test_one_member_is_excluded(data, words, exclude):
    out = Path("out").absolute()
    question = f"What is the mean temperature of all members in 1996-2004 in historical{words}?"
    findings = answer(question, data, out=out, exclude=[exclude] if exclude else [])
    runs = {(f["labels"]["dataset"], f["labels"]["member"]): f["value"] for f in findings if "member" in f["labels"]}
    assert runs == pytest.approx({("AA", "r2i1p1f1"): 290, ("BB", "r1i1p1f1"): 282}, abs=1e-3)
    assert "Left out: AA" in (out / "results" / "answer.txt").read_text()
    assert "r1i1p1f1" in json.dumps(plan(out)["data"])


@pytest.mark.parametrize(("name", "cause"), [("AA:r3i1p1f1", "r1i1p1f1"), ("CC:r1i1p1f1", "CC")])
def test_an_absent_member_cannot_be_excluded(data, name, cause):
    with pytest.raises(Declined, match=cause):
        asked(WARMING, data, exclude=[name])
