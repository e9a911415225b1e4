"""A plan's variants: each choice changed alone, and then a seeded sample of combinations.

A variant is an edited plan, checked as if it had been written by hand. Whatever it computes just as the plan or
another variant does has one name, and so is computed once.
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ...runtime.core.errors import Declined
from ...runtime.core.files import digest
from ..checker import CheckedPlan, check_plan
from ..graph import Node, in_order, with_inputs
from ..problems import PlanProblems
from ..schema import Robustness
from ..sources.source import Source
from .choices import alternatives
from .edits import Alternative, edited, edits_of

COSTLY = "It would run a simulation, a download or another tool's fixes again. Write it as a plan of its own."


@dataclass
class Variant:
    alternatives: list[Alternative]
    sources: dict[str, str] = field(default_factory=dict)  # each of the plan's, and its name among the shared ones
    findings: dict[str, str] = field(default_factory=dict)  # the same for the findings that it changes
    reason: str = ""  # why it cannot be computed


@dataclass
class Variants:
    """A plan's variants, and the calls and sources that they need between them."""

    checked: CheckedPlan
    findings: list[str]
    listed: list[Variant] = field(default_factory=list)
    nodes: dict[str, Node] = field(default_factory=dict)  # by their shared names, inputs first
    sources: dict[str, Source] = field(default_factory=dict)
    originals: dict[str, Node] = field(default_factory=dict)  # for a script, the plan's own node, which names its file
    _names: dict[str, str] = field(default_factory=dict)  # by a checksum of what is computed

    def share(self, checked: CheckedPlan) -> dict[str, str]:
        """Take in the nodes of the plan or of a variant, and give the shared name of each."""
        names: dict[str, str] = {}
        for node in in_order(checked.graph):
            if node.form == "figure":
                continue
            partners = {role: names[name] for role, name in node.partners.items()}
            shared = replace(node, first=names.get(node.first, ""), partners=partners)
            content = _content(shared, checked)
            if content not in self._names:
                name = node.name if checked is self.checked else f"{node.step}__v{len(self.nodes)}"
                self._names[content] = name
                self.nodes[name] = replace(shared, name=name)
                if node.form == "source":
                    self.sources[name] = checked.sources[node.name]
                elif node.script:
                    self.originals[name] = _same_script(node, self.checked)
            names[node.name] = self._names[content]
        return names


def vary(checked: CheckedPlan) -> Variants | None:
    """Make the variants of a plan that asks for them."""
    settings = checked.plan.robustness
    if not settings:
        return None
    if checked.plan.inquiry:
        raise Declined("An investigation tests each discovery once, so it has no variants. Remove `robustness`.")
    variants = Variants(checked, numbers_of(checked))
    base_names = variants.share(checked)
    if checked.stated_variants is not None:
        for stated in checked.stated_variants:
            _add(variants, base_names, stated.alternatives, stated)
        return variants
    for alternative in alternatives(checked, variants.findings):
        _add(variants, base_names, [alternative])
    allowed = [variant.alternatives[0] for variant in variants.listed if not variant.reason]
    for combination in _combinations(allowed, Robustness() if settings is True else settings):
        _add(variants, base_names, combination)
    return variants


def numbers_of(checked: CheckedPlan) -> list[str]:
    """List the findings that are varied, the leading one first: those of the answer and of a hypothesis."""
    plan = checked.plan
    names = list(plan.findings) if plan.answer is None else list(plan.answer)
    if plan.hypothesis:
        names += [link.quantity for link in plan.hypothesis.links.values()]
    numbers = []
    for name in dict.fromkeys(names):
        node = checked.node(name)
        is_series = any("time" in item.data.dims for item in node.kinds or ())
        if node.guessed or not is_series:
            numbers.append(name)
    if not numbers:
        raise Declined("The answer has only series or figures. Robustness is that of numbers, such as a mean or trend.")
    return numbers


def _add(variants: Variants, base_names: dict[str, str], chosen: list[Alternative], stated: Any = None) -> None:
    """Add a variant, unless it computes just what the plan does."""
    if stated and stated.reason:
        variants.listed.append(stated)
        return
    try:
        checked, reported = _check(variants, chosen, stated)
    except Declined as cause:
        reason = str(cause)
        if isinstance(cause, PlanProblems):
            _, reason = cause.problems[0]  # without its line, which is of a text that nobody sees
        variants.listed.append(Variant(chosen, reason=reason))
        return
    names = variants.share(checked)
    changed = {name: names[step] for name, step in reported.items() if names[step] != base_names[name]}
    if changed:
        variants.listed.append(Variant(chosen, {name: names[name] for name in checked.sources}, changed))


