"""The findings and figures of a plan in the units that its question asks for."""

from ..runtime.core import units
from ..runtime.core.kinds import Kind
from .builder import PlanBuilder
from .draft import Step

_DEGREES = ("K", "degC")
_CONVERTIBLE = ("map", "series", "section", "profile", "bars")


def convert(plan: PlanBuilder, lead: Step) -> None:
    """Give the number in the units that were asked for, and with it the observed one and the figures of the same."""
    if not plan.query.units:
        return
    kind = _kind(plan, lead)
    is_rate = plan.steps[lead.name].calls[-1][0] == "trend"
    wanted = _target_units(plan, kind, is_rate)
    if not kind.units or wanted in (None, kind.units):
        return
    observed = plan.found(f"observed_{lead.name.removeprefix(plan.prefix)}")
    for step in filter(None, (lead, observed)):
        plan.extend(step, "convert", to=wanted)
    _convert_figures(plan, kind.units, str(wanted))


def convert_differences(plan: PlanBuilder) -> None:
    """Give all differences and trends of temperature in the degrees that were asked for.

    This comes last, because a subtraction or a spread gives kelvin whatever it is taken of.
    """
    degrees = plan.asked.units
    if degrees not in _DEGREES:
        return
    changed = {}
    in_order = [name for name in plan.steps if name in plan.findings]  # each stands after the steps that it reads
    for name in in_order:
        kind = _kind(plan, Step(name))
        amount, slash, time = (kind.units or "").partition("/")
        if kind.difference and amount in _DEGREES and amount != degrees:
            changed[amount] = degrees
            changed[amount + slash + time] = degrees + slash + time
            plan.extend(Step(name), "convert", to=degrees + slash + time)
    for old, new in changed.items():
        _convert_figures(plan, old, new)


def _kind(plan: PlanBuilder, step: Step) -> Kind:
    return plan.kinds(step).items[0].data


def _target_units(plan: PlanBuilder, kind: Kind, is_rate: bool) -> str | None:
    """Complete the units of a question: those of a trend get its time, and an amount of rain its year."""
    wanted = str(plan.asked.units)
    present = kind.units or "1"
    amount, _, time = present.rpartition("/")
    is_temperature_difference = kind.difference and units.is_temperature(amount if is_rate else present)
    if wanted in _DEGREES and (is_temperature_difference or present == "year"):
        return None  # `convert_differences` sees to the one, and "in which year is 2 °C reached" names no unit of years
    if is_rate:
        return f"({wanted})/{time}" if "/" in wanted else f"{wanted}/{time}"
    is_of_year = present == "mm/yr" or (present == "mm/day" and plan.asked.says("yearly"))
    if wanted in ("mm", "inch") and is_of_year:
        return f"{wanted}/yr"
    return wanted


def _convert_figures(plan: PlanBuilder, old: str, new: str) -> None:
    for name, figure in plan.figures.items():
        operation, parameters = figure.calls[-1]
        values = figure.without_last()
        if operation not in _CONVERTIBLE or _kind(plan, values).units != old:
            continue
        drawn = dict(parameters)
        for role in sorted({"overlay", "reference"} & set(drawn)):
            drawn[role] = plan.step(f"{name.removeprefix(plan.prefix)}_{role}", drawn[role].convert(to=new))
        plan.figures[name] = values.convert(to=new).then(operation, **drawn)
