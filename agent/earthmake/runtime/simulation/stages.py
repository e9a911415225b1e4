"""What each rule of rules/wrf.smk does in its folder."""

import hashlib
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import combinations, product
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import numpy as np

from ..core.errors import Declined, listing
from ..core.files import checksum
from . import perturb as perturbation
from .perturb import opened
from .ranks import decomposition, usable
from .task import Record, Task, read_json, stage

STATE = ("T", "U", "QVAPOR", "MU")  # of the air, so that a changed surface alone does not count as divergence
COMPUTED_TABLES = ("qr_acr_q*.dat", "freezeH2O.dat")
DATE_UNITS = ("year", "month", "day", "hour", "minute", "second")


@stage
def geogrid(task: Task) -> Record:
    task.link([task.installation.wps_geog], "geog")  # geogrid cuts a long path short
    _prepare_wps(task, "GEOGRID.TBL", "GEOGRID.TBL")
    task.run("geogrid")
    _expect(task, "geo_em.d*.nc", task.job["domains"])
    return {}


def ungrib(snakemake: Any) -> None:
    """The forcing is checked even where the folder has finished, so that no answer outlives its data."""
    compiled = Task(snakemake).job["forcing"]
    for path, expected in zip(snakemake.input.grib, compiled, strict=True):
        if "sha256" in expected and checksum(path) != expected["sha256"]:
            raise Declined(f"{path} has changed since the plan was compiled. Compile the plan again.")
    _ungrib(snakemake)


@stage
def _ungrib(task: Task) -> Record:
    for path, letters in zip(task.snakemake.input.grib, product(ascii_uppercase, repeat=3), strict=False):
        task.link([Path(path)], f"GRIBFILE.{''.join(letters)}")
    _prepare_wps(task, task.job["vtable"], "Vtable")
    task.run("ungrib")
    _expect(task, "FILE:*", task.job["times"])
    return {}


@stage
def metgrid(task: Task) -> Record:
    static, forcing = task.earlier
    task.link([*static.glob("geo_em.*"), *forcing.glob("FILE:*")])
    _prepare_wps(task, "METGRID.TBL", "METGRID.TBL")
    task.run("metgrid")
    with opened(_expect(task, "met_em.d01.*", task.job["times"])[0]) as file:
        levels, soil = len(file.dimensions["num_metgrid_levels"]), int(file.NUM_METGRID_SOIL_LEVELS)
        domains = {"num_metgrid_levels": levels, "num_metgrid_soil_levels": soil}
        return {"facts": {"domains": domains, "physics": {"num_land_cat": int(file.NUM_LAND_CAT)}}}


@stage
def real(task: Task) -> Record:
    (met,) = task.earlier
    facts = read_json(met / "done.json")["facts"]
    task.link([*task.installation.wrf_tables(), *met.glob("met_em.*")])
    task.write_namelist(**facts)
    task.run("real")
    _expect(task, "wrfinput_d01", 1)
    _expect(task, "wrfbdy_d01", 1)
    return {"facts": facts}


@stage
def wrf_tables(task: Task) -> Record:
    """One step of wrf.exe leaves the look-up tables that a scheme computes, unless the installation has them."""
    (inputs,) = task.earlier
    start = datetime.fromisoformat(task.job["start"])
    task.link(inputs.glob("wrf*_d??"))
    _integrate(task, read_json(inputs / "done.json")["facts"], start, start + timedelta(seconds=task.job["step"]), {})
    for path in task.folder.glob("wrfout_*"):
        path.unlink()
    return {}


@stage
def perturb(task: Task) -> Record:
    (inputs,) = task.earlier
    task.link(inputs.glob("wrf*_d??"))
    changes = task.job["changes"]
    domains = sorted(int(path.name[-2:]) for path in inputs.glob("wrfinput_d??")) if changes else []
    reached = {f"d{domain:02}": perturbation.apply(changes, task.folder, domain) for domain in domains}
    for place, change in enumerate(changes):
        if not any(counts[place] for counts in reached.values()):
            where = " ".join(
                filter(None, [change["over"] and f"over {change['over']}", change["box"] and "in the box"])
            )
            raise Declined(f"The change to {change['field']} alters no cell. No domain has any {where or 'to alter'}.")
    return {"facts": read_json(inputs / "done.json")["facts"], "reached": reached, "original": str(inputs)}


