"""Which files of a bundle need reading. Nothing of the bundle is executed, and none of its checksums is believed."""

import difflib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ... import __version__
from ...catalog import Catalog
from ...config.settings import Settings
from ...config.yamlfile import read_text
from ...plan import CheckedPlan, check_plan
from ...plan.sources.source import Source
from ...runtime.core.errors import Declined, listing
from ...runtime.core.files import checksum
from ...runtime.core.notes import Note
from ..emit.manifest import sources_in
from ..emit.variants import stated_variants
from ..emit.workflow import emit
from ..folder import data_roots, every_source, own_rules, read_ledger, read_manifest, workflow_paths
from ..origin import Origin
from ..staleness import plan_was_edited

MAX_DIFF_LINES = 40
# For each release, the checksums of the files that it copies into bundles as they are.
RELEASES = {file.stem: file for file in Path(__file__).with_name("releases").glob("*.sha256")}
OWN_RULES = "the author's own rules, which run with the workflow"
PLAN_EDITED = (
    "plan.yaml was edited after it was compiled, so files differ and any results are out of date. "
    "`earthmake run` compiles it again."
)


@dataclass
class Review:
    question: str
    assumptions: list[str]
    steps: list[str]
    exact: list[str] = field(default_factory=list)
    to_read: dict[str, str] = field(default_factory=dict)  # a path, and why
    diffs: dict[str, list[str]] = field(default_factory=dict)
    unchecked: list[str] = field(default_factory=list)
    compiler: str = __version__  # the version whose files the exact ones are


def review(bundle: Path, settings: Settings | None = None) -> Review:
    """Compile the bundle's plan again in memory, and compare each file with the result."""
    manifest = read_manifest(bundle)
    version = str(manifest.get("earthmake"))
    if version != __version__ and version in RELEASES:
        return _review_released(bundle, manifest, version)
    try:
        checked, unchecked = _recompiled(bundle, manifest, settings)
        expected = emit(checked, Origin.of(manifest))
    except Declined as cause:
        result = _summary(manifest)
        result.unchecked = [f"All of it: this Earthmake ({__version__}) cannot compile the plan.\n{cause}"]
        result.to_read = dict.fromkeys(workflow_paths(bundle), "could not be checked")
        return result

    compiled = json.loads(expected["manifest.json"])
    result = _summary(compiled)
    result.unchecked = list(unchecked)
    reasons = _Reasons(sources_known=not unchecked)
    if version != __version__:
        reasons.different = "differs"
        reasons.absent = "absent; its version may not have had it"
        result.unchecked.append(
            f"The bundle is from Earthmake {version}, and this is {__version__}. "
            "Where a file differs, an edit cannot be told from a change between versions. Review it with that version."
        )
    if plan_was_edited(bundle):
        reasons.different = "differs"
        result.unchecked.append(PLAN_EDITED)
    # The compiler only copies these, so they need reading even where they are as expected.
    authored = dict.fromkeys(checked.shapes, "the author's region")
    authored |= dict.fromkeys(checked.style_sheets, "the author's style sheet")
    authored |= _script_files(compiled)
    _compare(bundle, expected, authored, reasons, result)
    result.to_read |= {path: OWN_RULES for path in own_rules(bundle) if path not in expected}
    return result


@dataclass
class _Reasons:
    """What to say of a file that is not as the compiler would write it."""

    sources_known: bool
    different: str = "edited by hand"
    absent: str = "missing"

    def unexpected(self, path: str) -> str:
        """Explain a file that compiling did not give. Without the data, those of a source cannot be written again."""
        if self.sources_known or path.startswith(("scripts/packages/", "rules/", "envs/", "profiles/")):
            return "not from the compiler"
        return "could not be checked"


def _compare(
    bundle: Path, expected: dict[str, bytes], authored: dict[str, str], reasons: _Reasons, result: Review
) -> None:
    """Enter each file in the review, as exact or with the reason to read it."""
    present = set(workflow_paths(bundle))
    for path in sorted({*present, *expected} - {"plan.yaml"}):
        if path not in present:
            result.to_read[path] = reasons.absent
        elif path not in expected:
            result.to_read[path] = reasons.unexpected(path)
        elif (content := (bundle / path).read_bytes()) != expected[path]:
            result.to_read[path] = reasons.different
            result.diffs[path] = _diff(expected[path], content)
        elif path in authored:
            result.to_read[path] = authored[path]
        else:
            result.exact.append(path)


