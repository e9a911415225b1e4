"""Whether the answer survives its choices: each number beside its variants, and what follows in a few sentences."""

import json
import math
from collections import defaultdict
from pathlib import Path
from typing import Any

from ..core import units
from ..core.errors import Declined, joined, listing
from ..core.files import write_text
from ..core.wording import fill, number, pretty_units
from ..job import Job
from ..job.variants import ROWS
from ..plot.specification_curve import draw_curve
from . import Call, Row, read_json
from .answer import LINE_LIMIT
from .lineage import calls_behind
from .significance import is_significant
from .verdict import REGISTERED, judge, overall

Variant = dict[str, Any]  # as the manifest lists it
# What these operations give where nothing has changed. Their intervals are their tests.
_NO_CHANGE = {"probability_ratio": 1, "intensity_change": 0}


def write_robustness(job: Job) -> None:
    """Write robustness.json, the specification curve of the leading number, and the report's sentences."""
    inputs, outputs, manifest = job.snakemake.input, job.snakemake.output, job.manifest
    findings = read_json(inputs.findings)
    details = read_json(inputs.details)
    computed: dict[str, Any] = {}
    for folder in inputs["stages"]:
        computed |= read_json(Path(folder, ROWS))
    variants = manifest["robustness"]["variants"]
    results = []
    for name, about in manifest["robustness"]["findings"].items():
        calls = calls_behind(manifest, name)
        for row in findings:
            if row["name"] == name:
                results.append(_summary(row, _variants_of(row, variants, computed), calls, about["has_sign"]))

    lead = results[0]
    template = next(entry["template"] for entry in manifest["findings"] if entry["name"] == lead["name"])
    title = fill(template, details["about"][lead["name"]])
    draw_curve(lead, ", ".join(filter(None, [title, _which(lead, results)])), outputs.curve)
    lines = _sentences(results)
    if manifest["hypothesis"]:
        lines.insert(0, _verdict_sentence(manifest["hypothesis"], findings, variants, computed))
    write_text(outputs.robustness, json.dumps(results, indent=1, allow_nan=False) + "\n")
    write_text(outputs.summary, json.dumps({"lines": lines, "title": title, "lead": lead}))


def _variants_of(row: Row, variants: list[Variant], computed: dict[str, Any]) -> list[Row]:
    """Give a number as each variant that bears on it has it, or the reason why it has none."""
    found = []
    for variant in variants:
        if "reason" in variant:
            numbers = {"value": None, "reason": variant["reason"]}
        elif row["name"] in variant["findings"]:
            numbers = _counterpart(row, variant, computed[variant["findings"][row["name"]]])
        else:
            continue
        found.append({"choices": _choices(variant), **numbers})
    return found


def _choices(variant: Variant) -> dict[str, str]:
    return {alternative["choice"]: alternative["label"] for alternative in variant["alternatives"]}


def _counterpart(row: Row, variant: Variant, result: dict[str, Any]) -> Row:
    """Find the variant's number that has this one's labels, and give it in the same units."""
    stands_for: dict[str, str] = {}  # such as one dataset of observations for another
    for alternative in variant["alternatives"]:
        stands_for |= alternative.get("stands_for", {})
    for other in result.get("rows", ()):
        labels = {key: stands_for.get(label, label) for key, label in other["labels"].items()}
        if "member" in row["labels"]:
            labels.setdefault("member", row["labels"]["member"])  # the mean of all members has none
        if labels == row["labels"]:
            return _numbers_in(other, row["units"])
    return {"value": None, "reason": result.get("reason", "This variant has no number with these labels.")}


def _numbers_in(row: Row, unit: str) -> Row:
    """Give a row's value, interval and p-value in these units."""
    if row["value"] is None:
        return {"value": None, "reason": row["reason"]}
    try:
        # Differences of temperature are in kelvin from any dataset, so an offset is that of a temperature.
        scale, offset = units.conversion(row["units"], unit)
    except Declined as cause:
        return {"value": None, "reason": str(cause)}
    numbers: Row = {name: row[name] * scale + offset for name in ("value", "low", "high") if name in row}
    if "p" in row:
        numbers["p"] = row["p"]
    return numbers


