"""What the words in a plan were written for, and which of them an edit has left behind.

A question, an assumption or a typed title describes the computation that stood in the plan when it was written. The
manifest keeps that under `origin`, from one compile to the next. Words whose computation has changed while they have
not are outdated: a title gives way to an automatic one, and the report marks the question and the assumptions.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from pydantic import BaseModel

from ..runtime.core.figure_options import FIGURE_LABELS
from ..runtime.core.files import digest
from ..runtime.core.wording import FIELD

# Why a bundle is compiled: a planner made the plan, someone wrote or edited it, or its data changed. Else it means what
# it meant, though it may have been repaired, or this version of Earthmake may describe it otherwise.
Cause = Literal["question", "edit", "data", "same"]
Manifest = dict[str, Any]
Facts = dict[str, list[str]]  # by finding or figure
YEAR = r"(1[789]\d\d|2[0-3]\d\d)"  # other numbers are more likely the pages of a citation
SPAN_OF_YEARS = re.compile(rf"\b{YEAR} ?(?:-|\N{{EN DASH}}|/|to) ?{YEAR}\b(?! ?(?:hPa|mb|k?m)\b)")
FACETS = ("dataset", "experiment", "member", "variable", "frequency")
OPTIONS = ("pick", "given_units", "missing")  # of a reader, which a plan gives and no facet shows
FUNCTION_WORDS = {"a", "and", "at", "by", "in", "of", "over", "per", "the", "to"}  # calls and names have some


class Statement(BaseModel):
    """Words of a plan, with the computation that they were written for."""

    where: str  # "question", "assumption", or a label such as "trend.title"
    text: str
    planned: bool = False  # a planner wrote it
    # A planner's words may describe any part of the computation, so they fall with any change of these.
    digests: dict[str, str] = {}
    # A title with fields leaves most to the value, and one that the user chose should stay. These fall only with a
    # fact that they name.
    facts: list[str] = []
    outdated: bool = False

    @property
    def is_label(self) -> bool:
        return "." in self.where


class Origin(BaseModel):
    statements: list[Statement] = []
    taken_in: list[str] = []  # data that had arrived since the compile before

    @classmethod
    def of(cls, manifest: Manifest) -> "Origin":
        """Read a manifest's origin. That of 0.1.0 has none, and its planners typed periods and regions into titles."""
        try:
            if "origin" in manifest:
                return cls.model_validate(manifest["origin"])
            return cls(statements=follow(manifest, cls(), "question"))
        except (LookupError, TypeError, ValueError):  # the manifest was edited, which a review reports
            return cls()

    def with_labels_of(self, manifest: Manifest) -> "Origin":
        """Take the labels of a plan that a recipe has just made as written for that plan."""
        labels = [statement for statement in follow(manifest, Origin(), "question") if statement.is_label]
        return self.model_copy(update={"statements": [*self.statements, *labels]})

    def outdated(self, where: str) -> list[str]:
        """List the outdated texts in one place of the plan."""
        return [statement.text for statement in self.statements if statement.outdated and statement.where == where]


def follow(manifest: Manifest, earlier: Origin, cause: Cause, code: str = "") -> list[Statement]:
    """List a new manifest's statements, each with what it was written for, and tell which are outdated.

    `code` is that of the plan's scripts, which may choose years of their own.
    """
    known = {(statement.where, statement.text): statement for statement in earlier.statements}
    facts = {name: _facts(manifest, name) for name in _outputs(manifest)}
    statements = []
    for where, text in _texts(manifest):
        name, _, label = where.partition(".")
        own = {name: facts[name]} if label else facts
        statement = known.get((where, text))
        if statement is None:
            statement = _written_for(own, Statement(where=where, text=text, planned=cause == "question"))
        elif _is_renewed(statement, cause):
            statement = _written_for(own, statement)
        other_years = set(re.findall(YEAR, f"{code} {_figure_settings(manifest, name)}"))
        statements.append(statement.model_copy(update={"outdated": _is_outdated(statement, own, other_years)}))
    question = statements[0]
    for statement in statements:
        if question.outdated and statement.where == "assumption" and statement.digests == question.digests:
            statement.outdated = True  # it is as old as the question
    return statements


def _texts(manifest: Manifest) -> Iterator[tuple[str, str]]:
    """Give the words of a plan, each with its place in it. The question comes first."""
    yield "question", manifest["question"]
    for assumption in manifest["assumptions"]:
        yield "assumption", assumption
    for finding in manifest["findings"]:
        if title := finding.get("template", finding["title"]):
            yield f"{finding['name']}.title", title
    for step in manifest["steps"]:
        last_call = step["calls"][-1]
        if not _is_figure(last_call):
            continue
        for label in ("title", *FIGURE_LABELS):
            if text := last_call["parameters"].get(label):
                yield f"{step['name']}.{label}", text


