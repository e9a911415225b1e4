"""Each experiment's namelists, and the changes to its fields in the form that the jobs apply."""

import re
from typing import Any, NamedTuple

from ...runtime.core import units
from ...runtime.core.errors import Declined, unknown
from ...runtime.core.grids import Box
from ...runtime.geo import regions
from ..runtime.simulation import ground, storyline
from ..runtime.simulation.fields import FIELDS, GROUND
from .inputs import Inputs
from .namelists import WPS_GROUPS, Setup
from .schema import Add, Amount, Climate, Experiment, FromStep, LandUse, Members, Scale, Treatment, Where

Changes = list[dict[str, Any]]


class Run(NamedTuple):
    """An experiment, as all its members share it."""

    setup: Setup
    changes: Changes
    tables: dict[str, str]  # its own, by name


Runs = dict[str, Run]  # by the experiment's name


def treated(name: str, treatments: list[Treatment], base: Setup, inputs: Inputs) -> Run:
    """Apply an experiment's treatments, in order, to the common set-up."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,40}", name):
        raise Declined(f"The experiment's name {name!r} must be up to 41 letters, digits, - and _, from a letter.")
    setup = base
    changes = []
    tables: dict[str, str] = {}
    for treatment in treatments:
        if shared := [group for group in treatment.namelist or () if group.lower() in WPS_GROUPS]:
            raise Declined(f"All experiments share the work of WPS, so one cannot change &{shared[0]}.")
        if given := treatment.add or treatment.scale:
            changes.append(_change(given, base, inputs) | _reach(given))
        elif treatment.climate is not None:
            changes.append(_climate(treatment.climate, base, inputs))
        elif treatment.land_use:
            changes.append(_land_use(treatment.land_use) | _where(treatment.land_use, base, inputs))
        elif treatment.tables:
            tables |= inputs.tables(treatment.tables)
        else:
            before = setup
            setup = before.changed(treatment.physics, treatment.namelist)
            if setup.runs_like(before):
                raise Declined(f"A treatment of {name} changes nothing: the run has those settings already.")
    return Run(setup, changes, tables)


def noise(members: Members, setup: Setup, inputs: Inputs) -> dict[str, Any]:
    """Give the change that each member makes with its own seed."""
    if members.noise.field in GROUND:
        raise Declined(f"Noise cannot be added to {members.noise.field}. Use the air, the sea or the soil.")
    return _change(members.noise, setup, inputs) | {"how": "noise"}


def same_run(one: Run, other: Run) -> bool:
    return one.setup.runs_like(other.setup) and (one.changes, one.tables) == (other.changes, other.tables)


def _change(given: Amount | Scale, setup: Setup, inputs: Inputs) -> dict[str, Any]:
    field = FIELDS[given.field]
    if field.surface and given.over not in (None, field.surface):
        raise Declined(f"{given.field} can be changed only over {field.surface}.")
    if isinstance(given, Scale):
        if field.units == "K":
            raise Declined(f"{given.field} is a temperature. Add to it, rather than scale it.")
        how, amount = "scale", given.factor
    else:
        how, amount = "add", units.magnitude(given.amount, field.units, difference=True)
    if (how, amount) in (("scale", 1), ("add", 0)):
        raise Declined(f"The change to {given.field} changes nothing.")
    change = {"how": how, "field": given.field, "amount": round(amount, 12), "over": given.over or field.surface}
    return change | _where(given, setup, inputs)


def _where(given: Where, setup: Setup, inputs: Inputs) -> dict[str, Any]:
    where: dict[str, Any] = {"box": given.box.model_dump() if given.box else None}
    if given.box and not _meets_domain(regions.box_of(where["box"]), setup):
        raise Declined("The box of the change lies outside the domain.")
    if given.region:
        where["region"] = inputs.region(given.region)
        region = regions.resolve(where["region"])
        if not _meets_domain(region.box, setup):
            raise Declined(f"The region {region.name} lies outside the domain.")
    return where


def _meets_domain(box: Box, setup: Setup) -> bool:
    lat, lon = setup.layout.points(0, edges=True)
    slack = max(abs(lat[1, 1] - lat[0, 0]), 0.01) * 2  # the box may lie between the points that are tried
    near = (lon - box.west + slack) % 360 <= box.east - box.west + 2 * slack
    return bool((near & (lat >= box.south - slack) & (lat <= box.north + slack)).any())


def _climate(given: str | Climate, setup: Setup, inputs: Inputs) -> dict[str, Any]:
    """Give a change of climate. That of the air is a profile: pressures in Pa from the top down, with kelvins."""
    change: dict[str, Any] = {"how": "add", "field": "climate", "forcing": True, "holding": "relative_humidity"}
    if isinstance(given, str):
        given = Climate(air=given)
    for part, amount in given:
        if isinstance(amount, FromStep):
            change[part] = inputs.step(amount.step, part, setup.layout)
        elif part == "air":
            change[part] = _profile(amount if isinstance(amount, dict) else {"1000 hPa": amount})
        elif amount is not None:
            change[part] = _kelvins(amount)
    return change


def _profile(given: dict[str, str]) -> list[list[float]]:
    kelvins = {units.magnitude(level, "Pa"): _kelvins(amount) for level, amount in given.items()}
    if not given or len(kelvins) < len(given) or not all(0 < pressure <= 110_000 for pressure in kelvins):
        raise Declined("A profile gives each pressure once, up to 1100 hPa, as in {1000 hPa: 2 K, 300 hPa: 4 K}.")
    return [[pressure, kelvins[pressure]] for pressure in sorted(kelvins)]


def _kelvins(text: str) -> float:
    amount = round(units.magnitude(text, "K", difference=True), 12)
    if not abs(amount) <= storyline.LARGEST_CHANGE:
        raise Declined(f"{text} is beyond the {storyline.LARGEST_CHANGE} K by which a climate can be changed.")
    return amount


def _land_use(given: LandUse) -> dict[str, Any]:
    source, target = _land_class(given.source), _land_class(given.to)
    if source == target:
        raise Declined(f"Turning {source} into {target} changes nothing.")
    return {"how": "set", "field": "land_use", "from": source, "to": target, "over": "land", "forcing": True}


def _land_class(given: int | str | None) -> int | str | None:
    if not isinstance(given, str):
        return given
    name = regions.key_of(given).removesuffix("s")
    if name not in ground.LAND_USE:
        raise Declined(f"{unknown('kind of land', given, ground.LAND_USE)} Water and ice cannot be changed.")
    return name


def _reach(given: Add | Scale) -> dict[str, Any]:
    """Say whether a change is made in the forcing, and which humidity it holds."""
    is_air = not FIELDS[given.field].surface
    in_forcing = given.field in GROUND or (is_air and not (given.box or given.region or given.over))
    holding = given.holding if isinstance(given, Add) else None
    if in_forcing and given.field == "theta":
        return {"forcing": True, "holding": holding or "mixing_ratio"}
    if holding and (given.field, holding) != ("theta", "mixing_ratio"):
        raise Declined("`holding` goes with a change of theta in the whole domain, with no `box`, `region` or `over`.")
    if is_air or in_forcing:
        return {"forcing": in_forcing}
    return {}  # a change of sea or soil has no such key in the checksum that names its folder


def follow_up(experiment: Experiment) -> dict[str, Any]:
    """Give what a study needs to propose its next plan: more members, or half of each perturbation."""
    experiments = experiment.model_dump(exclude_unset=True).get("experiments", {})
    count = 0
    for listed in experiments.values():
        for treatment in listed:
            count += _halve(treatment)
    members = experiment.members.model_dump(exclude_none=True)
    if not members["first"]:
        del members["first"]
    halved = {"experiments": experiments} if count else {}
    return {"key": "wrf", "members": members, "halved": halved, "perturbations": count}


def _halve(treatment: dict[str, Any]) -> bool:
    """Halve a treatment in place, and tell whether it has a size that can be halved."""
    if add := treatment.get("add"):
        add["amount"] = _halved(add["amount"])
    elif scale := treatment.get("scale"):
        scale["factor"] = (1 + scale["factor"]) / 2
    elif isinstance(treatment.get("climate"), str):
        treatment["climate"] = _halved(treatment["climate"])
    else:
        return False
    return True


def _halved(text: str) -> str:
    amount, unit = units.quantity(text)
    return f"{amount / 2:g} {unit}".removesuffix(" 1")
