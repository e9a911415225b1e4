from math import sqrt

from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, Step, recipe
from ..data import Data, spacing_of_at_least
from ..means import Pair, field, series
from ..reporting import OF
from .extreme import asked_ends


@recipe(
    "profile",
    example="Show the zonal mean temperature.",
    words={
        "zonal": """zonal, zonally, zonal mean, zonal means, zonal average, zonally averaged, by latitude,
        with latitude, function of latitude, latitudinal profile, meridional profile""",
        "vertical": """profile, profiles, vertical profile, vertical profiles, vertical structure, with height,
        with depth, by level, by depth, cross section, latitude height, latitude pressure, latitude depth""",
        "which_latitude": "what latitude, which latitude",
    },
    asked_by="zonal vertical",
)
def profile(query: Query, plan: PlanBuilder) -> None:
    """Give the time mean of a quantity as a zonal mean by latitude, a vertical profile, or a section of both."""
    runs, observed, period = plan.data.runs, plan.data.observed, plan.data.years.chosen()
    is_zonal = query.says("zonal")
    has_levels = bool(runs.kinds and runs.kinds[0].levels) and not query.level and not runs.derived.first
    if runs.kinds and not (is_zonal or has_levels):
        raise Declined("A vertical profile needs data on levels. Ask for a zonal mean, or for another variable.")

    def averaged(data: Data) -> Step:
        if is_zonal:
            return field(plan, data, period, "mean").zonal_mean(width=band_width(data))
        return series(plan, data, period, "mean")

    profiles = Pair(averaged(runs), averaged(observed) if observed else None).named(plan, "profile")
    if asked_ends(query) and (has_levels or not is_zonal):
        raise Declined("An extreme is found along the latitudes of one level only.")
    _report_extremes(query, plan, profiles)
    title = f"{'Zonal mean' if is_zonal else 'Profile'} {OF}"
    plan.report(profiles.runs, title)
    plan.report(profiles.observed, "The same in the observations")
    plan.lead = plan.lead or profiles.runs
    _draw(plan, profiles, title, as_section=is_zonal and has_levels)


def _draw(plan: PlanBuilder, profiles: Pair, title: str, as_section: bool) -> None:
    if not as_section:
        plan.figure("profiles", profiles.runs.profile(reference=profiles.observed, title=title))
        return
    plan.figure("profile_section", profiles.runs.section(title=title))
    if profiles.observed:
        plan.figure("observed_profile_section", profiles.observed.section(title=title))


def _report_extremes(query: Query, plan: PlanBuilder, profiles: Pair) -> None:
    for name, end in asked_ends(query).items():
        query.use("where", "which_latitude")
        found = plan.finding(name, profiles.runs.then(f"area_{end}"), f"{name.capitalize()} zonal mean {OF}")
        plan.finding(f"latitude_of_{name}", found.locate(part="lat"), "Its latitude")
        plan.lead = plan.lead or found
        if profiles.observed:
            found = plan.finding(f"observed_{name}", profiles.observed.then(f"area_{end}"), f"The {name} observed")
            plan.finding(f"latitude_of_observed_{name}", found.locate(part="lat"), "Its observed latitude")


def band_width(data: Data) -> float | None:
    """Choose degrees of latitude that hold a whole row of each irregular grid. Regular grids need none."""
    if all("lat" in kind.dims for kind in data.kinds) or not data.grids:
        return None
    rows = min(_rows(grid.shape) for grid in data.grids)
    return spacing_of_at_least(1.5 * 180 / rows)


def _rows(shape: tuple[int, ...]) -> float:
    if len(shape) > 1:
        return shape[0]
    return sqrt(shape[0] / 2)  # a list of cells is taken as a globe with twice as many columns as rows
