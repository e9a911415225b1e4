"""What a question may ask of any recipe's number: its units, its extremes on the map, and statistics across runs."""

from typing import Any

from ..catalog import Catalog
from ..runtime.core import units
from ..runtime.core.errors import Declined
from ..runtime.core.kinds import Kind
from ..runtime.core.value import Value
from .draft import Draft

_NAMES = {"dataset": "models", "member": "members", "experiment": "experiments"}
_WORDS = {
    "ensemble_mean": "the ensemble mean",
    "median": "the ensemble median",
    "scatter": "the ensemble standard deviation",
    "spread": "the ensemble range",
    "ranking": "the ranking",
    "where": "the location of the extremes",
}
_STATISTICS = {"median": "Median", "std": "Standard deviation", "min": "Lowest value", "max": "Highest value"}


def in_words(values: dict[str, Any]) -> str:
    """The sentence that follows the recipe's own."""
    asked = [words for name, words in _WORDS.items() if values.get(name)]
    asked += [f"the {number}th percentile" for number in values.get("percentiles") or ()]
    limits = [f"{side} {values[f'count_{side}']}" for side in ("above", "below") if values.get(f"count_{side}")]
    asked += (
        [f"the number of runs {'with a bias ' * bool(values.get('on_bias'))}{' and '.join(limits)}"] if limits else []
    )
    rate = f" per {values['per'] or 'decade'}" if "per" in values else ""
    unit = f"in {values['unit']}{rate}" if values.get("unit") else ""
    parts = [" and ".join(asked), "across members" if values.get("across_members") else "", unit]
    return f"Give {' '.join(filter(None, parts))}." if asked else f"Give it {unit}." if unit else ""


def is_wanted(values: dict[str, Any], body: str) -> bool:
    pooled = values.get("members") == ["all"] and "over: member" not in body
    return bool(in_words(values) or values.get("tallies") or values.get("down") or pooled)


def check_tallies(draft: Draft, tallies: list[Any] | None, split: list[str], catalog: Catalog) -> None:
    """A question that speaks of six models is not answered for five. `split` is what two cases differ in."""
    for key, count in (("member", tally) if isinstance(tally, int) else tally for tally in tallies or ()):
        found = len(_keys(draft.kinds(draft.lead, catalog), key)) * (2 if key in split else 1)
        if found != count:
            raise Declined(f"The question speaks of {count} {_NAMES[key]}, and the data have {found} for it.")


def convert(draft: Draft, unit: str | None, catalog: Catalog) -> None:
    kind = draft.kinds(draft.lead, catalog).items[0].data if unit else None
    if not (unit and kind and kind.units) or kind.units in (unit, "year"):
        return
    amount, _, time = kind.units.rpartition("/")
    if kind.name.startswith("trend") and amount:
        kind, unit = kind.but(units=amount.strip("()")), f"({unit})/{time}" if "/" in unit else f"{unit}/{time}"
    if not (kind.difference and units.is_temperature(str(kind.units)) and unit.startswith(("K", "degC"))):
        for name in (draft.lead, f"observed_{draft.lead}"):
            draft.steps.get(name, []).append({"convert": {"to": unit}})


