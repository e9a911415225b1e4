from .. import PlanBuilder, Query, recipe
from ..indices import asked_season, in_steps, subject, years_of
from ..means import shown


@recipe(
    "eof",
    example="What is the leading EOF of temperature?",
    words={
        "eof": """EOF, EOFs, EOF1, EOF 1, first EOF, first two EOFs, first three EOFs, first 3 EOFs, three leading EOFs,
        leading EOF, leading EOFs, first mode, PC1, PCA, empirical orthogonal function, empirical orthogonal functions,
        leading empirical orthogonal function, leading mode, leading modes, dominant mode, dominant modes,
        principal component, principal components, first principal component""",
        "explained": """explained variance, variance explained, explain, explains, explained, fraction of variance,
        fraction of the variance, share of variance, share of the variance, total variance, account for, accounts for,
        fraction of the total variance, variance fraction, captured""",
    },
    when=lambda query: not query.says("enso_types", "kao_yu"),
    true_of="explained variance variability anomaly map series percent undetrended",
)
def eof(query: Query, plan: PlanBuilder) -> None:
    """Find the leading mode of variability of a field, as an EOF with its principal component and variance."""
    runs = plan.data.runs = subject(plan, query.variable or plan.data.quantity.key)
    season = asked_season(plan)
    if not season:
        query.use("monthly")
        plan.assume("No season was named, so every time step is used.")
    plan.assume("Anomalies keep their trend. Each pattern has its strongest centre positive.")
    raw = runs.start.select(period=years_of(plan, runs), level=query.level, region=plan.data.region)
    field = plan.step("field", shown(runs, in_steps(plan, runs, raw, season)))
    plan.finding(
        "leading_variance", field.explained_variance(modes=1), "Variance of {variable} in the first EOF {scope}"
    )
    plan.finding("variance", field.explained_variance(), "Variance of {variable} in each leading EOF")
    plan.figure("pattern_map", field.eof().map(title="The first EOF"))
    plan.figure("component_series", field.principal_component().series(title="Its principal component"))
