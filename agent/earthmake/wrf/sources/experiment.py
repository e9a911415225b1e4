"""A WRF experiment as a source: checked in full before any job, then laid out as jobs and items."""

from datetime import timedelta
from itertools import combinations
from typing import Any

import xarray as xr

from ...config.folders import UNSAFE_IN_INPUT, check_carriable
from ...plan.downloads import Download, fetching
from ...plan.sources.source import Form, Request, Source, SourceItem
from ...runtime.core.errors import Declined, listing
from ...runtime.core.grids import extent
from ...runtime.core.kinds import Grid
from ...runtime.core.notes import Note
from ...runtime.core.periods import Period, ordinal_of
from ..data.cases import cases_in
from ..plan import case, checks, estimate, physics, treatments
from ..plan.fetched import forcing_to_fetch
from ..plan.forcing import Forcing, choose_forcing
from ..plan.importing import import_namelists
from ..plan.jobs import RULES, SCRIPT, Workflow
from ..plan.namelists import Setup, derive, period_of, whole_seconds
from ..plan.schema import Experiment, WrfSource, values_of
from ..plan.site import find_installation, site_settings
from ..plan.tables import own_tables, vtable_choices
from ..runtime.readers import wrfrun
from ..runtime.readers.wrfout import output_kind
from ..runtime.simulation.installation import PLACES, lacks
from ..runtime.simulation.ranks import LEAST_PATCH, decomposition, usable


