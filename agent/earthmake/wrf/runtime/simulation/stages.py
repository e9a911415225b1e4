"""What each rule of rules/wrf.smk does in its folder."""

import hashlib
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import combinations, product
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import numpy as np

from ....runtime.core.errors import Declined, listing
from ....runtime.core.files import checksum
from . import air, ground, proof, storyline
from . import perturb as initial_state
from .dates import date_entries
from .fields import AIR, GROUND, Change, open_raw, place_of, private_copy
from .ranks import decomposition, usable
from .records import COMPUTED_TABLES, INPUT_FILES, Record, read_json
from .task import Task, is_cfl_warning, stage

STATE = ("T", "U", "QVAPOR", "MU")  # of the air, so that a changed surface alone does not count as divergence
OUTER_GRID = "geo_em.d01.nc"


@stage
def geogrid(task: Task) -> Record:
    task.link([task.installation.wps_geog], "geog")  # geogrid cuts a long path short
    _prepare_wps(task, "GEOGRID.TBL", "GEOGRID.TBL")
    task.run("geogrid")
    _expect(task, "geo_em.d*.nc", task.job["domains"])
    return {}


def ungrib(snakemake: Any) -> None:
    """Unpack the forcing. It is checked even where the folder has finished, so that no answer outlives its data."""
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
    task.take(static, "geo_em.*")
    task.take(forcing, "FILE:*")
    _prepare_wps(task, "METGRID.TBL", "METGRID.TBL")
    task.run("metgrid")
    with open_raw(_expect(task, "met_em.d01.*", task.job["times"])[0]) as file:
        # real.exe must be told these, and only the files know them for certain.
        domains = {
            "num_metgrid_levels": len(file.dimensions["num_metgrid_levels"]),
            "num_metgrid_soil_levels": int(file.NUM_METGRID_SOIL_LEVELS),
        }
        return {"facts": {"domains": domains, "physics": {"num_land_cat": int(file.NUM_LAND_CAT)}}}


def change_air(snakemake: Any) -> None:
    """Change the forcing. Even a finished folder must hold the climate that the plan's steps give now."""
    _change_air(snakemake)
    task = Task(snakemake)
    can_tell = snakemake.input.get("steps") and (task.earlier[0] / OUTER_GRID).exists()  # unless removed to save space
    if can_tell and read_json(task.folder / "done.json")["changes"] != _in_numbers(task):
        raise Declined(
            f"The data behind the change of climate are not those from which {task.folder} was made. "
            "Compile the plan into a new bundle, or restore the data."
        )


@stage
def _change_air(task: Task) -> Record:
    """Change the air and the ground of every domain at every time."""
    (met,) = task.earlier
    changes = _in_numbers(task)
    of_air = _among(changes, AIR)
    of_ground = _among(changes, GROUND)
    limited = 0.0
    for path in map(private_copy, task.take(met, "met_em.*")):
        if of_air:
            limited = max(limited, air.change_file(path, of_air))
        ground.change_file(path, of_ground)
    return {"facts": read_json(met / "done.json")["facts"], "humidity_limited": limited, "changes": changes}


def _in_numbers(task: Task) -> list[Change]:
    """Give a job's changes, with each step that a climate names averaged over the outer domain."""
    steps = {Path(path).stem: Path(path) for path in task.snakemake.input.get("steps", ())}
    if not steps:
        return list(task.job["changes"])
    return [storyline.in_numbers(change, steps, task.earlier[0] / OUTER_GRID) for change in task.job["changes"]]


def _among(changes: list[Change], fields: tuple[str, ...]) -> list[Change]:
    return [change for change in changes if change["field"] in fields]


@stage
def real(task: Task) -> Record:
    (met,) = task.earlier
    forcing = read_json(met / "done.json")
    facts = forcing["facts"]
    task.link(task.installation.wrf_tables())
    task.take(met, "met_em.*")
    task.write_namelist(**facts)
    task.run("real")
    _expect(task, "wrfinput_d01", 1)
    _expect(task, "wrfbdy_d01", 1)
    return {"facts": facts, "humidity_limited": forcing.get("humidity_limited", 0), "changes": forcing.get("changes")}


