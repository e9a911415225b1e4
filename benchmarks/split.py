"""A daily dataset in pieces against one job, and what follows for 80 years of ERA5."""

import re
import resource
from collections.abc import Iterator
from pathlib import Path

import netCDF4
import numpy as np

from earthmake.bundle import read_manifest
from earthmake.runtime.io import store

from . import generated
from .measure import Row, agree, compiled, kept, snakemake

PLAN = """format: 1
question: How warm are the days?
data:
  days: {variable: tasmax, frequency: day}
steps:
  result: [from: days, CALLS]
findings: [result]
"""
CALLS = {
    "Annual area means": "area_mean, annual_mean",
    "TX90p": "extreme_index: {name: TX90p, baseline: 1985/2014}, area_mean",
}
ROWS, COLUMNS, YEARS = 160, 240, 30
ERA5 = {"time": 80 * 365, "lat": 721, "lon": 1440}
TIMES_AS_LARGE = np.prod(list(ERA5.values())) / (ROWS * COLUMNS * YEARS * 365)


def against_one_job(scratch: Path) -> Iterator[Row]:
    data = generated.daily_maxima(kept("daily"), ROWS, COLUMNS, YEARS)
    for number, (name, calls) in enumerate(CALLS.items()):
        plan = PLAN.replace("CALLS", calls)
        whole, one_job = _run(compiled(plan, data, scratch / f"whole-{number}"))
        joined, in_pieces = _run(compiled(f"{plan}job_memory: 1500 MB\n", data, scratch / f"split-{number}"))
        print(f"  {name}: {one_job:.0f} s of CPU in one job, and {in_pieces:.0f} s in pieces.")
        agree(f"{name}, in pieces and in one job,", joined, whole, 1e-10)
        yield Row(f"{name} in pieces, times the CPU of one job", in_pieces / one_job)
        yield Row(f"{name} of ERA5 at that rate, core hours", in_pieces * TIMES_AS_LARGE / 3600)


def era5(scratch: Path) -> Iterator[Row]:
    """Plan for a file of ERA5's size, and run one piece of it."""
    data = _constant_era5(scratch / "era5")
    for number, (name, calls) in enumerate(CALLS.items()):
        bundle = compiled(PLAN.replace("CALLS", calls), data, scratch / f"era5-{number}")
        rule, entry = next(iter(read_manifest(bundle)["rules"].items()))
        ((dataset, labels),) = entry["pieces"].items()
        rules = (bundle / "Snakefile").read_text()
        requests = re.findall(r"rule (\w+):(?:(?!\nrule ).)*?\((\d+)\),\s+runtime=doubling\((\d+)", rules, re.S)
        print(f"  {name}: {len(labels)} pieces. Rule, MB and minutes: {requests}")
        if number == 0:
            cost = snakemake(bundle, f"work/{rule}.pieces/{dataset}/{labels[-1]}.nc")
            yield Row(f"{name} of ERA5, MB for {labels[-1]}", cost.megabytes, int(requests[0][1]))


def _run(bundle: Path) -> tuple[np.ndarray, float]:
    """Give the result's values, and the seconds of CPU that they took."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    snakemake(bundle, "results/findings.json")
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    (item,) = store.read([bundle / "work" / "result.nc"])[0]
    return item.data.values, seconds


def _constant_era5(folder: Path) -> Path:
    """Write a file that takes no room: no value is stored, and each is read as 280 K."""
    axes = {
        "time": (np.arange(ERA5["time"]) + 0.5, "days since 1941-01-01"),
        "lat": (np.linspace(-90, 90, ERA5["lat"]), "degrees_north"),
        "lon": (np.arange(ERA5["lon"]) / 4, "degrees_east"),
    }
    folder.mkdir()
    with netCDF4.Dataset(folder / "tasmax_day_ERA5_historical_r1i1p1f1_gn_19410101-20201231.nc", "w") as file:
        for name, (values, units) in axes.items():
            file.createDimension(name, len(values))
            file.createVariable(name, float, [name]).units = units
            file[name][:] = values
        file["time"].calendar = "365_day"
        field = file.createVariable("tasmax", "f4", list(axes), chunksizes=(1, 721, 1440), fill_value=280)
        field.units = "K"
        field.delncattr("_FillValue")
    return folder
