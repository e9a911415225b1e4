"""A query set against the recipes. One fits where its plan uses, or is true of, every part of the query."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .. import packs
from ..catalog import Catalog
from ..questions.places import each_region, is_several
from ..questions.query import Query
from ..questions.wording import describe, period_words
from ..runtime.core.errors import Declined, joined
from ..runtime.geo import regions
from . import contrasts, conversion, summaries
from .builder import PlanBuilder
from .declare import Recipe
from .draft import Step

TrueWhere = Mapping[str, Sequence[str]]
_UNSPOKEN = "what past span up down summed change changed_sea changed_soil".split()  # they add nothing to a reading
_NOUNS = {"excluded": "exclusion", "units": "unit", "above": "threshold", "below": "threshold", "per": "rate"}


class Unused(Declined):
    """The question has parts for which the nearest recipe has no use."""

    def __init__(self, recipe: Recipe, query: Query, parts: set[str]) -> None:
        self.typed = list(dict.fromkeys(_typed(query, part) for part in sorted(parts)))
        said = dict.fromkeys(_part_words(query, part) for part in sorted(parts))
        cause = f"The nearest analysis is the {recipe.called}, and it has no use for {joined(said)}."
        if "a_place" in parts:
            cause += " No region has that name. Add its bounds, as in (10S-5N, 75W-50W)."
        super().__init__(cause)


@dataclass(frozen=True)
class Fit:
    recipe: Recipe
    plan: PlanBuilder
    sentence: str  # how the question was read
    assumptions: list[str]


def fit(query: Query, recipes: Sequence[Recipe], true_where: TrueWhere, catalog: Catalog) -> Fit:
    """Write the plan for a query, or decline it."""
    first = _first_fitting(PlanBuilder(query, catalog, "first_" if query.versus else ""), recipes, true_where)
    if not query.versus:
        return first
    case = query.versus.but(contrast=query.contrast)
    shared = PlanBuilder(case, catalog, "second_", first.plan.sources, first.plan.steps)
    second = _first_fitting(shared, recipes, true_where)
    plan = contrasts.combine(first.plan, second.plan)
    second.plan.query.used |= first.plan.query.used & (query.terms | set(query.details))
    plan.facts = first.plan.facts | second.plan.facts | {"several_runs"}
    for each in (first, second):
        _check_all_used(each.recipe, each.plan, true_where, plan)
    sentence = f"two cases, and {contrasts.title(query)}. First: {first.sentence} Second: {second.sentence}"
    return Fit(first.recipe, plan, sentence, [*first.assumptions, *second.assumptions])


def candidates(query: Query, recipes: Sequence[Recipe]) -> list[Recipe]:
    """List the recipes that a query calls for. The first leaves the fewest words that call for another."""
    called = [recipe for recipe in recipes if recipe.is_asked(query)]
    if not called:
        called = [recipe for recipe in recipes if recipe.otherwise and recipe.otherwise(query)]
    calling: set[str] = set()
    for recipe in called:
        calling |= query.terms & recipe.asked_by
    return sorted(called, key=lambda recipe: len(calling - recipe.asked_by - recipe.true_of))


def _first_fitting(blank: PlanBuilder, recipes: Sequence[Recipe], true_where: TrueWhere) -> Fit:
    causes = []
    for recipe in candidates(blank.asked, recipes):
        try:
            return _write(recipe, blank, true_where)
        except Declined as cause:
            causes.append(cause)
    raise causes[0] if causes else Declined("The question does not say what to compute.")


def _write(recipe: Recipe, blank: PlanBuilder, true_where: TrueWhere) -> Fit:
    query = blank.asked
    defaults = {name: value for name, value in recipe.defaults.items() if name not in query.parts}
    plan = PlanBuilder(query.but(**defaults), blank.catalog, blank.prefix, dict(blank.sources), dict(blank.steps))
    if "baseline" in defaults and plan.data.years.idealised:
        raise Declined(
            "An idealised run has dates of its own, so 1850-1900 is no preindustrial baseline for it. Ask for its "
            'change in some years, as in "the years 61-80", or write a plan with `control_anomaly`.'
        )
    for name, value in defaults.items():
        plan.assume(f"The question names no {name.removesuffix('s')}, so it is taken as {_default_words(name, value)}.")
    plan.query.use(*defaults)
    try:
        recipe.write(plan.query, plan)
    except Declined as cause:  # a recipe that knows nothing of its data may give a wrong reason
        raise plan.unreadable or cause from None
    plan.read_by_recipe = frozenset(plan.query.used | recipe.asked_by | recipe.true_of)
    if query.contrast:  # both cases write into one plan, which is finished and checked when they are combined
        blank.sources |= plan.sources
        blank.steps |= plan.steps
        plan.sources, plan.steps = blank.sources, blank.steps
    else:
        _finish(plan)
        _check_all_used(recipe, plan, true_where, plan)
    _count_by_share(plan)
    _tell_regions_apart(plan)
    _state_regions(plan)
    shaping = query.terms & (plan.query.used | recipe.asked_by) - {recipe.name, *_UNSPOKEN}
    resolved = plan.data.resolved() if "data" in plan.facts else plan.asked
    sentence = describe(resolved, f"the {recipe.called}", shaping)
    return Fit(recipe, plan, f"{sentence}.", [*query.assumptions, *plan.assumptions])


def _selections(pipelines: Iterable[Step]) -> Iterator[dict[str, Any]]:
    """Give the parameters of each `select` that has a region."""
    for pipeline in pipelines:
        for operation, parameters in pipeline.calls:
            if operation == "select" and "region" in parameters:
                yield parameters


def _count_by_share(plan: PlanBuilder) -> None:
    """Count the cells of the question's regions by their share inside. The boxes of indices keep their definitions."""
    asked = []
    for named in plan.asked.every("region"):
        region = regions.resolve(named)
        if not (named == "global" or region.index or region.point):
            asked.append(named)
    for selection in _selections([*plan.steps.values(), *plan.figures.values()]):
        if selection["region"] in asked:
            selection["cells"] = "share"
            if regions.resolve(selection["region"]).surface:
                selection["land"] = "model"


