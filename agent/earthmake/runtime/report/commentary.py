"""What models said about a bundle. It is kept in history/ with the plan and findings that it was written for."""

import math
import re
from itertools import permutations
from pathlib import Path
from typing import Any

from ..core.wording import with_units
from . import Manifest, Row, read_json

FILE = "history/commentary.json"
# {f3} is the third finding, {f3.low} the lower end of its interval, and [@key] a retrieved source.
REFERENCE = re.compile(r"\{f(\d+)(?:\.(low|high|n|p))?\}|\[@([\w.:-]+)\]")
DISAGREEMENT = 0.5  # between the scores of two experts, on a scale from -1 to 1


def read_commentary(manifest: Manifest, findings: list[Row], bundle: Path = Path()) -> dict[str, Any]:
    """Collect all that the report shows of models' work. What was said of another plan or other numbers is left out."""
    scripts, model_written = [], set()
    for step in manifest["script_steps"].values():
        scripts.append(step | {"code": (bundle / step["file"]).read_text("utf-8")})
        if step["written_by"]:
            model_written.update(step["under"])
    commentary: dict[str, Any] = {
        "scripts": scripts,
        "model_written": sorted(model_written),
        "objections": [],
        "requirements": [],
        "left_out": [],
        "spent": "",
        "prose": None,
        "impacts": None,
        "sources": [],
    }
    if (bundle / FILE).is_file():
        commentary |= _still_true(bundle / FILE, manifest, findings)
    return commentary


def _still_true(path: Path, manifest: Manifest, findings: list[Row]) -> dict[str, Any]:
    """Read the parts of the stored commentary that were written for this plan and these findings."""
    try:
        stored = read_json(path)
        same_plan = stored["plan_sha256"] == manifest["plan_sha256"]
    except (ValueError, KeyError, TypeError):
        return {"left_out": [f"What the models wrote is left out, as {FILE} cannot be read."]}
    if not same_plan:
        return {"left_out": ["The models' review and text are left out: they were written for another plan."]}

    on_plan = {name: stored[name] for name in ("objections", "left_out", "spent")}
    on_plan["requirements"] = [_check_requirement(each, findings, stored) for each in stored.get("requirements", ())]
    if stored["findings"] is None:  # it was written before the run
        return on_plan
    if not _are_same(stored["findings"], findings):
        moved = "The models' review and text are left out: the findings have moved since they were written."
        # The read-back judges the plan alone, so it still holds.
        kept = [entry for entry in stored["objections"] if entry["by"] == "read-back"]
        return on_plan | {"objections": kept, "left_out": [*stored["left_out"], moved]}
    return on_plan | _on_findings(stored, findings)


def _on_findings(stored: dict[str, Any], findings: list[Row]) -> dict[str, Any]:
    """Give what the models said of the findings, with the means to fill in its references."""
    keys = [source["key"] for source in stored["sources"]]
    impacts = stored["impacts"]
    if impacts:
        impacts = impacts | _compare_scores(impacts["experts"])
    return {
        "objections": [entry | {"text": plain(entry["text"], findings, keys)} for entry in stored["objections"]],
        "prose": stored["prose"],
        "impacts": impacts,
        "sources": stored["sources"],
        "pieces": lambda text: pieces(text, findings, keys),
    }


def _check_requirement(requirement: dict[str, Any], findings: list[Row], stored: dict[str, Any]) -> dict[str, Any]:
    """Mark a requirement as unmet if the findings that were to meet it have no values."""
    causes = [requirement["unmet"]]
    for name in requirement["shown_in"]:
        rows = [row for row in findings if row["name"] == name]
        if rows and all(row["value"] is None for row in rows):
            causes.append(f"{name} has no value. {rows[0].get('reason', '')}")
    if requirement["shown_in"] == ["summary"] and not stored["prose"]:
        causes.append("No text was written.")
    return requirement | {"unmet": " ".join(causes).strip()}


def warnings_of(commentary: dict[str, Any]) -> list[str]:
    """Give lines for the terminal, so that no one who reads only the answer misses them."""
    lines = [f"Objection ({entry['by']}): {entry['text']}" for entry in commentary["objections"]]
    if requirements := commentary["requirements"]:
        unmet = [f"Unmet: {each['text']} {each['unmet']}" for each in requirements if each["unmet"]]
        lines += [f"Requirements met: {len(requirements) - len(unmet)} of {len(requirements)}.", *unmet]
    if commentary["model_written"]:
        lines.append(f"Rests on model-written code: {', '.join(commentary['model_written'])}.")
    return lines + [f"Left out: {text}" for text in commentary["left_out"]]


def pieces(text: str, findings: list[Row], sources: list[str]) -> list[tuple[str, str]]:
    """Cut a text into pieces, with references filled in. A number comes with the name and labels of its finding."""
    parts = []
    start = 0
    for match in REFERENCE.finditer(text):
        parts.append((text[start : match.start()], ""))
        start = match.end()
        place, field, source = match.groups()
        # A reference to nothing is dropped.
        if source in sources:
            parts.append((f"[{sources.index(source) + 1}]", ""))
        elif place and 0 < int(place) <= len(findings):
            row = findings[int(place) - 1]
            name = " ".join(map(str, [row["name"], *row["labels"].values()]))
            parts.append((_quoted(row, field or "value"), name))
    parts.append((text[start:], ""))
    return parts


def plain(text: str, findings: list[Row], sources: list[str]) -> str:
    """Fill in a text's references."""
    return "".join(part for part, _ in pieces(text, findings, sources))


def _quoted(row: Row, field: str) -> str:
    if row.get(field) is None:
        return "no value"
    if field == "n":
        return str(row["n"])
    if field == "p":
        return f"{row['p']:.2g}"
    return with_units(row[field], row["units"])


def _are_same(old: list[Row], new: list[Row]) -> bool:
    """Tell whether findings are equal but for the rounding by which machines differ."""
    if len(old) != len(new):
        return False
    for before, now in zip(old, new, strict=True):
        for key in {*before, *now} - {"warnings"}:
            if not _is_close(before.get(key), now.get(key)):
                return False
    return True


def _is_close(one: Any, other: Any) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-30)
    return bool(one == other)


def _compare_scores(experts: list[dict[str, Any]]) -> dict[str, Any]:
    """Give the experts' mean score, and the pairs whose scores are far apart or of opposite signs."""
    disagreeing = []
    for high, low in permutations(experts, 2):
        if high["score"] - low["score"] >= DISAGREEMENT or high["score"] > 0 > low["score"]:
            disagreeing.append((high, low))
    return {"mean": sum(expert["score"] for expert in experts) / len(experts), "disagreeing": disagreeing}