class _Resolver:
    def __init__(self, given: Experiment, request: Request) -> None:
        self.request, self.problems, self.known = request, request.problems, len(request.problems.found)
        self.place = (*request.node.location, "wrf")
        self.installation = find_installation(request.folder)
        self.case = case.case_name(given.case, cases_in(request.catalog))
        self.folder = cases_in(request.catalog).folders[self.case] if self.case else None
        self.notes: list[Note] = []
        self.downloads: list[Download] = []
        self.experiment = self._with_case(given)
        self.own, self.beside_plan = own_tables(given, self.folder, request.folder)

    @property
    def sound(self) -> bool:
        return len(self.problems.found) == self.known

    def at(self, *keys: str) -> Any:
        return self.problems.at((*self.place, *keys))

    def _with_case(self, given: Experiment) -> Experiment:
        if not self.folder:
            return given
        imported = import_namelists(self.folder)
        for key, texts in imported.conflicts.items():
            for text in texts if getattr(given, key) is None else ():
                self.problems.add((*self.place, "case"), f"The case {self.case} cannot be run as it is. {text}")
        for key, texts in imported.settled.items():
            self.notes += [Note("warning", text) for text in texts if getattr(given, key) is None]
        return self.problems.validated(Experiment, case.merged(imported.entries, given), self.place) or given

    def resolve(self) -> Source | None:
        experiment, forcing = self.experiment, None
        if absent := [f"`{key}`" for key in ("period", "domains", "physics") if getattr(experiment, key) is None]:
            raise Declined(f"A WRF experiment needs {listing(absent)}, or a `case` whose namelists give them.")
        with self.at("period"):
            forcing = self._forcing()
        base = derive(experiment, forcing.interval if forcing else 3600)
        runs = {}
        for name, listed in experiment.experiments.items():
            with self.at("experiments", name):
                runs[name] = treatments.treated(name, listed, base)
        with self.at("members"):
            treatments.noise(experiment.members, 0, base)
        self._check(base, runs, forcing)
        if not self.sound or not forcing:
            return None
        with self.at("restart_every"):
            breaks = estimate.breaks(base, whole_seconds(every) if (every := experiment.restart_every) else None)
            workflow = Workflow(base, forcing, self.own, breaks, experiment.ranks)
            return fetching(self._source(base, runs, forcing, workflow), self.downloads, into="ungrib")
        return None

    def _forcing(self) -> Forcing:
        experiment, paths = self.experiment, cases_in(self.request.catalog).forcing(self.case)
        period = period_of(experiment)
        interval = whole_seconds(experiment.interval) if experiment.interval else None
        vtables = vtable_choices(experiment.vtable, self.own, self.installation)
        if not paths and not experiment.forcing:
            raise Declined("The data hold no GRIB files. Give their folder with --data, or name a `forcing` to fetch.")
        lowest = experiment.namelist.get("ungrib", {}).get("pmin")
        if paths:
            lowest = lowest if isinstance(lowest, int | float) else 100
            forcing = choose_forcing(paths, period, interval, experiment.forcing, vtables, lowest)
        else:
            layout = derive(experiment, 3600).layout
            forcing, self.downloads = forcing_to_fetch(experiment.forcing or "", period, interval, layout)
        if experiment.vtable and "Vtable" not in self.own:
            forcing.vtable = "Vtable." + experiment.vtable.removeprefix("Vtable.")
        for file in forcing.files.keys() & paths.keys():  # inputs of ungrib, which no item lists
            check_carriable(paths[file], "an input file", UNSAFE_IN_INPUT)
        return forcing

    def _check(self, base: Setup, runs: dict[str, treatments.Run], forcing: Forcing | None) -> None:
        common = list(checks.faults(base, forcing, self.installation))
        for keys, text in common:
            self.problems.add((*self.place, *keys), text)
        for name, (setup, _) in runs.items():
            for fault in checks.faults(setup, forcing, self.installation) if setup is not base else ():
                if fault not in common:
                    self.problems.add((*self.place, "experiments", name), f"In {name}: {fault[1]}")
        for one, other in combinations(runs, 2) if self.sound else ():
            if treatments.same_run(runs[one], runs[other]):
                self.problems.add((*self.place, "experiments", other), f"{one} and {other} are the same experiment.")
        if (ranks := self.experiment.ranks or 1) > 1 and not decomposition(ranks, base.points):
            self.problems.add(
                (*self.place, "ranks"),
                f"{ranks} ranks cannot each have {LEAST_PATCH} x {LEAST_PATCH} points of every domain. "
                f"Use {usable(ranks, base.points)}.",
            )
        if self.installation and forcing and not common:
            for text in lacks(self.installation, self._needs([setup for setup, _ in runs.values()] or [base], forcing)):
                self.problems.add(self.place, text)

    def _needs(self, setups: list[Setup], forcing: Forcing) -> dict[str, Any]:
        """What the installation must hold. It is looked for again before a run, which may be on another machine."""
        wps = {"GEOGRID.TBL": "GEOGRID.TBL", "METGRID.TBL": "METGRID.TBL", "Vtable": forcing.vtable}
        read = {start: scheme for setup in setups for start, scheme in physics.tables_read(setup.schemes).items()}
        resolutions = values_of(setups[0].groups["geogrid"].get("geog_data_res", "default"))
        return {
            "wps_tables": [table for name, table in wps.items() if name not in self.own],
            "wrf_tables": {start: scheme for start, scheme in read.items() if start not in self.own},
            "geogrid_table": self.own.get("GEOGRID.TBL", ""),
            "resolutions": [str(name) for name in resolutions[: len(setups[0].points)]],
        }

    def _source(self, base: Setup, runs: dict[str, treatments.Run], forcing: Forcing, workflow: Workflow) -> Source:
        members = self.experiment.members
        segments = {
            (name, str(seed)): workflow.add_run(name, seed, setup, changes + treatments.noise(members, seed, base))
            for name, (setup, changes) in runs.items()
            for seed in range(members.count)
        }
        compared, items = workflow.compare(), []
        for place, (every, cells) in enumerate(zip(base.output, estimate.cells(base), strict=True)):
            domain, last = f"d{place + 1:02}", base.start + timedelta(seconds=base.seconds // every * every)
            kind = output_kind(Period(ordinal_of(base.start), ordinal_of(last) + 1), _grid(base, place))
            frame = base.layout.frames[place]
            grid = f"{domain}, {frame.cells[0]} x {frame.cells[1]} cells of {frame.dx / 1000:.3g} km"
            for (name, member), records in segments.items():
                keys = {"dataset": "WRF", "experiment": name, "member": member, "domain": domain}
                files = {"segments": [("", path) for path in records], "compared": [("", compared)]}
                options = {"domain": domain, "run": f"{name}, member {member}"}
                shown = keys | {"period": str(kind.period), "grid": grid, "frequency": f"{every / 60:g} min"}
                size = 8 * cells * (base.seconds // every + 1)
                items.append(SourceItem(keys, kind, wrfrun.__name__, files, options, size, shown))
        setups = [setup for setup, _ in runs.values()]
        step = None if base.groups["domains"].get("use_adaptive_time_step") else float(base.step)
        jobs, site = workflow.jobs, self.installation
        config: dict[str, Any] = {name: str(getattr(site, name)) for name in PLACES} if site else {}
        notes = self.notes + self._notes(base, runs, forcing, workflow)
        return Source(
            items,
            env="wrf",
            notes=notes,
            modules=["rules/wrf.smk"],
            emitted=self.beside_plan
            | jobs.emitted
            | {f"scripts/{rule}.py": f"{SCRIPT}stages.{rule}(snakemake)\n" for rule in RULES},
            details={
                "wrf_jobs": jobs.details,
                "wrf_needs": self._needs(setups, forcing),
                "wrf_step": step,
                "before_run": list(dict.fromkeys(note.text for note in notes if note.level != "note")),
                "flow": workflow.flow,
                "follow_up": treatments.follow_up(self.experiment),
            },
            config=site_settings(self.request.folder) | config,
        )

    def _notes(self, base: Setup, runs: dict[str, treatments.Run], forcing: Forcing, workflow: Workflow) -> list[Note]:
        warnings = [
            *forcing.warnings,
            *(t for setup, _ in runs.values() for t in checks.doubts(setup, self.installation)),
        ]
        if not self.installation:
            warnings.append("WRF was not found when this was compiled, so Vtable, levels and entries were not checked.")
        if len(runs) > 1 and self.experiment.members.count == 1:
            warnings.append("With one member each, a difference between experiments cannot be told from noise.")
        notes = [Note("warning", text) for text in warnings]
        stated = base.groups["domains"]
        for name, count in (("num_metgrid_levels", forcing.levels), ("num_metgrid_soil_levels", forcing.soil_levels)):
            if count and stated.get(name, count) != count:
                notes.append(Note("repair", f"{name} is {stated[name]}, but the forcing has {count}, which is used."))
        prefix, names = (
            base.groups.get(g, {}).get(n, "FILE") for g, n in (("ungrib", "prefix"), ("metgrid", "fg_name"))
        )
        if [prefix] != values_of(names):
            text = f"ungrib's prefix is {prefix} and metgrid's fg_name {listing(values_of(names))}."
            notes.append(Note("repair", f"{text} One name is used for both, for all that {forcing.vtable} reads."))
        jobs = [workflow.jobs.details[folder] for folder in workflow.runs]
        hours, disk = (sum(job[key] for job in jobs) for key in ("core_hours", "bytes"))
        described = [
            f"WRF is forced every {forcing.interval / 3600:g} h, through {forcing.vtable}, and has "
            f"{stated['e_vert'][0]} levels up to {stated['p_top_requested'] / 100:g} hPa and a step of "
            f"{float(base.step):g} s. Its {len(jobs)} run{'s' * (len(jobs) > 1)} were estimated at {hours:.2g} core "
            f"hours and {disk / 1e9:.2g} GB.",
            *(f"{name}: {treatments.describe(run)}" for name, run in runs.items()),
        ]
        if (count := self.experiment.members.count) > 1:
            noise = self.experiment.members.noise
            described.append(f"Of the {count} members, all but 0 start with noise of {noise.amount} in {noise.field}.")
            if stochastic := [name for name, run in runs.items() if run.setup.is_stochastic]:
                described.append(f"In {listing(stochastic)}, each member has its own random pattern (nens).")
        return notes + [Note("note", text) for text in described]


def _grid(setup: Setup, domain: int) -> Grid:
    lat, lon = setup.layout.points(domain)
    coords = {"lat": (("y", "x"), lat), "lon": (("y", "x"), lon), "area": (("y", "x"), lat * 0 + 1)}
    return Grid(setup.layout.frames[domain].cells[::-1], extent(xr.DataArray(lat, coords, ("y", "x"))))


def resolve(source: WrfSource, request: Request) -> Source | None:
    return _Resolver(source.wrf, request).resolve()


FORM = Form("wrf", WrfSource, resolve)
