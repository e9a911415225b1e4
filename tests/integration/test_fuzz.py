"""Whatever our own parsers are given, they end with a result or with `Declined`.

Each test spoils sound input. `pytest tests/integration/test_fuzz.py --hypothesis-profile long` tries many more.
"""

import inspect
import json
import re
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earthmake.bundle.emit.workflow import emit
from earthmake.catalog import Catalog
from earthmake.catalog.identify_table import TextTable
from earthmake.config import yamlfile
from earthmake.plan import check_plan
from earthmake.recipes.declare import recipes
from earthmake.runner import failures
from earthmake.runtime.core import variables
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.events import job_name, last_attempts, read_events
from earthmake.runtime.io.readers import table
from earthmake.wrf.commands.namelists import imported_source
from earthmake.wrf.plan.namelists import derive, written
from earthmake.wrf.plan.schema import Experiment
from earthmake.wrf.running.failures import CAUSES, diagnose
from earthmake.wrf.running.progress import simulated_times
from support import ops, standin_wrf
from support.fields import write_run
from support.questions import planned
from support.wrfout import Domain

NUMBERS = "0 -1 1 13 32 99 0.5 -0.0 9999 10000 99999999 1e308 1e999 1e-320 nan inf .nan -.inf 1,5 1_0 ٣ ² 0x1F".split()
DATES = "0000 0000-00 2001-02-30 2000-13 9999-12-31 2005/2001 2000/ /2005 1/9999 2003-06 2020-09-01T25 last DJF".split()
MARKS = [*"\"'[]{}(),;:/\\#&*!%|<>=?@.-+$\t\n\r \0\ufeff\u2028é", "", "\n\n", "null", "true", "*a", "&a ", "!!set "]
QUANTITIES = [f"{n} {u}" for n in "0 -1 1e-9 1e30 1e999 nan".split() for u in "K h s km hPa years K^99999".split()]
SORTS = [NUMBERS, NUMBERS, DATES, MARKS, MARKS, QUANTITIES, ["9" * 5000, "9" * 400, "a" * 5000, "all", "dataset"]]
CHANCE = st.randoms(use_true_random=True)  # seeded by Hypothesis, whose own choices favour the first places


def spoilt(random, text, sorts=SORTS):
    """The text with a few of its words replaced, added, moved or cut off. A number mostly gives way to a number."""
    words = re.findall(r"[^\W_]+|[\W_]", text)
    for _ in range(random.choice([1, 1, 2, 3])):
        place, other = (random.randrange(len(words) + 1) for _ in range(2))
        new = random.choice(random.choice(sorts))
        edits = [(1, [new]), (0, [new]), (0, [f" {new} "]), (3, words[other : other + 3]), (9, []), (len(words), [])]
        length, there = random.choice(edits)
        if (numbers := [n for n, word in enumerate(words) if word.isdigit()]) and random.random() < 0.5:
            place, length, there = random.choice(numbers), 1, [random.choice(random.choice([NUMBERS, SORTS[-1]]))]
        words[place : place + length] = there
    return "".join(words)


def value(random, like=None):
    """Any value of YAML, mostly of the type that is expected."""
    number = random.choice([0, -1, 1, 2, 3, 0.5, 400, 10**6, 10**30, 10**400, 1e308, 1e-300, True])
    text = spoilt(random, like) if isinstance(like, str) else random.choice(random.choice(SORTS))
    if isinstance(like, str | int | float) and random.random() < 0.8:
        return text if isinstance(like, str) else number
    return random.choice([number, number, text, text, None, [], {}, [text], [number, 5], [[text]], {"from": text}])


def spoilt_tree(random, text):
    """The plan with another value at one place, so that it stays YAML and the checker is reached."""
    document = yamlfile.parse(text)
    *above, last = random.choice([place for place in document.lines if place])
    holder = reduce(getitem, above, document.data)
    holder[last] = value(random, holder[last])
    return json.dumps(document.data)


