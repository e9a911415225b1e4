"""A small archive with a damaged file."""

from pathlib import Path

from support.fields import write_run

PLAN = """format: 1
question: A test
data:
  runs: {variable: tas}  # every model
steps:
  mean: [from: runs, area_mean, time_mean, ensemble_mean: {over: dataset}]
findings: [mean]
"""


def flat(value):
    return lambda y, m, lat, lon: value + 0 * m


def truncate(path):
    path.write_bytes(path.read_bytes()[:-100])
    return path


def three_models_of_which_b_is_damaged():
    for name, value in (("A", 280.0), ("B", 290.0), ("C", 282.0)):
        last = [write_run("archive", flat(value), name, years=years) for years in ((2000, 2004), (2005, 2009))][-1]
        if name == "B":
            truncate(last)
    Path("plan.yaml").write_text(PLAN)