def _review_released(bundle: Path, manifest: dict[str, Any], version: str) -> Review:
    """Review a bundle of an earlier release. Its copied files are known, but what it wrote for the plan is not.

    The bundle's own checksums only choose the words here. They never spare a file from being read.
    """
    lines = RELEASES[version].read_text("utf-8").splitlines()
    released = {path: sha for sha, path in map(str.split, lines)}
    stated = read_ledger(bundle)
    present = set(workflow_paths(bundle))
    authored = _script_files(manifest)
    result = _summary(manifest)
    result.compiler = version
    for path in sorted({*present, *stated} - {"plan.yaml"}):
        found = checksum(bundle / path) if path in present else None
        if found is None:
            result.to_read[path] = "missing"
        elif found == released.get(path):
            result.exact.append(path)
        elif path in authored:
            result.to_read[path] = authored[path]
        elif path in released or found != stated.get(path, found):
            result.to_read[path] = "edited by hand"
        elif path in stated and not path.startswith(("scripts/runtime/", "rules/")):
            result.to_read[path] = f"written for this plan by Earthmake {version}"
        else:
            result.to_read[path] = "not from the compiler"
    result.unchecked = [
        f"Whether the files written for this plan follow from it, and the steps above. Only Earthmake {version} can "
        f"tell, and this is {__version__}. `earthmake verify --upgrade` shows whether this one gives the same numbers."
    ]
    if plan_was_edited(bundle):
        result.unchecked.append(PLAN_EDITED)
    return result


def _recompiled(bundle: Path, manifest: dict[str, Any], settings: Settings | None) -> tuple[CheckedPlan, list[str]]:
    """Check the plan against the data, if they give the bundle's own inputs, and else against its manifest."""
    text = read_text(bundle / "plan.yaml")
    stated = sources_in(manifest)
    try:
        if any("rules/fetch.smk" in source.modules for source in stated.values()):
            raise Declined("The plan downloads data, and a review asks no service.")
        checked = check_plan(text, Catalog.scan(data_roots(bundle), settings=settings), bundle)
        if _input_files(stated) != _input_files(checked.sources):
            raise Declined("The data here now give other input files for this plan.")
        checked.stated_variants = stated_variants(manifest)
        return checked, []
    except Declined as cause:
        why = str(cause).splitlines()[0]
    return checked_as_stated(bundle), [
        f"Whether manifest.json lists the right files for {listing(stated)}, and reads them rightly. {why}"
    ]


def _input_files(sources: Mapping[str, Source]) -> list[Any]:
    files = []
    for source in sources.values():
        files += [item.files for item in source.items]
    return files


def checked_as_stated(bundle: Path) -> CheckedPlan:
    """Check the bundle's plan against what its manifest says of the data."""
    manifest = read_manifest(bundle)
    checked = check_plan(read_text(bundle / "plan.yaml"), Catalog({}), bundle, known=sources_in(manifest))
    checked.stated_variants = stated_variants(manifest)
    checked.stated_sources = sources_in({"sources": every_source(manifest)})
    checked.notes = [Note(*note) for note in manifest["notes"]]
    return checked


def _summary(manifest: dict[str, Any]) -> Review:
    steps = []
    for step in manifest.get("steps", ()):
        calls = ", ".join(call["text"] for call in step["calls"])
        steps.append(f"{step['name']}, from {step['source']}: {calls}")
    return Review(manifest.get("question", ""), manifest.get("assumptions", []), steps)


def _script_files(manifest: dict[str, Any]) -> dict[str, str]:
    """List the files of script steps and their tests, with who wrote each."""
    authors: dict[str, str] = {}
    for step in manifest["script_steps"].values():
        author = "the author's own code"
        if step["written_by"]:
            author = f"written by a model, {step['written_by']}"
        for path in filter(None, (step["file"], step["test"])):
            authors[path] = author
    return authors


def _diff(expected: bytes, found: bytes) -> list[str]:
    before = expected.decode(errors="replace").splitlines()
    after = found.decode(errors="replace").splitlines()
    lines = list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]  # the first two lines name the files
    if len(lines) > MAX_DIFF_LINES:
        return [*lines[:MAX_DIFF_LINES], f"... and {len(lines) - MAX_DIFF_LINES} more lines"]
    return lines
