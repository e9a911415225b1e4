"""What a question may ask of any recipe's leading number: its units, where it peaks, and its statistics across runs."""

from dataclasses import dataclass

from ..runtime.core import units
from ..runtime.core.errors import Declined
from ..runtime.core.kinds import Kind
from ..runtime.core.value import Value, parts_of
from .builder import PlanBuilder
from .draft import Step

_NOUNS = {"dataset": "models", "member": "members", "experiment": "experiments"}
_CONVERTIBLE = ("map", "series", "section", "profile", "bars")
_STATISTICS = {"median": "Median", "std": "Standard deviation", "min": "Lowest value", "max": "Highest value"}


def convert(plan: PlanBuilder, lead: Step) -> None:
    """Give the number in the units that were asked for, and with it the observed one and the figures of the same."""
    if not plan.query.units:
        return
    kind = plan.kinds(lead).items[0].data
    is_rate = plan.steps[lead.name].calls[-1][0] == "trend"
    wanted = _target_units(plan, kind, is_rate)
    if wanted is None and plan.asked.units == "degC" and (kind.units or "").partition("/")[0] == "K":
        plan.assume("The answer is a difference of temperatures, so its number in K is also that in degC.")
        _convert_figures(plan, "K", "degC")
    if not kind.units or wanted in (None, kind.units):
        return
    for step in (lead, plan.found(f"observed_{lead.name.removeprefix(plan.prefix)}")):
        if step:
            plan.extend(step, "convert", to=wanted)
    _convert_figures(plan, kind.units, str(wanted))


def _target_units(plan: PlanBuilder, kind: Kind, is_rate: bool) -> str | None:
    wanted, own = str(plan.asked.units), kind.units or "1"
    amount, _, time = own.rpartition("/")
    is_temperature_difference = kind.difference and units.is_temperature(amount if is_rate else own)
    if wanted in ("K", "degC") and (is_temperature_difference or own == "year"):
        return None  # a difference is the same in both, and so is the year in which it is reached
    if is_rate:
        return f"({wanted})/{time}" if "/" in wanted else f"{wanted}/{time}"
    is_of_year = own == "mm/yr" or (own == "mm/day" and plan.asked.says("yearly"))
    return f"{wanted}/yr" if wanted in ("mm", "inch") and is_of_year else wanted


def _convert_figures(plan: PlanBuilder, old: str, new: str) -> None:
    for name, figure in plan.figures.items():
        *before, (operation, parameters) = figure.calls
        values = Step(figure.name, tuple(before))
        if operation not in _CONVERTIBLE or plan.kinds(values).items[0].data.units != old:
            continue
        drawn = dict(parameters)
        for role in {"overlay", "reference"} & set(drawn):
            drawn[role] = plan.step(f"{name.removeprefix(plan.prefix)}_{role}", drawn[role].convert(to=new))
        plan.figures[name] = values.convert(to=new).then(operation, **drawn)


def check_tallies(plan: PlanBuilder, lead: Step, split: str = "") -> None:
    """Decline a question that speaks of six models where there are five. `split` is what two cases differ in."""
    for key, count in plan.query.every("tally"):
        found = len(_labels(plan.kinds(lead), key)) * (2 if key == split else 1)
        if found != count:
            raise Declined(f"The question speaks of {count} {_NOUNS[key]}, and the data have {found} for it.")


def add_opposite(plan: PlanBuilder, lead: Step, title: str) -> None:
    """Give the other sign too: a loss is minus a change, and a gap does not say which way round it goes."""
    first = (plan.answer or list(plan.findings))[0]
    if lead.name in first and not first.startswith(("std_", "range_of_")) and "absolute_" not in first:
        plan.lead_with(Step(first), plan.finding(f"minus_{first}", Step(first).multiply(amount="-1"), title))


