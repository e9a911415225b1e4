"""What the words of a question mean together: restatements, the part that each dataset and period plays, and rules."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ..catalog import Catalog
from ..runtime.geo import regions
from . import quantities
from .lexicon import MODELS, OBSERVATIONS, Reading, Token, vocabulary, words

_PAIRS = {
    "hemispheres": ("region", ("northern_hemisphere", "southern_hemisphere")),
    "hemispheres_reversed": ("region", ("southern_hemisphere", "northern_hemisphere")),
    "surfaces": ("surface", ("land", "sea")),
}
_JOINT = re.compile(
    r"\b(and|or|over|to|than|with|alongside|vs|versus|minus|less|by|per|times|against|exceed\w*)\b|[/+;]"
)
# The only filler that may lead from a name to its numbers. "As well as" or "then" would name a second case.
_LEADS_TO_NUMBERS = frozenset(
    "a an the in of at on for from between within during across under that is was be been has have ie namely here as "
    "taken take taking use using region box band belt zone area domain sector latitudes period years season months "
    "window".split()
)
_DEPARTED = re.compile(r"(anomal(y|ies)|departures?) from (the )?\d{4} ?- ?\d+$")
_OF_TWO = ("ratio", "difference", "comparison", "comparative", "correlation", "regression")


def apply_rules(reading: Reading, folder: str = "", facts: frozenset[str] = frozenset()) -> None:
    """Apply a vocabulary's `rules` in order. words/rules.yaml says how they are written."""
    facts |= {f"'{word}" for word in (*words(reading.text), *re.findall(r"\+", reading.text))}
    for rule in vocabulary(folder).get("rules", ()):
        true = {*reading.cues, *facts, *(fact for token in reading.tokens for fact in _facts(token))}
        if all(true & set(group.split("|")) for group in rule["if"]) and not true & set(rule.get("unless", ())):
            dropped = set(rule.get("drop", ()))
            said = next((reading.typed[cue] for cue in sorted(dropped & reading.cues) if cue in reading.typed), "")
            reading.typed |= {cue: said for cue in rule.get("add", ()) if said and cue not in reading.typed}
            reading.cues = reading.cues - dropped | set(rule.get("add", ()))
            reading.tokens = [token for token in reading.tokens if not dropped & _facts(token)]
            for kind, value in rule.get("say", {}).items():
                reading.tokens.append(Token(kind, tuple(value) if isinstance(value, list) else value, start=9999))
            for old, new in rule.get("recast", {}).items():
                role, _, kind = new.rpartition(" ")
                reading.tokens = [replace(t, type=kind, role=role) if old in _facts(t) else t for t in reading.tokens]


def _facts(token: Token) -> set[str]:
    name = f"@{token.role} {token.type}".replace("@ ", "@")
    value = token.value[0] if isinstance(token.value, tuple) else token.value
    found = {name, f"{name}={value}", *(f"{name}={str(value)[:length]}*" for length in (1, 3))}
    if years := _years(token):
        lengths = {
            "closed": True,
            "exact": not _is_vague(token),
            "short": years <= 2,
            "long": years >= 25,
        }
        found |= {f"{name}:{length}" for length, holds in lengths.items() if holds}
    return found


def _years(token: Token) -> int:
    ends = re.fullmatch(r"(?:years )?(\d+)/(\d+)", token.value) if token.type == "period" else None
    return int(ends[2]) - int(ends[1]) + 1 if ends else 0


def parse(reading: Reading, catalog: Catalog) -> Reading:
    """A question about climate data, with all that it implies and does not say."""
    _spell_out_pairs(reading)
    _merge_restatements(reading)
    _join_surface(reading)
    _name_index(reading)
    _cast_periods(reading)
    observed = {OBSERVATIONS, *(run.first.dataset for run in catalog.runs if not run.first.experiment)}
    _cast_observations(reading, observed)
    for token in reading.of("dataset"):  # a model is no reference, but the second of two cases
        if token.role == "reference" and token.value not in (*observed, MODELS):
            reading.swap(token, replace(token, role="second"))
            reading.cues.add("difference")
    named = {token.value for token in reading.of("dataset") if not token.role} or set(catalog.values("dataset"))
    facts = {f"@{kind}s" for kind in ("period", "region", "dataset", "experiment") if reading.of(kind)[1:]}
    facts |= {"@variables" for one, other in pairwise(reading.of("variable")) if not set(one.value) & set(other.value)}
    apply_rules(reading, facts=frozenset(facts | ({"@observed"} if named <= observed else set())))
    return reading


