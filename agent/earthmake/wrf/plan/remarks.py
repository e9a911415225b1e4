"""What the user is told of an experiment's set-up. Warnings and repairs are shown before the run too."""

from ...runtime.core.errors import listing
from ...runtime.core.notes import Note
from ..runtime.simulation.installation import Installation
from . import checks, treatments
from .forcing import Forcing
from .jobs import Workflow
from .namelists import Setup
from .schema import Members, values_of
from .treatments import Runs


def warnings(runs: Runs, forcing: Forcing, members: Members, installation: Installation | None) -> list[Note]:
    doubts: dict[str, list[str]] = {}
    for name, run in runs.items():
        for text in checks.doubts(run.setup, installation):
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
    texts, stated = [], base.groups["domains"]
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


def description(base: Setup, runs: Runs, members: Members, workflow: Workflow) -> list[Note]:
    """Describe the forcing, the cost, each experiment and its members."""
    forcing, domains = workflow.forcing, base.groups["domains"]
    jobs = [workflow.jobs.details[folder] for folder in workflow.runs]
    hours, disk = sum(job["core_hours"] for job in jobs), sum(job["bytes"] for job in jobs)
    texts = [
        f"WRF is forced every {forcing.interval / 3600:g} h, through {forcing.vtable}, and has "
        f"{domains['e_vert'][0]} levels up to {domains['p_top_requested'] / 100:g} hPa and a step of "
        f"{float(base.step):g} s. Its {len(jobs)} run{'s' * (len(jobs) > 1)} were estimated at {hours:.2g} core "
        f"hours and {disk / 1e9:.2g} GB."
    ]
    texts += [f"{name}: {treatments.describe(run)}" for name, run in runs.items()]
    if members.count > 1:
        noise = members.noise
        which = "all" if members.first else "all but 0"
        texts.append(f"Of the {members.count} members, {which} start with noise of {noise.amount} in {noise.field}.")
        if stochastic := [name for name, run in runs.items() if run.setup.is_stochastic]:
            texts.append(f"In {listing(stochastic)}, each member has its own random pattern (nens).")
    return [Note("note", text) for text in texts]
