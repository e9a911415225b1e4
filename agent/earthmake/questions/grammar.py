"""How the phrases of a question about climate bear on each other: which restate another, and which is the reference."""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import Any

from ..runtime.geo import regions
from .lexicon import MODELS
from .places import is_point
from .quantities import NINO
from .query import OBSERVATIONS, length_in_years
from .tokens import Reading, Token, words

_COMPARING = ("ratio", "difference", "comparison", "comparative", "correlation", "regression")
_ABOUT_MODELS = ("models", "each_model", "ensemble_mean", "between_models")
_OF_YEARLY_VALUES = (
    "mean climatology yearly series plot map trend and_trend change comparative difference anomaly variability "
    "interannual deviation variance correlation regression bias"
).split()
# All that may stand between a name and its numbers. "As well as" or "then" would name a second case.
_LEADS_TO_NUMBERS = frozenset(
    "a an the in of at on for from between within during across under that is was be been has have i e ie namely here "
    "as taken take taking use using defined".split()
)
_JOINT = re.compile(r"\b(and|or|over|to|than|with|vs|versus|minus|less|by|per|times|against|exceed\w*)\b|[/+;]")
_DEPARTED = re.compile(r"(anomal(y|ies)|departures?) from (the )?\d{4} ?- ?\d+$")


def parse(reading: Reading, observed: Collection[str]) -> None:
    """Give each token the part that it plays. `observed` names the datasets that are no models."""
    _name_sea(reading)
    _spell_out_pairs(reading)
    _merge_restatements(reading)
    _merge_windows(reading)
    _join_surface(reading)
    _name_index(reading)
    _resolve_single_day(reading)
    _find_baseline(reading)
    _find_run_of_baseline(reading)
    _find_reference(reading, observed)
    _resolve_comparative(reading, observed)
    _narrow_members(reading)
    _name_scenarios(reading)
    _find_nesting(reading)


def is_named(token: Token) -> bool:
    """Tell a name, such as "mid-century", "Lima" or "winter", from the numbers or months that it stands for."""
    if token.kind == "period":
        return not re.search(r"\d\D+\d\d", token.typed)
    if token.kind == "region":
        return isinstance(token.value, str) or not re.search(r"\d", token.typed)
    return isinstance(token.value, tuple)


def _name_sea(reading: Reading) -> None:
    """Make a surface of "ocean" beside "land", and in "over the ocean" unless the variable is the sea's own."""
    over_ocean = re.search(r"over (the )?(global|tropical) ocean", reading.text)
    if (over_ocean and ("tos",) not in reading.values("variable")) or reading.values("surface") == ["land"]:
        for token in reading.terms("ocean"):
            reading.swap(token, token.but(kind="surface", value="sea"))


def _spell_out_pairs(reading: Reading) -> None:
    """Make two tokens of "the two hemispheres" and of "land-ocean ratio"."""
    for token in reading.of("pair"):
        kind, first, second = token.value
        if kind == "surface" and not reading.says("ratio", "difference", "comparison"):
            reading.swap(token, token.but(kind="term", value="land_and_ocean"))
        else:
            one = token.but(kind=kind, value=first, role="")
            reading.swap(token, one, one.but(value=second, role="reference"))
    places = reading.of("region")
    # Polar amplification is a ratio to the globe, which the question need not name.
    if reading.says("ratio") and len(places) == 1 and places[0].value in ("arctic", "antarctic"):
        reading.tokens.append(places[0].but(value="global", role="reference", start=len(reading.text)))


def _merge_restatements(reading: Reading) -> None:
    """Keep the numbers of "the Arctic (north of 60N)" or "mid-century, 2041-2060", which say what the name means."""
    restates = {"region": _restates_region, "period": _restates_period, "season": _restates_season}
    for kind, is_restated in restates.items():
        for one, other in pairwise([token for token in reading.tokens if token.kind == kind]):
            name, exact = (one, other) if is_named(one) else (other, one)
            if one == other or not is_named(name) or _are_two_cases(reading, one, other):
                continue
            if is_restated(name, exact):
                reading.remove(name)
                reading.swap(exact, exact.but(role=one.role))


def _are_two_cases(reading: Reading, one: Token, other: Token) -> bool:
    """Tell whether the words between two tokens set them against each other, or do more than lead to numbers."""
    gap = reading.between(one, other)
    inside = [token for token in reading.tokens if one.end <= token.start < other.start]
    # "Amplification" asks for a ratio, but not of the names on either side of it.
    opposing = [token for token in inside if token.value in _COMPARING and not token.typed.lower().startswith("ampl")]
    if opposing or _JOINT.search(gap) or other.role not in ("", one.role):
        return True
    meaningful = words(" ".join(token.typed for token in inside))
    last_clause = re.split(r"[(,:]", gap)[-1]
    return not _LEADS_TO_NUMBERS.union(meaningful).issuperset(words(last_clause))


