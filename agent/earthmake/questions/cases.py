"""A question about two cases, such as two regions or two scenarios, as two queries and the way to combine them."""

import re
from collections.abc import Callable

from ..runtime.core.errors import Declined
from .lexicon import MODELS
from .quantities import NINO
from .query import Query, is_scenario
from .tokens import Reading, Token

IN_TIME = ("regression", "correlation")
_CONTRASTS = (*IN_TIME, "ratio", "difference")
_COMPARING = (*_CONTRASTS, "comparison", "avoided", "amplification")


def contrasts(reading: Reading, kinds: tuple[str, ...], query_of: Callable[[Reading], Query]) -> list[Query]:
    """List the ways to take a question as two cases that differ in one of these kinds of token."""
    contrast = next(filter(reading.says, _CONTRASTS), "")
    pairs = {}
    for kind in kinds:
        if pair := _pair(reading, kind):
            pairs[kind] = pair
    queries = []
    for differing in _differences(pairs, contrast):
        first, second = _in_order(reading, pairs[differing[0]], contrast)
        is_opposed = contrast or second.role
        if not (is_opposed or _are_side_by_side(reading, first, second)):
            continue
        ours = [pairs[kind][0] for kind in differing]
        theirs = [pairs[kind][1] for kind in differing]
        if first != ours[0]:
            ours, theirs = theirs, ours
        one = query_of(_case(reading, ours, theirs))
        other = query_of(_case(reading, theirs, ours))
        way = contrast or "difference"
        if not is_opposed and differing == ["variable"]:  # "temperature and rain" have no difference
            way = "both"
        query = one.but(versus=other, contrast=way, differs_in=differing[0])
        queries.append(query.with_traits(*_manner(reading, first, second)))
    return queries


def _are_side_by_side(reading: Reading, first: Token, second: Token) -> bool:
    """Recognise "A and B" and "compare A with B", but not "how A changes with B"."""
    joints = "and|or|with" if reading.says("comparison") else "and|or"
    return bool(re.fullmatch(rf"[\s),]*(\w+[\s,]+){{0,3}}({joints})\b[^.?;:]*", reading.between(first, second)))


def _differences(pairs: dict[str, list[Token]], contrast: str) -> list[list[str]]:
    """List what the cases may differ in. Two series may differ in anything, and two numbers in one respect."""
    others = [kind for kind in pairs if kind != "period"]
    if contrast in IN_TIME:
        return [others] if others else []
    if set(others) == {"experiment", "project"}:  # each generation has its own scenarios
        return [others]
    with_reference = [kind for kind in others if pairs[kind][0].role or pairs[kind][1].role]
    choices = []
    if len(with_reference or others) == 1:
        choices.append(with_reference or others)
    if "period" in pairs:
        choices.append(["period"])
    return choices


def _pair(reading: Reading, kind: str) -> list[Token]:
    tokens = _rivals(reading, kind)
    if len(tokens) != 2 or tokens[0].value == tokens[1].value:
        return []
    if any(token.role and token.value in (MODELS, "piControl") for token in tokens):
        return []
    if kind == "variable" and set(tokens[0].value) & set(tokens[1].value):  # two words for one variable
        return []
    return tokens


def _rivals(reading: Reading, kind: str) -> list[Token]:
    """List the tokens of a kind in their order, but for a third that two cases have in common."""
    tokens = sorted((token for token in reading.of(kind) if token.role != "without"), key=lambda token: token.start)
    if len(tokens) == 3 and kind == "experiment":  # two scenarios after the historical run
        return [token for token in tokens if token.value != "historical"]
    if len(tokens) == 3 and kind in ("period", "dataset"):  # one baseline or reference for both
        return [token for token in tokens if not token.role]
    return tokens


def _in_order(reading: Reading, pair: list[Token], contrast: str) -> list[Token]:
    """Put the reference second. With none, that is the earlier time, the weaker scenario or the later word."""
    if contrast in IN_TIME:
        return pair
    if pair[0].role != pair[1].role:
        return sorted(pair, key=lambda token: bool(token.role), reverse=reading.says("avoided"))
    are_ordered = pair[0].kind in ("period", "moment") or all(is_scenario(str(token.value)) for token in pair)
    if are_ordered and contrast != "ratio":
        return sorted(pair, key=lambda token: str(token.value), reverse=True)
    return pair


def _case(reading: Reading, ours: list[Token], theirs: list[Token]) -> Reading:
    """Give the question as if it were about one case alone."""
    case = reading.with_tokens(reading.tokens)
    case.remove(*theirs)
    case.tokens = [token.but(role="") if token in ours else token for token in case.tokens]
    for term in _COMPARING:
        case.rename(term)
    if not reading.says(*IN_TIME):
        return case
    case.tokens.append(Token("term", "series"))
    case.rename("per_degree")
    if reading.says("regression"):
        case.rename("trend")  # the word "slope"
    if any(token.kind == "variable" and token.value[0] in NINO for token in ours):  # an index has its own region
        case.remove(*(token for token in case.of("region") if token.but(role="") not in ours))
    return case


def _manner(reading: Reading, first: Token, second: Token) -> set[str]:
    """Tell whether the question says which way round the cases go, and whether it only lists them."""
    if first.role or second.role:
        return {"directed"}
    if reading.says(*_COMPARING):
        return set()
    are_surfaces = all(isinstance(token.value, dict) and "surface" in token.value for token in (first, second))
    if are_surfaces and reading.between(first, second).strip() == "and":
        raise Declined('For one mean of both, leave out "land and ocean". For two, say "land compared with ocean".')
    return {"listed"}
