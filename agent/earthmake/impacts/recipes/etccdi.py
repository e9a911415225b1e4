"""All of the ETCCDI's indices at once."""

from ...questions.quantities import quantity
from ...recipes import PlanBuilder, Query, recipe
from ...recipes.means import series
from ...recipes.reporting import OF
from ...runtime.core.errors import Declined

ETCCDI = """txx txn tnx tnn frost_days ice_days summer_days tropical_nights tx90p tx10p tn90p tn10p wsdi csdi dtr gsl
rx1day rx5day r10mm r20mm rnnmm cdd cwd sdii prcptot r95ptot r99ptot""".split()


@recipe(
    "etccdi",
    example="Compute the ETCCDI indices.",
    when=lambda query: not query.variable,
    true_of="index mean",
    called="list of ETCCDI indices",
)
def etccdi(query: Query, plan: PlanBuilder) -> None:
    """Give the mean of each of the ETCCDI's 27 indices of extremes that the data have the variables for."""
    present = plan.data.variables_in(plan.data.named)
    for key in ETCCDI:
        if names := quantity(key).inputs_among(present):
            plan.data.quantity = quantity(key)
            runs = plan.data.runs = plan.data.of(key, f"daily_{'_'.join(names)}")
            plan.finding(f"mean_{key}", series(plan, runs, plan.data.years.chosen(), "mean"), f"Mean {OF}")
    if not plan.findings:
        raise Declined("The ETCCDI's indices need daily tasmax, tasmin or pr. Add them with --data.")