def _restates_season(name: Token, exact: Token) -> bool:
    return isinstance(exact.value, str)


def _restates_period(name: Token, exact: Token) -> bool:
    if is_named(exact) or re.search(r"\d{4}(?!'?s)", name.typed):
        return False
    one, other = (re.fullmatch(r"(\d+)/(\d+)", token.value) for token in (name, exact))
    if not (one and other):
        return True
    return int(one[1]) <= int(other[2]) and int(other[1]) <= int(one[2])  # they overlap


def _restates_region(name: Token, exact: Token) -> bool:
    if not isinstance(name.value, str):  # a city
        return is_point(name.value) and is_point(exact.value) and abs(exact.value["lat"] - name.value["lat"]) < 2
    if isinstance(exact.value, str):
        return _restates_by_name(name.value, exact.value)
    if "lat" not in exact.value:
        return False
    bounds = regions.named()[name.value]
    if is_point(exact.value):
        south = north = exact.value["lat"]
    else:
        south, north = exact.value["lat"]
    if name.value == "global" and north - south < 100:  # 60°S to 60°N may stand for the globe, but no smaller band
        return False
    is_near = south <= bounds["lat"][1] + 10 and bounds["lat"][0] - 10 <= north
    return is_near and ("lon" in exact.value or "lon" not in bounds)


def _restates_by_name(name: str, exact: str) -> bool:
    """Recognise "Northern Europe (NEU)" and "Pacific SST in the Niño 3 box"."""
    if name in ("pacific", "tropical_pacific"):
        return exact in NINO
    acronym = "ARO" if name == "arctic_ocean" else regions.named()[name].get("ar6")
    return acronym is not None and acronym == regions.named()[exact].get("ar6")


def _merge_windows(reading: Reading) -> None:
    """Drop the length in "the 30-year mean of 1981-2010" and "the decade 2001-2010", which the period gives."""
    lengths = [length_in_years(period) for period in reading.values("period")]
    for window in reading.of("window"):
        if window.value in lengths and not reading.says("running"):
            reading.remove(window)
    if 10 in lengths:
        reading.rename("decade")


def _join_surface(reading: Reading) -> None:
    """Make one region of "land" and "in the tropics". With "and" between them they are two, and stay apart."""
    surfaces, places = reading.of("surface"), reading.of("region")
    if not surfaces or len(places) > 1:
        return
    place: Any = {}
    for token in places:
        is_opposed = token.role or (surfaces[0].role and len(surfaces) == 1)
        if is_opposed or "and" in words(reading.between(surfaces[0], token)):
            return
        place = {"name": token.value} if isinstance(token.value, str) else token.value
        reading.remove(token)
    for surface in surfaces:
        reading.swap(surface, surface.but(kind="region", value=place | {"surface": surface.value}))


def _name_index(reading: Reading) -> None:
    """Take the box in "the correlation of rain with Niño 3 SST" as an index, and not as where it rains."""
    boxes = [token for token in reading.of("region") if token.value in NINO]
    others = [token for token in reading.of("variable") if token.value[0] != "tos"]
    if reading.says("correlation", "regression") and len(boxes) == 1 and others:
        reading.remove(*(token for token in reading.of("variable") if token not in others))
        reading.swap(boxes[0], boxes[0].but(kind="variable", value=(boxes[0].value,)))
    elif boxes and not reading.of("variable"):
        reading.tokens.append(boxes[0].but(kind="variable", value=("tos",), role=""))


def _resolve_single_day(reading: Reading) -> None:
    """Tell "the hottest day" of a record from "the trend of the hottest day", which is that of each year's."""
    is_of_each_year = reading.says(*_OF_YEARLY_VALUES) or any(map(reading.of, ("per", "above", "below")))
    for end in ("highest", "lowest"):
        if is_of_each_year:
            reading.rename(f"{end}_of_years")
        else:
            reading.rename(f"{end}_of_years", end, "year", "single_event")


def _find_baseline(reading: Reading) -> None:
    """Take the earlier of two periods in a change as the baseline, unless the question says otherwise."""
    periods = reading.of("period")
    if any(token.role for token in periods):
        return
    preindustrial = [token for token in periods if token.value == "1850/1900"]
    if preindustrial and reading.of("above") and (len(periods) == 2 or reading.says("when", "year")):
        baseline = preindustrial[0]  # "above 1.5 K over 1850-1900"
    elif len(periods) == 2 and _is_change_between_periods(reading):
        departed = [token for token in periods if _DEPARTED.search(reading.text[: token.end])]
        baseline = min(departed or periods, key=lambda token: (token.value.startswith("last"), token.value))
    else:
        return
    reading.swap(baseline, baseline.but(role="reference"))


