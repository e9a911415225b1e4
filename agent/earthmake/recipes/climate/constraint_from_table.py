from ...questions.quantities import quantity
from ...questions.query import OBSERVATIONS
from ...runtime.core.errors import Declined, listing
from .. import PlanBuilder, Query, recipe
from ..data import Data
from ..summaries import check_tallies


def _is_of_table(query: Query) -> bool:
    if query.has("observed_value"):
        return True
    is_constraint = query.says("constraint", "hierarchical") or (query.says("correlation") and query.says("predictor"))
    return is_constraint and query.has("ecs", "tcr", "predictor", "file")


@recipe(
    "constraint_from_table",
    example="What is the emergent constraint on ECS from the predictor, observed at -0.94 ± 0.12 % per K?",
    words={
        "predictor": """predictor, low cloud, low clouds, low cloud predictor, low cloud reflection, low cloud albedo,
        low cloud feedback, Brient and Schneider, Brient and Schneider 2016, low cloud albedo sensitivity,
        albedo sensitivity, low cloud metric, low cloud reflectance, low cloud sensitivity"""
    },
    asked_by="constraint hierarchical correlation observed_value",
    when=_is_of_table,
    true_of="predictor leave_one_out regression feedback projected interval mean models between_models a_scenario",
)
def constraint_from_table(query: Query, plan: PlanBuilder) -> None:
    """Constrain climate sensitivity or another column of a table of models by an observed predictor."""
    if not {*query.datasets, query.reference} <= {OBSERVATIONS, None} or query.units not in (None, "K"):
        raise Declined("A constraint takes all the models of its table, in the table's own units.")
    target, predictor = _columns(query, plan)
    check_tallies(plan, target.start)
    across = {"over": "dataset", "predictor": predictor.start, "match": ["dataset"]}
    value, error = query.one("observed_value"), query.one("observed_error")
    if value:
        units = "" if " " in value else f" {predictor.units}"
        observed = across | {"value": value + units, "error": error and error + units}
        method = "hierarchical" if query.says("hierarchical") else "plain"
        title = f"{method} estimate of {target.quantity.name}"
        plan.finding("estimate", target.start.emergent_constraint(**observed, methods=[method]), title)
        each = plan.finding("constrained", target.start.emergent_constraint(**observed), "Estimate by each method")
        diagram = target.start.constraint_diagram(x=predictor.start, constraint=each, title="The emergent constraint")
        plan.figure("constraint", diagram)
    else:
        plan.assume('No observed predictor was given, as in "observed at 1.2 ± 0.1", so the relation is only tested.')
        plan.figure("relation", target.start.scatter(x=predictor.start, fit=True, title="The relation across models"))
    correlation = target.start.ensemble_correlation(**across)
    plan.finding("correlation", correlation, "Correlation across models with the predictor")
    plan.finding("test", target.start.leave_one_out(**across, methods=["unconstrained", "plain"]), "Leave-one-out test")


def _tables(plan: PlanBuilder, wanted: str | None) -> dict[str, list[str]]:
    """List the columns of each table that has a row for each model."""
    tables: dict[str, list[str]] = {}
    for run in plan.data.available:
        if run.first.frequency:  # a series in time
            continue
        file = plan.catalog.locate(run.first).name
        if wanted in (None, file) and not file.endswith(".nc"):
            columns = tables.setdefault(file, [])
            if run.first.variable not in columns:
                columns.append(run.first.variable)
    return tables


def _columns(query: Query, plan: PlanBuilder) -> tuple[Data, Data]:
    """Find the target and the predictor."""
    tables = _tables(plan, query.one("file"))
    named = [*filter(query.says, ("ecs", "tcr")), *query.every("variable")] or ["ecs"]
    fitting = [file for file, columns in tables.items() if set(named) <= set(columns)]
    if len(fitting) == 1 and len(named) == 1:
        named += [column for column in tables[fitting[0]] if column != named[0]]
    if len(fitting) != 1 or len(named) != 2:
        there = "; ".join(f"{file} has {listing(columns)}" for file, columns in tables.items()) or "there is none"
        raise Declined(f"Name the target and then the predictor, as columns of one table of models: {there}.")
    plan.assume(f"The target is the column {named[0]}, and the predictor {named[1]}.")
    target = plan.data.read("target", quantity(named[0]), [named[0]], file=fitting[0])
    predictor = plan.data.read("predictor", quantity(named[1]), [named[1]], file=fitting[0])
    return target, predictor
