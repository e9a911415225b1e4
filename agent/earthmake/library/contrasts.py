"""A question about two cases, such as two regions or two scenarios: one recipe filled in twice, and then combined."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..catalog import Catalog
from ..runtime.core.errors import Declined
from ..runtime.core.kinds import Kind
from .draft import Draft
from .lexicon import MODELS, Reading, Token
from .quantities import INDICES

IN_TIME = ("regression", "correlation")
WAYS = (*IN_TIME, "ratio", "difference")
_TYPES = ("variable", "region", "season", "level", "latitude", "dataset", "experiment", "member", "period", "moment")
_BESIDE = r"[\s),]*(\w+[\s,]+){0,3}(and|or|with)\b[^.?;:]*"
_TITLES = {
    "difference": "{} minus {}",
    "ratio": "{} divided by {}",
    "correlation": "The correlation of {} with {}",
    "regression": "The slope of {} on {}",
    "": "{} beside {}",
}


def is_left_open(reading: Reading, values: dict[str, Any]) -> bool:
    """Whether the question asks for the difference of two runs that a recipe would only list."""
    experiments = [name for name in values.get("experiments") or () if not str(name).endswith("*")]
    if values.get("baseline") and any(name.startswith("ssp") for name in experiments):
        experiments = [name for name in experiments if name != "historical"]
    lists = (experiments, values.get("datasets") or (), values.get("members") or ())
    return "difference" in reading.cues and any(len(names) == 2 for names in lists)


def splits(reading: Reading) -> Iterator[tuple[str, list[Token], list[Reading]]]:
    """Each way to read the question as two: how they combine, the tokens that tell them apart, and the readings."""
    way = next((way for way in WAYS if way in reading.cues), "")
    in_time = way in IN_TIME
    if in_time and "paired" not in reading.cues:
        return
    pairs = {kind: pair for kind in _TYPES if (pair := _pair(reading, kind))}
    marked = [kind for kind, pair in pairs.items() if kind != "period" and any(token.role for token in pair)]
    others = [kind for kind in pairs if kind != "period"]
    choices = [others] if in_time else [marked or others] if len(marked or others) == 1 else []
    for kinds in filter(None, [*choices, ["period"] if "period" in pairs and not in_time else []]):
        first, second = _ordered(reading, pairs[kinds[0]], way)
        if not way and not (second.role or re.fullmatch(_BESIDE, reading.between(first, second))):
            continue
        cases = []
        for own in (first, second):
            side = pairs[kinds[0]].index(own)
            mine, theirs = ([pairs[kind][place] for kind in kinds] for place in (side, 1 - side))
            tokens = [replace(t, role="") if t in mine else t for t in reading.tokens if t not in theirs]
            if in_time and "region" not in kinds and any(t.type == "variable" and t.value[0] in INDICES for t in mine):
                tokens = [token for token in tokens if token.type != "region"]  # an index has its own
            cues = reading.cues - {*WAYS, "avoided", "comparison", "paired", *["trend"] * (way == "regression")}
            cases.append(replace(reading, tokens=tokens, cues=cues | ({"series"} if in_time else set())))
        yield way or ("difference" if kinds != ["variable"] or second.role else ""), [first, second], cases


def _pair(reading: Reading, kind: str) -> list[Token]:
    tokens = sorted((token for token in reading.of(kind) if token.role != "without"), key=lambda token: token.start)
    if kind in ("period", "dataset") and len(tokens) == 3:  # with one baseline or reference for both
        tokens = [token for token in tokens if not token.role]
    if kind == "experiment" and len(tokens) == 3:  # two scenarios after the historical run
        tokens = [token for token in tokens if token.value != "historical"]
    if kind == "experiment" and any(token.value == "piControl" and token.role for token in tokens):
        return []
    if len(tokens) != 2 or tokens[0].value == tokens[1].value or any(token.value == MODELS for token in tokens):
        return []
    if kind == "variable" and set(tokens[0].value) & set(tokens[1].value):
        return []
    return tokens


def _ordered(reading: Reading, pair: list[Token], way: str) -> list[Token]:
    """The reference comes second. With none, it is the earlier time or the weaker scenario, or else the later word."""
    if way in IN_TIME:
        return pair
    if pair[0].role != pair[1].role:
        ordered = sorted(pair, key=lambda token: bool(token.role))
        return ordered[::-1] if "avoided" in reading.cues else ordered
    rising = pair[0].type in ("period", "moment") or all(str(token.value).startswith("ssp") for token in pair)
    return sorted(pair, key=lambda token: str(token.value), reverse=True) if rising and way != "ratio" else pair


def lead_with_cases(draft: Draft, reading: Reading, told: list[Token]) -> None:
    """A bare "A and B" asks for both, so they come before their difference."""
    if reading.cues & {*WAYS, "comparison", "comparative", "avoided"} or any(token.role for token in told):
        return
    surfaces = all(isinstance(token.value, dict) and "surface" in token.value for token in told)
    if surfaces and reading.between(*told).strip() == "and":
        raise Declined('For one mean of both, leave out "land and ocean". For two, say "land compared with ocean".')
    cases = [name for name in draft.findings if name.removeprefix("mean_").startswith(("first_", "second_"))]
    cases.sort(key=lambda name: not name.startswith("mean_"))
    draft.answer = list(dict.fromkeys([*cases, *draft.answer]))


def in_words(way: str, sentences: list[str]) -> str:
    how = _TITLES[way].format("the first", "the second").lower()
    return f"Two cases, and {how}. First: {sentences[0]} Second: {sentences[1]}"


def combine(way: str, told: list[Token], cases: list[Draft], catalog: Catalog) -> Draft:
    """One plan with the lead of each case, and what they give together."""
    draft, names, kinds = Draft(way), [], []
    labels = [token.typed or str(token.value) for token in told]
    for prefix, case, label in zip(("first_", "second_"), cases, labels, strict=True):
        name = draft.take(case, case.lead, prefix)
        items = draft.kinds(name, catalog)
        if len({item.keys.get("member") for item in items}) > 1 and told[0].type != "member":
            draft.steps[name].append({"ensemble_mean": {"over": "member"}})
        draft.findings[name] = f"{case.title.replace(' in each model', '')} ({label})"
        names.append(name)
        kinds.append(draft.kinds(name, catalog))
    if not way:
        return replace(draft, lead=names[0], answer=names)
    varying = [{key for key in side.items[0].keys if len({item.keys[key] for item in side}) > 1} for side in kinds]
    if told[0].type in varying[0] | varying[1] and told[0].type != "member":
        raise Declined(f"Name just two {told[0].type}s to set against each other.")
    first, second = (side.items[0].data for side in kinds)
    periods = {first.period, second.period} - {None}
    if way not in IN_TIME and told[0].type in ("dataset", "experiment") and len(periods) > 1:
        raise Declined(f"The two cases cover {first.period} and {second.period}. Name one period for both.")
    title, match = _TITLES[way].format(*labels), sorted(varying[1] - {"member"})
    draft.findings = {} if way in IN_TIME else draft.findings
    draft.answer = [way, *draft.findings]
    draft.add(way, names[0], _call(way, first, second, names[1], match), title=title)
    if "dataset" in varying[0] and all("experiment" in item.keys for item in kinds[0]):
        _add_means(draft, [name for name, keys in zip(names, varying, strict=True) if "dataset" in keys], match)
    if not first.dims or way in IN_TIME:
        draft.figures[f"{way}_bars"] = [{"from": way}, {"bars": {"title": title}}]
    return draft


def _call(way: str, first: Kind, second: Kind, other: str, match: list[str]) -> dict[str, Any]:
    if way not in IN_TIME:
        return {"subtract" if way == "difference" else "divide": {"other": other, "match": match}}
    if first.frequency == "yr" or first.difference or second.difference:
        return {way: {"index": other, "match": match}}
    # Those operations take each calendar month's mean out, which plain monthly values keep.
    if way == "regression":
        raise Declined("Ask for the regression of monthly anomalies, or of annual means.")
    return {"compare": {"statistic": way, "reference": other, "match": match}}


def _add_means(draft: Draft, cases: list[str], match: list[str]) -> None:
    """Multi-model means of the result, and of the cases."""
    mean = {"ensemble_mean": {"over": "dataset", "confidence": 0.95}}
    means = [
        draft.add(f"mean_{name}", name, mean, title=f"Multi-model mean: {draft.findings[name]}")
        for name in (draft.lead, *cases)
        if name in draft.findings
    ]
    draft.answer.insert(0, means[0])
    if draft.lead == "ratio" and len(means) == 3:
        divide = {"divide": {"other": means[2], "match": [key for key in match if key != "dataset"]}}
        draft.answer.insert(1, draft.add("ratio_of_means", means[1], divide, title="Ratio of the multi-model means"))
