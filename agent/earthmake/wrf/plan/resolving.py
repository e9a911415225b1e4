"""Check a WRF experiment in full before any job, then lay it out as jobs and items."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import combinations
from typing import Any

import xarray as xr

from ...config.folders import UNSAFE_IN_INPUT, check_carriable
from ...plan.sources.downloads import Download, fetching
from ...plan.sources.source import Request, Source, SourceItem
from ...runtime.core.errors import Declined, listing
from ...runtime.core.grids import extent
from ...runtime.core.kinds import Grid, Kind
from ...runtime.core.notes import Note
from ...runtime.core.periods import Period, ordinal_of
from ..data.cases import cases_in
from ..runtime.readers import terrain, wrfrun
from ..runtime.readers.wrfout import output_kind
from ..runtime.simulation.installation import PLACES, lacks
from ..runtime.simulation.ranks import MIN_PATCH, decomposition, usable
from . import case, checks, estimate, matrix, physics, remarks, treatments
from .fetched import forcing_to_fetch
from .forcing import Forcing, choose_forcing
from .importing import import_namelists
from .inputs import Inputs
from .jobs import RULES, SCRIPT, Workflow
from .namelists import Setup, derive, period_of, whole_seconds
from .schema import PREVIEW, Experiment, values_of
from .site import find_installation, site_settings
from .tables import user_tables, vtable_choices
from .treatments import Runs

Segments = dict[tuple[str, str], list[str]]  # the records of each run, by experiment and member


class Resolver:
    """Takes one `wrf` entry to its source. Problems are collected, so that the user sees all of them at once."""

    def __init__(self, given: Experiment, request: Request) -> None:
        self.request = request
        self.problems = request.problems
        self.earlier_problems = len(request.problems.found)
        self.place = (*request.node.location, "wrf")
        self.installation = find_installation(request.catalog.settings, request.folder)
        self.case = case.case_name(given.case, cases_in(request.catalog))
        self.folder = cases_in(request.catalog).folders[self.case] if self.case else None
        self.notes: list[Note] = []
        self.downloads: list[Download] = []
        self.experiment = self._with_case(given)
        self.tables, self.beside_plan = user_tables(given, self.folder, request.folder)
        self.inputs = Inputs(request, self.folder)

    @property
    def is_sound(self) -> bool:
        return len(self.problems.found) == self.earlier_problems

    def at(self, *keys: str) -> Any:
        return self.problems.at((*self.place, *keys))

    def _with_case(self, given: Experiment) -> Experiment:
        if not self.folder:
            return given
        imported = import_namelists(self.folder)
        for text in _not_overridden(imported.conflicts, given):
            self.problems.add((*self.place, "case"), f"The case {self.case} cannot be run as it is. {text}")
        self.notes += [Note("warning", text) for text in _not_overridden(imported.resolved, given)]
        return self.problems.validated(Experiment, case.merged(imported.entries, given), self.place) or given

    def resolve(self) -> Source | None:
        experiment = self.experiment
        forcing = None
        if absent := [f"`{key}`" for key in ("period", "domains", "physics") if getattr(experiment, key) is None]:
            raise Declined(f"A WRF experiment needs {listing(absent)}, or a `case` whose namelists give them.")
        with self.at("period"):
            forcing = self._forcing()
        # Without forcing, the rest is still checked.
        base = derive(experiment, forcing.interval) if forcing else derive(experiment)
        setups = {"": base}
        if experiment.matrix:
            setups, notes = matrix.combine(experiment.matrix, base)
            self.notes += notes
            base = next(iter(setups.values()))
        runs = self._runs(setups)
        with self.at("members"):
            noise = treatments.noise(experiment.members, base, self.inputs)
        self._check(base, runs, forcing)
        if not self.is_sound or not forcing:
            return None
        with self.at("restart_every"):
            every = whole_seconds(experiment.restart_every) if experiment.restart_every else None
            breaks = estimate.breaks(base, every)
            workflow = Workflow(base, forcing, self.tables, breaks, experiment.ranks)
            segments = {}
            for name, run in runs.items():
                for seed in range(experiment.members.first, experiment.members.first + experiment.members.count):
                    segments[name, str(seed)] = workflow.add_run(name, seed, run, noise)
            source = self._source(base, runs, workflow, segments)
            if self._is_preview():
                return source
            return fetching(source, self.downloads, self.request.catalog.settings, into="ungrib")
        return None

    def _runs(self, setups: dict[str, Setup]) -> Runs:
        """Apply each experiment's treatments to each combination of schemes. A lone control adds nothing to a name."""
        experiments = self.experiment.experiments
        is_lone_control = experiments == {"control": []}
        runs = {}
        for name, listed in experiments.items():
            with self.at("experiments", name):
                for combination, setup in setups.items():
                    parts = [combination] if combination and is_lone_control else [name, combination]
                    runs["_".join(filter(None, parts))] = treatments.treated(name, listed, setup, self.inputs)
        return runs

    def _is_preview(self) -> bool:
        graph = self.request.graph
        return {graph.nodes[name]["node"].operation for name in graph.successors(self.request.node.name)} == {PREVIEW}

    def _forcing(self) -> Forcing:
        """Choose the forcing among the GRIB files, or else plan its download."""
        experiment = self.experiment
        paths = cases_in(self.request.catalog).forcing(self.case)
        period = period_of(experiment)
        interval = whole_seconds(experiment.interval) if experiment.interval else None
        vtables = vtable_choices(experiment.vtable, self.tables, self.installation)
        if not paths and not experiment.forcing:
            raise Declined("The data hold no GRIB files. Give their folder with --data, or name a `forcing` to fetch.")
        if paths:
            lowest = experiment.namelist.get("ungrib", {}).get("pmin")
            if not isinstance(lowest, int | float):
                lowest = 100  # Pa, ungrib's default
            forcing = choose_forcing(paths, period, interval, experiment.forcing, vtables, lowest)
        else:
            layout = derive(experiment).layout
            forcing, self.downloads = forcing_to_fetch(experiment.forcing or "", period, interval, layout)
        if experiment.vtable and "Vtable" not in self.tables:
            forcing.vtable = "Vtable." + experiment.vtable.removeprefix("Vtable.")
        for file in forcing.files.keys() & paths.keys():  # inputs of ungrib, which no item lists
            check_carriable(paths[file], "an input file", UNSAFE_IN_INPUT)
        return forcing

    def _check(self, base: Setup, runs: Runs, forcing: Forcing | None) -> None:
        common = list(checks.faults(base, forcing, self.installation))
        for keys, text in common:
            self.problems.add((*self.place, *keys), text)
        for name, run in runs.items():
            if run.setup is base:
                continue
            for keys, text in checks.faults(run.setup, forcing, self.installation):
                if (keys, text) not in common:
                    self.problems.add((*self.place, "experiments", name), f"In {name}: {text}")
        if self.is_sound:
            self._check_distinct(runs)
        self._check_ranks(base)
        if self.installation and forcing and not common:
            setups = [run.setup for run in runs.values()]
            for text in lacks(self.installation, self._needs(setups or [base], forcing)):
                self.problems.add(self.place, text)

    def _check_distinct(self, runs: Runs) -> None:
        for one, other in combinations(runs, 2):
            if treatments.same_run(runs[one], runs[other]):
                self.problems.add((*self.place, "experiments", other), f"{one} and {other} are the same experiment.")

    def _check_ranks(self, base: Setup) -> None:
        ranks = self.experiment.ranks or 1
        if ranks > 1 and not decomposition(ranks, base.points):
            self.problems.add(
                (*self.place, "ranks"),
                f"{ranks} ranks cannot each have {MIN_PATCH} x {MIN_PATCH} points of every domain. "
                f"Use {usable(ranks, base.points)}.",
            )

    def _needs(self, setups: list[Setup], forcing: Forcing) -> dict[str, Any]:
        """List what the installation must hold. It is sought again before a run, which may be on another machine."""
        wps = {"GEOGRID.TBL": "GEOGRID.TBL", "METGRID.TBL": "METGRID.TBL", "Vtable": forcing.vtable}
        read: dict[str, str] = {}
        for setup in setups:
            read |= physics.tables_read(setup.schemes)
        resolutions = values_of(setups[0].groups["geogrid"].get("geog_data_res", "default"))
        return {
            "wps_tables": [table for name, table in wps.items() if name not in self.tables],
            "wrf_tables": {start: scheme for start, scheme in read.items() if start not in self.tables},
            "geogrid_table": self.tables.get("GEOGRID.TBL", ""),
            "resolutions": [str(name) for name in resolutions[: len(setups[0].points)]],
        }

    def _source(self, base: Setup, runs: Runs, workflow: Workflow, segments: Segments) -> Source:
        members = self.experiment.members
        forcing = workflow.forcing
        table = remarks.setup_table(runs, members, workflow)  # while the workflow still has the runs and their cost
        is_preview = self._is_preview()
        items = _preview_items(base, workflow) if is_preview else _output_items(base, workflow, segments)
        notes = [
            *self.notes,
            *remarks.warnings(runs, forcing, members, self.installation),
            *remarks.repairs(base, forcing),
            *remarks.description(runs, members),
        ]
        scripts = {f"scripts/{rule}.py": f"{SCRIPT}stages.{rule}(snakemake)\n" for rule in RULES}
        modules = ["rules/wrf.smk"]
        if any(job.get("env") == "geo" for job in workflow.jobs.details.values()):
            modules += ["envs/geo.yaml", "envs/geo.post-deploy.sh"]
        return Source(
            items,
            env="geo" if is_preview else "wrf",
            notes=notes,
            modules=modules,
            emitted=self.beside_plan | self.inputs.beside_plan | workflow.jobs.emitted | scripts,
            shapes=self.inputs.shapes,
            details={
                "wrf_jobs": workflow.jobs.details,
                "wrf_needs": self._needs([run.setup for run in runs.values()], forcing),
                "wrf_step": None if base.groups["domains"].get("use_adaptive_time_step") else float(base.step),
                "before_run": list(dict.fromkeys(note.text for note in notes if note.level != "note")),
                "flow": [("geogrid", "")] if is_preview else workflow.flow,
                "setup": table,
                "is_preview": is_preview,
                "follow_up": treatments.follow_up(self.experiment),
            },
            config=self._config(),
        )

    def _config(self) -> dict[str, Any]:
        """Give the entries of the bundle's config.yaml, with which it finds WRF where no variable is set."""
        config = site_settings(self.request.catalog.settings, self.request.folder)
        if self.installation:
            config |= {name: str(getattr(self.installation, name)) for name in PLACES}
        return config


