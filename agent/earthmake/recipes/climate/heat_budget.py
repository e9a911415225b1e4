from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, Step, recipe
from ..data import Data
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
    fields = _on_one_grid(plan, runs)
    terms = fields["thetao"].heat_budget(
        u=fields["uo"], v=fields["vo"], w=fields.get("wo"), flux=fields["hfds"], depth=depth, match=runs.keys
    )
    cells = plan.step("budget_cells", terms.select(region=query.region))
    budget = plan.step("budget", cells.area_mean())
    each = overall = plan.step("mean_terms", budget.time_mean())
    cycle, maps = budget.climatology(), cells.time_mean()
    what = f"heat budget of the top {depth} {{scope}}"
    if runs.several:
        overall = model_mean(plan, "multi_model_terms", each, f"Multi-model mean {what}")
        cycle, maps = cycle.ensemble_mean(over="dataset"), maps.ensemble_mean(over="dataset")
    plan.report(each, f"Mean {what}")
    plan.figure("terms", overall.bars(x="term", title=f"Mean {what}"))
    plan.figure("seasonal_cycle", cycle.series(colour="term", title=f"Seasonal cycle of the {what}"))
    plan.panels("term_maps", [plan.figure("term_map", maps.map())], columns=2, title="Mean of each term")


def _on_one_grid(plan: PlanBuilder, runs: Data) -> dict[str, Step]:
    """Name a step for each variable. Gradients need a regular grid, to which the others are brought."""
    fields = {name: selected(runs, name, period=years_of(plan, runs)) for name in runs.variables}
    spacing = plan.data.spacing(runs)
    if not spacing and runs.kinds and "lon" not in runs.kinds[0].dims:
        spacing = "1 deg"
    if not spacing:
        return {name: plan.step(name, values) for name, values in fields.items()}
    plan.assume("The currents are taken as eastward and northward, which holds where the grid follows meridians.")
    heat = plan.step("thetao", fields.pop("thetao").regrid(to=spacing))
    steps = {"thetao": heat}
    for name, values in fields.items():
        steps[name] = plan.step(name, values.regrid(like=heat, match=runs.keys))
    return steps
