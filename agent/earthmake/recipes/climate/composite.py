from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, recipe
from ..indices import ENSO_PHASES, INDICES, draw_pattern, driven, field_and_index, index_name, subject, winter_or
from .count import thresholds


def _is_composite(query: Query) -> bool:
    if query.says("composite"):
        return not query.says("enso_types", "kug")
    has_field = any(name not in INDICES for name in query.every("variable"))
    is_of_box = query.variable == "tos" and query.says("ocean_index")  # "the Niño 3 SST in the 1997/98 El Niño"
    if not has_field or (is_of_box and query.says("short_period")) or query.says("count", "counted_years"):
        return False
    return query.says("el_nino", "la_nina") or query.has("enso", "ocean_index", "index", "second variable")


@recipe(
    "composite",
    example="Map the composite of precipitation in El Niño years.",
    words={"composite": "composite, composites, composited"},
    asked_by="composite el_nino la_nina above below",
    when=_is_composite,
    true_of="enso index when reached anomaly effect change",
)
def composite(query: Query, plan: PlanBuilder) -> None:
    """Average a field over the El Niño or La Niña years, or over the years in which any index meets a condition."""
    name, index, region = field_and_index(plan, "nino34")
    limits = {}
    for phase, (_, side, limit) in ENSO_PHASES.items():
        if query.says(phase):
            limits[side] = limit
    limits |= thresholds(query, "K" if index in INDICES else "")
    if not name or not limits:
        raise Declined('Name the quantity and the years, as in "precipitation in El Niño years".')
    if len(limits) == 2 and float(limits["above"].split()[0]) < float(limits["below"].split()[0]):
        raise Declined("Name one threshold on each side, or write a plan for a band between two.")
    plan.assume("The index is taken in the same season as the data, and the composite is a departure from all years.")
    plan.assume("The index's trend and standard deviation are those of its whole record.")
    pair = driven(plan, name, index, region, winter_or(plan, subject(plan, name)), events=True)
    for side, limit in limits.items():
        call = {"composite": {"index": pair.index, side: limit, "match": pair.match}}
        when = f"when the {index_name(index)} is {side} {limit}"
        title = f"Anomaly of area-mean {{variable}} {when} {{scope}}"
        mean = plan.finding(f"composite_{side}", pair.area_mean.apply(call), title)
        if pair.is_mapped:
            draw_pattern(plan, f"map_{side}", pair.data, pair.field.apply(call), f"Anomaly of {{variable}} {when}")
        else:
            plan.figure(f"bars_{side}", mean.bars(x="dataset", title=title))
