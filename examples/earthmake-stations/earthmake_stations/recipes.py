"""The questions that this pack answers without a model."""

from earthmake.recipes import PlanBuilder, Query, recipe
from earthmake.recipes.means import series


@recipe("skewness", example="What is the skewness of temperature?", words={"skewness": "skewness, skew, skewed"})
def skewness(query: Query, plan: PlanBuilder) -> None:
    """Give the skewness of each dataset's yearly means."""
    yearly = plan.step("yearly", series(plan, plan.data.runs, plan.data.years.chosen()))
    plan.lead = plan.finding("skewness", yearly.skewness())
