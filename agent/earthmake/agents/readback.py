"""A plan read back against its question, clause by clause, for what was dropped or changed."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, Field

from ..catalog import Catalog
from ..plan import CheckedPlan
from ..plan.graph import in_order
from ..plan.reference import describe_operations
from ..runtime.core import units
from ..runtime.core.errors import Declined, listing, unknown
from ..runtime.core.kinds import Kind
from ..runtime.core.value import Item, keys_of
from .brief import Brief, Objection
from .drafts import without_code
from .loop import converse, prompt, send_back, structured
from .model import Model
from .requirements import SUMMARY, Requirement, named_in, requirements_in, shortfall, squeezed, work_behind

BY = "read-back"
_UNITS_ASKED = r"\bin (°C|°F|degC|K|mm/day|mm/year|hPa|Pa)(?![\w/])"
_SMALL_WORDS = set("the and for with from that this are was were how what does did its their".split())


class _Clause(BaseModel):
    words: str
    status: Literal["kept", "dropped", "changed", "impossible", "background"]
    how: str = ""
    requirement: int | None = None
    shown_in: list[str] = []

    def __str__(self) -> str:
        verb = "cannot be done" if self.status == "impossible" else f"was {self.status}"
        return f"“{self.words}” {verb}. {self.how}".strip()

    def cause(self, requirement: str) -> str:
        """Say why it is not kept, without quoting the whole of its requirement again."""
        if self.how and _words(self.words) >= _words(requirement):
            return self.how
        return str(self)


class _Reading(BaseModel):
    clauses: list[_Clause] = Field(min_length=1)


def read_back(
    brief: Brief, checked: CheckedPlan, catalog: Catalog, model: Model
) -> tuple[list[Objection], list[Requirement]]:
    """Give what the plan misses, and how it meets each requirement of a long request.

    Names, years, seasons and units are compared as they stand. A call that did not write the plan reads the rest.
    """
    objections = [Objection(BY, text) for text in _literal_misses(checked, catalog)]
    listed = []
    if brief.is_request and not checked.plan.hypothesis:
        listed = requirements_in(checked.plan.question)
    clauses = _read_clauses(brief, checked, listed, model)
    for clause in clauses:
        # In a long request, what the data do not allow is listed as unmet. No planner can repair it.
        if clause.status in ("dropped", "changed") or (clause.status == "impossible" and not listed):
            objections.append(Objection(BY, str(clause), about=clause.words))
    if not (clauses and listed):
        return objections, []

    requirements = []
    for text, its_clauses, shown_in in _parts(listed, clauses, checked, catalog):
        unmet = " ".join(clause.cause(text) for clause in its_clauses if clause.status != "kept")
        if not unmet:  # the model holds that it is met, and software checks what it can
            unmet = shortfall(text, shown_in, checked, catalog)
            if unmet:
                objections.append(Objection(BY, f"“{text}” is not met. {unmet}", about=text))
        requirements.append(Requirement(text, shown_in, unmet))
    return objections, requirements


def _read_clauses(brief: Brief, checked: CheckedPlan, listed: list[str], model: Model) -> list[_Clause]:
    """Have a model split the request into clauses and judge each. There are none if it cannot."""
    outputs = [*checked.plan.findings, *checked.plan.figures, SUMMARY]

    def accept(reply: str) -> list[_Clause]:
        clauses = structured(reply, _Reading).clauses
        _check_all_is_quoted(clauses, " ".join([brief.question, *brief.changes]))
        if listed:
            _check_requirements_are_traced(clauses, len(listed), outputs)
        return clauses

    with model.optional("The read-back of the plan against the question", lasting=True):
        plan = without_code(checked.text)
        task = prompt("readback", brief=brief, plan=plan, resolved=resolved(checked), listed=listed, outputs=outputs)
        return converse(model, "readback", task, accept, rounds=2)
    return []


def _check_all_is_quoted(clauses: list[_Clause], request: str) -> None:
    """Decline a reading that skips more than a fifth of the request's words, since what it skips goes unchecked."""
    asked = _words(request)
    skipped = sorted(asked - _words(" ".join(clause.words for clause in clauses)))
    if len(skipped) > len(asked) // 5:
        raise Declined(f"No clause has these words of the request: {listing(skipped, 40)}. Quote all of it.")


