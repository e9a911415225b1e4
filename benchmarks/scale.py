"""Compiling and a dry run for up to 70 models, 10 members and 5 experiments."""

import os
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from . import generated
from .measure import EARTHMAKE, Row, kept, snakemake, timed

PLAN = """format: 1
question: How much does each forcing warm?
data:
  runs: {variable: tas, dataset: all, member: all, experiment: [historical, hist-GHG, hist-aer, hist-nat, hist-sol]}
steps:
  yearly: [from: runs, area_mean, annual_mean]
  baseline: [from: yearly, select: {experiment: historical, period: 1850/1900}, time_mean]
  warming:
    - from: yearly
    - select: {period: 1995/2014}
    - time_mean
    - subtract: {other: baseline, match: [dataset, member]}
  mean_warming: [from: warming, ensemble_mean: {over: dataset}]
findings: [warming, mean_warming]
"""
EXPERIMENTS = ("historical", "hist-GHG", "hist-aer", "hist-nat", "hist-sol")


def compile_and_dry_run(scratch: Path) -> Iterator[Row]:
    source, seconds = generated.atmosphere(kept("atmosphere"))[0], {}
    (scratch / "plan.yaml").write_text(PLAN)
    for models in (7, 70):
        data, bundle = scratch / f"data-{models}", scratch / f"bundle-{models}"
        for model, experiment, member in product(range(models), EXPERIMENTS, range(1, 11)):
            run = f"Model{model}", experiment, f"r{member}i1p1f1"
            folder = data.joinpath("CMIP6", "CMIP", "Centre", *run, "Amon", "tas", "gn", "v20200101")
            folder.mkdir(parents=True)
            os.link(source, folder / f"tas_Amon_{'_'.join(run)}_gn_185001-201412.nc")
        compiling = timed([*EARTHMAKE, "compile", "plan.yaml", "--data", data, "--out", bundle], scratch)
        dry = snakemake(bundle, "--dry-run", "--quiet", "rules")
        jobs = int(re.findall(r"(?m)^total\s+(\d+)", (bundle / ".benchmark.log").read_text())[-1])
        print(f"  {50 * models} runs. Compiling: {compiling}. Dry run: {dry}, {jobs} jobs.")
        seconds[models] = compiling.seconds + dry.seconds
    yield Row("Ten times the runs, times the time to compile and dry-run", seconds[70] / seconds[7], 10)
    yield Row("Jobs for 3500 runs", jobs, 999)