def _check(variants: Variants, chosen: list[Alternative], stated: Any) -> tuple[CheckedPlan, dict[str, str]]:
    """Check the plan with these alternatives, and give the step that stands for each finding."""
    base = variants.checked
    entries = edited(_needed_entries(base, variants.findings), edits_of(chosen))
    known = _made_by_rules(base, entries)
    if stated and not base.catalog.roots:
        known = {name: base.stated_sources[shared] for name, shared in stated.sources.items()}

    def check(reported: dict[str, str]) -> CheckedPlan:
        text = json.dumps(entries | {"findings": list(reported.values())}, ensure_ascii=False)
        return check_plan(text, base.catalog, base.folder, known=known)

    reported = {name: name for name in variants.findings}
    checked = check(reported)
    if any(alternative.pools_members for alternative in chosen):
        means = _add_member_means(entries, variants, checked)
        if means:
            reported |= means
            checked = check(reported)
    if any(alternative.stands_for for alternative in chosen):
        _require_same_quantity(base, checked, reported)
    return checked, reported


def _add_member_means(entries: dict[str, Any], variants: Variants, variant: CheckedPlan) -> dict[str, str]:
    """Add a step that averages each finding that has gained members, and give those steps by their findings."""
    means = {}
    for name in variants.findings:
        if _has_members(variant, name) and not _has_members(variants.checked, name):
            means[name] = f"{name}_of_all_members"
            entries["steps"][means[name]] = [{"from": name}, {"ensemble_mean": {"over": "member"}}]
    return means


def _made_by_rules(base: CheckedPlan, entries: dict[str, Any]) -> dict[str, Source]:
    """Give the sources that the bundle simulates or downloads, and decline a variant that would change one."""
    made = {}
    for name, source in base.sources.items():
        if source.modules and name in entries["data"]:
            made[name] = source
    behind = _needed_entries(base, list(made))  # with the steps that a model's run waits for
    for section in ("data", "steps"):
        for name, entry in behind[section].items():
            if entries[section].get(name) != entry:
                raise Declined(COSTLY)
    return made


def _needed_entries(checked: CheckedPlan, findings: list[str]) -> dict[str, Any]:
    """Cut a plan to the data and steps behind these findings."""
    plan = checked.plan
    needed = with_inputs(checked.graph, findings)
    data = {name: entry for name, entry in plan.data.items() if name in needed}
    steps = {name: pipeline for name, pipeline in plan.steps.items() if name in needed}
    return {"format": plan.format, "question": plan.question, "data": data, "steps": steps}


def _has_members(checked: CheckedPlan, name: str) -> bool:
    """Tell whether a value has several members of any run."""
    items = list(checked.node(name).kinds or ())
    runs = {str({**item.keys, "member": ""}) for item in items}
    return len(runs) < len(items)


def _require_same_quantity(base: CheckedPlan, variant: CheckedPlan, reported: dict[str, str]) -> None:
    """Decline other observations that cover other years or another area than the plan's own."""
    for name, step in reported.items():
        planned, varied = base.node(name).kinds, variant.node(step).kinds
        if not planned or not varied:
            continue
        ours, theirs = planned.items[0].data, varied.items[0].data
        if ours.period != theirs.period:
            raise Declined(f"It would be of {theirs.period or 'other years'}, and not {ours.period or 'the same'}.")
        if not ours.region and ours.extent and theirs.extent and ours.place != theirs.place:
            raise Declined(f"It would be of {theirs.place}, and not of {ours.place}.")


def _combinations(allowed: list[Alternative], settings: Robustness) -> Iterator[list[Alternative]]:
    """Draw combinations of at least two changes. Each choice stays as the plan has it every other time."""
    by_choice = defaultdict(list)
    for alternative in allowed:
        by_choice[alternative.choice].append(alternative)
    dice = random.Random(settings.seed)
    drawn: list[list[Alternative]] = []
    for _ in range(20 * settings.combinations):  # a plan with few choices has fewer combinations than are wanted
        combination = [dice.choice(options) for options in by_choice.values() if dice.random() < 0.5]
        if len(combination) > 1 and combination not in drawn and len(drawn) < settings.combinations:
            drawn.append(combination)
    yield from drawn


def _content(node: Node, checked: CheckedPlan) -> str:
    """Take a checksum of all that decides a node's value."""
    if node.form == "source":
        items = checked.sources[node.name].items
        facts: list[Any] = [(item.keys, item.reader, item.files, item.options) for item in items]
    else:
        facts = [node.operation, node.first, node.partners, node.parameters, node.swept, node.where, node.match]
        facts.append(node.over)
        if node.script:
            facts += [node.step, node.script.model_dump(exclude={"parameters"})]
    return digest(json.dumps(facts, sort_keys=True, default=str))


def _same_script(node: Node, base: CheckedPlan) -> Node:
    """Find the plan's node that calls the same function as this node of a variant."""
    assert node.script
    wanted = (node.step, node.script.function, node.script.file, node.script.code)
    for other in in_order(base.graph):
        if other.script and (other.step, other.script.function, other.script.file, other.script.code) == wanted:
            return other
    raise AssertionError("No alternative adds a script.")