def _summary(row: Row, variants: list[Row], calls: list[Call], has_sign: bool) -> Row:
    """Say of one number how far its variants reach, and which of them change its sign or its significance."""
    result = {name: row[name] for name in ("name", "labels", "value", "units", "low", "high", "p") if name in row}
    if row["value"] is None:
        unknown = dict.fromkeys(("lowest", "highest", "sign_holds", "significance_holds", "fragile", "matters_most"))
        return result | unknown | {"reason": row["reason"], "variants": variants}

    computed = [variant for variant in variants if variant["value"] is not None]
    values = [row["value"]]
    changes = set()
    for variant in computed:
        variant["changes"] = _changes(row, variant, calls, has_sign)
        changes.update(variant["changes"])
        values.append(variant["value"])
    significant = _is_significant(row, calls)
    return result | {
        "lowest": min(values),
        "highest": max(values),
        "sign_holds": "sign" not in changes,
        "significance_holds": None if significant is None else "significance" not in changes,
        "fragile": bool(changes),
        "matters_most": _matters_most(row["value"], computed),
        "has_sign": has_sign,
        "significant": significant,
        "variants": variants,
    }


def _changes(row: Row, variant: Row, calls: list[Call], has_sign: bool) -> list[str]:
    """List which of "sign" and "significance" a variant has otherwise than the plan's number."""
    changes = []
    neutral = _no_change(calls) or 0
    if has_sign and (variant["value"] - neutral) * (row["value"] - neutral) < 0:
        changes.append("sign")
    if {_is_significant(row, calls), _is_significant(variant, calls)} == {True, False}:  # None is untested
        changes.append("significance")
    return changes


def _no_change(calls: list[Call]) -> int | None:
    """Give the value that means no change, for the results of an attribution."""
    for call in reversed(calls):
        if call["operation"] not in ("synthesis", "convert"):
            return _NO_CHANGE.get(call["operation"])
    return None


def _is_significant(row: Row, calls: list[Call]) -> bool | None:
    neutral = _no_change(calls)
    if neutral is None or "low" not in row:
        return is_significant(row, calls)
    return not row["low"] <= neutral <= row.get("high", math.inf)


def _matters_most(value: float, computed: list[Row]) -> str | None:
    """Name the choice whose alternatives, taken alone, span the widest range."""
    by_choice: dict[str, list[float]] = {}
    for variant in computed:
        if len(variant["choices"]) == 1:
            (choice,) = variant["choices"]
            by_choice.setdefault(choice, [value]).append(variant["value"])
    spans = {choice: max(values) - min(values) for choice, values in by_choice.items()}
    if not any(spans.values()):
        return None
    return max(spans, key=lambda choice: spans[choice])


def _sentences(results: list[Row]) -> list[str]:
    """Describe the leading finding in full, and the other numbers only where they do not hold."""
    in_full = [result for result in results if result["name"] == results[0]["name"]]
    if len(in_full) > LINE_LIMIT:
        in_full = []
    lines = []
    for result in in_full:
        which = _which(result, results)
        heading = f"Robustness for {which}" if which else "Robustness"
        lines.append(f"{heading}: {_in_words(result)}")

    # A number that no choice moves is not counted.
    others = [result for result in results if result not in in_full and result["matters_most"]]
    noun = "other numbers" if in_full else "numbers"
    fragile = [f"{result['name']} {_which(result, results)}".strip() for result in others if result["fragile"]]
    if fragile:
        lines.append(f"Of the answer's {len(others)} {noun}, these change sign or significance: {listing(fragile, 6)}.")
    elif others:
        lines.append(f"None of the answer's {len(others)} {noun} changes sign or significance.")
    return lines


