"""Planted answers that hang on one choice, and one that does not."""

import json
from pathlib import Path

import numpy as np
import pytest

from earthmake.bundle.audit.review import review
from earthmake.cli import main
from earthmake.commands.ask import ask
from earthmake.runtime.core.errors import Declined
from support.fields import write_field, write_run
from support.quick import findings_of, pick, run_here

pytestmark = pytest.mark.usefixtures("blank_figures")
YEARS = (1991, 2010)
WIGGLE = np.resize([0.01, -0.01, -0.01, 0.01], 20)
MODELS = "data: {runs: {variable: tas, experiment: historical}}\n"
MEAN_TREND = """
steps:
  yearly: [from: runs, area_mean, annual_mean]
  each: [from: yearly, trend]
  mean: [from: each, ensemble_mean: {over: dataset}]
findings: [mean]
"""


def write_model(dataset, rate, first_year=0.0, **options):
    """A run that warms by `rate` K a decade, and whose first year is warmer than that."""

    def tas(year, *_):
        return 280 + rate * (year - 1991) / 10 + WIGGLE[year - 1991] + first_year * (year == 1991)

    write_run("data", tas, dataset, years=YEARS, **options)


def varied(plan, out="out"):
    findings_of(plan + "robustness: {combinations: 8}\n", "data", out=Path(out))
    return json.loads(Path(out, "results/robustness.json").read_text()), Path(out, "results/answer.txt").read_text()


def variant(result, **choices):
    wanted = {name.replace("_", " "): label for name, label in choices.items()}
    (found,) = (each for each in result["variants"] if each["choices"] == wanted)
    return found


def test_a_trend_that_hangs_on_its_first_year_is_fragile():
    write_model("A", 0.1, first_year=2)
    (result,), answer = varied(MODELS + "steps: {t: [from: runs, area_mean, annual_mean, trend]}\nfindings: [t]\n")
    assert (result["value"] < 0, result["sign_holds"], result["matters_most"]) == (True, False, "end years")
    assert variant(result, end_years="without the first year")["value"] == pytest.approx(0.1, abs=0.005)
    assert "fragile. Its sign changes with the trend estimator (sen" in answer
    assert "the end years (without the first year" in answer


def test_a_mean_that_hangs_on_one_model_is_fragile_and_each_variant_is_the_plan_by_hand():
    for dataset, rate in {"A": -0.1, "B": -0.2, "C": -0.3, "Hot": 1.4}.items():
        write_model(dataset, rate)
    write_model("A", 0.3, member="r2i1p1f1")
    (result,), answer = varied(MODELS + MEAN_TREND)
    assert "Its sign changes with the models (without Hot)" in answer
    assert result["matters_most"] == "models"
    assert variant(result, models="without Hot")["value"] == pytest.approx(-0.2, abs=0.005)
    assert variant(result, mean_or_median="median")["value"] == pytest.approx(-0.15, abs=0.005)
    assert variant(result, members="all members")["value"] == pytest.approx((0.1 - 0.2 - 0.3 + 1.4) / 4, abs=0.005)

    combinations = [each for each in result["variants"] if len(each["choices"]) > 2]
    assert combinations
    for each in combinations[:3]:
        assert each["value"] == pytest.approx(by_hand(each["choices"]), rel=1e-12)
    assert not review(Path("out")).to_read
    Path("data").rename("elsewhere")
    assert not review(Path("out")).to_read


def by_hand(choices):
    """Write a variant of MEAN_TREND as a person would, with its period and its models chosen at the start."""
    end, *count = choices.get("end years", "without the first 0").split()[2:4]
    years = int(count[0]) if count[0].isdigit() else 1
    period = f"{1991 + years}/2010" if end == "first" else f"1991/{2010 - years}"
    source = {"variable": "tas", "member": "all" if "members" in choices else "first"}
    source["exclude"] = choices.get("models", "").split()[1:]
    steps = MEAN_TREND.replace("area_mean", f"select: {{period: {period}}}, area_mean")
    if "trend estimator" in choices:
        steps = steps.replace("trend]", f"trend: {{estimator: {choices['trend estimator']}}}]")
    if "mean or median" in choices:
        steps = steps.replace("ensemble_mean: {", "ensemble_statistic: {statistic: median, ")
    return findings_of(f"data: {{runs: {json.dumps(source)}}}\n{steps}", "data")[0]["value"]


BIAS = """
data:
  runs: {variable: tas, experiment: historical}
  observed: {variable: tas, dataset: Cold}
steps:
  reference: [from: observed, select: {period: 1991/2010}, area_mean, time_mean]
  bias: [from: runs, area_mean, time_mean, subtract: {other: reference, match: []}]
findings: [bias, reference]
"""


