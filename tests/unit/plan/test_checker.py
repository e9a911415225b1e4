"""The checker reports every problem at once, with its line and the valid choices."""

import jsonschema
import pytest

from earthmake.catalog import Catalog
from earthmake.config import yamlfile
from earthmake.plan import PlanProblems, check_plan, json_schema
from support.fields import write_run

HEAD = "format: 1\nquestion: Why?\ndata:\n  runs: {variable: tas, experiment: historical}\n"


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    for dataset, experiment, member in [
        ("A", "historical", "r1i1p1f1"),
        ("A", "historical", "r2i1p1f1"),
        ("A", "historical", "r10i1p1f1"),
        ("A", "ssp585", "r2i1p1f1"),
        ("A", "ssp585", "r10i1p1f1"),
        ("B", "historical", "r1i1p1f2"),
    ]:
        write_run(root, lambda *_: 280.0, dataset, experiment, member)
    return Catalog.scan([root])


def problems(text, catalog):
    with pytest.raises(PlanProblems) as raised:
        check_plan(text, catalog)
    return raised.value.problems


def test_all_problems_come_at_once_with_their_lines(catalog):
    text = HEAD + (
        "  other: {variable: tass}\n"
        "steps:\n"
        "  a: [from: runs, aera_mean]\n"
        "  b: [from: runs, select: {period: 1990/2005}]\n"
        "  c: [from: d, area_mean]\n"
        "  d: [from: c, area_mean]\n"
        "  e: [from: runs, trend: {confidense: 0.9}]\n"
        "  e: [from: runs]\n"
        "  f: [from: runs, time_mean, trend]\n"
        "  g: [from: nowhere, area_mean]\n"
        "findings: [runs, z]\n"
        "figure: {}\n"
    )
    expected = [
        (5, "Did you mean tas?"),
        (7, "Did you mean area_mean"),
        (8, "nearest period is 2000/2005"),
        (9, "c -> d -> c"),
        (11, "Did you mean confidence?"),
        (12, "given twice"),
        (13, "needs data with a time dimension"),
        (14, "Unknown step 'nowhere'"),
        (15, "Unknown step 'z'"),
        (15, "runs is a field"),
        (16, "Did you mean figures?"),
    ]
    found = problems(text, catalog)
    assert [line for line, _ in found] == [line for line, _ in expected]
    assert all(part in said for (_, said), (_, part) in zip(found, expected, strict=True))


@pytest.mark.parametrize(
    ("pipeline", "said"),
    [
        ("subtract: {other: runs}", "needs `match`"),
        ("subtract: {other: runs, match: []}", "differ in dataset and member"),
        ("subtract: {other: only_a, match: [dataset]}", "for B historical r1i1p1f2: No partner"),
        ("subtract: {amount: 2 hPa}", "cannot be converted"),
        ("select: {dataset: C}", "Choices: A, B"),
        ("select: {season: Summer}", "Unknown season"),
        ("select: {region: atlantis}", "Unknown region"),
        ("ensemble_mean: {over: domain}", "no key domain"),
        ("time_mean, bars", "a figure stands nowhere else"),
        ("script: {function: f, code: 'def g(x): pass'}", "Unknown function 'f'"),
        ("script: {function: f, code: 'def f(x): pass', parameters: {k: 1}}", "unexpected keyword"),
    ],
)
def test_misfits(catalog, pipeline, said):
    steps = f"steps:\n  only_a: [from: runs, select: {{dataset: A}}]\n  x: [from: runs, area_mean, {pipeline}]\n"
    assert said in problems(f"{HEAD}{steps}findings: [x]\n", catalog)[0][1]


@pytest.mark.parametrize(
    "text", ["", "[]", "a: [", "format: 2", "a: &a [*a]", "[" * 5000, "format: 1\ndata: 3\nsteps: [1]"]
)
def test_what_is_no_plan_is_declined(catalog, text):
    assert problems(text, catalog)


def test_first_member_has_every_experiment_and_the_rest_are_named(catalog):
    text = HEAD.replace("historical", "[historical, ssp585]") + "steps: {x: [from: runs, area_mean]}\nfindings: [x]"
    source = check_plan(text, catalog).sources["runs"]
    assert {(item.keys["dataset"], item.keys["member"]) for item in source.items} == {("A", "r2i1p1f1")}
    assert "no tas for ssp585" in source.left_out["B"]


def test_the_json_schema_tells_good_plans_from_bad():
    good = HEAD + "steps: {x: [from: runs, area_mean, trend: {per: year}]}\nfindings: [x]"
    validator = jsonschema.Draft202012Validator(json_schema())
    validator.validate(yamlfile.parse(good).data)
    assert not validator.is_valid(yamlfile.parse(good.replace("year", "week")).data)