def summarise(plan: PlanBuilder, lead: Step) -> None:
    """Add the statistics that were asked for, and let the answer lead with them."""
    plan.answer = plan.answer or list(plan.findings)
    if (
        plan.asked.says("where")
        and "highest" not in plan.read_by_recipe
        and plan.query.says("highest", "lowest", "peak")
    ):
        _locate(plan, lead)
        return
    wishes = _Wishes.of(plan)
    has_members = plan.catalog.roots and any(entry.get("member") == "all" for entry in plan.sources.values())
    if wishes.statistics or wishes.ranking or wishes.mean or has_members:
        _across_runs(plan, lead, wishes)
    if key := plan.query.one("for_each"):
        _for_each_model(plan, lead, key)
    if plan.query.says("across_stations") and len(_labels(plan.kinds(lead), "station")) > 1:
        title = f"Mean of the stations, each with the same weight. {plan.findings[lead.name] or ''}"
        plan.lead_with(plan.finding(f"{lead.name}_over_stations", lead.ensemble_mean(over="station"), title))


def _for_each_model(plan: PlanBuilder, lead: Step, key: str) -> None:
    """Lead with a mean for each regional model over its drivers, or for each driver over its regional models."""
    runs = plan.kinds(lead)
    if not all(parts_of(item.keys.get("dataset", "")) for item in runs):
        raise Declined("Only CORDEX runs have a regional and a driving model.")
    other = "driving_model" if key == "regional_model" else "regional_model"
    title = f"Mean over the {other.replace('_', ' ')}s. {plan.findings[lead.name] or ''}"
    means = plan.finding(f"{lead.name}_by_{key}", lead.ensemble_mean(over=other), title)
    plan.lead_with(means)
    if not runs.items[0].data.dims:
        plan.figure(f"{means.name}_bars", means.bars(x=key))


def _across_runs(plan: PlanBuilder, lead: Step, wishes: "_Wishes") -> None:
    kinds = plan.kinds(lead)
    if plan.query.says("each_region"):
        _keep_regions(plan, lead, kinds)
    models = len(_labels(kinds, "dataset"))
    pooled = len({(item.keys.get("dataset"), item.keys.get("member")) for item in kinds}) > max(models, 1)
    if len(_labels(kinds, "station")) > 1 and not _labels(kinds, "experiment"):
        if wishes.statistics or wishes.mean:
            raise Declined("Each station has a finding of its own. For statistics across them, write a plan.")
        plan.lead_with(lead)
    elif models > 1 or pooled:
        over = "member" if pooled and (models == 1 or plan.query.says("across_members")) else "dataset"
        _Ensemble(plan, lead, kinds, over, pooled).summarise(wishes)
    elif wishes.statistics or (wishes.ranking and len(kinds.items) < 2 and not kinds.items[0].data.dims):
        raise Declined("This statistic is taken across models or members, and the data have only one.")
    elif wishes.ranking:
        plan.lead_with(lead)


def asks_across_runs(plan: PlanBuilder) -> bool:
    wishes = _Wishes.of(plan)
    return wishes.statistics or wishes.ranking


@dataclass(frozen=True)
class _Wishes:
    """What is asked across runs. A word such as "highest" is meant so only where the recipe had no use for it."""

    mean: bool
    median: bool
    deviation: bool
    spread: bool
    ranking: bool
    percentiles: tuple[int, ...]
    limits: dict[str, str]

    @classmethod
    def of(cls, plan: PlanBuilder) -> "_Wishes":
        asked, query = plan.asked, plan.query
        of_runs = asked.says(
            "models", "each_model", "between_models", "ranking", "spread", "ecs", "tcr", "rmse", "bias"
        )
        of_runs = of_runs or asked.says("score", "pattern_correlation", "projected") or asked.members == ("all",)
        unused = asked.terms - plan.read_by_recipe

        def wishes(*terms: str) -> bool:
            return of_runs and not unused.isdisjoint(terms) and query.says(*terms)

        deviation = wishes("deviation")
        is_width = asked.says("highest") and asked.says("lowest") and asked.says("difference")
        others = asked.says("deviation", "spread", "median", "ranking", "highest", "lowest")
        is_mean = asked.says("mean") and asked.says("between_models", "across_members", "ecs", "tcr") and not others
        return cls(
            mean=query.says("ensemble_mean") or is_mean,
            median=query.says("median"),
            deviation=deviation,
            spread=(query.says("spread") or wishes("range") or (is_width and wishes("difference"))) and not deviation,
            ranking=any([query.says("ranking"), wishes("highest", "lowest")]),
            percentiles=query.every("percentile"),
            limits=_limits(plan) if of_runs and "count" not in plan.read_by_recipe else {},
        )

    @property
    def statistics(self) -> bool:
        return bool(self.median or self.deviation or self.spread or self.percentiles or self.limits)


