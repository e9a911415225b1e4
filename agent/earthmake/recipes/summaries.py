"""What a question may ask of any recipe's leading number: where it peaks, and its statistics across runs."""

from dataclasses import dataclass

from ..runtime.core.errors import Declined
from ..runtime.core.kinds import Kind
from ..runtime.core.value import Value, parts_of
from .builder import PlanBuilder
from .draft import Step

_NOUNS = {"dataset": "models", "member": "members", "experiment": "experiments"}
_ABOUT_RUNS = (
    "models each_model between_models ranking spread ecs tcr rmse bias score pattern_correlation projected".split()
)
_STATISTICS = {"median": "Median", "std": "Standard deviation", "min": "Lowest value", "max": "Highest value"}


def check_tallies(plan: PlanBuilder, lead: Step, split: str = "") -> None:
    """Decline a question that speaks of six models where there are five. `split` is what two cases differ in."""
    for key, count in plan.query.every("tally"):
        found = len(plan.kinds(lead).labels(key))
        if key == split:
            found *= 2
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
    asks_where = plan.asked.says("where") and "highest" not in plan.read_by_recipe
    if asks_where and plan.query.says("highest", "lowest", "peak"):
        _locate(plan, lead)
        return
    wanted = _Wanted.of(plan)
    has_members = plan.catalog.roots and any(entry.get("member") == "all" for entry in plan.sources.values())
    if wanted.statistics or wanted.ranking or wanted.mean or has_members:
        _across_runs(plan, lead, wanted)
    if key := plan.query.one("for_each"):
        _for_each_model(plan, lead, key)
    if plan.query.says("across_stations") and len(plan.kinds(lead).labels("station")) > 1:
        title = f"Mean of the stations, each with the same weight. {plan.findings[lead.name]}"
        plan.lead_with(plan.finding(f"{lead.name}_over_stations", lead.ensemble_mean(over="station"), title))


def _for_each_model(plan: PlanBuilder, lead: Step, key: str) -> None:
    """Lead with a mean for each regional model over its drivers, or for each driver over its regional models."""
    runs = plan.kinds(lead)
    if not all(parts_of(item.keys.get("dataset", "")) for item in runs):
        raise Declined("Only CORDEX runs have a regional and a driving model.")
    other = "driving_model" if key == "regional_model" else "regional_model"
    title = f"Mean over the {other.replace('_', ' ')}s. {plan.findings[lead.name]}"
    means = plan.finding(f"{lead.name}_by_{key}", lead.ensemble_mean(over=other), title)
    plan.lead_with(means)
    if not runs.items[0].data.dims:
        plan.figure(f"{means.name}_bars", means.bars(x=key))


def _across_runs(plan: PlanBuilder, lead: Step, wanted: "_Wanted") -> None:
    kinds = plan.kinds(lead)
    if plan.query.says("each_region"):
        _keep_regions(plan, lead, kinds)
    if len(kinds.labels("station")) > 1 and not kinds.labels("experiment"):
        if wanted.statistics or wanted.mean:
            raise Declined("Each station has a finding of its own. For statistics across them, write a plan.")
        plan.lead_with(lead)
        return
    if ensemble := _Ensemble.of(plan, lead, kinds):
        ensemble.summarise(wanted)
        return
    is_one_number = len(kinds.items) < 2 and not kinds.items[0].data.dims
    if wanted.statistics or (wanted.ranking and is_one_number):
        raise Declined("This statistic is taken across models or members, and the data have only one.")
    if wanted.ranking:
        plan.lead_with(lead)


def asks_across_runs(plan: PlanBuilder) -> bool:
    wanted = _Wanted.of(plan)
    return wanted.statistics or wanted.ranking


