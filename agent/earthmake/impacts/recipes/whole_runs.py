"""A model's whole record: its historical run, continued by its scenarios."""

from collections.abc import Sequence

from ...questions.query import is_scenario
from ...questions.runs import experiments_of
from ...recipes import PlanBuilder
from ...recipes.data import Data
from ...recipes.entries import history_of
from ...recipes.sources import SPLICED
from ...runtime.core.errors import Declined


def whole_runs(plan: PlanBuilder, source: str = "runs", also: Sequence[str] = (), future: bool = True) -> Data:
    """Read the question's quantity in its scenarios, or else, for the `future`, in all that the data have.

    `also` names further variables that each run must have. Data with no scenario are read as any recipe reads them.
    """
    wanted = plan.data.quantity
    models = plan.data.named_models
    names = wanted.inputs_among(plan.data.variables_in(models or plan.data.holders(wanted)[0]))
    present = experiments_of(plan.data.matching(names, models))
    if plan.asked.experiments:
        scenarios = list(filter(is_scenario, plan.data.experiments(names, models)))
    else:
        scenarios = sorted(filter(is_scenario, present)) if future else []
    if not scenarios or (plan.asked.datasets and not models):
        return plan.data.of(wanted.key, source, also=also)
    if absent := set(scenarios) - present:
        raise Declined(f"The data have no {wanted.name} in {min(absent)}.")
    names = list(dict.fromkeys([*also, *names]))
    if history_of(scenarios) not in present:
        return plan.data.read(source, wanted, names, models, scenarios)
    plan.assume(SPLICED)
    return plan.data.read(source, wanted, names, models, [history_of(scenarios), *scenarios], scenarios)
