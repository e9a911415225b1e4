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
from .answer import LINE_LIMIT, is_significant
from .methods import calls_behind
from .verdict import REGISTERED, judge, overall

Row = dict[str, Any]
Variant = dict[str, Any]  # as the manifest lists it
# What these operations give where nothing has changed. Their intervals are their tests.
_NO_CHANGE = {"probability_ratio": 1, "intensity_change": 0}


def write_robustness(job: Job) -> None:
    """Write robustness.json, the specification curve of the leading number, and the report's sentences."""
    inputs, outputs, manifest = job.snakemake.input, job.snakemake.output, job.manifest
    findings, details = _read(inputs.findings), _read(inputs.details)
    computed: dict[str, Any] = {}
    for folder in inputs["stages"]:
        computed |= _read(Path(folder, ROWS))
    variants = manifest["robustness"]["variants"]
    results = []
    for name, about in manifest["robustness"]["findings"].items():
        table = {"calls": calls_behind(manifest, name)}
        for row in findings:
            if row["name"] == name:
                results.append(_summary(row, _variants_of(row, variants, computed), table, about["has_sign"]))

    lead = results[0]
    template = next(entry["template"] for entry in manifest["findings"] if entry["name"] == lead["name"])
    title = fill(template, details["about"][lead["name"]])
    draw_curve(lead, ", ".join(filter(None, [title, _which(lead, results)])), outputs.curve)
    lines = _sentences(results)
    if manifest["hypothesis"]:
        lines.insert(0, _verdict_sentence(manifest["hypothesis"], findings, variants, computed))
    write_text(outputs.robustness, json.dumps(results, indent=1, allow_nan=False) + "\n")
    write_text(outputs.summary, json.dumps({"lines": lines, "title": title, "lead": lead}))


def _read(path: str | Path) -> Any:
    return json.loads(Path(path).read_text("utf-8"))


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
    stands_for: dict[str, str] = {}
    for alternative in variant["alternatives"]:
        stands_for |= alternative.get("stands_for", {})
    for other in result.get("rows", ()):
        labels = {key: stands_for.get(label, label) for key, label in other["labels"].items()}
        if "member" in row["labels"]:
            labels.setdefault("member", row["labels"]["member"])  # the mean of all members has none
        if labels != row["labels"]:
            continue
        if other["value"] is None:
            return {"value": None, "reason": other["reason"]}
        try:
            # Differences of temperature are in kelvin from any dataset, so an offset is that of a temperature.
            scale, offset = units.conversion(other["units"], row["units"])
        except Declined as cause:
            return {"value": None, "reason": str(cause)}
        numbers = {name: other[name] * scale + offset for name in ("value", "low", "high") if name in other}
        return numbers | {name: other[name] for name in ("p",) if name in other}
    return {"value": None, "reason": result.get("reason", "This variant has no number with these labels.")}


def _summary(row: Row, variants: list[Row], table: dict[str, Any], has_sign: bool) -> Row:
    """Say of one number how far its variants reach, and which of them change its sign or its significance."""
    result = {name: row[name] for name in ("name", "labels", "value", "units", "low", "high", "p") if name in row}
    if row["value"] is None:
        unknown = dict.fromkeys(("lowest", "highest", "sign_holds", "significance_holds", "fragile", "matters_most"))
        return result | unknown | {"reason": row["reason"], "variants": variants}
    computed = [variant for variant in variants if variant["value"] is not None]
    significant, neutral = _is_significant(row, table), _no_change(table) or 0
    for variant in computed:
        variant["changes"] = []
        if has_sign and (variant["value"] - neutral) * (row["value"] - neutral) < 0:
            variant["changes"].append("sign")
        if significant is not None and _is_significant(variant, table) not in (None, significant):
            variant["changes"].append("significance")
    changes = {change for variant in computed for change in variant["changes"]}
    values = [row["value"], *(variant["value"] for variant in computed)]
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


def _no_change(table: dict[str, Any]) -> int | None:
    operations = [call["operation"] for call in table["calls"] if call["operation"] not in ("synthesis", "convert")]
    return _NO_CHANGE.get(operations[-1]) if operations else None