PLAN = """format: 1
question: Why?
assumptions: [One member stands for each model.]
data:
  runs: {variable: tas, dataset: all, experiment: [historical, hist-nat], member: first, period: 1980/2014}
  station: {variable: nao, file: nao.csv, units: "1", missing: [-99]}
steps:
  yearly: [from: runs, select: {region: {lat: [0, 60], lon: [-30, 90]}}, area_mean, annual_mean]
  base: [from: yearly, select: {experiment: hist-nat, period: 1981/1990}, time_mean]
  change: [from: yearly, time_mean, subtract: {other: base, match: [dataset]}, ensemble_mean: {over: dataset}]
  slope: [from: station, trend: {confidence: 0.9}]
  mean: [from: yearly, time_mean]
  own: [from: yearly, script: {code: "def f(data): return data", function: f, gives: {dims: [time], units: K}}]
hypothesis:
  claim: People warm.
  links:
    warming: {statement: It warms., quantity: mean, treatment: historical, control: hist-nat, direction: increase,
      smallest: 0.5 K}
findings: {change: The change, slope: The slope, own: My own, mean: The mean}
answer: [change]
figures:
  lines: [from: yearly, series: {title: Warmth}]
  both: [from: [lines], panels]
"""
WRF_PLAN = standin_wrf.plan(
    restart_every="2 h",
    output_every="1 h",
    levels=33,
    top="50 hPa",
    time_step="120 s",
    ranks=1,
    members={"count": 2},
    duration="4 h",
    interval="3 h",
    namelist={"physics": {"radt": 10}},
)
ROWS = [(year, month, f"{(year + month) % 7 - 3.25}") for year in (2000, 2001, 2002) for month in range(1, 13)]
TABLES = [
    "date,nao\n" + "".join(f"{y}-{m:02},{v}\n" for y, m, v in ROWS[:6]),
    "# units: K\n# missing value -99\nYear;Month;Day;tas\n" + "".join(f"{y};{m};15;{v}\n" for y, m, v in ROWS[:4]),
    "".join(f" {y + (m - 1) / 12:.4f} {v}\n" for y, m, v in ROWS[10:15]),
    "time,pr (mm)\n" + "".join(f"{m + 12}/01/2000 06:00,{m}\n" for m in range(1, 5)),
    "".join(f"{y} {' '.join(v for year, _, v in ROWS if year == y)}\n" for y in (2000, 2001)),
    "model,scenario,ecs_K,tcr_K\nA,ssp126,3.1,1.9\nB,ssp126,4.2,2.3\nB,ssp585,4.4,2.4\n",
    "station,depth,2000,2001,2002\nA,10,1.5,2.5,3.5\nA,20,1.0,2.0,3.0\n",
]
LOGS = [
    "Timing for main: time 2020-09-01_00:02:00 on domain   1:    0.1 elapsed seconds\n"
    "d01 5 points exceeded cfl=2 in domain d01\n"
    "FATAL CALLED FROM FILE: <stdin> LINE: 1\nError: Could not open x/index\n",
    json.dumps(
        {"event": "failed", "time": 1.5, "run": 1.5, "total": 3, "rule": "wrf", "wildcards": {"id": "a"}, "log": []}
    ),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("fuzz")
    for dataset in "AB":
        for experiment in ("historical", "hist-nat"):
            write_run(root / "climate", lambda *_: 280.0, dataset, experiment, years=(1979, 2014))
    (root / "climate" / "nao.csv").write_text("date,nao\n" + "".join(f"{y}-{m:02},{v}\n" for y, m, v in ROWS))
    (root / "output").mkdir()
    Domain(shape=(21, 25)).write(root / "output" / "wrfout_d01_2020-09-01_00_00_00", [0, 6], T2=lambda *_: 280.0)
    standin_wrf.write_forcing(root / "forcing")
    with pytest.MonkeyPatch.context() as patch:
        for name, path in standin_wrf.install(root / "wrf").items():
            patch.setenv(name, path)
        yield {name: Catalog.scan([root / name]) for name in ("climate", "output", "forcing")}


def test_the_plans_that_are_spoilt_are_sound(site):
    assert check_plan(PLAN, site["climate"]).sources.keys() == {"runs", "station"}
    assert check_plan(WRF_PLAN, site["forcing"]).sources.keys() == {"runs"}


@given(CHANCE)
def test_plans(site, random):
    text = random.choice([spoilt, spoilt_tree])(random, PLAN)
    with suppress(Declined):
        assert "Snakefile" in emit(check_plan(text, site["climate"]))


@given(CHANCE)
def test_wrf_plans(site, random):
    text = spoilt_tree(random, WRF_PLAN)
    with suppress(Declined):
        assert "Snakefile" in emit(check_plan(text, site["forcing"]))


@given(CHANCE)
def test_parameters(site, random):
    """An operation with strange values for what it needs, and for one parameter more."""
    plan, (name, operation) = yamlfile.parse(PLAN).data, random.choice(sorted(ops.every().items()))
    start, names = random.choice(["runs", "yearly", "mean"]), [*inspect.signature(operation.function).parameters][1:]
    partners = {each: start for each in names if each in operation.roles}
    needed = [each for each in names if each not in operation.defaults] + random.sample(names, min(len(names), 1))
    arguments = {each: value(random, operation.defaults.get(each)) for each in needed} | partners
    arguments |= {"match": ["dataset", "experiment"]} if partners else random.choice([{}, {}, {"over": "dataset"}])
    plan[random.choice(["steps", "steps", "figures"])]["tried"] = [{"from": start}, {name: arguments}]
    with suppress(Declined):
        assert check_plan(json.dumps(plan), site["climate"]).sources


@given(CHANCE)
def test_tables(random):
    text = spoilt(random, random.choice(TABLES))
    Path("table.csv").write_bytes(text.encode())
    with suppress(Declined):
        records = TextTable().describe(Path("table.csv"), variables.table(), asked_for=True)
        assert table.load(["table.csv"], False, records[0].variable, records[0].stored_as, records[0].row).size


@given(CHANCE)
def test_questions(site, random):
    name = random.choice(["climate", "climate", "forcing", "output"])
    shelf = recipes({"climate": "climate", "forcing": "wrf experiment", "output": "wrf output"}[name])
    one, other = (recipe.example for recipe in random.sample([*shelf], 2))
    question = spoilt(random, one, [*SORTS, *[other.split()] * 4])
    with suppress(Declined):
        assert check_plan(planned(question, site[name]).text, site[name]).sources


@given(CHANCE)
def test_logs(random):
    text = spoilt(random, random.choice(LOGS))
    for path in map(Path, ("wrf/rsl.out.0000", "logs/events.jsonl")):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode() + b"\n" + random.randbytes(3))
    assert diagnose(Path("wrf")) in (None, *CAUSES)
    assert failures._stated_in(Path("wrf/rsl.out.0000"))
    assert len(simulated_times(Path())) <= 1
    assert all(isinstance(job_name(job), str) for job in last_attempts(read_events(Path()), "failed"))


@given(CHANCE)
def test_namelists(random):
    groups, in_wps = derive(Experiment(**standin_wrf.EXPERIMENT), 10800).groups, random.random() < 0.4
    for name, wps in (("namelist.wps", True), ("namelist.input", False)):
        text = written(groups, wps)
        Path(name).write_bytes((spoilt(random, text) if wps == in_wps else text).encode())
    with suppress(Declined):
        assert "period" in yamlfile.parse(imported_source(Path())).data["data"]["runs"]["wrf"]
