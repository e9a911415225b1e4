from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, recipe
from ..indices import lacking, models_with, selected, years_of
from ..reporting import model_mean

_NEEDED = ["thetao", "uo", "vo", "hfds"]


@recipe(
    "heat_budget",
    example="What is the heat budget of the mixed layer?",
    words={
        "heat_budget": "heat budget, heat budgets, heat balance, temperature budget, mixed layer, ocean mixed layer",
        "budget_terms": """term, terms, residual, advection, tendency, surface heat flux, surface fluxes, heat fluxes,
        close, closes, closure""",
    },
    true_of="budget_terms cycle power map",
    defaults={"level": "0-50 m", "region": "tropical_pacific"},
)
def heat_budget(query: Query, plan: PlanBuilder) -> None:
    """Give the heat budget of the ocean's mixed layer, with its surface flux, advection and residual."""
    top, _, depth = str(query.level).partition("-")
    if query.variable not in (None, "tos", "thetao", "tas") or top != "0":
        raise Declined('The heat budget is that of the top of the ocean, as in "the upper 50 m".')
    runs = models_with(plan, [*_NEEDED, "wo"], _NEEDED)
    if not runs or plan.asked.says("observed"):
        raise lacking([_NEEDED], "The observations" if runs else "The models")
    fields = {name: selected(runs, name, period=years_of(plan, runs)) for name in runs.variables}
    is_curvilinear = bool(runs.kinds) and "lon" not in runs.kinds[0].dims
    spacing = plan.data.spacing(runs) or ("1 deg" if is_curvilinear else None)
    heat = plan.step("thetao", fields.pop("thetao").apply({"regrid": {"to": spacing}} if spacing else None))
    if spacing:
        plan.assume("The currents are taken as eastward and northward, which holds where the grid follows meridians.")
    for name, values in fields.items():
        fields[name] = plan.step(name, values.regrid(like=heat, match=runs.keys) if spacing else values)
    terms = heat.heat_budget(
        u=fields["uo"], v=fields["vo"], w=fields.get("wo"), flux=fields["hfds"], depth=depth, match=runs.keys
    )
    cells = plan.step("budget_cells", terms.select(region=query.region))
    budget = plan.step("budget", cells.area_mean())
    each, what = plan.step("mean_terms", budget.time_mean()), f"heat budget of the top {depth} {{scope}}"
    overall = model_mean(plan, "multi_model_terms", each, f"Multi-model mean {what}") if runs.several else each
    plan.report(each, f"Mean {what}")
    pooled = {"ensemble_mean": {"over": "dataset"}} if runs.several else None
    plan.figure("terms", overall.bars(x="term", title=f"Mean {what}"))
    plan.figure(
        "seasonal_cycle",
        budget.climatology().apply(pooled).series(colour="term", title=f"Seasonal cycle of the {what}"),
    )
    plan.panels(
        "term_maps",
        [plan.figure("term_map", cells.time_mean().apply(pooled).map())],
        columns=2,
        title="Mean of each term",
    )