@stage
def wrf(task: Task) -> Record:
    """One restart segment."""
    inputs, *previous = task.earlier
    prepared, number = read_json(inputs / "done.json"), int(task.folder.name)
    start, end = (datetime.fromisoformat(moment) for moment in task.job["breaks"][number - 1 : number + 1])
    computed = [Path(path).parent for path in task.snakemake.input.get("tables", ())]
    task.link([*inputs.glob("wrf*_d??"), *(path for folder in previous for path in folder.glob("wrfrst_*"))])
    last = number == len(task.job["breaks"]) - 1
    # The last segment writes no restart file.
    minutes = int((end - start).total_seconds() // 60) * (2 if last else 1) + last
    control = {"restart": bool(previous), "restart_interval": minutes, "override_restart_timers": True}
    lookup = [path for folder in computed for pattern in COMPUTED_TABLES for path in folder.glob(pattern)]
    record = _integrate(task, prepared["facts"], start, end, control, lookup)
    domains = [f"d{domain:02}" for domain in range(1, len(task.job["points"]) + 1)]
    if not last:
        _expect(task, f"wrfrst_d??_{end:%Y-%m-%d_%H:%M:%S}", len(domains))
    outputs = {domain: _with_frames(task.folder, domain) for domain in domains}
    if not previous:
        for domain in prepared["reached"]:
            original, changed = (Path(folder, f"wrfinput_{domain}") for folder in (prepared["original"], inputs))
            perturbation.verify_output(task.job["changes"], original, changed, outputs[domain][0])
    lines = [line for log in task.logs() for line in log.read_text("utf-8", "replace").splitlines()]
    return record | {
        "outputs": {domain: [path.name for path in paths] for domain, paths in outputs.items()},
        "state": {domain: _state(paths[-1]) for domain, paths in outputs.items() if paths},
        "cfl_warnings": sum("exceeded" in line and "cfl" in line for line in lines),
        "reached": prepared["reached"],
        "fields": [change["field"] for change in task.job["changes"]],
    }


@stage
def compare_members(task: Task) -> Record:
    """Runs that differ in their set-up must differ in their last output, and in nothing but their set-up."""
    states: dict[str, dict[str, str]] = defaultdict(dict)
    records = [read_json(folder / "done.json") for folder in task.earlier]
    for folder, record in zip(task.earlier, records, strict=True):
        states[task.job["runs"][folder.parent.name]] |= record["state"]
    if same := [f"{one} and {other}" for one, other in combinations(states, 2) if states[one] == states[other]]:
        raise Declined(f"These runs did not diverge, so what sets them apart had no effect: {listing(same, 4)}.")
    notes = []
    if len({record["program"] for record in records}) > 1:
        notes.append("The runs were not all made by the same build of wrf.exe, which adds to their differences.")
    if len(splits := sorted({" x ".join(map(str, record["decomposition"])) for record in records})) > 1:
        notes.append(f"The runs were split among MPI ranks in different ways ({listing(splits)}), which can add noise.")
    return {"warnings": notes}


def _prepare_wps(task: Task, table: str, name: str) -> None:
    if name not in task.job["files"]:
        task.link([task.installation.wps_table(table)], name)
    task.write_namelist()


def _integrate(
    task: Task, facts: Record, start: datetime, end: datetime, control: Record, lookup: list[Path] | None = None
) -> Record:
    points, installation = task.job["points"], task.installation
    ranks = usable(int(task.snakemake.resources.get("tasks", 1)), points) if installation.is_parallel() else 1
    across, up = decomposition(ranks, points) or (1, 1)
    moments = {"start": start, "end": end}
    dates = {f"{name}_{unit}": [getattr(at, unit)] * len(points) for name, at in moments.items() for unit in DATE_UNITS}
    task.link([*installation.wrf_tables(), *(lookup or ())])
    task.write_namelist(
        time_control=dates | control,
        domains=facts["domains"] | {"nproc_x": across, "nproc_y": up},
        # A table that is a link must not be written through.
        physics=facts["physics"] | ({"write_thompson_tables": False} if lookup else {}),
    )
    seconds = task.run("wrf", ranks)
    program = checksum(installation.program("wrf"))
    return {"decomposition": [across, up], "core_seconds": round(seconds * ranks, 1), "program": program}


def _expect(task: Task, pattern: str, count: int) -> list[Path]:
    found = [path for path in sorted(task.folder.glob(pattern)) if path.stat().st_size]
    if len(found) < count:
        raise Declined(f"{task.folder} should hold {count} files {pattern}, and holds {len(found)}.")
    return found


def _with_frames(folder: Path, domain: str) -> list[Path]:
    found = []
    for path in sorted(folder.glob(f"wrfout_{domain}_*")):
        with opened(path) as file:
            found += [path] if len(file.dimensions["Time"]) else []
    return found


def _state(path: Path) -> str:
    digest = hashlib.sha256()
    with opened(path) as file:
        for name in (name for name in STATE if name in file.variables):
            values = file[name][-1]
            if not np.isfinite(values).all():
                raise Declined(f"{name} in {path} is not finite: the run blew up, though wrf.exe ended well.")
            digest.update(values.tobytes())
    return digest.hexdigest()