def counts_against_reference(plan: PlanBuilder) -> bool:
    """Recognise "how many models warm faster than the observations", which counts the signs of their gaps."""
    asked = plan.asked
    return bool(asked.says("count") and asked.reference and asked.says("up") != asked.says("down"))


def _limits(plan: PlanBuilder) -> dict[str, str]:
    """Give the thresholds by which runs are counted."""
    query = plan.query
    if not plan.asked.says("count", "ranking") or not plan.read_by_recipe.isdisjoint({"above", "warming_level"}):
        return {}
    limits = {"above": query.one("above") or query.one("warming_level"), "below": query.one("below")}
    if not any(limits.values()) and counts_against_reference(plan):
        limits["above" if query.says("up") else "below"] = "0"
    if any(limits.values()):
        query.use("count", "reached")
    return {side: limit for side, limit in limits.items() if limit}


@dataclass
class _Ensemble:
    plan: PlanBuilder
    lead: Step
    kinds: Value[Kind]
    over: str
    pooled: bool  # some model has several members

    @property
    def what(self) -> str:
        title = self.plan.findings[self.lead.name] or "{name} {scope}"
        return title if title[1].isupper() else title[0].lower() + title[1:]

    def summarise(self, wishes: _Wishes) -> None:
        plan, lead = self.plan, self.lead
        first, each = [], lead
        if self.pooled:
            first = [self._over_members(lead, self.what)]
            each = first[0] if self.over == "dataset" else lead
        if self.over == "dataset" and (wishes.mean or (self.pooled and plan.answer[0].startswith("mean_"))):
            first.insert(0, self._mean_over_models())
        first = [*self._gap_from_observations(), *first]
        if wishes.ranking:
            first = [*self._ranking(each), *first]
        if wishes.spread:
            first = [*self._spread(), *first]
        first = [*self._single_statistics(wishes), *first]
        if wishes.limits:
            first = [self._count(wishes.limits), each, *first]
        plan.lead_with(*first)

    def _statistic(self, name: str) -> Step:
        values = self.lead.ensemble_statistic(over=self.over, statistic=name, missing="skip")
        title = f"{_STATISTICS[name]} across {_NOUNS[self.over]}: {self.what}"
        return self.plan.finding(f"{name}_{self.lead.name}", values, title)

    def _single_statistics(self, wishes: _Wishes) -> list[Step]:
        found = []
        for number in wishes.percentiles:
            values = self.lead.ensemble_statistic(over=self.over, statistic="percentile", percentile=number)
            title = f"Percentile {number} across {_NOUNS[self.over]}: {self.what}"
            found.append(self.plan.finding(f"p{number}_{self.lead.name}", values, title))
        wanted = {"median": wishes.median, "std": wishes.deviation}
        return found + [self._statistic(name) for name, is_wanted in wanted.items() if is_wanted]

    def _ranking(self, each: Step) -> list[Step]:
        plan = self.plan
        ends = [self._statistic("max"), self._statistic("min")]
        if self._wants_lowest():
            ends.reverse()
        is_signed = plan.query.says("signed", "too_high", "too_low")
        if is_signed or not (plan.asked.says("bias") and self.lead.name.endswith("bias")):
            return [each, *ends]
        # The smallest bias is the one nearest to zero, whatever its sign.
        size = plan.finding(f"absolute_{self.lead.name}", each.absolute(), f"Size of the {self.what}")
        plan.finding(
            f"rank_by_{self.lead.name}", size.rank(among=size, match=[]), "Rank by bias, the nearest to zero first"
        )
        if not plan.asked.says("highest", "lowest"):
            return [each, size]
        end = "max" if plan.asked.says("highest") and not plan.asked.says("lowest") else "min"
        best = size.ensemble_statistic(over=self.over, statistic=end, missing="skip")
        title = f"{'Largest' if end == 'max' else 'Smallest'} size of the {self.what}"
        return [plan.finding(f"{end}_absolute_{self.lead.name}", best, title), size, each]

    def _wants_lowest(self) -> bool:
        """Tell whether the ranking is read from its low end, as for "the best RMSE" and "the largest cold bias"."""
        asked = self.plan.asked
        is_lowest = asked.says("lowest") and not asked.says("highest")
        if asked.says("too_high", "too_low"):
            if is_lowest:
                raise Declined(
                    'Ask for "the smallest bias", which is the nearest to zero, or for the largest of one sign.'
                )
            return asked.says("too_low")
        if self.lead.name.endswith("rmse"):
            return is_lowest or not asked.says("highest", "worst")
        return is_lowest or (asked.says("worst") and self.lead.name.endswith("correlation"))

    def _spread(self) -> list[Step]:
        lowest, highest = self._statistic("min"), self._statistic("max")
        keys = [key for key in self.kinds.items[0].keys if key not in (self.over, "member")]
        width = highest.subtract(other=lowest, match=keys)
        width = self.plan.finding(f"range_of_{self.lead.name}", width, f"Highest minus lowest: {self.what}")
        return [width, lowest, highest, self._statistic("std")]

    def _count(self, limits: dict[str, str]) -> Step:
        own_units, given = self.kinds.items[0].data.units, {}
        for side, limit in limits.items():
            number, _, stated = limit.partition(" ")
            # A limit in kelvin for a trend is in kelvin per decade.
            is_implied = own_units and (not stated or own_units.startswith(f"{stated}/"))
            given[side] = f"{number} {own_units}" if is_implied else limit
        title = f"Number of {_NOUNS[self.over]} " + " and ".join(f"{side} {limit}" for side, limit in given.items())
        return self.plan.finding("number", self.lead.ensemble_count(over=self.over, **given), title)

    def _over_members(self, each: Step, what: str) -> Step:
        mean = each.ensemble_mean(over="member")
        return self.plan.finding(f"{each.name}_over_members", mean, f"Mean over members: {what}")

    def _mean_over_models(self) -> Step:
        """Find the recipe's own finding for it, or add one."""
        plan, name = self.plan, self.lead.name
        own = plan.found(f"ensemble_{name}") or plan.found(f"mean_{name}") or plan.found(f"multi_model_{name}")
        mean = self.lead.ensemble_mean(over="dataset")
        return own or plan.finding(f"multi_model_{name}", mean, f"Multi-model mean: {self.what}")

    def _gap_from_observations(self) -> list[Step]:
        """Average the gap from the observed number as the number is averaged. Give it where it leads the answer."""
        gap = self.plan.found(f"{self.lead.name}_bias")
        if not gap:
            return []
        means = list(filter(None, [self.plan.found(f"mean_{gap.name}")]))
        if self.pooled:
            means.append(self._over_members(gap, self.plan.findings[gap.name].lower()))
        return means if self.plan.answer[0].endswith(gap.name) else []


