"""The jobs of an experiment, each in a folder named for a checksum of what decides its result.

That is its namelist, its own tables, its forcing and the jobs before it. Other runs, paths, resources and
Earthmake's own code are left out, so that no change to them repeats a run.
"""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from ...runtime.core.files import digest
from ...runtime.geo import regions
from ..runtime.simulation.dates import date_entries
from ..runtime.simulation.ranks import usable
from ..runtime.simulation.storyline import PARTS
from . import companions, estimate, physics
from .forcing import Forcing
from .namelists import Groups, Setup, written
from .tables import TABLE_OF_PROGRAM, WPS_TABLES
from .treatments import Changes, Run

RULES = ("geogrid", "ungrib", "metgrid", "change_air", "real", "wrf_tables", "perturb", "wrf", "compare_members")
SCRIPT = """\
from earthmake.runtime.job import send_output_to
from earthmake.wrf.runtime.simulation import stages

send_output_to(snakemake.log[0])
"""
# Entries that say where files go or how a run is split. The rules set them, whatever a namelist says.
_BOOKKEEPING = re.compile(
    r"opt_\w+_path|geog_data_path|prefix|fg_name|out_format|nocolons|io_form_(geogrid|metgrid|history|restart|input"
    r"|boundary|auxinput1)|(history|rst|input|bdy|auxinput[14])_(in|out)name|restart(_interval(_[dhms])?)?"
    r"|override_restart_timers|write_hist_at_0h_rst|nproc_[xy]|nio_tasks_per_group|nio_groups"
    r"|num_metgrid(_soil)?_levels|num_land_cat"
)


@dataclass
class Jobs:
    emitted: dict[str, str] = field(default_factory=dict)
    details: dict[str, dict[str, Any]] = field(default_factory=dict)  # what rules/wrf.smk looks up, by folder

    def add(
        self,
        stage: str,
        job: dict[str, Any],
        files: Mapping[str, str],
        earlier: Sequence[str],
        label: str = "",
        **more: Any,
    ) -> str:
        """Add a job, and return its folder."""
        job = job | {"files": sorted(files)}
        key = digest(json.dumps([job, files, earlier], sort_keys=True))[:10]
        folder = f"wrf/{stage}/{label}{key}"
        texts = {**files, "job.json": json.dumps(job, indent=1) + "\n"}
        self.emitted |= {f"{folder}/{name}": text for name, text in texts.items()}
        checksums = {name: digest(text) for name, text in texts.items()}
        self.details[folder] = {"files": list(texts), "checksums": checksums, "earlier": list(earlier), **more}
        return folder


def done(folder: str, part: str = "run") -> str:
    return f"{folder}/{part}/done.json"


def _needs(changes: Changes) -> dict[str, Any]:
    """Give the environment of the job that makes these changes, and the files of the steps that it reads."""
    env = "core"
    steps = set()
    for change in changes:
        if "region" in change and regions.resolve(change["region"]).has_outline:
            env = "geo"
        for part in PARTS:
            if isinstance(change.get(part), dict):
                steps.add(f"work/{change[part]['step']}.nc")
    return {"env": env, "steps": sorted(steps)}


def _without_bookkeeping(entries: dict[str, Any]) -> dict[str, Any]:
    kept = {}
    for name, value in entries.items():
        if _BOOKKEEPING.fullmatch(name):
            continue
        if name.endswith("_outname") and isinstance(value, str):  # a further stream, which stays in the job's folder
            value = PurePosixPath(value).name
        kept[name] = value
    return kept


