"""Why a job of WPS or WRF failed, from its logs, and the plan mended where the cause has a safe remedy."""

import io
import re
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from ..bundle import read_manifest
from ..runtime.core.events import last_attempts, read_events

MOST_REPAIRS = 3
REPAIR = "Repair: "  # starts the assumption that records one


class Cause(NamedTuple):
    name: str
    pattern: str
    advice: str


# The first that matches is the cause, so that one stands before those that follow from it.
CAUSES = (
    Cause("namelist entry", r"ERROR while reading namelist", "An entry is misspelt or of the wrong type."),
    Cause("missing static data", r"Could not open \S+/index", "Add the folder that the log names to WPS_GEOG."),
    Cause("nest size", r"one greater than an integer multiple", "A nest's cells must be a multiple of its ratio."),
    Cause("missing Vtable", r"Problem opening file Vtable", "Set `vtable`, or mend WPS_DIR."),
    Cause("wrong Vtable", r"Vtable does not contain Grib2", "Remove `vtable`, so that the GRIB headers choose it."),
    Cause("forcing not found", r"Data not found", "The GRIB files miss a time, or the Vtable does not read them."),
    Cause("file prefix", r"Couldn't open file \S+:", "metgrid's fg_name must be ungrib's prefix."),
    Cause("outside the forcing", r"Missing values encountered", "Move or shrink the domain, or give wider forcing."),
    Cause("soil levels", r"Mismatch.*NUM_METGRID_SOIL_LEVELS", "The forcing's soil layers must not change in time."),
    Cause("metgrid levels", r"SIZE MISMATCH", "The forcing's levels must not change in time. Keep to one product."),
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


def diagnose(logs: Path) -> Cause | None:
    """From all the logs in a folder, since only one rank may have seen the cause."""
    files = (path for path in sorted(logs.glob("*")) if path.is_file() and not path.name.startswith("namelist"))
    text = "\n".join(path.read_text("utf-8", "replace") for path in files)
    return next((cause for cause in CAUSES if re.search(cause.pattern, text)), None)


def cause_of(bundle: Path, job: dict[str, Any]) -> Cause | None:
    """Of a failed job, whose program's logs are kept in a folder beside its own log."""
    return diagnose((bundle / job["log"][0]).with_suffix("")) if job["log"] else None


def mended_plan(bundle: Path, since: float) -> tuple[str, str] | None:
    """The plan with half the time step for all runs of a source in which one blew up, and a sentence that says so.

    Nothing else is mended unasked: the other causes need new data, another site set-up or a choice of physics.
    """
    failed = last_attempts(read_events(bundle, since), "failed")
    blown = [job for job in failed if job["rule"] == "wrf" and (cause := cause_of(bundle, job)) and cause.name == "CFL"]
    for name, source in read_manifest(bundle)["sources"].items():
        jobs, step = source["details"].get("wrf_jobs", {}), source["details"].get("wrf_step")
        runs = [jobs[folder]["name"] for job in blown if (folder := f"wrf/runs/{job['wildcards']['id']}") in jobs]
        if runs and step:
            said = (
                f"{REPAIR}WRF blew up with a CFL violation in {runs[0]}. "
                f"The time step of every run of {name} was shortened from {step:g} s to {step / 2:g} s."
            )
            text = edited((bundle / "plan.yaml").read_text("utf-8"), name, {"time_step": f"{step / 2:.10g} s"}, said)
            return (text, said) if text else None
    return None


def unexplained(bundle: Path, since: float) -> tuple[str, str] | None:
    """The source in which a program failed for no cause that has a name, and the end of its logs."""
    for job in last_attempts(read_events(bundle, since), "failed"):
        cause, folder = cause_of(bundle, job), (bundle / job["log"][0]).with_suffix("") if job["log"] else None
        if folder and folder.is_dir() and (cause is None or cause.name == "crash"):
            files = [path for path in sorted(folder.iterdir()) if path.is_file()][:6]
            logs = "\n".join(f"{path.name}:\n{path.read_text('utf-8', 'replace')[-3000:]}" for path in files)
            for name, source in read_manifest(bundle)["sources"].items():
                if any(Path(own).name == job["wildcards"].get("id") for own in source["details"].get("wrf_jobs", ())):
                    return name, logs
    return None


def edited(text: str, source: str, changes: dict[str, Any], said: str) -> str | None:
    """The plan with a repair for all runs of a source, or None once it has had enough. Comments are kept."""
    yaml, written = YAML(), io.StringIO()
    yaml.width, yaml.preserve_quotes = 4096, True
    yaml.indent(mapping=2, sequence=4, offset=2)
    plan = yaml.load(text)
    if "assumptions" not in plan:
        plan.insert(list(plan).index("question") + 1, "assumptions", [])
    if sum(str(entry).startswith(REPAIR) for entry in plan["assumptions"]) >= MOST_REPAIRS:
        return None
    plan["assumptions"].append(said)
    experiment = plan["data"][source]["wrf"]
    for key, value in changes.items():
        if key == "dynamics":
            experiment.setdefault("namelist", {}).setdefault(key, {}).update(value)
        else:
            experiment[key] = value
    yaml.dump(plan, written)
    return written.getvalue()
