"""What the agents leave in a bundle's history/: their calls, and their words with what those were written for."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..bundle import read_manifest
from ..config.secrets import redacted
from ..runtime.core.files import write_text
from ..runtime.report.commentary import FILE, REFERENCE
from .brief import Objection
from .checks import BY as PLAIN_CHECK
from .literature import Sources
from .model import Model
from .requirements import Requirement
from .results import Results

# Version 0.1.0 stored no field `lasting`. This is how those of its notes begin.
_LASTING_IN_0_1_0 = ("The read-back", "The review", "The mending", "From the paper", "Page ", "Only the first")


def record_transcript(bundle: Path, model: Model) -> None:
    """Add the calls that are not in the bundle's transcript yet."""
    path = bundle / "history" / "transcript.json"
    calls = _read(path) or []
    calls += [call for call in model.transcript if call not in calls]
    write_text(path, redacted(json.dumps(calls, indent=1)))


def record_commentary(
    bundle: Path,
    sources: Sources,
    misread: Sequence[Objection],
    objections: Sequence[Objection] = (),
    results: Results | None = None,
    written: dict[str, Any] | None = None,
    requirements: Sequence[Requirement] = (),
) -> None:
    """Store what the report shows of the models' work. Before the run there are no `results`."""
    shown = [{"by": objection.by, "text": objection.text} for objection in misread]
    for objection in objections:
        text = objection.text
        if results and objection.by != PLAIN_CHECK:  # a model's numbers may be invented
            text = results.grounds.masked(text)
        shown.append({"by": objection.by, "text": text})
    cited = dict.fromkeys(match[3] for match in REFERENCE.finditer(json.dumps([written, shown])))
    references = []
    for key in dict.fromkeys(["paper", *cited]):
        if record := sources.records.get(key):
            references.append({"key": record.key, "citation": record.citation, "origin": record.origin})
    commentary = {
        "plan_sha256": read_manifest(bundle)["plan_sha256"],
        "objections": shown,
        "requirements": [asdict(each) for each in requirements] or recorded_commentary(bundle).get("requirements", []),
        "left_out": sources.model.left_out,
        "lasting": sources.model.lasting,
        "spent": str(sources.model.spent),
        "prose": written.get("prose") if written else None,
        "impacts": written.get("impacts") if written else None,
        "sources": references,
        "findings": results.findings if results else None,
    }
    write_text(bundle / FILE, redacted(json.dumps(commentary, indent=1)) + "\n")


def recorded_commentary(bundle: Path) -> dict[str, Any]:
    """Read the stored commentary, if it is about the bundle's present plan."""
    stored = _read(bundle / FILE) or {}
    if stored.get("plan_sha256") != read_manifest(bundle)["plan_sha256"]:
        return {}
    if "lasting" not in stored:
        stored["lasting"] = [text for text in stored.get("left_out", ()) if text.startswith(_LASTING_IN_0_1_0)]
    return stored


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_text("utf-8"))
    except (OSError, ValueError):
        return None
