"""Which files of a bundle need reading. Nothing of the bundle is executed, and none of its checksums is believed."""

import difflib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ... import __version__
from ...catalog import Catalog
from ...config.yamlfile import read_text
from ...plan import CheckedPlan, check_plan
from ...runtime.core.errors import Declined, listing
from ...runtime.core.notes import Note
from ..emit.manifest import sources_in
from ..emit.workflow import emit
from ..folder import data_roots, plan_was_edited, read_manifest, workflow_paths

MOST_DIFF_LINES = 40


@dataclass
class Review:
    question: str
    assumptions: list[str]
    steps: list[str]
    exact: list[str] = field(default_factory=list)
    to_read: dict[str, str] = field(default_factory=dict)  # a path, and why
    diffs: dict[str, list[str]] = field(default_factory=dict)
    unchecked: list[str] = field(default_factory=list)


def review(bundle: Path) -> Review:
    """Compile the bundle's plan again in memory, and compare each file with the result."""
    manifest, present = read_manifest(bundle), workflow_paths(bundle)
    try:
        checked, unchecked = _recompiled(bundle, manifest)
    except Declined as cause:
        result = _summary(manifest)
        result.unchecked = [f"All of it: this Earthmake ({__version__}) cannot compile the plan.\n{cause}"]
        result.to_read = dict.fromkeys(present, "could not be checked")
        return result
    expected = emit(checked)
    compiled = json.loads(expected["manifest.json"])
    result = _summary(compiled)
    result.unchecked = unchecked
    own = _own_code(checked, compiled)
    other_version = manifest.get("earthmake") != __version__
    if other_version:
        result.unchecked.append(
            f"The bundle is from Earthmake {manifest.get('earthmake')}, and this is {__version__}. "
            "Where a file differs, an edit cannot be told from a change between versions. Review it with that version."
        )
    if edited := plan_was_edited(bundle):
        result.unchecked.append(
            "plan.yaml was edited after it was compiled, so files differ and any results are out of date. "
            "`earthmake run` compiles it again."
        )
    for path in sorted({*present, *expected} - {"plan.yaml"}):
        if path not in present:
            result.to_read[path] = "absent; its version may not have had it" if other_version else "missing"
        elif path not in expected:
            result.to_read[path] = (
                "could not be checked" if unchecked and _is_sources(path) else "not from the compiler"
            )
        elif (content := (bundle / path).read_bytes()) != expected[path]:
            result.to_read[path] = "differs" if other_version or edited else "edited by hand"
            result.diffs[path] = _diff(expected[path], content)
        elif path in own:
            result.to_read[path] = own[path]
        else:
            result.exact.append(path)
    return result


def _recompiled(bundle: Path, manifest: dict[str, Any]) -> tuple[CheckedPlan, list[str]]:
    """Against the data, if they give the bundle's own inputs. Else against what its manifest says of them."""
    text, stated = read_text(bundle / "plan.yaml"), sources_in(manifest)
    try:
        if any("rules/fetch.smk" in source.modules for source in stated.values()):
            raise Declined("The plan downloads data, and a review asks no service.")
        checked = check_plan(text, Catalog.scan(data_roots(bundle)), bundle)
        files = [
            [item.files for source in found.values() for item in source.items] for found in (stated, checked.sources)
        ]
        if files[0] != files[1]:
            raise Declined("The data here now give other input files for this plan.")
        return checked, []
    except Declined as cause:
        why = str(cause).splitlines()[0]
    return checked_as_stated(bundle), [
        f"Whether manifest.json lists the right files for {listing(stated)}, and reads them rightly. {why}"
    ]


def checked_as_stated(bundle: Path) -> CheckedPlan:
    """The bundle's plan, checked against what its manifest says of the data."""
    manifest = read_manifest(bundle)
    checked = check_plan(read_text(bundle / "plan.yaml"), Catalog({}), bundle, known=sources_in(manifest))
    checked.notes = [Note(*note) for note in manifest["notes"]]
    return checked


def _is_sources(path: str) -> bool:
    return not path.startswith(("scripts/packages/", "rules/", "envs/", "profiles/"))


def _summary(manifest: dict[str, Any]) -> Review:
    steps = [
        f"{step['name']}, from {step['source']}: {', '.join(call['text'] for call in step['calls'])}"
        for step in manifest.get("steps", ())
    ]
    return Review(manifest.get("question", ""), manifest.get("assumptions", []), steps)


def _own_code(checked: CheckedPlan, manifest: dict[str, Any]) -> dict[str, str]:
    own = dict.fromkeys(checked.shapes, "the author's region")
    for step in manifest["script_steps"].values():
        why = f"written by a model, {step['written_by']}" if step["written_by"] else "the author's own code"
        own |= dict.fromkeys(filter(None, (step["file"], step["test"])), why)
    return own


def _diff(expected: bytes, found: bytes) -> list[str]:
    one, other = (content.decode(errors="replace").splitlines() for content in (expected, found))
    lines = list(difflib.unified_diff(one, other, n=0, lineterm=""))[2:]
    cut = [f"... and {len(lines) - MOST_DIFF_LINES} more lines"] if lines[MOST_DIFF_LINES:] else []
    return lines[:MOST_DIFF_LINES] + cut
