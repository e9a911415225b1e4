"""The schemes and settings that a question names, as a matrix of runs or as treatments of its case."""

from typing import TYPE_CHECKING, Any

from ...recipes import PlanBuilder, Query
from ...runtime.core.errors import Declined, joined
from ..data.cases import cases_in
from ..plan import physics
from ..plan.schema import Physics

if TYPE_CHECKING:
    from ..plan.namelists import Setup

Matrix = dict[str, list[str]]  # the schemes of each kind
SETTINGS = {  # for the outer domain, from which nests take their boundaries and their random patterns
    "analysis_nudging": ("fdda", {"grid_fdda": 1}),
    "spectral_nudging": ("fdda", {"grid_fdda": 2}),
    "skebs": ("stoch", {"skebs": 1}),
    "sppt": ("stoch", {"sppt": 1}),
}


def case_setup(plan: PlanBuilder) -> "Setup":
    """Read the set-up of the question's case from its namelists."""
    from ..plan.case import setup_of  # every question loads the recipes, and few need a namelist

    return setup_of(plan.query.one("case") or ".", cases_in(plan.catalog))


def matrix_of(query: Query) -> Matrix:
    """Sort the named schemes by kind. The one that the others are compared with comes first."""
    matrix: Matrix = {}
    for kind, scheme in (*query.every("reference scheme"), *query.every("scheme")):
        if scheme not in matrix.setdefault(kind, []):
            matrix[kind].append(scheme)
    return matrix


def common_settings(query: Query) -> dict[str, dict[str, int]]:
    """Write the named settings as entries of the namelist that all runs share."""
    namelist: dict[str, dict[str, int]] = {}
    for name in query.every("setting"):
        group, entries = SETTINGS[name]
        namelist.setdefault(group, {}).update(entries)
    return namelist


def is_against_case(query: Query, matrix: Matrix) -> bool:
    """Tell whether the schemes and settings are compared with the case as it is, and not with each other."""
    has_rivals = any(len(schemes) > 1 for schemes in matrix.values())
    for kind, scheme in query.every("reference scheme"):
        if len(matrix[kind]) == 1:
            raise Declined(f"Name another {kind.replace('_', ' ')} scheme to compare with {scheme}.")
        if query.has("control_run"):
            raise Declined(f"Compare the runs with the control or with {scheme}, and not with both.")
    if not query.has("control_run"):
        return query.has("effect") and not has_rivals
    if query.has("scheme", "setting") and not query.has("effect"):
        raise Declined('To compare runs, say so, as in "Compare MYJ with the control". For one, leave out "control".')
    if has_rivals and len(matrix) + len(query.every("setting")) > 1:
        raise Declined(
            "Compare one kind of scheme with the control. To combine kinds, write a plan with `experiments`."
        )
    return True


def as_treatments(plan: PlanBuilder) -> dict[str, Any]:
    """Make an experiment of each scheme or setting that the case does not have already."""
    query = plan.query
    if not query.has("scheme", "setting"):
        return {}
    case = case_setup(plan)
    treated: dict[str, Any] = {}
    present = []
    for name in query.every("setting"):
        group, entries = SETTINGS[name]
        treated[name] = [{"namelist": {group: entries}}]
    for kind, scheme in query.every("scheme"):
        changed = case.changed(Physics.model_validate({kind: scheme}))
        if changed.runs_like(case):
            present.append(scheme)
            continue
        chosen = {kind: scheme}
        if kind == "boundary_layer" and scheme in physics.SCHEMES["surface_layer"]:  # it comes with its own
            chosen["surface_layer"] = scheme
        elif surface_layer := physics.needed_surface_layer(changed.schemes):
            chosen["surface_layer"] = surface_layer
        treated[scheme] = [{"physics": chosen}]
    if not treated:
        raise Declined(f"The case has {joined(present)} already, so that is the control. Name another scheme.")
    if present:
        plan.assume(f"The control is the case as it is, which has {joined(present)}, so one run stands for both.")
    return treated