@stage
def wrf_tables(task: Task) -> Record:
    """Run one step of wrf.exe, which leaves the look-up tables that a scheme computes if the installation has none."""
    (inputs,) = task.earlier
    start = datetime.fromisoformat(task.job["start"])
    task.take(inputs, INPUT_FILES)
    _integrate(task, read_json(inputs / "done.json")["facts"], start, start + timedelta(seconds=task.job["step"]), {})
    for path in task.folder.glob("wrfout_*"):
        path.unlink()
    return {}


def perturb(snakemake: Any) -> None:
    """Prepare a run's input files. Even those of a finished folder must have left the lakes alone."""
    _perturb(snakemake)
    task = Task(snakemake)
    if proof.changes_lakes(task.job["changes"], task.earlier[0], task.folder):
        raise Declined(
            f"The sea's change in {task.setup} also reached lakes. `earthmake run` offers to repeat the run."
        )


@stage
def _perturb(task: Task) -> Record:
    inputs, unchanged = task.earlier[0], task.earlier[-1]  # the same, unless the forcing was changed
    task.take(inputs, INPUT_FILES)
    made_by_real = read_json(inputs / "done.json")
    record = {"facts": made_by_real["facts"], "original": str(unchanged), "reached": {}}
    if in_forcing := _forcing_changes(task, made_by_real):
        record["changes"] = in_forcing
        record["air"] = proof.measure_air(in_forcing, unchanged, inputs)
        record["humidity_limited"] = made_by_real["humidity_limited"]
    if not task.job["changes"]:
        return record
    for path in sorted(inputs.glob("wrfinput_d??")):
        counts = initial_state.apply(_initial_changes(task), task.folder, int(path.name[-2:]))
        counts += proof.count_changed(_among(in_forcing, GROUND), unchanged / path.name, path)
        record["reached"][path.name[-3:]] = counts
    for place, change in enumerate(_counted_changes(task)):
        if not any(counts[place] for counts in record["reached"].values()):
            raise Declined(f"The change to {change['field']} alters no cell. No domain has {_place_of(change)}.")
    return record


def _initial_changes(task: Task) -> list[Change]:
    return [change for change in task.job["changes"] if not change.get("forcing")]


def _forcing_changes(task: Task, earlier: Record) -> list[Change]:
    """Give the changes to the forcing, in numbers where an earlier job's record has them so."""
    return earlier.get("changes") or [change for change in task.job["changes"] if change.get("forcing")]


def _counted_changes(task: Task) -> list[Change]:
    return _initial_changes(task) + _among(task.job["changes"], GROUND)


def _place_of(change: Change) -> str:
    needed = {"sst": "open sea", "lake_temperature": "open lakes", "land_use": change.get("from") or "other land"}
    if change["how"] == "scale":
        needed |= {"snow": "snow", "vegetation": "vegetation"}
    surface = needed.get(change["field"], change["over"] or "cells")
    hint = " (`lake_temperature` changes lakes)" if change["field"] == "sst" else ""
    return f"any {surface}{place_of(change)}{hint}"