def _spell_out_pairs(reading: Reading) -> None:
    """Make two tokens of "the two hemispheres" and of "land-ocean", and one of "the ocean" beside "land"."""
    for token in reading.of("ocean"):
        over = re.search(r"over (the )?(global |tropical )$", reading.text[: token.start])
        air = not any(variable.value == ("tos",) for variable in reading.of("variable"))
        if (over and air) or [surface.value for surface in reading.of("surface")] == ["land"]:
            reading.swap(token, replace(token, type="surface", value="sea"))
    for cue, (kind, names) in _PAIRS.items():
        if cue in reading.cues and (kind == "region" or reading.cues & {"ratio", "difference"}):
            reading.cues.remove(cue)
            tokens = zip(names, ("", "reference"), strict=True)
            reading.tokens += [Token(kind, name, role, name.replace("_", " ")) for name, role in tokens]


def _merge_restatements(reading: Reading) -> None:
    """In "the Arctic (north of 60N)" or "mid-century, 2041-2060", the numbers say what the name means."""
    for kind in ("region", "period", "season"):
        tokens = [token for token in reading.tokens if token.type == kind]
        for one, other in pairwise(tokens):
            name, exact = (other, one) if _is_vague(other) and not _is_vague(one) else (one, other)
            gap = reading.between(one, other)
            opposed = any(reading.typed[cue].lower() in gap for cue in _OF_TWO if reading.typed.get(cue))
            lead = set(words(re.split(r"[(,:]", gap)[-1])) & set(vocabulary()["filler"])
            apart = opposed or _JOINT.search(gap) or lead - _LEADS_TO_NUMBERS or other.role not in ("", one.role)
            if one != other and not apart and _is_vague(name) and _restates(name, exact):
                reading.swap(name)
                reading.swap(exact, replace(exact, role=one.role))
    for window in reading.of("window"):  # "the 30-year mean of 1981-2010"
        if window.value in map(_years, reading.tokens) and not re.search("running|moving|rolling", window.typed):
            reading.swap(window)
    if any(isinstance(token.value, dict) for token in reading.of("region")):
        reading.cues -= {"place_name", "polar"}
    if 10 in map(_years, reading.tokens):
        reading.cues.discard("decade")


def _is_vague(token: Token) -> bool:
    if token.type == "period":
        return not re.search(r"\d\D+\d\d", token.typed)
    if token.type == "region":  # a name, of a city too
        return isinstance(token.value, str) or not re.search(r"\d", token.typed)
    return isinstance(token.value, tuple)


def _restates(name: Token, exact: Token) -> bool:
    if name.type == "season":
        return isinstance(exact.value, str) and exact.value != "annual"
    if name.type == "period":
        return not _is_vague(exact) and not re.search(r"\d{4}(?!'?s)", name.typed) and _overlap(name.value, exact.value)
    if not isinstance(name.value, str):
        place = exact.value if isinstance(exact.value, dict) and isinstance(exact.value.get("lat"), float) else None
        return bool(place and "lat" in name.value and abs(place["lat"] - name.value["lat"]) < 2)
    own = regions.named()[name.value]
    if isinstance(exact.value, str):  # "Northern Europe (NEU)", or "Pacific SST in the Niño 3 box"
        other = regions.named()[exact.value]
        inside = name.value in ("pacific", "tropical_pacific") and exact.value.startswith("nino")
        return (
            inside
            or ("ar6" in own and own["ar6"] == other.get("ar6"))
            or (name.value, exact.value) == ("arctic_ocean", "ar6_aro")
        )
    if "lat" not in exact.value:
        return False
    lat = exact.value["lat"] if isinstance(exact.value["lat"], list) else [exact.value["lat"]] * 2
    if name.value == "global" and lat[1] - lat[0] < 100:  # 60°S to 60°N may stand for the globe, but no smaller band
        return False
    near = lat[0] <= own["lat"][1] + 10 and own["lat"][0] - 10 <= lat[1]
    return near and ("lon" in exact.value or "lon" not in own)


def _overlap(*periods: str) -> bool:
    ends = [re.fullmatch(r"(\d+)/(\d+)", period) for period in periods]
    return not all(ends) or max(int(m[1]) for m in ends if m) <= min(int(m[2]) for m in ends if m)


