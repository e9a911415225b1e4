"""What models said about a bundle. It is kept in history/ with the plan and findings that it was written for."""

import json
import math
import re
from pathlib import Path
from typing import Any

from ..core.wording import number, pretty_units

FILE = "history/commentary.json"
# {f3} is the third finding, {f3.low} the lower end of its interval, and [@key] a retrieved source.
REFERENCE = re.compile(r"\{f(\d+)(?:\.(low|high|n|p))?\}|\[@([\w.:-]+)\]")
DISAGREEMENT = 0.5  # between the scores of two experts, on a scale from -1 to 1


def read_commentary(manifest: dict[str, Any], findings: list[dict[str, Any]], bundle: Path = Path()) -> dict[str, Any]:
    """Collect all that the report shows of models' work. What was said of another plan or other numbers is left out."""
    scripts, model_written = [], set()
    for step in manifest["script_steps"].values():
        scripts.append(step | {"code": (bundle / step["file"]).read_text("utf-8")})
        if step["written_by"]:
            model_written.update(step["under"])
    nothing: dict[str, Any] = {
        "objections": [],
        "requirements": [],
        "left_out": [],
        "spent": "",
        "prose": None,
        "impacts": None,
        "sources": [],
    }
    said = _still_true(bundle / FILE, manifest, findings)
    return {"scripts": scripts, "model_written": sorted(model_written), **nothing, **said}


def _still_true(path: Path, manifest: dict[str, Any], findings: list[dict[str, Any]]) -> dict[str, Any]:
    if not path.is_file():
        return {}
    try:
        stored = json.loads(path.read_text("utf-8"))
        same_plan = stored["plan_sha256"] == manifest["plan_sha256"]
    except (ValueError, KeyError, TypeError):
        return {"left_out": [f"What the models wrote is left out, as {FILE} cannot be read."]}
    if not same_plan:
        return {"left_out": ["The models' review and text are left out: they were written for another plan."]}
    of_plan = {name: stored[name] for name in ("objections", "left_out", "spent")}
    of_plan["requirements"] = [_ticked(each, findings, stored) for each in stored.get("requirements", ())]
    if stored["findings"] is None:
        return of_plan
    if not _same(stored["findings"], findings):
        moved = "The models' review and text are left out: the findings have moved since they were written."
        kept = [entry for entry in stored["objections"] if entry["by"] == "read-back"]
        return of_plan | {"objections": kept, "left_out": [*stored["left_out"], moved]}
    keys = [source["key"] for source in stored["sources"]]
    return of_plan | {
        "objections": [entry | {"text": plain(entry["text"], findings, keys)} for entry in stored["objections"]],
        "prose": stored["prose"],
        "impacts": stored["impacts"] and stored["impacts"] | _spread(stored["impacts"]["experts"]),
        "sources": stored["sources"],
        "pieces": lambda text: pieces(text, findings, keys),
    }


def _ticked(requirement: dict[str, Any], findings: list[dict[str, Any]], stored: dict[str, Any]) -> dict[str, Any]:
    """Hold a requirement that the plan meets to what the run gave: its findings must have values."""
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


def pieces(text: str, findings: list[dict[str, Any]], sources: list[str]) -> list[tuple[str, str]]:
    """Cut a text into pieces, with references filled in. A number comes with the name and labels of its finding."""
    parts, start = [], 0
    for match in REFERENCE.finditer(text):
        parts.append((text[start : match.start()], ""))
        start = match.end()
        if match[3]:
            parts.append((f"[{sources.index(match[3]) + 1}]" if match[3] in sources else "", ""))
        elif 0 < int(match[1]) <= len(findings):
            row = findings[int(match[1]) - 1]
            parts.append(
                (_quoted(row, match[2] or "value"), " ".join(map(str, [row["name"], *row["labels"].values()])))
            )
    return [*parts, (text[start:], "")]


def plain(text: str, findings: list[dict[str, Any]], sources: list[str]) -> str:
    return "".join(part for part, _ in pieces(text, findings, sources))


def _quoted(row: dict[str, Any], field: str) -> str:
    if row.get(field) is None:
        return "no value"
    if field in ("n", "p"):
        return f"{row[field]:.2g}" if field == "p" else str(row[field])
    return f"{number(row[field])} {pretty_units(row['units'])}".strip()


def _same(old: list[dict[str, Any]], new: list[dict[str, Any]]) -> bool:
    """Tell whether findings are equal but for the rounding by which machines differ."""

    def close(a: Any, b: Any) -> bool:
        return (
            math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-30) if isinstance(a, float) and isinstance(b, float) else a == b
        )

    if len(old) != len(new):
        return False
    for before, now in zip(old, new, strict=True):
        if not all(close(before.get(key), now.get(key)) for key in {*before, *now} - {"warnings"}):
            return False
    return True


def _spread(experts: list[dict[str, Any]]) -> dict[str, Any]:
    pairs = [(a, b) for a in experts for b in experts if a["score"] > b["score"]]
    return {
        "mean": sum(expert["score"] for expert in experts) / len(experts),
        "apart": [(a, b) for a, b in pairs if a["score"] - b["score"] >= DISAGREEMENT or a["score"] > 0 > b["score"]],
    }