@stage
def wrf(task: Task) -> Record:
    """Run one restart segment."""
    inputs, *previous = task.earlier
    prepared = read_json(inputs / "done.json")
    number = int(task.folder.name)
    start, end = map(datetime.fromisoformat, task.job["breaks"][number - 1 : number + 1])
    is_last = number == len(task.job["breaks"]) - 1
    domains = [f"d{domain:02}" for domain in range(1, len(task.job["points"]) + 1)]
    task.take(inputs, INPUT_FILES)
    for folder in previous:
        task.take(folder, _restart_files(start))
    minutes = int((end - start).total_seconds() // 60)
    interval = 2 * minutes + 1 if is_last else minutes  # the last segment writes no restart file
    control = {"restart": bool(previous), "restart_interval": interval, "override_restart_timers": True}
    record = _integrate(task, prepared["facts"], start, end, control)
    if not is_last:
        _expect(task, _restart_files(end), len(domains))
    outputs = {domain: _with_frames(task.folder, domain) for domain in domains}
    if not previous:
        _verify_start(task, inputs, prepared, outputs)
    return record | _summary(task, prepared, outputs)


def _restart_files(moment: datetime) -> str:
    return f"wrfrst_d??_{moment:%Y-%m-%d_%H:%M:%S}"


def _verify_start(task: Task, inputs: Path, prepared: Record, outputs: dict[str, list[Path]]) -> None:
    changes = _initial_changes(task) + _forcing_changes(task, prepared)
    for domain in prepared["reached"]:
        name = f"wrfinput_{domain}"
        proof.verify_output(changes, Path(prepared["original"], name), inputs / name, outputs[domain][0])


def _summary(task: Task, prepared: Record, outputs: dict[str, list[Path]]) -> Record:
    """Give what the comparison of runs and the report need to know of a segment."""
    return {
        "outputs": {domain: [path.name for path in paths] for domain, paths in outputs.items()},
        "state": {domain: _state(paths[-1]) for domain, paths in outputs.items() if paths},
        "cfl_warnings": sum(map(is_cfl_warning, task.log_lines())),
        "reached": prepared["reached"],
        "fields": [change["field"] for change in _counted_changes(task)],
        "climates": _among(_forcing_changes(task, prepared), ("climate",)),
        "air": prepared.get("air", {}),
        "humidity_limited": prepared.get("humidity_limited", 0),
    }


@stage
def compare_members(task: Task) -> Record:
    """Check that runs which differ in their set-up differ in their last output, and in nothing but their set-up."""
    states: dict[str, dict[str, str]] = defaultdict(dict)
    records = [read_json(folder / "done.json") for folder in task.earlier]
    for folder, record in zip(task.earlier, records, strict=True):
        run = task.job["runs"][folder.parent.name]
        states[run] |= record["state"]
        if any(map(proof.is_null, record.get("climates", ()))):  # it may well equal its control
            del states[run]
    if same := [f"{one} and {other}" for one, other in combinations(states, 2) if states[one] == states[other]]:
        raise Declined(f"These runs did not diverge, so what sets them apart had no effect: {listing(same, 4)}.")
    notes = []
    if len({record["program"] for record in records}) > 1:
        notes.append("The runs were not all made by the same build of wrf.exe, which adds to their differences.")
    splits = sorted({"{} x {}".format(*record["decomposition"]) for record in records})
    if len(splits) > 1:
        notes.append(f"The runs were split among MPI ranks in different ways ({listing(splits)}), which can add noise.")
    return {"warnings": notes}


def _prepare_wps(task: Task, table: str, name: str) -> None:
    if name not in task.job["files"]:
        task.link([task.installation.wps_table(table)], name)
    task.write_namelist()


def _integrate(task: Task, facts: Record, start: datetime, end: datetime, control: Record) -> Record:
    """Run wrf.exe from `start` to `end`, with these entries of &time_control."""
    points = task.job["points"]
    installation = task.installation
    ranks = 1
    if installation.is_parallel():
        ranks = usable(int(task.snakemake.resources.get("tasks", 1)), points)
    across, up = decomposition(ranks, points) or (1, 1)
    dates = date_entries("start", start, len(points)) | date_entries("end", end, len(points))
    task.link(installation.wrf_tables())
    lookup = []
    for done in task.snakemake.input.get("tables", ()):
        lookup += task.take(Path(done).parent, *COMPUTED_TABLES)
    physics = dict(facts["physics"])
    if lookup:  # a table that is a link must not be written through
        physics["write_thompson_tables"] = False
    domains = facts["domains"] | {"nproc_x": across, "nproc_y": up}
    task.write_namelist(time_control=dates | control, domains=domains, physics=physics)
    seconds = task.run("wrf", ranks)
    program = checksum(installation.program("wrf"))
    return {"decomposition": [across, up], "core_seconds": round(seconds * ranks, 1), "program": program}


def _expect(task: Task, pattern: str, count: int) -> list[Path]:
    found = [path for path in sorted(task.folder.glob(pattern)) if path.stat().st_size]
    if len(found) < count:
        raise Declined(f"{task.folder} should hold {count} files {pattern}, and holds {len(found)}.")
    return found


def _with_frames(folder: Path, domain: str) -> list[Path]:
    """List a domain's output files, but for those that WRF opened and never wrote to."""
    found = []
    for path in sorted(folder.glob(f"wrfout_{domain}_*")):
        with open_raw(path) as file:
            if len(file.dimensions["Time"]):
                found.append(path)
    return found


def _state(path: Path) -> str:
    """Give a checksum of the air at a file's last time."""
    digest = hashlib.sha256()
    with open_raw(path) as file:
        for name in STATE:
            if name not in file.variables:
                continue
            values = file[name][-1]
            if not np.isfinite(values).all():
                raise Declined(f"{name} in {path} is not finite: the run blew up, though wrf.exe ended well.")
            digest.update(values.tobytes())
    return digest.hexdigest()