def _not_overridden(remarks_by_key: dict[str, list[str]], given: Experiment) -> Iterator[str]:
    """List what was found in a case's namelists, but for the keys that the plan sets itself."""
    for key, texts in remarks_by_key.items():
        if getattr(given, key) is None:
            yield from texts


def _output_items(setup: Setup, workflow: Workflow, segments: Segments) -> list[SourceItem]:
    """Give each domain's output in each run. All of it waits for the job that compares the runs."""
    compared = workflow.compare()
    items = []
    for index, (frame, every) in enumerate(zip(setup.layout.frames, setup.output, strict=True)):
        domain = f"d{index + 1:02}"
        steps = setup.seconds // every
        last = setup.start + timedelta(seconds=steps * every)
        kind = output_kind(Period(ordinal_of(setup.start), ordinal_of(last) + 1), _grid(setup, index))
        grid = f"{domain}, {frame.cells[0]} x {frame.cells[1]} cells of {frame.dx / 1000:.3g} km"
        size = 8 * estimate.cells(setup)[index] * (steps + 1)
        for (name, member), records in segments.items():
            keys = {"dataset": "WRF", "experiment": name, "member": member, "domain": domain}
            files = {"segments": [("", path) for path in records], "compared": [("", compared)]}
            options = {"domain": domain, "run": f"{name}, member {member}"}
            shown = keys | {"period": str(kind.period), "grid": grid, "frequency": f"{every / 60:g} min"}
            items.append(SourceItem(keys, kind, wrfrun.__name__, files, options, size, shown))
    return items


def _preview_items(setup: Setup, workflow: Workflow) -> list[SourceItem]:
    """Give each domain's terrain, for which only geogrid has to run."""
    workflow.keep_only_geogrid()
    files = {"static": [("", workflow.static)]}
    items = []
    for index, frame in enumerate(setup.layout.frames):
        kind = Kind(frozenset({"y", "x"}), "m", terrain.NAME, grid=_grid(setup, index))
        options = {"domain": f"d{index + 1:02}"}
        keys = {"dataset": "WRF"} | options
        size = 8 * frame.cells[0] * frame.cells[1]
        items.append(SourceItem(keys, kind, terrain.__name__, files, options, size, keys))
    return items


def _grid(setup: Setup, domain: int) -> Grid:
    lat, lon = setup.layout.points(domain)
    coords = {"lat": (("y", "x"), lat), "lon": (("y", "x"), lon), "area": (("y", "x"), lat * 0 + 1)}
    return Grid(setup.layout.frames[domain].cells[::-1], extent(xr.DataArray(lat, coords, ("y", "x"))))