def _tell_regions_apart(plan: PlanBuilder) -> None:
    """Let the figures of a question about many regions show which is which."""
    if not is_several(plan.asked.region):
        return
    for figure in plan.figures.values():
        operation, parameters = figure.calls[-1]
        if operation == "series" and parameters.get("colour") == "experiment":
            del parameters["colour"]  # each line then has a label of its own
        elif operation == "bars" and parameters.get("x") == "dataset" and not plan.data.runs.several:
            parameters["x"] = "region"


def _state_regions(plan: PlanBuilder) -> None:
    """Give the bounds of each region that the plan calls by a name."""
    for selection in _selections(plan.steps.values()):
        for named in each_region(selection["region"]):
            has_name = isinstance(named, str) or "name" in named or "feature" in named
            if not has_name or named == "global":
                continue
            region = regions.resolve(named)
            if not region.whole_grid:
                plan.assume(f'The region "{region.words}" is {regions.extent_in_words(region)}.')


def _finish(plan: PlanBuilder) -> None:
    if lead := plan.lead:
        summaries.check_tallies(plan, lead)
        conversion.convert(plan, lead)
        summaries.summarise(plan, lead)
        if plan.asked.says("down") and plan.asked.says("change", "trend", "difference", "bias"):
            summaries.add_opposite(plan, lead, "The same as a decrease")
    for amend in packs.functions("recipes", "amend"):
        amend(plan)
    if "units" in plan.query.used:
        conversion.convert_differences(plan)


def _check_all_used(recipe: Recipe, case: PlanBuilder, true_where: TrueWhere, whole: PlanBuilder) -> None:
    """Decline a part of the question that was not read, and that does not merely restate the plan."""
    query = case.asked
    facts = {"always", *query.traits, *whole.facts}
    for operation, parameters in whole.operations():
        facts |= {operation, f"over_{parameters.get('over')}"}
    true = set()
    for term in query.terms:
        known = facts | (query.parts - {term})
        if known.intersection(true_where.get(term, ())):
            true.add(term)
    # A field that calls for a recipe must still be read by it.
    calling = query.terms & (recipe.asked_by | recipe.true_of)
    unused = query.parts - case.query.used - calling - true
    if query.reference and whole.leaves_out(f"{case.prefix}observations"):  # it may be read only to choose the years
        unused.add("reference")
    if unused:
        raise Unused(recipe, query, unused)


def _typed(query: Query, part: str) -> str:
    return query.typed.get(part) or part.replace("_", " ")


def _part_words(query: Query, part: str) -> str:
    quoted = f'"{_typed(query, part)}"'
    if part in query.terms:
        return quoted
    if part.startswith("without "):
        return f"leaving out {quoted}"
    article = "a" if part.startswith("second") else "the"
    noun = _NOUNS.get(part, part.replace("_", " ").removesuffix("s"))
    return f"{article} {noun}, {quoted}"


def _default_words(name: str, value: object) -> str:
    if name in ("period", "baseline"):
        return period_words(str(value))
    words = joined(value) if isinstance(value, tuple) else str(value)
    return {"ssp*": "each scenario", "hist*": "each single forcing", "all": "all of them"}.get(words, words)
