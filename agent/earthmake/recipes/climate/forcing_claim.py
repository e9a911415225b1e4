from ...questions.wording import describe
from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, recipe
from ..means import series
from ..reporting import OF


@recipe(
    "forcing_claim",
    example="Aerosols decreased the temperature.",
    topic="claims",
    asked_by="direction",
    defaults={"period": "2005/2014", "baseline": "1850/1900", "members": ("all",)},
)
def forcing_claim(query: Query, plan: PlanBuilder) -> None:
    """Test a claim that one forcing alone raised or lowered a quantity, on the DAMIP single-forcing experiments."""
    if len(query.experiments) != 1 or not query.experiments[0].startswith("hist-"):
        raise Declined('Without a model, a claim names one forcing, as in "Aerosols cooled the globe".')
    if len(query.every("direction")) > 1:
        raise Declined("Without a model, a claim says that a quantity rose or that it fell, and not both.")
    runs, years = plan.data.runs, plan.data.years
    direction = query.one("direction")
    earlier = plan.step("baseline", series(plan, runs, years.baseline, "mean"))
    response = plan.step("response", series(plan, runs, years.period, "mean").subtract(other=earlier, match=runs.keys))
    each = plan.finding("model_response", response.ensemble_mean(over="member"), f"Change {OF}")
    plan.report(response, "Change in each run")
    plan.answer_with("model_response")
    plan.figure("response_by_model", each.bars(x="dataset", title=f"Change {OF}"))
    link = {
        "statement": f"With this forcing alone, the quantity {direction}s by any amount.",
        "quantity": response.name,
        "direction": direction,
        "smallest": "0",
    }
    subject = plan.data.resolved().but(experiments=(), members=(), details={})
    article = "an" if direction == "increase" else "a"
    claim = describe(subject, f"{query.experiments[0]} caused {article} {direction}", ())
    plan.hypothesis = {"claim": f"{claim}.", "links": {"response": link}}
