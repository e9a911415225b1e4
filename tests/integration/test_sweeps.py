"""A parameter that takes several values in turn."""

from pathlib import Path

import pytest

from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.quick import findings_of, pick

DATA = "data: {runs: {variable: tas}}\n"
HEMISPHERES = "{each: {north: {lat: [0, 90]}, south: {lat: [-90, 0]}}}"


@pytest.fixture(autouse=True)
def runs():
    """The north is 10 K warmer than the south, July 4 K warmer than other months, and 2003 is a step of 1 K."""
    for dataset, start in (("A", 280), ("B", 282)):
        write_run(
            "data",
            lambda year, month, lat, lon, start=start: start + 10 * (lat > 0) + 4 * (month == 7) + (year >= 2003),
            dataset,
            years=(2001, 2004),
        )


def test_swept_values_are_keys_to_match_select_reduce_and_draw_by():
    found = findings_of(
        DATA
        + f"""
steps:
  means:
    - from: runs
    - select: {{region: {HEMISPHERES}, season: {{each: [Jan, Jul]}}}}
    - area_mean
  early: [from: means, select: {{period: 2001/2002}}, time_mean]
  late: [from: means, select: {{period: 2003/2004}}, time_mean]
  warming: [from: late, subtract: {{other: early, match: [dataset, region, season]}}]
  both_months: [from: early, select: {{dataset: A, where: {{region: north}}}}, ensemble_mean: {{over: season}}]
findings: [early, warming, both_months]
figures:
  by_region: [from: early, select: {{dataset: B}}, bars: {{x: region, colour: season}}]
""",
        "data",
        out=Path("out"),
    )
    assert pick(found, "early", dataset="B", region="north", season="Jul")["value"] == pytest.approx(296)
    assert pick(found, "early", dataset="A", region="south", season="Jan")["value"] == pytest.approx(280)
    assert [row["value"] for row in found if row["name"] == "warming"] == pytest.approx([1] * 8)
    assert pick(found, "both_months")["value"] == pytest.approx(292)
    last = Path("out/results/answer.txt").read_text().splitlines()[-1]
    assert "292" in last
    assert "Jan" not in last
    assert Path("out/scripts/compute_means.py").read_text().count("selection.select") == 1


@pytest.mark.usefixtures("blank_figures")
def test_sweeps_of_one_name_change_together_and_reach_scripts():
    found = findings_of(
        DATA
        + """
steps:
  yearly: [from: runs, select: {dataset: A, season: Jan}, area_mean]
  cases:
    - from: yearly
    - select: {period: {each: {early: 2001/2002, late: 2003/2004}, as: case}}
    - time_mean
    - script:
        function: add
        code: "def add(data, amount): return (data + amount).assign_attrs(units='K')"
        parameters: {amount: {each: {early: 10, late: 20}, as: case}}
        gives: {dims: []}
  doubled:
    - from: cases
    - script: {function: twice, code: "def twice(data): return (2 * data).assign_attrs(units='K')", together: true}
findings: [doubled]
""",
        "data",
    )
    assert {row["labels"]["case"]: row["value"] for row in found} == pytest.approx({"early": 590, "late": 612})


def test_a_swept_number_is_named_in_the_answer():
    step = "[from: runs, select: {dataset: A}, area_mean, time_mean: {coverage: {each: [0.5, 0.9]}}]"
    findings_of(DATA + f"steps:\n  mean: {step}\nfindings: [mean]", "data", out=Path("out"))
    assert "coverage 0.9: " in Path("out/results/answer.txt").read_text()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("select: {period: {each: [2001/2002, 1900/1910]}}", "1900/1910"),
        ("select: {region: {each: [{lat: [0, 90]}]}}", "a label"),
        ("select: {season: {each: []}}", "Write a sweep as"),
        ("select: {dataset: {each: [A, B]}}", "cannot be swept"),
        ("annual_mean: {coverage: {each: [0.5, much]}}", "`coverage`"),
        ("ensemble_mean: {over: season}", "no key season"),
    ],
)
def test_a_wrong_sweep_is_declined(call, cause):
    with pytest.raises(Declined, match=cause):
        findings_of(DATA + f"steps:\n  a: [from: runs, {call}, area_mean, time_mean]\nfindings: [a]", "data")
