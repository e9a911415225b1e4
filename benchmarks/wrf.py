"""A WRF run of about ten minutes against the same programs in a shell script.

Both run at the same time with one rank each, so whatever else slows the machine slows them alike.
"""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import f90nml
import netCDF4

from .measure import EARTHMAKE, SHARED, Row, agree, compiled, timed

CASE = SHARED / "wrf" / "cyclone"
FINER = {"e_we": 91, "e_sn": 68, "dx": 20000, "dy": 20000}
HOURS = int(os.environ.get("WRF_HOURS") or 48)  # simulated; fewer on a slow machine
PLAN = """format: 1
question: How warm is the air in this run?
data:
  runs: {wrf: {case: ., ranks: 1}}
steps:
  warmth: [from: runs, getvar: {name: T2}, area_mean]
findings: [warmth]
figures:
  warmth_in_time: [from: warmth, series]
"""
SCRIPT = """set -eu
ulimit -s unlimited
ln -s "$WPS_GEOG" geog
ln -s "$WPS_DIR/geogrid" "$WPS_DIR/metgrid" .
ln -s "$WPS_DIR/ungrib/Variable_Tables/Vtable.GFS" Vtable
ln -s "$WRF_DIR"/run/*.TBL "$WRF_DIR"/run/*_DATA "$WRF_DIR"/run/CAMtr* .
"$WPS_DIR/geogrid.exe"
"$WPS_DIR/link_grib.csh" grib/*
"$WPS_DIR/ungrib.exe"
"$WPS_DIR/metgrid.exe"
"$WRF_DIR/main/real.exe"
"$WRF_DIR/main/wrf.exe"
"""


def against_a_script(scratch: Path) -> Iterator[Row]:
    if not (CASE.is_dir() and all(os.environ.get(name) for name in ("WRF_DIR", "WPS_DIR", "WPS_GEOG"))):
        print("  Skipped: it needs WRF_DIR, WPS_DIR, WPS_GEOG and the test data's cyclone.")
        return
    case = scratch / "case"
    shutil.copytree(CASE / "grib", case / "grib")
    changes = {"wps": {"geogrid": FINER | {"geog_data_path": "geog"}}, "input": {"domains": FINER | {"time_step": 90}}}
    changes["input"]["time_control"] = {"run_hours": HOURS}
    for suffix, groups in changes.items():
        namelist = f90nml.read(CASE / f"namelist.{suffix}")
        namelist.patch(groups)
        namelist.write(case / f"namelist.{suffix}")
    bundle = compiled(PLAN, case, scratch / "bundle")
    with ThreadPoolExecutor() as pool:
        ours, theirs = pool.map(timed, ([*EARTHMAKE, "run", bundle, "--yes"], ["bash", "-c", SCRIPT]), (scratch, case))
    print(f"  The script: {theirs}. Earthmake, to its report: {ours}.")
    last = [_last_map(folder, pattern) for folder, pattern in ((bundle, "wrf/runs/*/*/wrfout*"), (case, "wrfout*"))]
    agree("The last maps of T2, in K,", *last, 0.01)
    yield Row("A WRF run, times a shell script", ours.seconds / theirs.seconds, 1.1)


def _last_map(folder: Path, pattern: str) -> list[float]:
    with netCDF4.Dataset(max(folder.glob(pattern))) as file:
        return file["T2"][-1].ravel().tolist()