class Workflow:
    """Runs share the work of WPS, and that of real.exe where their namelists are the same."""

    def __init__(
        self, setup: Setup, forcing: Forcing, tables: Mapping[str, str], breaks: list[datetime], ranks: int | None
    ) -> None:
        self.jobs = Jobs()
        self.forcing = forcing
        self.breaks = breaks
        self.user_tables = tables
        self.ranks: dict[str, Any] = {
            "ranks": ranks,
            "suited_ranks": estimate.suited_ranks(setup),
            "most_ranks": usable(10**6, setup.points),
        }
        self.lookup_tables: dict[int, str] = {}  # by microphysics scheme, the record of the job that computes them
        self.runs: dict[str, str] = {}  # by folder, as messages call them
        times = len(forcing.times)
        self.preparing: dict[str, Any] = {  # the resources of each job before wrf.exe
            "mem_mb": 1500 + estimate.memory_mb(setup, 150),
            "runtime": 20 + math.ceil(times * (0.5 + sum(estimate.cells(setup)) / 1e7)),
        }
        groups = self._resolved(setup)
        self.static = self._add_wps("geogrid", groups, {"domains": setup.domain_count})
        job = {"vtable": forcing.vtable, "times": times, "forcing": list(forcing.files.values())}
        unpacked = self._add_wps("ungrib", groups, job, grib=list(forcing.files))
        self.met = self._add_wps("metgrid", groups, {"times": times}, [self.static, unpacked])

    def _add_wps(
        self, stage: str, groups: Groups, job: dict[str, Any], earlier: Sequence[str] = (), **more: Any
    ) -> str:
        """Add a program of WPS, with only the entries and the table that it reads, and return its record."""
        share = groups["share"]
        if stage == "geogrid":  # without the dates, it outlives a change of period
            share = {name: value for name, value in share.items() if not re.search("_date|interval", name)}
        files = {"namelist.wps": written({"share": share, stage: groups[stage]}, wps=True)}
        table = TABLE_OF_PROGRAM[stage]
        if table in self.user_tables:
            files[table] = self.user_tables[table]
        return done(self.jobs.add(stage, job, files, earlier, **self.preparing, **more))

    def add_run(self, experiment: str, member: int, run: Run, noise: dict[str, Any]) -> list[str]:
        """Add one member of an experiment, and return the record of each of its segments."""
        setup = run.setup
        changes = list(run.changes)
        if member:
            changes.append(noise | {"seed": member})
        groups = self._resolved(setup)
        shared_tables = {name: text for name, text in self.user_tables.items() if name not in WPS_TABLES}
        files = {"namelist.input": written(groups, wps=False), **shared_tables, **run.tables}
        real = done(self.jobs.add("real", {}, files, [self.met], **self.preparing))
        inputs = [real]
        if in_forcing := [change for change in changes if change.get("forcing")]:
            needs = self.preparing | _needs(in_forcing)
            met = done(self.jobs.add("air", {"changes": in_forcing}, {}, [self.met], **needs))
            # real.exe runs on the unchanged forcing too, against which the change is verified.
            inputs = [done(self.jobs.add("real", {}, files, [met], **self.preparing)), real]
        seconds = estimate.core_seconds(setup)
        segments = len(self.breaks) - 1
        resources: dict[str, Any] = self.ranks | estimate.run_memory(setup)
        lookup_tables = self._lookup_tables(setup, files, real, resources)
        if member and setup.is_stochastic:  # only now, so that the members share real.exe
            groups["stoch"]["nens"] = groups["stoch"].get("nens", 1) + member
            files["namelist.input"] = written(groups, wps=False)
        job = {"breaks": [moment.isoformat() for moment in self.breaks], "points": setup.points, "changes": changes}
        folder = self.jobs.add(
            "runs",
            job,
            files,
            inputs,
            f"{experiment}-{member}-",
            **resources,
            **_needs([change for change in changes if not change.get("forcing")]),
            runtime=math.ceil(4 * seconds / segments / 60),  # on one core, with room for richer physics
            perturb_mem_mb=estimate.memory_mb(setup, 20),
            tables=lookup_tables,
            name=f"{experiment}, member {member}",
            segments=segments,
            core_hours=round(seconds / 3600, 4),
            bytes=estimate.disk_bytes(setup, segments),
        )
        self.runs[folder] = f"{experiment} (member {member})"
        return self._segments(folder)

    def _lookup_tables(self, setup: Setup, files: dict[str, str], real: str, resources: dict[str, Any]) -> list[str]:
        """List the record of the job that computes Thompson's look-up tables, which the first run to need it adds."""
        scheme = setup.schemes["microphysics"][0]
        if scheme not in physics.COMPUTES_TABLES:
            return []
        if scheme not in self.lookup_tables:
            job = {"start": setup.start.isoformat(), "step": math.ceil(setup.step), "points": setup.points}
            minutes = 60
            if scheme == physics.THOMPSON_HAIL:
                # WRF computes this table, for nine densities, only if told to. Otherwise it aborts.
                groups = self._resolved(setup)
                groups["physics"]["write_thompson_mp38table"] = True
                files = files | {"namelist.input": written(groups, wps=False)}
                minutes *= 9
            self.lookup_tables[scheme] = done(self.jobs.add("tables", job, files, [real], **resources, runtime=minutes))
        return [self.lookup_tables[scheme]]

    @property
    def flow(self) -> list[tuple[str, str]]:
        """The arrows between the rules, for the picture of the workflow. The last leads on to the analysis."""
        arrows = [("geogrid", "metgrid")]
        arrows += pairwise(("ungrib", "metgrid", "real", "perturb", "wrf", "compare_members", ""))
        if self.lookup_tables:
            arrows += pairwise(("real", "wrf_tables", "wrf"))
        if any(folder.startswith("wrf/air/") for folder in self.jobs.details):
            arrows += pairwise(("metgrid", "change_air", "real"))
        return arrows

    def keep_only_geogrid(self) -> None:
        """Drop all jobs but the first, whose folder a later plan with the same domains takes over."""
        folder = PurePosixPath(self.static).parents[1].as_posix()
        emitted = {path: text for path, text in self.jobs.emitted.items() if path.startswith(folder)}
        self.jobs = Jobs(emitted, {folder: self.jobs.details[folder]})

    def compare(self) -> str:
        """Add the job that checks that the runs diverged, and return its record."""
        names = {}
        records = []
        for folder, name in self.runs.items():
            names[PurePosixPath(folder).name] = name
            records += self._segments(folder)
        return done(self.jobs.add("compare", {"runs": names}, {}, records))

    def _segments(self, folder: str) -> list[str]:
        return [done(folder, f"{number:03}") for number in range(1, len(self.breaks))]

    def _resolved(self, setup: Setup) -> Groups:
        """Give the namelists as the jobs use them. WPS and real.exe go on to the forcing's time at or after the end."""
        groups = {group: _without_bookkeeping(entries) for group, entries in setup.fitted_groups().items()}
        count = setup.domain_count
        last = self.forcing.times[-1]
        groups["share"]["end_date"] = [f"{last:%Y-%m-%d_%H:%M:%S}"] * count
        groups["geogrid"] |= {"geog_data_path": "geog/", "opt_geogrid_tbl_path": "./"}
        groups["ungrib"] = groups.get("ungrib", {}) | {"out_format": "WPS", "prefix": "FILE"}
        groups["metgrid"] = groups.get("metgrid", {}) | {"fg_name": "FILE", "opt_metgrid_tbl_path": "./"}
        groups |= companions.nudging(setup, self.forcing.interval)
        groups["namelist_quilt"] = {"nio_tasks_per_group": 0, "nio_groups": 1}
        control = groups["time_control"]
        control |= date_entries("end", last, count)
        if groups["physics"].get("sst_update"):
            control |= {"auxinput4_inname": "wrflowinp_d<domain>", "io_form_auxinput4": 2}
            if not any(name.startswith("auxinput4_interval") for name in control):
                control["auxinput4_interval_s"] = [self.forcing.interval] * count
        # In one order, so that the checksum does not depend on how a plan was typed.
        return {group: dict(sorted(entries.items())) for group, entries in sorted(groups.items())}
