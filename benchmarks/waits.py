"""What a person waits for, in units of the time that Python takes to import xarray and Matplotlib."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import xarray as xr

from .measure import EARTHMAKE, SHARED, Row, agree, findings, timed

UNIT = [sys.executable, "-c", "import xarray, matplotlib.pyplot"]
TREND = "What is the trend of global mean temperature in 1979-2014?"
ROUNDS = 5
TARGETS = {"A refusal": 2, "A trend, from question to report": 8, "A run with nothing to do": 2.5, "A new title": 6}


def against_an_import(scratch: Path) -> Iterator[Row]:
    if not (SHARED / "scenarios").is_dir():
        print("  Skipped: it needs the test data's scenarios.")
        return
    _one_round(scratch / "warm-up")
    rounds = [_one_round(scratch / str(number)) for number in range(ROUNDS)]
    seconds = {name: float(np.median([times[name] for times in rounds])) for name in rounds[0]}
    print("  " + " ".join(f"{name}: {time:.2f} s." for name, time in seconds.items()))

    trends = {found["labels"]["dataset"]: found["value"] for found in findings(scratch / "0" / "bundle", "trend")}
    agree("The trends and xarray's, in K/decade,", trends.values(), map(_plain_trend, trends), 1e-4)
    for name, target in TARGETS.items():
        yield Row(f"{name}, times an import", seconds[name] / seconds["The import"], target)


def _one_round(folder: Path) -> dict[str, float]:
    """Time each wait once, on a copy of the data that no index or cache knows."""
    shutil.copytree(SHARED / "scenarios", folder / "data")
    ask = [*EARTHMAKE, "ask", "--data", "data", "--out", "bundle"]
    run = [*EARTHMAKE, "run", "bundle"]
    costs = {
        "The import": timed(UNIT, folder),
        "A refusal": timed([*ask, "Why is the sky blue?"], folder, status=2),
        "A trend, from question to report": timed([*ask, TREND], folder),
        "A run with nothing to do": timed(run, folder),
    }
    plan = folder / "bundle" / "plan.yaml"
    plan.write_text(plan.read_text().replace("title: 'Trend of", "title: 'Linear trend of"))
    costs["A new title"] = timed(run, folder)
    if "Linear trend of" not in (folder / "bundle" / "results" / "report.html").read_text():
        raise RuntimeError("The new title is not in the report.")
    return {name: cost.seconds for name, cost in costs.items()}


def _plain_trend(model: str) -> float:
    (path,) = (SHARED / "scenarios" / model).glob("*_historical_*.nc")
    with xr.open_dataset(path) as file:
        monthly = file["tas"].sel(time=slice("1979", "2014")).squeeze().astype(float)
        days = monthly.time.dt.days_in_month
        yearly = (monthly * days).groupby("time.year").sum() / days.groupby("time.year").sum()
    return 10 * np.polyfit(yearly.year, yearly, 1)[0]
