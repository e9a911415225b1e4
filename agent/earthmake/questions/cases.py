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
    contrast = next((name for name in _CONTRASTS if reading.says(name)), "")
    pairs = {kind: pair for kind in kinds if (pair := _pair(reading, kind))}
    queries = []
    for differing in _differences(pairs, contrast):
        first, second = _in_order(reading, pairs[differing[0]], contrast)
        if not (contrast or second.role or _are_side_by_side(reading, first, second)):
            continue
        is_reversed = first != pairs[differing[0]][0]
        ours, theirs = ([pairs[kind][side] for kind in differing] for side in (is_reversed, not is_reversed))
        one, other = query_of(_case(reading, ours, theirs)), query_of(_case(reading, theirs, ours))
        is_beside = not (contrast or second.role) and differing == ["variable"]
        way = "both" if is_beside else contrast or "difference"
        traits = one.traits | _manner(reading, first, second)
        queries.append(one.but(versus=other, contrast=way, differs_in=differing[0], traits=traits))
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
    marked = [kind for kind in others if any(token.role for token in pairs[kind])] or others
    choices = [marked] if len(marked) == 1 else []
    return [*choices, ["period"]] if "period" in pairs else choices


def _pair(reading: Reading, kind: str) -> list[Token]:
    tokens = _rivals(reading, kind)
    if len(tokens) != 2 or tokens[0].value == tokens[1].value:
        return []
    if any(token.role and token.value in (MODELS, "piControl") for token in tokens):
        return []
    are_synonyms = kind == "variable" and not set(tokens[0].value).isdisjoint(tokens[1].value)
    return [] if are_synonyms else tokens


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


def _case(reading: Reading, own: list[Token], other: list[Token]) -> Reading:
    """Give the question as if it were about one case alone."""
    case = reading.with_tokens(t.but(role="") if t in own else t for t in reading.tokens if t not in other)
    for term in _COMPARING:
        case.rename(term)
    if reading.says(*IN_TIME):
        case.tokens.append(Token("term", "series"))
        case.rename("per_degree")
        if reading.says("regression"):
            case.rename("trend")  # the word "slope"
        is_index = any(token.kind == "variable" and token.value[0] in NINO for token in own)
        if is_index:  # it has its own region
            case.tokens = [t for t in case.tokens if t.kind != "region" or t.but(role="") in own]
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