def _which(result: Row, results: list[Row]) -> str:
    """Give the labels that distinguish a number from the others of its finding."""
    peers = [other["labels"] for other in results if other["name"] == result["name"]]
    words = []
    for key, label in result["labels"].items():
        if any(labels.get(key) != label for labels in peers):
            words.append(str(label))
    return " ".join(words)


def _in_words(result: Row) -> str:
    computed = [variant for variant in result["variants"] if variant["value"] is not None]
    if result["value"] is None:
        return "not known, as the plan's own number has no finite value."
    if not computed:
        return "not known, as no variant of this number could be computed. List the plan's own under `choices`."
    unit = pretty_units(result["units"])
    subject = f"The {len(computed)} variants" if len(computed) > 1 else "The plan and its one variant"
    reach = f"{subject} give {number(result['lowest'])} to {number(result['highest'])} {unit}".strip()
    if "low" in result and "high" in result:
        reach += f", beside the plan's own interval of {number(result['low'])} to {number(result['high'])}"
    sentences = [_holding(result, computed), f"{reach}."]
    if result["matters_most"]:
        sentences.append(f"The choice that matters most is that of the {result['matters_most']}.")
    if absent := len(result["variants"]) - len(computed):
        sentences.append(f"The data do not allow {absent} more.")
    return " ".join(sentences)


def _holding(result: Row, computed: list[Row]) -> str:
    """Say whether sign and significance hold, and else which choices change them."""
    if result["fragile"]:
        sentences = ["the answer is fragile."]
        for change in ("sign", "significance"):
            changing = [variant["choices"] for variant in computed if change in variant["changes"]]
            if changing:
                sentences.append(f"Its {change} changes {_causes(changing)}.")
        return " ".join(sentences)
    if result["significant"]:
        return "the answer is robust: its sign and its significance hold."
    if result["significant"] is not None:
        return "the answer is robust: its sign holds, and it is significant in no variant."
    if result["has_sign"]:
        return "the answer is robust: its sign holds."
    return "it has no sign or test to hold."


def _causes(changing: list[dict[str, str]]) -> str:
    """Name the single choices that make a change, or else the smallest combination that does."""
    alone = defaultdict(list)
    for choices in changing:
        if len(choices) == 1:
            ((choice, label),) = choices.items()
            alone[choice].append(label)
    if alone:
        return "with " + joined(f"the {choice} ({listing(labels, 3)})" for choice, labels in alone.items())
    fewest = min(changing, key=len)
    return "only with several choices at once: " + joined(f"the {choice} ({fewest[choice]})" for choice in fewest)


def _verdict_sentence(hypothesis: Any, findings: list[Row], variants: list[Variant], computed: dict[str, Any]) -> str:
    """Judge the hypothesis again on each variant's numbers."""
    registered = read_json(REGISTERED, if_absent={})
    verdict = overall(judge(hypothesis, findings, registered))
    judged = 0
    differing = []
    for variant in variants:
        rows = _findings_of(variant, findings, computed)
        if rows is None:
            continue
        judged += 1
        if overall(judge(hypothesis, rows, registered)) != verdict:
            differing.append(_choices(variant))
    if not judged:
        return "The verdict could not be tried on any variant."
    if not differing:
        return f"The verdict, {verdict}, holds in all {judged} variants."
    failure = f"The verdict, {verdict}, does not hold in {len(differing)} of {judged} variants."
    return f"{failure} It changes {_causes(differing)}."


def _findings_of(variant: Variant, findings: list[Row], computed: dict[str, Any]) -> list[Row] | None:
    """Put a variant's findings in place of the plan's, or give None if any of them could not be computed."""
    if not variant.get("findings"):
        return None
    rows = [row for row in findings if row["name"] not in variant["findings"]]
    for name, step in variant["findings"].items():
        if "reason" in computed[step]:
            return None
        rows += [row | {"name": name} for row in computed[step]["rows"]]
    return rows