@pytest.fixture
def observations():
    write_model("A", 0)
    write_field("data/Cold.nc", lambda *_: 279.5, years=YEARS)
    write_field("data/Warm.nc", lambda *_: 7.85, years=YEARS, units="degC")
    write_field("data/Short.nc", lambda *_: 280.0, years=(2005, 2010))


@pytest.mark.usefixtures("observations")
def test_a_bias_whose_sign_hangs_on_the_reference_is_fragile():
    (bias, reference), answer = varied(BIAS)
    assert (bias["lowest"], bias["highest"]) == pytest.approx((-1, 0.5), abs=1e-3)
    assert (reference["highest"], reference["fragile"]) == (pytest.approx(281), False)
    assert "Its sign changes with the observations (Warm for Cold)" in answer
    assert "2005" in variant(bias, observations="Short for Cold")["reason"]


@pytest.mark.usefixtures("observations")
def test_what_the_question_fixes_is_not_varied():
    results, answer = varied(f"format: 1\nquestion: What is the bias against Cold?\n{BIAS}")
    assert results[0]["variants"] == []
    assert "Robustness: not known" in answer


def test_a_baseline_moves_and_a_plans_own_choices_reach_its_scripts():
    write_run("data", lambda year, *_: 280 + (year - 1950) / 100, years=(1950, 2010))
    plan = (
        MODELS
        + """
steps:
  yearly: [from: runs, area_mean, annual_mean]
  base: [from: yearly, select: {period: 1950/1979}, time_mean]
  warming:
    - from: yearly
    - select: {period: 2001/2010}
    - time_mean
    - subtract: {other: base, match: [dataset]}
    - script: {function: f, code: "def f(data, by): return (data * by).assign_attrs(units='K')", parameters: {by: 1}}
findings: [warming]
choices: {warming.script.by: [2]}
"""
    )
    (result,), _ = varied(plan)
    assert variant(result, baseline="5 years later")["value"] == pytest.approx(0.41 - 0.05, abs=1e-3)
    assert "1945" in variant(result, baseline="5 years earlier")["reason"]
    assert result["highest"] == pytest.approx(0.82, abs=1e-3)
    with pytest.raises(Declined, match="Unknown parameter 'factor'"):
        findings_of(plan.replace("script.by", "script.factor"), "data")


def test_later_variants_read_no_raw_file_and_add_no_rule():
    for dataset in "ABC":
        write_model(dataset, 0.2)
    snakefiles = []
    for count in (3, 30):
        levels = np.linspace(0.5, 0.9, count).round(3).tolist()
        Path("plan.yaml").write_text(
            f"format: 1\nquestion: A test\n{MODELS}{MEAN_TREND}choices: {{each.trend.coverage: {levels}}}\n"
            "robustness: {combinations: 0}"
        )
        assert main(["compile", "plan.yaml", "--data", "data", "--out", f"out{count}"]) == 0
        (rule,) = json.loads(Path(f"out{count}/manifest.json").read_text())["robustness"]["rules"].values()
        assert rule["sources"] == []
        snakefiles.append(Path(f"out{count}/Snakefile").read_text())
    assert snakefiles[0] == snakefiles[1]


def test_a_verdict_says_whether_it_holds():
    for dataset, rate in {"A": 0.3, "B": 0.32, "C": 0.34, "D": 0.36}.items():
        write_model(dataset, rate)
    link = "{statement: It warms., quantity: each, direction: increase, smallest: SMALLEST K/decade}"
    plan = (
        MODELS
        + MEAN_TREND.replace("[mean]", "[each, mean]")
        + f"hypothesis: {{claim: Warming, links: {{a: {link}}}}}\n"
    )
    assert "The verdict, supported, holds in all" in varied(plan.replace("SMALLEST", "0.1"))[1]
    write_model("D", 0.36, first_year=-2)
    answer = varied(plan.replace("SMALLEST", "0.25"), "other")[1]
    assert "The verdict, inconclusive, does not hold" in answer


def test_the_warming_of_the_real_models_is_robust(shared):
    bundle = ask("What is the trend of temperature in 1970-2014?", [shared / "scenarios"], Path("out"), plan_only=True)
    assert main(["robustness", "out", "--plan-only"]) == 0
    mean = pick(run_here(bundle), "mean_trend")
    lead = json.loads(Path("out/results/robustness.json").read_text())[0]
    assert (lead["name"], lead["value"], lead["fragile"]) == ("mean_trend", mean["value"], False)
    answer = Path("out/results/answer.txt").read_text()
    assert "the answer is robust: its sign and its significance hold" in answer
    assert "edited" not in answer
