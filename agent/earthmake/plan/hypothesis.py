"""Checks of a plan's hypothesis against the steps that it names."""

from collections.abc import Callable

from ..runtime.core import units
from ..runtime.core.errors import Declined, listing, unknown
from ..runtime.core.kinds import Kind
from ..runtime.core.value import Value
from ..runtime.report.verdict import smallest_in
from .problems import Problems
from .schema import Link, Plan


def check_hypothesis(plan: Plan, kinds_of: Callable[[str], Value[Kind]], problems: Problems) -> None:
    """Check that each link predicts something that can be judged from a finding."""
    if not plan.hypothesis:
        return
    for name, link in plan.hypothesis.links.items():
        with problems.at(("hypothesis", "links", name)):
            if link.quantity not in plan.findings:
                raise Declined(unknown("finding", link.quantity, plan.findings))
            if value := kinds_of(link.quantity):
                _check_link(link, value)


def _check_link(link: Link, value: Value[Kind]) -> None:
    _check_quantity(link, value)
    _check_experiments(link, value)
    if units.quantity(link.smallest)[0] < 0:
        raise Declined("`smallest` is a size, and `direction` gives its sign.")
    for unit in {item.data.units for item in value if item.data.units}:
        smallest_in(link.smallest, unit)


def _check_quantity(link: Link, value: Value[Kind]) -> None:
    """Decline a quantity that is not one number for each of several runs."""
    dims = sorted(set().union(*(item.data.dims for item in value)))
    if dims:
        raise Declined(f"{link.quantity} must be one number for each run, and has the dimensions {listing(dims)}.")
    for key in ("domain", "variable"):
        if len(value.labels(key)) > 1:
            raise Declined(f"{link.quantity} has more than one {key}. Select one.")
    if not value.labels("member") and len(value.labels("dataset")) < 2:
        raise Declined(f"{link.quantity} must keep its members or models, as the verdict needs their spread.")


def _check_experiments(link: Link, value: Value[Kind]) -> None:
    """Decline a prediction that does not say what is compared with what."""
    experiments = value.labels("experiment")
    for experiment in filter(None, (link.treatment, link.control)):
        if experiment not in experiments:
            raise Declined(unknown("experiment", experiment, experiments))
    if link.treatment is None and (link.control or len(experiments) > 1):
        raise Declined(f"Say which of {listing(experiments)} is the `treatment`.")
    if link.control is not None and link.control == link.treatment:
        raise Declined("The `treatment` and the `control` are the same experiment.")
    if link.control is None and (link.direction in ("stronger", "weaker") or not value.items[0].data.difference):
        raise Declined("It needs a `control`, unless the quantity is a change and the direction increase or decrease.")
