"""Each experiment's namelists, and the changes to its initial state in the form that `runtime.simulation` applies."""

import re
from typing import Any

from ...runtime.core import units
from ...runtime.core.errors import Declined
from ...runtime.simulation.perturb import FIELDS
from . import physics
from .namelists import WPS_GROUPS, Setup
from .schema import Add, Members, Scale, Treatment

Changes = list[dict[str, Any]]


def treated(name: str, treatments: list[Treatment], base: Setup) -> tuple[Setup, Changes]:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,40}", name):
        raise Declined(f"The experiment's name {name!r} must be up to 41 letters, digits, - and _, from a letter.")
    setup, changes = base, []
    for treatment in treatments:
        if shared := [group for group in treatment.namelist or () if group.lower() in WPS_GROUPS]:
            raise Declined(f"All experiments share the work of WPS, so one cannot change &{shared[0]}.")
        if given := treatment.add or treatment.scale:
            changes.append(_change(given, base))
            continue
        before, setup = setup, setup.changed(treatment.physics, treatment.namelist)
        if _meaning(before) == _meaning(setup):
            raise Declined(f"A treatment of {name} changes nothing: the run has those settings already.")
    return setup, changes


def noise(members: Members, seed: int, setup: Setup) -> Changes:
    change = _change(members.noise, setup) | {"how": "noise", "seed": seed}
    return [change] if seed else []


def same_run(one: tuple[Setup, Changes], other: tuple[Setup, Changes]) -> bool:
    return _meaning(one[0]) == _meaning(other[0]) and one[1] == other[1]


def _meaning(setup: Setup) -> Any:
    """The namelists, with schemes as they take effect, however they are named."""
    choices = ("physics_suite", *physics.ENTRIES.values())
    rest = {name: value for name, value in setup.groups["physics"].items() if name not in choices}
    return setup.groups | {"physics": rest}, setup.schemes


def _change(given: Add | Scale, setup: Setup) -> dict[str, Any]:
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
    box = given.box and given.box.model_dump()
    if box:
        lat, lon = setup.layout.points(0, edges=True)
        (south, north), (west, east) = box["lat"], box["lon"]
        slack = max(abs(lat[1, 1] - lat[0, 0]), 0.01) * 2  # the box may lie between the points that are tried
        near = (lon - west + slack) % 360 <= ((east - west) % 360 or 360) + 2 * slack
        if not (near & (lat >= south - slack) & (lat <= north + slack)).any():
            raise Declined(f"The box of the change to {given.field} lies outside the domain.")
    return {
        "how": how,
        "field": given.field,
        "amount": round(amount, 12),
        "over": given.over or field.surface,
        "box": box,
    }


def described(setup: Setup, changes: Changes) -> str:
    schemes = (
        f"{kind.replace('_', ' ')} {'/'.join(dict.fromkeys(str(physics.name(kind, value)) for value in values))}"
        for kind, values in setup.schemes.items()
    )
    sentences = [", ".join(schemes) + "."]
    for change in changes:
        amount = change["amount"]
        how = f"{amount:+g} {FIELDS[change['field']].units}" if change["how"] == "add" else f"x {amount:g}"
        where = f" over {change['over']}" * bool(change["over"]) + " in a box" * bool(change["box"])
        aloft = ", but not at the lateral boundaries" * (not FIELDS[change["field"]].surface)
        sentences.append(f"At the start, {change['field']} {how}{where}{aloft}.")
    return " ".join(sentences)
