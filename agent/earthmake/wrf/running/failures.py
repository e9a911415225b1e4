"""Why a job of WPS or WRF failed, from its logs."""

import re
from pathlib import Path
from typing import Any, NamedTuple


class Cause(NamedTuple):
    name: str
    pattern: str
    advice: str


# The first that matches is the cause, so that one stands before those that follow from it.
CAUSES = (
    Cause("namelist entry", r"ERROR while reading namelist", "An entry is misspelt or of the wrong type."),
    Cause("missing static data", r"Could not open \S+/index", "Add the folder that the log names to WPS_GEOG."),
    Cause("nest size", r"one greater than an integer multiple", "A nest's cells must be a multiple of its ratio."),
    Cause("missing Vtable", r"Problem opening file Vtable", "Set `vtable`, or correct WPS_DIR."),
    Cause("wrong Vtable", r"Vtable does not contain Grib2", "Remove `vtable`, so that the GRIB headers choose it."),
    Cause("forcing not found", r"Data not found", "The GRIB files miss a time, or the Vtable does not read them."),
    Cause("file prefix", r"Couldn't open file \S+:", "metgrid's fg_name must be ungrib's prefix."),
    Cause("outside the forcing", r"Missing values encountered", "Move or shrink the domain, or give wider forcing."),
    Cause("soil levels", r"Mismatch.*NUM_METGRID_SOIL_LEVELS", "The forcing's soil layers must not change in time."),
    Cause("metgrid levels", r"SIZE MISMATCH", "The forcing's levels must not change in time. Keep to one product."),
    Cause("surface temperature", r"tsk unreasonable", "The forcing has none for a lake or island. Give wider forcing."),
    Cause("model top", r"p_top_requested < ", "Set `top` to a pressure that the forcing reaches."),
    Cause("too few levels", r"[Nn]ot enough eta levels|levels may be too thick", "Raise `levels`, or lower the top."),
    Cause("too many ranks", r"Reduce the MPI rank count", "Lower `ranks`."),
    Cause("time step too large", r"Time step too large", "Shorten `time_step` to 6 s for each km of dx."),
    Cause(
        "schemes that conflict", r"use \w+ scheme for this pbl", "Choose a surface layer that fits the boundary layer."
    ),
    Cause("boundaries end early", r"Ran out of valid boundary conditions", "The forcing must reach the period's end."),
    Cause("disk full", r"No space left on device|Disk quota exceeded", "Free some space, and resume."),
    Cause("missing library", r"error while loading shared libraries", "Name WRF's modules in `wrf_modules`."),
    Cause("MPI launcher", r"attempt to run as root|not enough slots", "Lower `ranks`, or set `wrf_launcher`."),
    Cause("CFL", r"points exceeded \w*cfl", "The run blew up. Shorten `time_step`, or set w_damping or epssm."),
    Cause("out of memory", r"(?i)out of memory|oom.kill|cannot allocate memory", "Give the rule more `mem_mb`."),
    Cause("crash", r"SIGSEGV|Segmentation fault", "The stack may be too small, or the input hold bad values."),
)


def diagnose(folder: Path) -> Cause | None:
    """Find the cause in all the logs of a folder, since only one rank may have seen it."""
    logs = [path for path in sorted(folder.glob("*")) if path.is_file() and not path.name.startswith("namelist")]
    text = "\n".join(path.read_text("utf-8", "replace") for path in logs)
    for cause in CAUSES:
        if re.search(cause.pattern, text):
            return cause
    return None


def kept_logs(bundle: Path, job: dict[str, Any]) -> Path | None:
    """Find the folder beside a failed job's own log, in which its program's logs are kept."""
    if not job["log"]:
        return None
    folder = (bundle / job["log"][0]).with_suffix("")
    return folder if folder.is_dir() else None


def cause_of(bundle: Path, job: dict[str, Any]) -> Cause | None:
    folder = kept_logs(bundle, job)
    return diagnose(folder) if folder else None
