"""What the user is told of an experiment's set-up. Warnings and repairs are shown before the run too."""

from ...runtime.core.errors import joined, listing
from ...runtime.core.notes import Note
from ..runtime.simulation.installation import Installation
from . import checks, companions, physics
from .describing import describe
from .forcing import Forcing
from .jobs import Workflow
from .namelists import Setup
from .schema import Members, values_of
from .treatments import Runs

PROJECTIONS = {
    "lambert": "Lambert conformal",
    "mercator": "Mercator",
    "polar": "polar stereographic",
    "lat-lon": "latitude-longitude",
}


def warnings(runs: Runs, forcing: Forcing, members: Members, installation: Installation | None) -> list[Note]:
    doubts: dict[str, list[str]] = {}
    for name, run in runs.items():
        for text in checks.doubts(run.setup, installation):
            doubts.setdefault(text, []).append(name)
        mapped = [entry for entry in ("usemonalb", "rdlai2d") if run.setup.groups["physics"].get(entry)]
        if mapped and any(change["field"] == "land_use" for change in run.changes):
            text = f"With {joined(mapped)}, albedo or leaf area come from maps, and do not follow the new land use."
            doubts.setdefault(text, []).append(name)
    texts = list(forcing.warnings)
    for text, names in doubts.items():
        texts.append(text if len(names) == len(runs) else f"In {listing(names)}: {text}")
    if not installation:
        texts.append("WRF was not found when this was compiled, so Vtable, levels and entries were not checked.")
    if len(runs) > 1 and members.count == 1:
        texts.append("With one member each, a difference between experiments cannot be told from noise.")
    return [Note("warning", text) for text in texts]


def repairs(base: Setup, forcing: Forcing) -> list[Note]:
    """Name the entries that the jobs set otherwise than the namelists do."""
    texts = []
    stated = base.groups["domains"]
    for name, count in (("num_metgrid_levels", forcing.levels), ("num_metgrid_soil_levels", forcing.soil_levels)):
        if count and stated.get(name, count) != count:
            texts.append(f"{name} is {stated[name]}, but the forcing has {count}, which is used.")
    prefix = base.groups.get("ungrib", {}).get("prefix", "FILE")
    names = values_of(base.groups.get("metgrid", {}).get("fg_name", "FILE"))
    if names != [prefix]:
        texts.append(
            f"ungrib's prefix is {prefix} and metgrid's fg_name {listing(names)}. "
            f"One name is used for both, for all that {forcing.vtable} reads."
        )
    return [Note("repair", text) for text in texts]


def setup_table(runs: Runs, members: Members, workflow: Workflow) -> list[list[str]]:
    """State the set-up as a paper's table does. A row has its name, and one cell for all domains or one for each."""
    base = next(iter(runs.values())).setup
    domains = range(base.domain_count)
    rows = [["Domain", *(f"d{domain + 1:02}" for domain in domains)]]
    rows += _rows([_grid_column(base, domain) for domain in domains])
    rows += _common_rows(base, workflow.forcing)
    rows += _rows([_physics_column(runs, domain) for domain in domains])
    plural = "s" if members.count > 1 else ""
    rows.append(["Experiments", f"{', '.join(runs)}; {members.count} member{plural} each"])
    jobs = [workflow.jobs.details[folder] for folder in workflow.runs]
    hours = sum(job["core_hours"] for job in jobs)
    disk = sum(job["bytes"] for job in jobs)
    rows.append(["Estimated cost", f"{hours:.2g} core hours and {disk / 1e9:.2g} GB"])
    return rows


def _rows(columns: list[dict[str, str]]) -> list[list[str]]:
    """Turn a column for each domain into rows, with one cell where all domains agree."""
    rows = []
    for name in columns[0]:
        cells = [column[name] for column in columns]
        if len(set(cells)) == 1:
            cells = cells[:1]
        rows.append([name, *cells])
    return rows


def _grid_column(setup: Setup, domain: int) -> dict[str, str]:
    frame = setup.layout.frames[domain]
    return {
        "Grid spacing": f"{frame.dx / 1000:.3g} km",
        "Cells": f"{frame.cells[0]} x {frame.cells[1]}",
        "Time step": f"{float(setup.steps[domain]):.4g} s",
        "Output every": f"{setup.output[domain] / 60:g} min",
    }


def _common_rows(setup: Setup, forcing: Forcing) -> list[list[str]]:
    grid = setup.groups["geogrid"]
    domains = setup.groups["domains"]
    projection = PROJECTIONS[grid["map_proj"]]
    if grid["map_proj"] != "lat-lon":
        latitudes = dict.fromkeys(f"{grid[name]:g}°" for name in ("truelat1", "truelat2") if name in grid)
        projection += f", true at {joined(latitudes)}"
    rows = [
        ["Projection", f"{projection}; reference point {grid['ref_lat']:g}°N, {grid['ref_lon']:g}°E"],
        ["Levels", f"{domains['e_vert'][0]}, up to {domains['p_top_requested'] / 100:g} hPa"],
        ["Period", f"{setup.start:%Y-%m-%d %H:%M} to {setup.end:%Y-%m-%d %H:%M} UTC"],
        ["Forcing", f"every {forcing.interval / 3600:g} h, through {forcing.vtable}"],
    ]
    if setup.domain_count > 1:
        rows.append(["Nesting", "two-way" if domains.get("feedback", 1) else "one-way"])
    return rows


def _physics_column(runs: Runs, domain: int) -> dict[str, str]:
    """Name a domain's schemes. Where the experiments differ, each scheme is followed by those that have it."""
    users: dict[str, dict[str, list[str]]] = {}
    for name, run in runs.items():
        choices = {}
        for kind, values in run.setup.schemes.items():
            choices[kind.replace("_", " ").capitalize()] = str(physics.name(kind, values[domain]))
        for row, choice in (choices | companions.in_words(run.setup, domain)).items():
            users.setdefault(row, {}).setdefault(choice, []).append(name)
    column = {}
    for row, by_choice in users.items():
        column[row] = "; ".join(f"{choice} in {listing(names, 4)}" for choice, names in by_choice.items())
        if len(by_choice) == 1:
            (column[row],) = by_choice
    return column


def description(runs: Runs, members: Members) -> list[Note]:
    """Describe each experiment's treatments, and its members."""
    texts = []
    for name, run in runs.items():
        if text := describe(run):
            texts.append(f"{name}: {text}")
    if members.count > 1:
        noise = members.noise
        which = "all" if members.first else "all but 0"
        texts.append(f"Of the {members.count} members, {which} start with noise of {noise.amount} in {noise.field}.")
        if stochastic := [name for name, run in runs.items() if run.setup.is_stochastic]:
            texts.append(f"In {listing(stochastic)}, each member has its own random pattern (nens).")
    return [Note("note", text) for text in texts]