def _keep_regions(plan: PlanBuilder, lead: Step, kinds: Value[Kind]) -> None:
    if "region" not in kinds.items[0].data.dims:
        raise Declined("Name the regions, or give a file of their outlines with --data.")
    plan.figures.clear()  # they have no place for a table's regions
    plan.findings, plan.answer = {lead.name: plan.findings[lead.name]}, [lead.name]


def _locate(plan: PlanBuilder, lead: Step) -> None:
    """Find the cells with the highest and the lowest value on the lead's map."""
    drawn = plan.figures.get(f"{lead.name}_map")
    if not drawn:
        raise Declined("This quantity has no map on which to find an extreme.")
    cells, found = Step(drawn.name, drawn.calls[:-1]), []
    for end, operation in (("highest", "area_max"), ("lowest", "area_min")):
        cell = plan.finding(f"{end}_cell", cells.then(operation), f"In the {end} cell: {plan.findings[lead.name]}")
        plan.finding(f"{end}_lat", cell.locate(part="lat"), f"Latitude of the {end} cell")
        plan.finding(f"{end}_lon", cell.locate(part="lon"), f"Longitude of the {end} cell")
        found.append(cell.name)
    plan.answer = found[::-1] if plan.asked.says("lowest") and not plan.asked.says("highest") else found


def _labels(kinds: Value[Kind], key: str) -> set[str]:
    return {item.keys[key] for item in kinds if key in item.keys}