def _is_significant(row: Row, table: dict[str, Any]) -> bool | None:
    neutral = _no_change(table)
    if neutral is None or "low" not in row:
        return is_significant(row, table)
    return not row["low"] <= neutral <= row.get("high", math.inf)


def _matters_most(value: float, computed: list[Row]) -> str | None:
    """Name the choice whose alternatives, taken alone, span the widest range."""
    by_choice: dict[str, list[float]] = defaultdict(lambda: [value])
    for variant in computed:
        if len(variant["choices"]) == 1:
            by_choice[next(iter(variant["choices"]))].append(variant["value"])
    spans = {choice: max(values) - min(values) for choice, values in by_choice.items()}
    return max(spans, key=spans.__getitem__) if any(spans.values()) else None


def _sentences(results: list[Row]) -> list[str]:
    """Tell of the leading finding in full, and of the other numbers only where they do not hold."""
    leading = [result for result in results if result["name"] == results[0]["name"]]
    told = leading if len(leading) <= LINE_LIMIT else []
    lines = []
    for result in told:
        which = _which(result, results)
        lines.append(f"Robustness{f' for {which}' if which else ''}: {_in_words(result)}")
    others = [result for result in results if result not in told and result["matters_most"]]
    noun = "other numbers" if told else "numbers"
    if fragile := [f"{result['name']} {_which(result, results)}".strip() for result in others if result["fragile"]]:
        lines.append(f"Of the answer's {len(others)} {noun}, these change sign or significance: {listing(fragile, 6)}.")
    elif others:
        lines.append(f"None of the answer's {len(others)} {noun} changes sign or significance.")
    return lines


def _which(result: Row, results: list[Row]) -> str:
    """Give the labels that tell a number from the others of its finding."""
    peers = [other["labels"] for other in results if other["name"] == result["name"]]
    telling = [key for key in result["labels"] if len({labels.get(key) for labels in peers}) > 1]
    return " ".join(str(result["labels"][key]) for key in telling)


def _in_words(result: Row) -> str:
    computed = [variant for variant in result["variants"] if variant["value"] is not None]
    if result["value"] is None:
        return "not known, as the plan's own number has no finite value."
    if not computed:
        return "not known, as no variant of this number could be computed. List the plan's own under `choices`."
    unit = pretty_units(result["units"])
    givers = f"The {len(computed)} variants" if len(computed) > 1 else "The plan and its one variant"
    reach = f"{givers} give {number(result['lowest'])} to {number(result['highest'])} {unit}".strip()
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
        causes = []
        for change in ("sign", "significance"):
            if changing := [variant["choices"] for variant in computed if change in variant["changes"]]:
                causes.append(f"Its {change} changes {_causes(changing)}.")
        return " ".join(["the answer is fragile.", *causes])
    if result["significant"] is None:
        return "the answer is robust: its sign holds." if result["has_sign"] else "it has no sign or test to hold."
    if result["significant"]:
        return "the answer is robust: its sign and its significance hold."
    return "the answer is robust: its sign holds, and it is significant in no variant."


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
    registered = _read(REGISTERED) if Path(REGISTERED).exists() else {}
    own = overall(judge(hypothesis, findings, registered))
    judged, differing = 0, []
    for variant in variants:
        results = {name: computed[shared] for name, shared in variant.get("findings", {}).items()}
        if not results or any("reason" in result for result in results.values()):
            continue
        rows = [row for row in findings if row["name"] not in results]
        for name, result in results.items():
            rows += [row | {"name": name} for row in result["rows"]]
        judged += 1
        if overall(judge(hypothesis, rows, registered)) != own:
            differing.append(_choices(variant))
    if not judged:
        return "The verdict could not be tried on any variant."
    if not differing:
        return f"The verdict, {own}, holds in all {judged} variants."
    return (
        f"The verdict, {own}, does not hold in {len(differing)} of {judged} variants. It changes {_causes(differing)}."
    )