def _check_requirements_are_traced(clauses: list[_Clause], count: int, outputs: list[str]) -> None:
    """Decline a reading that leaves a requirement out, or finds one in what the plan does not have."""
    absent = set(range(1, count + 1)) - {clause.requirement for clause in clauses}
    if absent:
        raise Declined(f"No clause is of the requirements {listing(sorted(absent))}.")
    send_back([unknown("finding or figure", name, outputs) for name in _shown_in(clauses) if name not in outputs])


def _shown_in(clauses: list[_Clause]) -> list[str]:
    names = []
    for clause in clauses:
        names += clause.shown_in
    return list(dict.fromkeys(names))


def _parts(
    listed: list[str], clauses: list[_Clause], checked: CheckedPlan, catalog: Catalog
) -> Iterator[tuple[str, list[_Clause], list[str]]]:
    """Give each requirement with its clauses and what shows it. What leads up to the list counts if it names data."""
    asking = [clause for clause in clauses if clause.status != "background"]
    preamble = " ".join(checked.plan.question.split()).partition(listed[0])[0].rstrip("-*• ")
    general = [clause for clause in asking if clause.requirement not in range(1, len(listed) + 1)]
    if named_in(preamble, catalog) or any(clause.status == "impossible" for clause in general):
        yield preamble, general, [*checked.plan.findings, *checked.plan.figures]
    for number, text in enumerate(listed, 1):
        its_clauses = [clause for clause in asking if clause.requirement == number]
        if its_clauses:
            yield text, its_clauses, _shown_in(its_clauses)


def resolved(checked: CheckedPlan, define: bool = True) -> str:
    """Say what the checker knows of a plan that its text does not show, and `define` its operations."""
    lines = []
    for name in dict.fromkeys([*checked.sources, *checked.plan.findings]):
        items = list(checked.node(name).kinds or ())
        kinds = listing(dict.fromkeys(_kind(item.data) for item in items), 4)
        lines.append(f"- {name}: {kinds}. Items: {_labels(items)}.")
    for name, source in checked.sources.items():
        for dataset, reason in list(source.left_out.items())[:20]:
            lines.append(f"- Left out of {name}: {dataset}, {reason}")
    if define:
        lines += _definitions(checked)
    return "\n".join(line.rstrip() for line in lines)


def _labels(items: list[Item[Kind]]) -> str:
    """Count the items, and list the labels of each key."""
    parts = [str(len(items))]
    for key in keys_of(items):
        labels = dict.fromkeys(item.keys[key] for item in items if key in item.keys)
        parts.append(f"{key} {listing(labels, 60)}")
    return "; ".join(parts)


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
    question = checked.plan.question
    written = checked.plan.model_dump_json(include={"assumptions", "data", "steps", "figures"})
    done = squeezed(written) + work_behind(checked, list(checked.graph))
    absent = [name for name in named_in(question, catalog) if squeezed(name) not in done]
    misses = [f"The question names {name}, and the plan does not." for name in absent]
    results = _kinds_shown(checked)
    for asked in re.findall(_UNITS_ASKED, question):
        if not any(_is_in(kind, asked) for kind in results):
            given = listing(dict.fromkeys(kind.units for kind in results))
            misses.append(f"The question asks for {asked}, and the results are in {given}.")
    return list(dict.fromkeys(misses))


def _kinds_shown(checked: CheckedPlan) -> list[Kind]:
    """List the kinds of the findings, and of what the figures draw."""
    drawn = [checked.node(figure).first for figure in checked.plan.figures]
    kinds = []
    for name in [*checked.plan.findings, *drawn]:
        kinds += [item.data for item in checked.node(name).kinds or ()]
    return kinds


def _is_in(kind: Kind, asked: str) -> bool:
    """Tell whether a result is in these units, or is a rate of them."""
    asked = asked.replace("°F", "degF")
    rates = [units.quotient(asked, span) for span in ("year", "decade", "century")]
    for wanted in (asked, *rates):
        with suppress(Declined):
            scale, offset = units.conversion(kind.units or wanted, wanted, kind.difference)
            if abs(scale - 1) < 1e-6 and abs(offset) < 1e-6:
                return True
    return False


def _words(text: str) -> set[str]:
    return {word for word in re.findall(r"\w+", text.lower()) if len(word) > 2} - _SMALL_WORDS