def _figure_settings(manifest: Manifest, name: str) -> list[Any]:
    """List what a figure is given besides its labels, such as a period to mark."""
    settings = []
    for step in manifest["steps"]:
        if step["name"] == name and _is_figure(step["calls"][-1]):
            given = step["calls"][-1]["parameters"]
            settings += [given[key] for key in given if key not in ("title", *FIGURE_LABELS)]
    return settings


def _written_for(facts: Facts, statement: Statement) -> Statement:
    if statement.is_label and (FIELD.search(statement.text) or not statement.planned):
        (listed,) = facts.values()
        return statement.model_copy(update={"facts": listed})
    return statement.model_copy(update={"digests": _digests(facts)})


def _is_renewed(statement: Statement, cause: Cause) -> bool:
    """Tell whether a statement is as true of the new computation as it was of the last."""
    if cause == "question":  # a planner revised the plan, with its question and assumptions
        return not statement.is_label
    if statement.outdated:
        return False
    return cause == "same" or (cause == "data" and statement.where == "question")


def _is_outdated(statement: Statement, facts: Facts, other_years: set[str]) -> bool:
    present = {fact for listed in facts.values() for fact in listed}
    # A plan may have been edited before it came here. An assumption may well name other years, and a planner may have
    # narrowed those of the question.
    years_must_match = statement.is_label or (statement.where == "question" and not statement.planned)
    if years_must_match and _names_other_years(statement.text, present | other_years):
        return True
    if statement.facts:
        words_gone = _words(set(statement.facts) - present) - _words(present - set(statement.facts))
        return bool(words_gone & _words([FIELD.sub("", statement.text)]))
    now = _digests(facts)
    common = statement.digests.keys() & now.keys()  # a further figure changes no answer
    return not common or any(statement.digests[name] != now[name] for name in common)


def _names_other_years(text: str, facts: set[str]) -> bool:
    used = _words(facts)
    return any(first not in used or last not in used for first, last in SPAN_OF_YEARS.findall(text))


def _words(texts: Iterable[str]) -> set[str]:
    """Split into words in lower case. SSP5-8.5 is also ssp585, and 2.0 is also 2."""
    text = re.sub(r"(?<=\d)\.0\b", "", " ".join(texts).lower())
    joined = re.sub(r"[-.]", "", text)
    return set(re.findall(r"[^\W_]+", f"{text} {joined}")) - FUNCTION_WORDS


def _digests(facts: Facts) -> dict[str, str]:
    return {name: digest(json.dumps(listed))[:12] for name, listed in facts.items()}


def _outputs(manifest: Manifest) -> list[str]:
    figures = [step["name"] for step in manifest["steps"] if _is_figure(step["calls"][-1])]
    return [*(finding["name"] for finding in manifest["findings"]), *figures]


def _is_figure(call: dict[str, Any]) -> bool:
    if call["operation"] == "script":
        return "draws" in call
    return "title" in call["parameters"]


def _facts(manifest: Manifest, output: str) -> list[str]:
    """List the calls and the data that decide the numbers of a finding or figure. How they are drawn is no fact."""
    steps = {step["name"]: step for step in manifest["steps"]}
    names, calls = [output], []
    for name in names:  # which grows by the inputs of each
        if name in steps:
            calls += [call for call in steps[name]["calls"] if not _is_figure(call)]
            for needed in _inputs(steps[name], {*steps, *manifest["sources"]}):
                if needed not in names:
                    names.append(needed)
    # A source's period spans what all its steps select, and says nothing of a step that selects its own.
    periods = [str(call["parameters"].get("period")) for call in calls]
    facets = FACETS if any(re.fullmatch(r".+/.+", period) for period in periods) else (*FACETS, "period")
    facts = [call["text"] for call in calls] + [call["code"] for call in calls if "code" in call]
    for name in names:
        if name in manifest["sources"]:
            facts += _source_facts(manifest["sources"][name], facets)
    return facts


def _inputs(step: dict[str, Any], names: set[str]) -> list[str]:
    inputs = step["source"].split(", ")
    for call in step["calls"]:
        inputs += [entry for entry in call["parameters"].values() if isinstance(entry, str) and entry in names]
    return list(dict.fromkeys(inputs))


def _source_facts(source: dict[str, Any], facets: tuple[str, ...]) -> list[str]:
    facts: set[str] = set()
    for item in source["items"]:
        facts.update(item["shown"].get(facet, "") for facet in facets)
        facts.update((item["kind"].get("name", ""), item["kind"]["units"] or ""))
        facts.update(f"{name} {item['options'][name]}" for name in OPTIONS if name in item["options"])
        # The name of a file that the bundle makes tells how it is made, as that of a simulation does.
        facts.update(path for listed in item["files"].values() for root, path in listed if not root)
    return sorted(facts - {""})