def summarise(draft: Draft, values: dict[str, Any], catalog: Catalog) -> None:
    """Add what was asked for, and let the answer lead with it."""
    lead, what = draft.lead, draft.title.replace(" in each model", "")
    what = what if what[1].isupper() else what[0].lower() + what[1:]
    if values.get("where"):
        _find_places(draft, what)
        return
    if values.get("each_region"):  # the figures have no place for a table's regions
        draft.keep_only(lead)
    kinds = draft.kinds(lead, catalog)
    if values.get("each_region") and "region" not in kinds.items[0].data.dims:
        raise Declined("Regions can be ranked only in a table by region. Name the region.")
    models, first = len(_keys(kinds, "dataset")), []
    pooled = len({(item.keys.get("dataset"), item.keys.get("member")) for item in kinds}) > max(models, 1)
    over = "member" if pooled and (models == 1 or values.get("across_members")) else "dataset"
    if pooled:
        title = f"Mean over members: {what}"
        first = [draft.add(f"{lead}_over_members", lead, {"ensemble_mean": {"over": "member"}}, title=title)]
    each = first[0] if pooled and over == "dataset" else lead
    statistics = [
        name
        for name in ("median", "scatter", "spread", "percentiles", "count_above", "count_below")
        if values.get(name)
    ]
    if models < 2 and not pooled:
        if statistics or (values.get("ranking") and len(kinds.items) < 2 and not kinds.items[0].data.dims):
            raise Declined("The question compares models or members, and the data give it only one.")
        draft.answer = [lead, *draft.answer] if values.get("ranking") else draft.answer
        return

    def statistic(name: str) -> str:
        call = {"ensemble_statistic": {"over": over, "statistic": name, "missing": "skip"}}
        return draft.add(f"{name}_{lead}", lead, call, title=f"{_STATISTICS[name]} across {_NAMES[over]}: {what}")

    if over == "dataset" and (values.get("ensemble_mean") or (pooled and draft.answer[0].startswith("mean_"))):
        first = [_mean_over_models(draft, what), *first]
    first = [*_gap_from_observations(draft, pooled), *first]
    if values.get("ranking"):
        first = [each, statistic("max"), statistic("min"), *first]
    if values.get("spread"):
        keys = [key for key in kinds.items[0].keys if key != over and key != "member"]
        call = {"subtract": {"other": statistic("min"), "match": keys}}
        width = draft.add(f"range_of_{lead}", statistic("max"), call, title=f"Highest minus lowest: {what}")
        first = [width, f"min_{lead}", f"max_{lead}", statistic("std"), *first]
    first = [statistic(name) for cue, name in (("median", "median"), ("scatter", "std")) if values.get(cue)] + first
    for number in reversed(values.get("percentiles") or ()):
        call = {"ensemble_statistic": {"over": over, "statistic": "percentile", "percentile": number}}
        first.insert(
            0, draft.add(f"p{number}_{lead}", lead, call, title=f"Percentile {number} across {_NAMES[over]}: {what}")
        )
    if limits := {side: values[f"count_{side}"] for side in ("above", "below") if values.get(f"count_{side}")}:
        unit = kinds.items[0].data.units
        limits = {side: _with_units(limit, unit) for side, limit in limits.items()}
        title = f"Number of {_NAMES[over]} " + " and ".join(f"{side} {limit}" for side, limit in limits.items())
        first = [draft.add("number", lead, {"ensemble_count": {"over": over, **limits}}, title=title), each, *first]
    draft.answer = [*first, *draft.answer]


def _gap_from_observations(draft: Draft, pooled: bool) -> list[str]:
    """The lead's difference from the observed is averaged as the lead is. It is returned if it was asked for."""
    gap = f"{draft.lead}_bias"
    if gap not in draft.findings:
        return []
    means = [f"mean_{gap}"] if f"mean_{gap}" in draft.findings else []
    if pooled:
        title = f"Mean over members: {draft.findings[gap].lower()}"
        means.append(draft.add(f"{gap}_over_members", gap, {"ensemble_mean": {"over": "member"}}, title=title))
    return means if draft.answer[0].endswith(gap) else []


def add_opposite(draft: Draft, title: str) -> None:
    """A question about a loss asks for minus the change, and one about a gap does not say which way round."""
    first = draft.answer[0]
    if draft.lead in first and not first.startswith(("std_", "range_of_")):
        name = draft.add(f"minus_{first}", first, {"multiply": {"amount": "-1"}}, title=title)
        draft.answer.insert(1, name)


def _with_units(limit: str, unit: str | None) -> str:
    """A limit in the units of a rate is one of that rate."""
    number, _, given = limit.partition(" ")
    return f"{number} {unit}" if unit and (not given or unit.startswith(f"{given}/")) else limit


def _mean_over_models(draft: Draft, what: str) -> str:
    """The recipe's own finding for it, if there is one."""
    for name in (f"ensemble_{draft.lead}", *draft.findings):
        calls = draft.steps.get(name, [{}])
        own = calls[0] == {"from": draft.lead} and "'ensemble_mean': {'over': 'dataset'" in str(calls[1:])
        if name in draft.findings and (own or name == f"ensemble_{draft.lead}"):
            return name
    call = {"ensemble_mean": {"over": "dataset"}}
    return draft.add(f"multi_model_{draft.lead}", draft.lead, call, title=f"Multi-model mean: {what}")


def _find_places(draft: Draft, what: str) -> None:
    cells = next((name for name in (f"ensemble_{draft.lead}_cells", f"{draft.lead}_cells") if name in draft.steps), "")
    if not cells:
        raise Declined("This quantity has no map on which to find an extreme.")
    found = []
    for word, call in (("highest", "area_max"), ("lowest", "area_min")):
        found.append(draft.add(f"{word}_cell", cells, call, title=f"In the {word} cell: {what}"))
        for part, name in (("lat", "Latitude"), ("lon", "Longitude")):
            draft.add(f"{word}_{part}", found[-1], {"locate": {"part": part}}, title=f"{name} of the {word} cell")
    draft.answer = found


def _keys(kinds: Value[Kind], key: str) -> set[str]:
    return {item.keys[key] for item in kinds if key in item.keys}
