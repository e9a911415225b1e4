"""The agents of an investigation: a planner that sees only the data to be searched, and the search's leader."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel, Field

from ..config import yamlfile
from ..plan import CheckedPlan
from ..plan.editing import edit_plan
from ..plan.schema import Discovery, Inquiry
from ..plan.sources.source import Source, SourceItem
from ..runtime.core.errors import Declined, listing, unknown
from ..runtime.report.discoveries import candidates
from .brief import Brief
from .drafts import without_code
from .listing import describe_catalog
from .loop import converse, prompt, send_back, structured
from .planner import Planner
from .results import Results


@dataclass(kw_only=True)
class SearchingPlanner(Planner):
    """Its catalog lacks what is set aside, and software has the last word on each of its plans."""

    amend: Callable[[str], str]  # writes software's own entries into a plan
    check_cost: Callable[[CheckedPlan], None]
    earlier: CheckedPlan | None = None  # the plan of the last round that was run
    looked_at: list[str] = field(default_factory=list)

    def check(self, text: str) -> CheckedPlan:
        document = yamlfile.parse(text)
        if isinstance(document.data, dict) and not document.problems:
            text = self.amend(text)
            if self.earlier:
                text = edit_plan(text, {("question",): self.earlier.plan.question})
        return super().check(text)

    def check_task(self, brief: Brief, checked: CheckedPlan, current: CheckedPlan | None) -> None:
        super().check_task(brief, checked, current)
        lost = _lost(self.earlier, checked) if self.earlier else []
        if lost:
            raise Declined(f"All that was tried stays in the report. Keep {listing(lost)} as before, and add to it.")
        self.check_cost(checked)


def _lost(earlier: CheckedPlan, checked: CheckedPlan) -> list[str]:
    """List the parts of an earlier plan that a later one drops or alters. A source may gain runs."""
    old = yamlfile.parse(without_code(earlier.text)).data
    new = yamlfile.parse(without_code(checked.text)).data
    lost = [name for name in earlier.plan.findings if name not in checked.plan.findings]
    lost += [name for name in earlier.plan.figures if name not in checked.plan.figures]
    for name, pipeline in old.get("steps", {}).items():
        if name in earlier.graph and new.get("steps", {}).get(name) != pipeline:
            lost.append(name)
    for name, source in earlier.sources.items():
        if name not in checked.sources or not _has_all_runs(checked.sources[name], source):
            lost.append(name)
    if earlier.plan.hypothesis != checked.plan.hypothesis:
        lost.append("the hypothesis")
    return list(dict.fromkeys(lost))


def _has_all_runs(source: Source, earlier: Source) -> bool:
    kept = [_identity(item) for item in source.items]
    return all(_identity(item) in kept for item in earlier.items)


def _identity(item: SourceItem) -> tuple[Any, ...]:
    """Tell a run by its keys and its own files, which are its reader's first."""
    return item.keys, next(iter(item.files.values()), [])


class Decision(BaseModel):
    outcome: str = Field(min_length=1)
    dead_end: bool = False
    next: str | None = None
    discoveries: dict[str, Discovery] = Field({}, max_length=5)


def decide(
    results: Results,
    planner: Planner,
    inquiry: Inquiry,
    verdicts: str,
    rounds_left: int,
    check: Callable[[dict[str, Discovery]], Any],
) -> Decision:
    """Ask for the next question, or for the discoveries, which must pass `check`."""
    model = results.sources.model
    last = inquiry.rounds[-1]
    task = prompt(
        "next_round",
        catalog=describe_catalog(planner.catalog, room=3500),
        results=results.shown(),
        verdicts=verdicts,
        last=last,
        testable=bool(inquiry.set_aside),
        rounds_left=rounds_left,
    )
    grounds = replace(results.grounds, findings=[], judged=True)

    def accept(reply: str) -> Decision:
        decision = structured(reply, Decision)
        if decision.next and not rounds_left:
            raise Declined("No round is left, so `next` must be null.")
        decision.outcome = grounds.masked(decision.outcome)
        send_back(grounds.faults(decision.outcome))
        if decision.discoveries and not decision.next:
            for discovery in decision.discoveries.values():
                send_back(grounds.faults(discovery.statement))
                _check_is_one_number(discovery, results, inquiry)
            check(decision.discoveries)
        return decision

    images = {}
    if model.sees_images("investigator"):
        images = {name: path for name, path in results.images.items() if name in last.findings}
    return converse(model, "investigator", task, accept, images=images)


def _check_is_one_number(discovery: Discovery, results: Results, inquiry: Inquiry) -> None:
    """Decline a discovery whose statement might be about another number than the one that is tested."""
    if not inquiry.set_aside:
        raise Declined("Nothing is set aside, so name no discovery.")
    for step in discovery.steps:
        if step not in results.checked.plan.findings:
            raise Declined(unknown("finding", step, results.checked.plan.findings))
    rows = [row for row in results.findings if row["step"] in discovery.steps]
    found = candidates(rows, inquiry.set_aside.key, discovery.labels)
    if len(found) != 1:
        labels = listing((str(row["labels"]) for row in found or rows), 6)
        raise Declined(f"A discovery is one number with a p-value, and its labels fit {len(found)} of: {labels}")
