"""Each experiment's namelists, and the changes to its fields in the form that the jobs apply."""

import re
from typing import Any, NamedTuple

from ...runtime.core import units
from ...runtime.core.errors import Declined
from ..runtime.simulation.fields import FIELDS
from . import physics
from .namelists import WPS_GROUPS, Setup
from .schema import Add, Amount, Area, Experiment, Members, Scale, Treatment

Changes = list[dict[str, Any]]
SURFACES = {"sst": "open sea, and not over lakes", "lake_temperature": "lakes"}


class Run(NamedTuple):
    """An experiment, as all its members share it."""

    setup: Setup
    changes: Changes


Runs = dict[str, Run]  # by the experiment's name


def treated(name: str, treatments: list[Treatment], base: Setup) -> Run:
    """Apply an experiment's treatments, in order, to the common set-up."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,40}", name):
        raise Declined(f"The experiment's name {name!r} must be up to 41 letters, digits, - and _, from a letter.")
    setup, changes = base, []
    for treatment in treatments:
        if shared := [group for group in treatment.namelist or () if group.lower() in WPS_GROUPS]:
            raise Declined(f"All experiments share the work of WPS, so one cannot change &{shared[0]}.")
        if given := treatment.add or treatment.scale:
            changes.append(_change(given, base) | _reach(given))
            continue
        before, setup = setup, setup.changed(treatment.physics, treatment.namelist)
        if _meaning(before) == _meaning(setup):
            raise Declined(f"A treatment of {name} changes nothing: the run has those settings already.")
    return Run(setup, changes)


def noise(members: Members, seed: int, setup: Setup) -> Changes:
    change = _change(members.noise, setup) | {"how": "noise", "seed": seed}
    return [change] if seed else []


def same_run(one: Run, other: Run) -> bool:
    return _meaning(one.setup) == _meaning(other.setup) and one.changes == other.changes


def _meaning(setup: Setup) -> Any:
    """Give the namelists, with schemes as they take effect, however they are named."""
    choices = ("physics_suite", *physics.ENTRIES.values())
    rest = {name: value for name, value in setup.groups["physics"].items() if name not in choices}
    return setup.groups | {"physics": rest}, setup.schemes


def _change(given: Amount | Scale, setup: Setup) -> dict[str, Any]:
    field = FIELDS[given.field]
    if field.surface and given.over not in (None, field.surface):
        raise Declined(f"{given.field} can be changed only over {field.surface}.")
    if isinstance(given, Scale):
        if field.units == "K":
            raise Declined(f"{given.field} is a temperature. Add to it, rather than scale it.")
        how, amount = "scale", given.factor
    else:
        how, amount = "add", units.magnitude(given.amount, field.units, difference=True)
    if amount == (how == "scale"):
        raise Declined(f"The change to {given.field} changes nothing.")
    if given.box and not _meets_domain(given.box, setup):
        raise Declined(f"The box of the change to {given.field} lies outside the domain.")
    return {
        "how": how,
        "field": given.field,
        "amount": round(amount, 12),
        "over": given.over or field.surface,
        "box": given.box.model_dump() if given.box else None,
    }


def _meets_domain(box: Area, setup: Setup) -> bool:
    lat, lon = setup.layout.points(0, edges=True)
    (south, north), (west, east) = box.lat, box.lon
    slack = max(abs(lat[1, 1] - lat[0, 0]), 0.01) * 2  # the box may lie between the points that are tried
    near = (lon - west + slack) % 360 <= ((east - west) % 360 or 360) + 2 * slack
    return bool((near & (lat >= south - slack) & (lat <= north + slack)).any())


def _reach(given: Add | Scale) -> dict[str, Any]:
    """Say of a change to the air whether it is made in the forcing, and which humidity it holds."""
    is_air = not FIELDS[given.field].surface
    in_forcing = is_air and not given.box and not given.over
    holding = given.holding if isinstance(given, Add) else None
    if in_forcing and given.field == "theta":
        return {"forcing": True, "holding": holding or "mixing_ratio"}
    if holding and (given.field, holding) != ("theta", "mixing_ratio"):
        raise Declined("`holding` goes with a change of theta in the whole domain, with no `box` or `over`.")
    return {"forcing": in_forcing} if is_air else {}


def follow_up(experiment: Experiment) -> dict[str, Any]:
    """Give what a study needs to propose its next plan: more members, or half of each perturbation."""
    experiments = experiment.model_dump(exclude_unset=True).get("experiments", {})
    count = 0
    for listed in experiments.values():
        for treatment in listed:
            if add := treatment.get("add"):
                amount, unit = units.quantity(add["amount"])
                add["amount"] = f"{amount / 2:g} {unit}".removesuffix(" 1")
            if scale := treatment.get("scale"):
                scale["factor"] = (1 + scale["factor"]) / 2
            count += bool(add or scale)
    members = experiment.members.model_dump(exclude_none=True, exclude=None if experiment.members.first else {"first"})
    halved = {"experiments": experiments} if count else {}
    return {"key": "wrf", "members": members, "halved": halved, "perturbations": count}


def describe(run: Run) -> str:
    """Say, for the report, which schemes an experiment has and what is changed in it."""
    schemes = []
    for kind, values in run.setup.schemes.items():
        names = dict.fromkeys(str(physics.name(kind, value)) for value in values)
        schemes.append(f"{kind.replace('_', ' ')} {'/'.join(names)}")
    return " ".join([", ".join(schemes) + ".", *map(_describe_change, run.changes)])


def _describe_change(change: dict[str, Any]) -> str:
    field, amount = change["field"], change["amount"]
    what = f"{field} {amount:+g} {FIELDS[field].units}" if change["how"] == "add" else f"{field} x {amount:g}"
    if change.get("forcing"):
        fixed = change.get("holding", "temperature").replace("mixing_ratio", "mixing ratio of water vapour")
        return (
            f"At the start and at the boundaries, {what} on all levels and domains, in hydrostatic balance. "
            f"The {fixed.replace('_', ' ')} and sea level pressure are held, and this does not change sea or soil."
        )
    if change["box"]:
        what += " in a box"
    if change["over"]:
        what += f" over {SURFACES.get(field, change['over'])}"
    if FIELDS[field].surface:
        return f"At the start, {what}."
    fixed = "mixing ratio of water vapour" if field == "theta" else "temperature"
    return f"At the start only, and not at the boundaries, {what}. The {fixed} and pressure are held."
