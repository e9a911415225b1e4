"""A plan read back against its question, clause by clause, for what was dropped or changed."""

import json
import re
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, Field

from ..catalog import Catalog
from ..plan import CheckedPlan
from ..plan.graph import in_order
from ..plan.reference import describe_operations
from ..runtime.core import units
from ..runtime.core.errors import Declined, listing
from ..runtime.core.kinds import Kind
from ..runtime.core.value import describe
from .brief import Brief, Objection
from .drafts import without_code
from .loop import converse, prompt, structured
from .model import Model

BY = "read-back"
_LITERAL = r"\b(?:DJF|MAM|JJA|SON|JJAS|DJFM|NDJFM)\b|\b(?:18|19|20|21|22)\d\d(?= ?(?:-|–|/|to) ?\d{4}\b)"
_RANGE_END = r"\b\d{4} ?(?:-|–|/|to) ?(\d{4})\b"
_UNITS_ASKED = r"\bin (°C|°F|degC|K|mm/day|mm/year|hPa|Pa)(?![\w/])"
_SMALL_WORDS = set("the and for with from that this are was were how what does did its their".split())


class _Clause(BaseModel):
    words: str
    status: Literal["kept", "dropped", "changed"]
    how: str = ""


class _Reading(BaseModel):
    clauses: list[_Clause] = Field(min_length=1)


def read_back(brief: Brief, checked: CheckedPlan, catalog: Catalog, model: Model) -> list[Objection]:
    """Names, years, seasons and units are compared as they stand. A call that did not write the plan reads the rest."""
    misses = _literal_misses(checked, catalog)
    asked = " ".join([brief.question, *brief.changes])

    def accept(reply: str) -> _Reading:
        reading = structured(reply, _Reading)
        covered = _words(" ".join(clause.words for clause in reading.clauses))
        if len(skipped := sorted(_words(asked) - covered)) > len(_words(asked)) // 5:
            raise Declined(f"No clause has these words of the request: {listing(skipped, 40)}. Quote all of it.")
        return reading

    with model.optional("The read-back of the plan against the question", lasting=True):
        task = prompt("readback", brief=brief, plan=without_code(checked.text), resolved=resolved(checked))
        clauses = converse(model, "readback", task, accept, rounds=2).clauses
        misses += [f"“{c.words}” was {c.status}. {c.how}".strip() for c in clauses if c.status != "kept"]
    return [Objection(BY, text) for text in misses]


def resolved(checked: CheckedPlan) -> str:
    """Say what the checker knows of a plan that its text does not show."""
    lines = []
    for name in dict.fromkeys([*checked.sources, *checked.plan.findings]):
        items = list(checked.node(name).kinds or ())
        kinds = listing(dict.fromkeys(_kind(item.data) for item in items), 4)
        lines.append(f"- {name}: {kinds}. Items: {listing((describe(item.keys) or 'one' for item in items), 60)}.")
    for name, source in checked.sources.items():
        lines += [f"- Left out of {name}: {dataset}, {reason}" for dataset, reason in source.left_out.items()][:20]
    return "\n".join(line.rstrip() for line in [*lines, *_definitions(checked)])


def _definitions(checked: CheckedPlan) -> list[str]:
    """Define each operation that the plan uses, with its defaults."""
    used = {node.operation for node in in_order(checked.graph)} - {"script"}
    lines = []
    for entry in describe_operations():
        if entry["name"] in used:
            defaults = {field["name"]: field["default"] for field in entry["parameters"] if field["default"]}
            definition = " ".join(entry["doc"].split())
            lines.append(f"- `{entry['name']}`: {definition} {json.dumps(defaults) if defaults else ''}")
    return lines


def _kind(kind: Kind) -> str:
    parts = [kind.name, kind.units, kind.season, kind.period, " x ".join(sorted(kind.dims)) or "a number"]
    return f"({', '.join(str(part) for part in parts if part)})"


def _literal_misses(checked: CheckedPlan, catalog: Catalog) -> list[str]:
    """Find the names, years, seasons and units that the question has, and the plan does not."""
    question, done = checked.plan.question, _all_that_is_done(checked)
    absent = [name for name in _named_in(question, catalog) if _squeezed(name) not in done]
    misses = [f"The question names {name}, and the plan does not." for name in absent]
    results = _kinds_shown(checked)
    for asked in re.findall(_UNITS_ASKED, question):
        if not any(_is_in(kind, asked) for kind in results):
            given = listing(dict.fromkeys(kind.units for kind in results))
            misses.append(f"The question asks for {asked}, and the results are in {given}.")
    return list(dict.fromkeys(misses))


def _named_in(question: str, catalog: Catalog) -> list[str]:
    """List the question's seasons and years, and its datasets and experiments that no ordinary word could be."""
    words = set(map(_squeezed, re.findall(r"\w[\w.-]*", question)))
    named = [*re.findall(_LITERAL, question), *re.findall(_RANGE_END, question)]
    for name in [*catalog.values("dataset"), *catalog.values("experiment")]:
        if re.search(r"\d", name) and _squeezed(name) in words:
            named.append(name)
    return named


def _all_that_is_done(checked: CheckedPlan) -> str:
    """Join the plan with the runs, periods and seasons that it comes to, as one text to search."""
    texts = [checked.plan.model_dump_json(include={"assumptions", "data", "steps", "figures"})]
    for source in checked.sources.values():
        for run in source.items:
            texts += run.keys.values()
    for node in in_order(checked.graph):
        texts += {f"{item.data.period} {item.data.season}" for item in node.kinds or ()}
    return _squeezed(" ".join(texts))


def _kinds_shown(checked: CheckedPlan) -> list[Kind]:
    """List the kinds of the findings, and of what the figures draw."""
    kinds = []
    for name in [*checked.plan.findings, *(checked.node(figure).first for figure in checked.plan.figures)]:
        kinds += [item.data for item in checked.node(name).kinds or ()]
    return kinds


def _is_in(kind: Kind, asked: str) -> bool:
    """Tell whether a result is in these units, or is a rate of them."""
    asked = asked.replace("°F", "degF")
    for wanted in (asked, *(units.quotient(asked, span) for span in ("year", "decade", "century"))):
        with suppress(Declined):
            scale, offset = units.conversion(kind.units or wanted, wanted, kind.difference)
            if abs(scale - 1) < 1e-6 and abs(offset) < 1e-6:
                return True
    return False


def _squeezed(text: str) -> str:
    return re.sub(r"[._-]", "", text).lower()


def _words(text: str) -> set[str]:
    return {word for word in re.findall(r"\w+", text.lower()) if len(word) > 2} - _SMALL_WORDS
