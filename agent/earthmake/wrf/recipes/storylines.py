"""The change of climate that a scenario brings to a case's place and month, from the models among the data."""

from ...recipes import PlanBuilder
from ...runtime.core.errors import Declined
from ...runtime.core.periods import FULL_MONTH_NAMES
from ..data.cases import cases_in
from ..plan.case import case_name
from ..plan.geometry import Layout, geogrid_group
from ..plan.importing import import_namelists
from ..plan.namelists import period_of
from ..plan.schema import Experiment


def projected_warming(plan: PlanBuilder, scenario: str) -> str:
    """Add the step for the models' mean change of air temperature on each level, and give its name."""
    if "ta" not in plan.catalog.values("variable"):
        raise Declined(
            f"A storyline of {scenario} needs the models' air temperature on levels (ta). Add it with --data, or name "
            'an amount, as in "a 2 K warmer climate".'
        )
    cases = cases_in(plan.catalog)
    folder = cases.folders[case_name(plan.query.one("case") or ".", cases) or ""]
    case = Experiment.model_validate(import_namelists(folder).entries)
    start = period_of(case)[0]
    month = FULL_MONTH_NAMES[start.month - 1].capitalize()
    period, baseline = plan.query.period or "2071/2100", plan.query.baseline or "1985/2014"
    plan.assume(
        f"The climate of {scenario} differs by the models' mean change in {month} from {baseline} to {period}, over "
        f"the domain and on each level. All of it is added to the weather of {start.year}."
    )
    entry = {"variable": "ta", "dataset": "all", "experiment": ["historical", scenario], "member": "first"}
    region = plan.source(f"models_{scenario}", entry).select(region=_box_around(case), cells="share")
    yearly = plan.step(f"air_{scenario}", region.area_mean().seasonal_mean(season=month[:3]))
    past = plan.step(f"past_{scenario}", yearly.select(experiment="historical", period=baseline).time_mean())
    later = yearly.select(experiment=scenario, period=period).time_mean()
    name = f"warming_{scenario}"
    plan.step(name, later.subtract(other=past, match=["dataset", "member"]).ensemble_mean(over="dataset"))
    return name


def _box_around(case: Experiment) -> dict[str, list[float]]:
    lat, lon = Layout(geogrid_group(case.domains or [], case.projection)).points(0, edges=True)
    middle = lon[len(lon) // 2, lon.shape[1] // 2]
    lon = middle + (lon - middle + 180) % 360 - 180  # in one piece across the date line
    return {
        name: [round(float(ends.min()), 2), round(float(ends.max()), 2)] for name, ends in (("lat", lat), ("lon", lon))
    }
