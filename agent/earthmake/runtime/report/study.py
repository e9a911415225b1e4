"""What the report says of a hypothesis: its verdicts in words, and the next experiment."""

import copy
import json
from typing import Any

import yaml

from ..core.files import write_text
from ..core.wording import counted, number, pretty_units
from ..job import Job
from . import Row, read_json
from .verdict import LOOKS, REGISTERED, judge, overall, unpredicted

PROPOSED_MEMBER_LIMIT = 30
FORCINGS = ("hist-GHG", "hist-aer", "hist-nat")
Plan = dict[str, Any]


def write_verdict(job: Job) -> None:
    """Write the verdicts, the next plan, and what the report says of both."""
    hypothesis, outputs = job.manifest["hypothesis"], job.snakemake.output
    findings = read_json(job.snakemake.input.findings)
    registered = read_json(REGISTERED, if_absent={})
    # Each different set of runs on which the hypothesis is judged is one look.
    samples = [*read_json(LOOKS, if_absent=[]), hypothesis["sample"]]
    look = samples.index(hypothesis["sample"]) + 1
    verdicts = judge(hypothesis, findings, registered, look)
    links = [row | {"text": _in_words(row)} for row in verdicts]

    why, plan = next_plan(hypothesis["plan"], verdicts, job.manifest["sources"])
    proposal = f"# {why}\n"
    proposal += yaml.safe_dump(plan, sort_keys=False, default_flow_style=None, allow_unicode=True, width=110)
    study = {
        "claim": hypothesis["claim"],
        "overall": overall(verdicts),
        "links": links,
        "lines": _terminal_lines(hypothesis, links, look),
        "unpredicted": unpredicted(hypothesis, findings),
        "dropped": [name for name in registered if name not in hypothesis["links"]],
        "look": look,
        "looks": hypothesis["looks"],
        "why": why,
        "next": proposal,
    }
    write_text(outputs.verdict, json.dumps(verdicts, indent=1, allow_nan=False) + "\n")
    write_text(outputs.proposal, proposal)
    write_text(outputs.study, json.dumps(study, allow_nan=False))


def _terminal_lines(hypothesis: dict[str, Any], links: list[Row], look: int) -> list[str]:
    lines = [f"The hypothesis is {overall(links)}: {hypothesis['claim']}"]
    for link in links:
        remark = " (exploratory)" if link["exploratory"] else ""
        lines.append(f"  {link['link']}, {link['verdict']}{remark}. {link['text']}")
    if look > hypothesis["looks"]:
        lines.append(f"  Runs were added after the planned `looks` ({hypothesis['looks']}), which spent the level.")
    return lines


def next_plan(plan: Plan, verdicts: list[dict[str, Any]], sources: dict[str, Any]) -> tuple[str, Plan]:
    """Propose the next plan, and say why. It keeps the control as it is, so that its finished runs are used again."""
    plan = copy.deepcopy(plan)
    return _further_simulation(plan, verdicts, sources) or _further_analysis(plan)


def _further_simulation(plan: Plan, verdicts: list[Row], sources: dict[str, Any]) -> tuple[str, Plan] | None:
    """Propose more members, or else half the perturbation.

    A simulated source has `follow_up` among its details: the `key` of its entry, its `members`, the entries with all
    perturbations `halved`, and the count of those `perturbations`.
    """
    offers = {}
    for name, source in sources.items():
        if name in plan["data"] and "follow_up" in source["details"]:
            offers[name] = source["details"]["follow_up"]

    needed = max((row.get("members_needed") or 0 for row in verdicts), default=0)
    for name, offer in offers.items():
        members = offer["members"]
        if needed and members["count"] < PROPOSED_MEMBER_LIMIT:
            count = min(max(needed, members["count"] + 1), PROPOSED_MEMBER_LIMIT)
            plan["data"][name][offer["key"]]["members"] = members | {"count": count}
            plan["question"] = f"With {count} members: {plan['question']}"
            return "More seeds, for the links that are still open. All finished runs are used again.", plan

    halved = 0
    for name, offer in offers.items():
        plan["data"][name][offer["key"]] |= offer["halved"]
        halved += offer["perturbations"]
    if not halved:
        return None
    plan["question"] = f"With half the perturbation: {plan['question']}"
    plan["assumptions"] = [f"Each of the {halved} perturbations is half of what the names and titles say."]
    return "Half the perturbation, to see whether the effect scales with it. The control is used again.", plan


def _further_analysis(plan: Plan) -> tuple[str, Plan]:
    """Propose all members, or else the other single forcings."""
    queries = [entry for entry in plan["data"].values() if "variable" in entry]
    if any(query.get("member", "first") != "all" for query in queries):
        for query in queries:
            query["member"] = "all"
        plan["question"] = f"With all members: {plan['question']}"
        return "The same test with all members, which leaves less internal variability in each model.", plan
    for query in queries:
        if query.get("experiment") in FORCINGS:
            query["experiment"] = list(FORCINGS)
            plan["question"] = f"How do the other forcings compare? {plan['question']}"
            del plan["hypothesis"]
            return "The same quantity under each single forcing, against the same baseline.", plan
    return "No further experiment follows from these data. This is the same test, for other data.", plan


def _in_words(row: Row) -> str:
    unit = pretty_units(row["units"])
    sentences = [f"Predicted: {row['direction']}, by {number(row['smallest'])} {unit} at least."]
    if "effect" in row:
        details = counted(row["n"], row["over"])
        if "low" in row:
            details = (
                f"{row['confidence'] * 100:.3g}% interval {number(row['low'])} to {number(row['high'])}, {details}"
            )
        sentences.append(f"Effect: {number(row['effect'])} {unit} ({details}).")
    if "reason" in row:
        sentences.append(row["reason"])
    if "members_needed" in row:
        sentences.append(f"Deciding it would take {row['members_needed'] or 'more than 1000'} {row['over']}s.")
    return " ".join(sentences)
