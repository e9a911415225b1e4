"""Maps from daily fields: their memory as the record grows, and their cost against plain xclim with Dask."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xarray as xr

from earthmake.runtime.io import store

from . import generated
from .measure import Cost, Row, agree, compiled, kept, run, timed

PLAN = """format: 1
question: What does the map look like?
data:
  days: {{variable: tasmax, dataset: all, frequency: day}}
steps:
  result: [from: days, {steps}]
figures:
  shown: [from: result, map]
"""
GRID = (160, 240)
WARM_DAYS = "extreme_index: {{name: TX90p, baseline: {baseline}}}, select: {{period: {period}}}, time_mean"
# xclim gives no intervals, so none are drawn.
RETURN_LEVEL = "annual_extreme, fit_distribution: {draws: 0}, return_level: {return_period: 20}"


class Run(NamedTuple):
    cost: Cost
    values: np.ndarray
    share_of_request: float  # the peak, with Snakemake's own, as a share of the rule's `mem_mb`


def flat_memory(scratch: Path) -> Iterator[Row]:
    maps = []
    for years in (3, 30):
        record = f"{2015 - years}/2014"
        maps.append(
            _map(WARM_DAYS.format(baseline=record, period=record), _record(GRID, years), scratch / f"warm-{years}")
        )
    short, long = maps
    print(f"  TX90p of 3 years: {short.cost}. Of 30 years: {long.cost}.")
    agree("The mean count of 30 years and a tenth of the days,", [long.values.mean()], [36.5], 1.5)
    yield Row("TX90p of 30 years against 3, times the memory", long.cost.megabytes / short.cost.megabytes, 1.5)
    yield Row("TX90p, share of the memory that it asks for", max(short.share_of_request, long.share_of_request), 1)

    short, long = (_map("monthly_mean, trend", _record(GRID, years), scratch / f"trend-{years}") for years in (3, 30))
    print(f"  A trend map of 3 years: {short.cost}. Of 30 years: {long.cost}.")
    agree("The mean trend and that planted, in K a decade,", [long.values.mean()], [generated.DAILY_WARMING], 0.002)
    yield Row("A trend map of 30 years against 3, times the memory", long.cost.megabytes / short.cost.megabytes, 1.2)
    yield Row(
        "A trend map, share of the memory that it asks for", max(short.share_of_request, long.share_of_request), 1
    )


def against_xclim(scratch: Path) -> Iterator[Row]:
    # xclim's bootstrap takes about a second for each cell, and pads the windows at New Year otherwise.
    in_baseline = WARM_DAYS.format(baseline="1985/2004", period="1985/2004")
    ours, cost, theirs = _side_by_side("bootstrapped", in_baseline, _record((4, 6), 30), scratch)
    agree("TX90p in the baseline, in days,", ours.values.ravel(), theirs[:20].mean(0).ravel(), 0.2)
    yield from _rows("TX90p of 24 cells", ours, cost)

    # We bootstrap here too. Without that, xclim agrees only after the baseline.
    after_baseline = WARM_DAYS.format(baseline="1985/2004", period="2005/2014")
    ours, cost, theirs = _side_by_side("plain", after_baseline, _record((40, 60), 30), scratch)
    agree("TX90p after the baseline, in days,", ours.values.ravel(), theirs[20:].mean(0).ravel(), 1e-9)
    yield from _rows("TX90p of 2400 cells, xclim with no bootstrap", ours, cost)

    # In a few cells the likelihood has no maximum, or SciPy's search stops short of it.
    ours, cost, theirs = _side_by_side("return_level", RETURN_LEVEL, _record((40, 60), 30), scratch)
    differences = np.sort(np.abs(ours.values - theirs).ravel())
    usual = differences[: len(differences) * 99 // 100]
    agree("The return levels of 99% of the cells, in K,", usual, np.zeros_like(usual), 0.01)
    yield from _rows("Return levels of 2400 cells", ours, cost)


def _record(grid: tuple[int, int], years: int) -> Path:
    return generated.daily_maxima(kept("daily"), *grid, years)


def _map(steps: str, data: Path, folder: Path) -> Run:
    """Run the one rule that makes the map."""
    bundle = compiled(PLAN.format(steps=steps), data, folder)
    (request,) = re.findall(r"(?s)rule compute_result:.*?mem_mb=doubling\((\d+)\)", (bundle / "Snakefile").read_text())
    output = "work/result.nc"
    cost = run(bundle, output)
    (item,) = store.read([bundle / output])[0]
    return Run(cost, item.data.transpose("lat", "lon").values, cost.megabytes / int(request))


def _side_by_side(name: str, steps: str, data: Path, scratch: Path) -> tuple[Run, Cost, np.ndarray]:
    """Give our run, and the cost and the values of that map of `by_xclim`."""
    ours, output = _map(steps, data, scratch / name), scratch / f"{name}.nc"
    cost = timed([sys.executable, Path(__file__).with_name("by_xclim.py"), name, data, output], scratch)
    print(f"  xclim: {cost}. Earthmake: {ours.cost}.")
    return ours, cost, xr.load_dataarray(output).transpose(..., "lat", "lon").values


def _rows(what: str, ours: Run, theirs: Cost) -> Iterator[Row]:
    yield Row(f"{what}: times xclim's time", ours.cost.seconds / theirs.seconds, 1)
    yield Row(f"{what}: the job, times its memory", ours.cost.job_megabytes / theirs.megabytes, 0.5)
    yield Row(f"{what}: with Snakemake, times its memory", ours.cost.megabytes / theirs.megabytes)
    yield Row(f"{what}: share of `mem_mb`", ours.share_of_request, 1)
