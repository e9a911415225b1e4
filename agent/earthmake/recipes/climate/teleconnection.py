from typing import Any

from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, recipe
from ..indices import asked_season, draw_pattern, driven, field_and_index, index_name

MAX_MAPPED_LAGS = 13


def _is_of_field(query: Query) -> bool:
    """Tell a field on an index from two series, which are two cases of one question."""
    if query.has("map", "lag", "enso"):
        return query.has("second variable", "ocean_index", "enso", "index")
    if not query.has("second variable", "ocean_index"):
        return False
    variables = query.every("variable")
    if query.says("effect") or (query.says("regression") and "pr" in variables):
        return True
    if "tos" in variables and query.has("second variable") and query.says("ocean_index") and not query.region:
        return True
    if query.says("ocean_index"):
        return not ({"pr", "tas"}.isdisjoint(variables) or query.region or query.says("observed"))
    return not query.says("correlation") and query.region != "global" and len(query.datasets) < 2


@recipe(
    "teleconnection",
    example="Map the regression of precipitation on the Niño 3.4 index.",
    asked_by="correlation regression effect",
    when=_is_of_field,
    true_of="enso index anomaly detrended per_degree",
)
def teleconnection(query: Query, plan: PlanBuilder) -> None:
    """Map the regression and correlation of a field on an index such as Niño 3.4, at leads and lags."""
    name, index, region = field_and_index(plan, "nino34" if query.says("enso") else None)
    if not name:
        raise Declined("Name the quantity to set against the index, such as precipitation.")
    pair = driven(plan, name, index, region, asked_season(plan))
    if pair.is_monthly:
        query.use("monthly")
    lags = _lags(query, plan, "month" if pair.is_monthly else "year")
    against: dict[str, Any] = {"index": pair.index, "match": pair.match}
    if lags:
        against["lag"] = lags[0] if len(lags) == 1 else lags
    both = f"{{variable}} and the {index_name(index)} {{scope}}"
    title = f"Regression of area-mean {{variable}} on the {index_name(index)} {{scope}}"
    plan.finding("regression", pair.area_mean.regression(**against), title)
    correlation = plan.finding("correlation", pair.area_mean.correlation(**against), "Their correlation")
    if pair.is_mapped and len(lags) <= MAX_MAPPED_LAGS:
        for measure in ("regression", "correlation"):
            draw_pattern(plan, f"{measure}_map", pair.data, pair.field.then(measure, **against), f"{measure} of {both}")
    if len(lags) > 1:
        plan.figure("by_lag", correlation.profile(title=f"Correlation of area-mean {both}"))
    elif not pair.is_mapped:
        plan.figure("by_dataset", correlation.bars(x="dataset", title=f"Correlation of {both}"))


def _lags(query: Query, plan: PlanBuilder, time_step: str) -> list[int]:
    lags = []
    for lag, unit in query.every("lag"):
        if unit != time_step:
            raise Declined("A lag is in months for monthly values, and in years for seasonal or annual means.")
        plan.assume("At a positive lag the index leads.")
        lags.append(lag)
    return lags
