"""The requirements of a long request, and the check of each against the findings and figures that are to meet it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..catalog import Catalog
from ..plan import CheckedPlan
from ..plan.graph import with_inputs
from ..runtime.core.errors import listing

LONG = 60  # words, from which a request with no list is taken sentence by sentence
SUMMARY = "summary"  # the report's text, which meets a requirement to discuss or explain
_LIST_ITEM = re.compile(r"^[ \t]*(?:\(?\d{1,2}[.):]|\(?[a-z]\)|[-*•])[ \t]", re.MULTILINE)
_FIGURE = re.compile(r"(?i)\b(?:figure|plot|map|chart|diagram|histogram|draw)s?\b")
_NEGATION = re.compile(r"(?i)\b(?:no|not|without|except|exclud\w+|omit\w*|leav\w+ out|drop\w*)\b")
_SEASONS = r"\b(?:DJF|MAM|JJA|SON|JJAS|DJFM|NDJFM)\b"
_YEARS = r"\b((?:1[89]|2[012])\d\d) ?(?:-|–|/|to) ?(\d{4})\b"


@dataclass(frozen=True)
class Requirement:
    text: str
    shown_in: list[str]  # findings and figures
    unmet: str = ""  # why, if so


def requirements_in(question: str) -> list[str]:
    """Split a request at the items of its list, or a long one with no list at its sentences."""
    starts = [match.start() for match in _LIST_ITEM.finditer(question)]
    if len(starts) < 2:
        starts = _numbers_in_line(question)
    if len(starts) > 1:
        parts = [question[start:stop] for start, stop in pairwise([*starts, len(question)])]
    elif len(question.split()) >= LONG:
        parts = re.split(r"(?<=[.?!])(?<!\bal\.)\s+(?=[A-Z])", question)
    else:
        return []
    return [" ".join(part.split()).lstrip("-*• ") for part in parts]


def _numbers_in_line(question: str) -> list[int]:
    """Find where (1), (2), ... or 1., 2., ... stand in running text."""
    starts: list[int] = []
    for match in re.finditer(r"(?<!\S)(?<!Figure )\(?(\d{1,2})[.)](?=\s)", question):
        if int(match[1]) == len(starts) + 1:
            starts.append(match.start())
    return starts


def shortfall(text: str, shown_in: Sequence[str], checked: CheckedPlan, catalog: Catalog) -> str:
    """Say why these findings and figures cannot meet a requirement, whatever a model holds. Empty if they can."""
    if not shown_in:
        return "No finding or figure shows it."
    outputs = [name for name in shown_in if name in checked.graph]
    if not outputs or _NEGATION.search(text):  # what it names may be what is not wanted
        return ""
    if _FIGURE.search(text) and checked.plan.figures.keys().isdisjoint(outputs):
        return "It asks for a figure, and none shows it."
    done = work_behind(checked, outputs)
    absent = [name for name in named_in(text, catalog) if squeezed(name) not in done]
    if absent:
        return f"It names {listing(absent)}, which {listing(outputs)} did not use."
    return ""


def named_in(text: str, catalog: Catalog) -> list[str]:
    """List a text's seasons and years, and its datasets and experiments that no ordinary word could be."""
    words = set(map(squeezed, re.findall(r"\w[\w.-]*", text)))
    named = re.findall(_SEASONS, text)
    for years in re.findall(_YEARS, text):
        named += years
    for name in [*catalog.values("dataset"), *catalog.values("experiment")]:
        if re.search(r"\d", name) and squeezed(name) in words:
            named.append(name)
    return list(dict.fromkeys(named))


def work_behind(checked: CheckedPlan, outputs: Sequence[str]) -> str:
    """Join the runs, periods, seasons and parameters on which these steps rest, as one text to search."""
    texts: list[str] = []
    for name in with_inputs(checked.graph, outputs):
        node = checked.node(name)
        texts.append(f"{node.parameters} {node.swept} {node.script.task if node.script else ''}")
        for item in node.kinds or ():
            texts += [*item.keys.values(), f"{item.data.period} {item.data.season}"]
    return squeezed(" ".join(dict.fromkeys(texts)))


def squeezed(text: str) -> str:
    """Make spellings such as SSP5-8.5 and ssp585 equal."""
    return re.sub(r"[._-]", "", text).lower()