def _join_surface(reading: Reading) -> None:
    """Make one region of "land" and "in the tropics". With "and" between them they are two, and stay apart."""
    surfaces, places = reading.of("surface"), reading.of("region")
    if not surfaces or any(token.role for token in places):
        return
    if any(re.search(r"\band\b", reading.between(surfaces[0], place)) for place in places[:1]) and not places[1:]:
        return
    if places[1:] or (places and surfaces[0].role and not surfaces[1:]):
        return
    place: Any = places[0].value if places else {}
    for surface in surfaces:
        region = ({"name": place} if isinstance(place, str) else place) | {"surface": surface.value}
        typed = " ".join(token.typed for token in (surface, *places))
        reading.swap(surface, replace(surface, type="region", value=region, typed=typed))
    for token in places:
        reading.swap(token)


def _name_index(reading: Reading) -> None:
    """In "the correlation of rain with Niño 3 SST", the box is an index, and not where it rains."""
    boxes = [token for token in reading.of("region") if token.value in quantities.INDICES]
    others = [token for token in reading.of("variable") if "tos" not in token.value[:1]]
    if reading.cues & {"correlation", "regression"} and len(boxes) == 1 and others:
        for token in reading.of("variable"):
            reading.swap(token, *[token] * (token in others))
        reading.swap(boxes[0], replace(boxes[0], type="variable", value=(boxes[0].value,)))


def _cast_periods(reading: Reading) -> None:
    """Of two periods in a change, the earlier is the baseline unless the question says otherwise."""
    periods = reading.of("period")
    if len(periods) == 2 and not any(token.role for token in periods):
        for token in periods:  # "above 1.5 K over 1850-1900"
            if token.value == "1850/1900" and reading.cues & {"condition", "reached"}:
                reading.swap(token, replace(token, role="reference"))
        asked = reading.cues & {
            "change",
            "difference",
            "comparison",
            "anomaly",
            "comparative",
            "amplification",
            "percent",
        }
        if asked and not reading.cues & {"trend", "ratio", "deviation", "variability", "cycle"}:
            departed = [token for token in periods if _DEPARTED.search(reading.text[: token.end])]
            baseline = min(departed or periods, key=lambda token: (token.value.startswith("last"), token.value))
            reading.swap(baseline, replace(baseline, role="reference"))
    # "than in the historical run in 1995-2014" names the baseline's run, and no second case.
    if len(periods) == 2 and any(token.role for token in reading.of("period")):
        for token in reading.of("experiment"):
            before = [period for period in reading.of("period") if period.role and period.start > token.start]
            nearest = before and not any(token.start < period.start < before[0].start for period in periods)
            if token.value == "historical" and token.role == "reference" and nearest:
                reading.swap(token, replace(token, role=""))


def _cast_observations(reading: Reading, observed: set[str]) -> None:
    """Observations that stand beside models, or last in a comparison of observations, are the reference."""
    named = [token for token in reading.of("dataset") if token.role != "without"]
    theirs = [token for token in named if token.value in observed]
    if not theirs:
        return
    rest = [token for token in reading.tokens if token not in theirs]
    simulated = any(token.type == "experiment" or token in named for token in rest)
    referred = any(token.role for token in theirs)
    # The word "observations" beside a name only describes it.
    theirs = [token for token in theirs if token.value != OBSERVATIONS] or theirs[:1]
    scored = reading.cues & {
        "offset",
        "score",
        "rmse",
        "pattern_correlation",
        *["bias"] * ("correlation" not in reading.cues),
    }
    if simulated or reading.cues & {"models", "simulated", "ensemble_mean", "which_model", "between_models"}:
        theirs = [replace(token, role="reference") for token in theirs]
        rest = [replace(t, role="") if t in named else t for t in rest if t.value != MODELS]
    elif referred and not any(token.role for token in theirs):
        theirs = [*theirs[:-1], replace(theirs[-1], role="reference")]
    elif not referred and (scored or reading.cues & {"comparison", "difference"}):
        if theirs[1:] or scored:
            theirs = [*theirs[:-1], replace(theirs[-1], role="reference")]
        elif theirs[0].value == OBSERVATIONS and not reading.of("period")[1:]:
            theirs.append(replace(theirs[0], role="reference"))
    reading.tokens = [*rest, *theirs]