@dataclass(frozen=True)
class _Wanted:
    """What is asked across runs. A word such as "highest" is meant so only where the recipe had no use for it."""

    mean: bool
    median: bool
    deviation: bool
    spread: bool
    ranking: bool
    percentiles: tuple[int, ...]
    limits: dict[str, str]

    @classmethod
    def of(cls, plan: PlanBuilder) -> "_Wanted":
        asked, query = plan.asked, plan.query
        of_runs = asked.says(*_ABOUT_RUNS) or asked.members == ("all",)
        left_over = asked.terms - plan.read_by_recipe if of_runs else frozenset()

        def takes(*terms: str) -> bool:
            return not left_over.isdisjoint(terms) and query.says(*terms)

        deviation = takes("deviation")
        is_width = asked.says_all("highest", "lowest", "difference")
        spread = query.says("spread") or takes("range") or (is_width and takes("difference"))
        is_extreme = takes("highest", "lowest")
        is_mean = asked.says("mean") and asked.says("between_models", "across_members", "ecs", "tcr")
        if asked.says("deviation", "spread", "median", "ranking", "highest", "lowest"):
            is_mean = False  # "the spread of the mean across models"
        return cls(
            mean=query.says("ensemble_mean") or is_mean,
            median=query.says("median"),
            deviation=deviation,
            spread=spread and not deviation,
            ranking=query.says("ranking") or is_extreme,
            percentiles=query.every("percentile"),
            limits=_limits(plan) if of_runs else {},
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
    if not plan.asked.says("count", "ranking") or plan.read_by_recipe & {"count", "above", "warming_level"}:
        return {}
    limits = {"above": query.one("above") or query.one("warming_level"), "below": query.one("below")}
    if not any(limits.values()) and counts_against_reference(plan):
        limits["above" if query.says("up") else "below"] = "0"
    if any(limits.values()):
        query.use("count", "reached")
    return {side: limit for side, limit in limits.items() if limit}


@dataclass
class _Ensemble:
    """The leading number in several runs, and its statistics across them."""

    plan: PlanBuilder
    lead: Step
    kinds: Value[Kind]
    over: str
    pooled: bool  # some model has several members

    @classmethod
    def of(cls, plan: PlanBuilder, lead: Step, kinds: Value[Kind]) -> "_Ensemble | None":
        """Decide whether statistics are across models or across members. A single run has none."""
        models = len(kinds.labels("dataset"))
        runs = {(item.keys.get("dataset"), item.keys.get("member")) for item in kinds}
        pooled = len(runs) > max(models, 1)
        if pooled and (models == 1 or plan.query.says("across_members")):
            return cls(plan, lead, kinds, "member", pooled)
        if pooled or models > 1:
            return cls(plan, lead, kinds, "dataset", pooled)
        return None

    @property
    def what(self) -> str:
        """Give the lead's title as it reads inside a sentence. An acronym keeps its capitals."""
        title = self.plan.findings[self.lead.name] or "{name} {scope}"
        return title if title[1].isupper() else title[0].lower() + title[1:]

    def summarise(self, wanted: _Wanted) -> None:
        """Add the statistics. Each goes before those added earlier, so that the most specific leads the answer."""
        plan = self.plan
        each = self.lead
        first = []
        if self.pooled:
            first.append(self._over_members(self.lead, self.what))
            if self.over == "dataset":
                each = first[0]
        if self.over == "dataset" and (wanted.mean or (self.pooled and plan.answer[0].startswith("mean_"))):
            first.insert(0, self._mean_over_models())
        first = self._gap_from_observations() + first
        if wanted.ranking:
            first = self._ranking(each) + first
        if wanted.spread:
            first = self._spread() + first
        first = self._single_statistics(wanted) + first
        if wanted.limits:
            first = [self._count(wanted.limits), each, *first]
        plan.lead_with(*first)

    def _statistic(self, name: str) -> Step:
        values = self.lead.ensemble_statistic(over=self.over, statistic=name, missing="skip")
        title = f"{_STATISTICS[name]} across {_NOUNS[self.over]}: {self.what}"
        return self.plan.finding(f"{name}_{self.lead.name}", values, title)

    def _single_statistics(self, wanted: _Wanted) -> list[Step]:
        found = []
        for number in wanted.percentiles:
            values = self.lead.ensemble_statistic(over=self.over, statistic="percentile", percentile=number)
            title = f"Percentile {number} across {_NOUNS[self.over]}: {self.what}"
            found.append(self.plan.finding(f"p{number}_{self.lead.name}", values, title))
        if wanted.median:
            found.append(self._statistic("median"))
        if wanted.deviation:
            found.append(self._statistic("std"))
        return found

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
        end, adjective = ("min", "Smallest") if plan.asked.says("lowest") else ("max", "Largest")
        best = size.ensemble_statistic(over=self.over, statistic=end, missing="skip")
        title = f"{adjective} size of the {self.what}"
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
        own_units = self.kinds.items[0].data.units
        given = {}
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
        for start in ("ensemble", "mean", "multi_model"):
            if mean := plan.found(f"{start}_{name}"):
                return mean
        mean = self.lead.ensemble_mean(over="dataset")
        return plan.finding(f"multi_model_{name}", mean, f"Multi-model mean: {self.what}")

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
    plan.findings = {lead.name: plan.findings[lead.name]}
    plan.answer = [lead.name]


def _locate(plan: PlanBuilder, lead: Step) -> None:
    """Find the cells with the highest and the lowest value on the lead's map."""
    drawn = plan.figures.get(f"{lead.name}_map")
    if not drawn:
        raise Declined("This quantity has no map on which to find an extreme.")
    cells = drawn.without_last()
    found = []
    for end, operation in (("highest", "area_max"), ("lowest", "area_min")):
        cell = plan.finding(f"{end}_cell", cells.then(operation), f"In the {end} cell: {plan.findings[lead.name]}")
        plan.finding(f"{end}_lat", cell.locate(part="lat"), f"Latitude of the {end} cell")
        plan.finding(f"{end}_lon", cell.locate(part="lon"), f"Longitude of the {end} cell")
        found.append(cell.name)
    if plan.asked.says("lowest") and not plan.asked.says("highest"):
        found.reverse()
    plan.answer = found
