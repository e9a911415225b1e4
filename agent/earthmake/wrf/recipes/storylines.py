"""The change of climate that a scenario brings to a case's place and month, from the models among the data."""

import numpy as np

from ...recipes import PlanBuilder
from ...runtime.core.errors import Declined
from ...runtime.core.periods import FULL_MONTH_NAMES
from .schemes import case_setup


def projected_warming(plan: PlanBuilder, scenario: str) -> str:
    """Add the step for the models' mean change of air temperature on each level, and give its name."""
    if "ta" not in plan.catalog.values("variable"):
        raise Declined(
            f"A storyline of {scenario} needs the models' air temperature on levels (ta). Add it with --data, or name "
            'an amount, as in "a 2 K warmer climate".'
        )
    case = case_setup(plan)
    month = FULL_MONTH_NAMES[case.start.month - 1].capitalize()
    period = plan.query.period or "2071/2100"
    baseline = plan.query.baseline or "1985/2014"
    plan.assume(
        f"The climate of {scenario} differs by the models' mean change in {month} from {baseline} to {period}, over "
        f"the domain and on each level. All of it is added to the weather of {case.start.year}."
    )
    entry = {"variable": "ta", "dataset": "all", "experiment": ["historical", scenario], "member": "first"}
    box = _box_around(*case.layout.points(0, edges=True))
    region = plan.source(f"models_{scenario}", entry).select(region=box, cells="share")
    yearly = plan.step(f"air_{scenario}", region.area_mean().seasonal_mean(season=month[:3]))
    past = plan.step(f"past_{scenario}", yearly.select(experiment="historical", period=baseline).time_mean())
    later = yearly.select(experiment=scenario, period=period).time_mean()
    name = f"warming_{scenario}"
    plan.step(name, later.subtract(other=past, match=["dataset", "member"]).ensemble_mean(over="dataset"))
    return name


def _box_around(lat: np.ndarray, lon: np.ndarray) -> dict[str, list[float]]:
    middle = lon[len(lon) // 2, lon.shape[1] // 2]
    lon = middle + (lon - middle + 180) % 360 - 180  # in one piece across the date line
    return {"lat": _range_of(lat), "lon": _range_of(lon)}


def _range_of(degrees: np.ndarray) -> list[float]:
    return [round(float(degrees.min()), 2), round(float(degrees.max()), 2)]
