"""The year in which a level of warming is reached: in the models' scenarios, and in observations."""

from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, recipe
from ..means import record
from ..reporting import draw_record
from ..years import spanning

USUAL_WINDOW = 20  # years, as in the IPCC's sixth report and in `warming_year`
_TRUE = "change series anomaly"


def _is_crossing(query: Query) -> bool:
    if query.says("count", "composite") or not query.has("above", "warming_level"):
        return False
    if query.says("ocean_index"):
        return query.says("year") and query.says("reached")
    return query.says("when", "year") or not query.says("ranking")


def _levels(query: Query) -> list[str]:
    return [level.replace("degC", "K") for level in (*query.every("warming_level"), *query.every("above"))]


@recipe(
    "warming_level",
    example="When does global warming reach 1.5 and 2 K?",
    asked_by="when year reached",
    when=lambda query: _is_crossing(query) and not query.says("observed"),
    true_of=_TRUE,
    defaults={"baseline": "1850/1900", "experiments": ("ssp*",)},
)
def warming_level(query: Query, plan: PlanBuilder) -> None:
    """Find when global warming reaches a level such as 1.5 or 2 degrees: the year in which each model crosses it."""
    if query.variable not in (None, "tas") or query.region not in (None, "global"):
        raise Declined("A level of warming is one of the global mean temperature. For anything else, write a plan.")
    runs = plan.data.runs = plan.data.of("tas")
    baseline = str(plan.data.years.baseline)
    window = query.one("window")
    if not window:
        window = 1 if query.says("yearly") else USUAL_WINDOW
    if window > 1:
        plan.assume(f"A level is reached in the middle year of the first {window} years whose mean exceeds it.")
    else:
        plan.assume("A level is reached in the first single year that exceeds it.")
    globe = runs.start.select(period=spanning(baseline, plan.data.years.within("1850/2100", runs)), region="global")
    warming = plan.step("warming", globe.area_mean().annual_mean().anomaly(baseline=baseline))
    mean = plan.step("mean_warming", warming.ensemble_spread(over="dataset"))
    for level in _levels(query):
        name = f"year_of_{level.split()[0].replace('.', 'p').replace('-', 'minus')}K"
        call = {"warming_year": {"level": level, "window": None if window == USUAL_WINDOW else window}}
        if runs.several:
            title = f"Year in which the multi-model mean reaches {level} {{scope}}"
            plan.finding(f"ensemble_{name}", mean.apply(call), title)
        year = plan.finding(name, warming.apply(call), f"Year in which global warming reaches {level} {{scope}}")
        plan.lead = plan.lead or year
    shown = mean if runs.several else warming
    plan.figure("warming_series", shown.series(colour="experiment", title="Warming {scope}"))


@recipe(
    "first_exceedance",
    example="When did the observed temperature first exceed 1 K above 1850-1900?",
    asked_by="when year reached",
    when=lambda query: _is_crossing(query) and query.says("observed"),
    true_of=_TRUE,
)
def first_exceedance(query: Query, plan: PlanBuilder) -> None:
    """Find the first year in which an observed anomaly exceeds a level."""
    level, *further = _levels(query)
    if further:
        raise Declined("Ask for one level at a time.")
    if not query.baseline:
        if plan.data.runs.absolute:
            raise Declined('These data are not anomalies. Name a baseline, as in "relative to 1850-1900".')
        plan.assume("No baseline was named, so the anomalies keep their own.")
    window = query.one("window") or 1
    yearly = record(plan, None, "yearly")
    which = "First year with" if window == 1 else f"Middle of the first {window} years with a mean"
    year = yearly.warming_year(level=level, window=window)
    plan.lead = plan.finding("year", year, f"{which} {{variable}} above {level} {{scope}}")
    draw_record(plan, yearly)
