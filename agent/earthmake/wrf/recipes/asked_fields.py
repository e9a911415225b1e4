"""Which field a question means, on which level, and the wind that goes on top of it."""

from typing import Any

from ...recipes import PlanBuilder, Step
from ...runtime.core import units
from ...runtime.core.errors import Declined
from ..runtime.output.table import fields

WITHOUT_LEVEL = {
    "tc": "T2",
    "td": "td2",
    "rh": "rh2",
    "theta": "theta2",
    "wspd": "wspd10",
    "wdir": "wdir10",
    "umet": "umet10",
    "vmet": "vmet10",
    "vort": "vort10",
    "dbz": "mdbz",
}
WINDS = ("wspd", "wspd10")
HIGHEST_FROM_GROUND = 1000  # m. Up to here a height with no origin is that of a mast, a turbine or a radar's beam.


def has_barbs(plan: PlanBuilder) -> bool:
    """Tell whether barbs are asked for, by that word or by a map of the wind with another field."""
    named = plan.asked.every("field")
    is_on_top = len(named) == 2 and len(set(WINDS).intersection(named)) == 1
    is_chart = "z" in named and not plan.asked.has("place", "series", "highest", "lowest", "strongest", "mean")
    return plan.query.says("barbs") or (is_on_top and (is_chart or plan.asked.says("map", "animation")))


def one_field(plan: PlanBuilder) -> str:
    """Give the field that is named. Beside another, the wind is that of the barbs."""
    query = plan.query
    if not has_barbs(plan):
        return str(query.one("field"))
    others = [name for name in query.every("field") if name not in WINDS]
    if len(others) > 1:
        raise Declined("Name one field to go under the barbs.")
    named = others or query.every("field")
    return str(named[0]) if named else "wspd"


def arguments(plan: PlanBuilder, name: str) -> dict[str, Any]:
    """Write the parameters of `getvar` for a field as it is asked for: on the question's level, or else on none."""
    query = plan.query
    if name == "shear06":
        if not query.one("layer"):
            plan.assume("No layer was named, so the shear is from the 10 m wind to that 6 km above the ground.")
        plan.assume("The shear is that in each cell, with a storm's own winds, and not that of its surroundings.")
        return {"name": query.one("layer") or name}
    if name == "helicity" and plan.asked.one("layer") == "shear03":
        query.use("layer")
    if name == "updraft" and plan.asked.level:
        name = "wa"
    if fields()[name].shape != "volume":
        return {"name": name}
    if query.level:
        return {"name": name, "level": query.level, "above": origin(plan, query.level)}
    if name == "wa" and plan.asked.says("highest", "strongest"):
        return {"name": "updraft"}
    if name not in WITHOUT_LEVEL:
        raise Declined(f'Name a level, as in "{plan.asked.typed["field"]} at 500 hPa", or ask for a cross-section.')
    plan.assume(f"No level was named, so the field is the {fields()[WITHOUT_LEVEL[name]].long_name}.")
    return {"name": WITHOUT_LEVEL[name]}


def origin(plan: PlanBuilder, level: str) -> str | None:
    """Give "ground" for a height that counts from there."""
    if not level.endswith("m") or plan.query.says("above_sea"):
        return None
    if plan.query.says("above_ground"):
        return "ground"
    if units.magnitude(level, "m") <= HIGHEST_FROM_GROUND:
        plan.assume(f'{level} is taken as a height above the ground. Else say "above sea level".')
        return "ground"
    plan.assume(f'{level} is taken as a height above sea level. Else say "above ground".')
    return None


def in_units(plan: PlanBuilder, values: Step) -> Step:
    return values.convert(to=plan.query.units) if plan.query.units else values


def barbs(plan: PlanBuilder, run: Step) -> dict[str, Step]:
    """Give the parameters with which a map draws the wind, if that is asked for."""
    if not has_barbs(plan):
        return {}
    level = None if "wspd10" in plan.asked.every("field") else plan.query.level
    if not level:
        plan.assume("The barbs show the 10 m wind.")
    suffix = "" if level else "10"
    above = origin(plan, level) if level else None
    return {
        "eastward": plan.step("eastward", run.getvar(name=f"umet{suffix}", level=level, above=above)),
        "northward": plan.step("northward", run.getvar(name=f"vmet{suffix}", level=level, above=above)),
    }