def _is_change_between_periods(reading: Reading) -> bool:
    """Tell a change from one period to another from a statistic of each, such as their two trends."""
    if reading.says("amplification"):
        return True
    if reading.says("trend", "deviation", "variability", "cycle", "ratio"):
        return False
    return reading.says("change", "difference", "comparison", "anomaly", "comparative", "percent")


def _find_run_of_baseline(reading: Reading) -> None:
    """Read "than in the historical run in 1995-2014" as the baseline's run, and not as a second case."""
    periods = reading.of("period")
    for token in reading.of("experiment"):
        following = [period for period in periods if period.start > token.start]
        if token.value == "historical" and len(periods) == 2 and following and following[0].role:
            reading.swap(token, token.but(role=""))


def _find_reference(reading: Reading, observed: Collection[str]) -> None:
    """Make the reference of observations that stand beside models, or last in a comparison of observations."""
    named = [token for token in reading.of("dataset") if token.role != "without"]
    theirs = [token for token in named if token.value in observed]
    if not theirs:
        return
    models = [token for token in named if token not in theirs]
    is_referred = any(token.role for token in theirs)
    reading.remove(*named)
    # The word "observations" beside a name only describes it.
    theirs = [token for token in theirs if token.value != OBSERVATIONS] or theirs[:1]
    if models or reading.of("experiment") or reading.says(*_ABOUT_MODELS):
        reading.tokens += _beside_models(models, theirs)
    else:
        reading.tokens += _among_observations(reading, theirs, is_referred)


def _beside_models(models: list[Token], observations: list[Token]) -> list[Token]:
    subjects = [token.but(role="") for token in models if token.value != MODELS]
    return subjects + [token.but(role="reference") for token in observations]


def _among_observations(reading: Reading, named: list[Token], is_referred: bool) -> list[Token]:
    if any(token.role for token in named):
        return named
    *others, last = named
    is_scored = reading.says("bias", "score", "rmse", "pattern_correlation")
    is_scored |= reading.says("match") and not reading.says("correlation")
    is_compared = reading.says("comparison", "difference")
    # In "compare tropical SST with ERSSTv5", the rest of the data are compared with it.
    follows_with = re.search(r"\b(with|to)\s+(the\s+)?$", reading.text[: last.start])
    if is_referred or is_scored or (is_compared and (others or follows_with)):
        return [*others, last.but(role="reference")]
    if is_compared and last.value == OBSERVATIONS and len(reading.of("period")) < 2:
        return [last, last.but(role="reference")]
    return named


def _resolve_comparative(reading: Reading, observed: Collection[str]) -> None:
    """Read "warmer than" as a difference where a second case follows, and as a change where a baseline does."""
    for token in reading.of("dataset"):
        if token.role == "reference" and token.value not in (*observed, MODELS):
            # A model is no reference, but the second of two cases.
            reading.swap(token, token.but(role="second"), token.but(kind="term", value="difference", role=""))
    opposed = [token for token in reading.tokens if token.role in ("reference", "second") and token.kind != "period"]
    is_difference = opposed or reading.says("ecs", "tcr", "trend", "difference")
    reading.rename("comparative", "difference" if is_difference else "change")


def _narrow_members(reading: Reading) -> None:
    """Let the names count in "the members r1 and r2" and "the first member, r1i1p1f1"."""
    members = reading.of("member")
    general = [token for token in members if token.value in ("all", "first")]
    if general != members:
        reading.remove(*general)


def _name_scenarios(reading: Reading) -> None:
    """Let "all four scenarios" stand for those in the data."""
    for tally in reading.of("tally"):
        if tally.value[0] == "experiment" and not reading.of("experiment"):
            reading.tokens.append(tally.but(kind="experiment", value="ssp*"))


def _find_nesting(reading: Reading) -> None:
    """Tell "the trend of the spread", which no recipe gives, from "the spread of the trend"."""
    for outer, inner in pairwise(reading.of("term")):
        is_of = re.fullmatch(r"\s+(of|in)\s+(the\s+)?(\w+\s+)?", reading.between(outer, inner))
        if is_of and outer.value in ("trend", "change") and inner.value in ("spread", "range", "deviation", "variance"):
            reading.swap(inner, inner.but(value=f"{outer.value}_of_{inner.value}"))
