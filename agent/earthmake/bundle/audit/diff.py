"""Two bundles side by side."""

import difflib
from pathlib import Path
from typing import Any

from ...config import yamlfile
from ...runtime.core.errors import listing
from ..folder import data_roots, read_manifest
from .compare import Tolerances, compare_findings, compare_inputs, compare_packages
from .record import describe_code, describe_inputs, is_current, read_json, read_record


def diff(one: Path, other: Path) -> dict[str, list[str]]:
    """Say for each part what differs from the first bundle to the second."""
    for bundle in (one, other):
        read_manifest(bundle)  # it declines a folder that is no bundle
    return {
        "Plan": _plans(one, other),
        "Inputs": [text for _, text in compare_inputs(_inputs(one), _inputs(other))],
        "Code": _code(one, other),
        "Environments": _environments(one, other),
        "Findings": _findings(one, other),
    }


def _plans(one: Path, other: Path) -> list[str]:
    before = yamlfile.read_text(one / "plan.yaml").splitlines()
    after = yamlfile.read_text(other / "plan.yaml").splitlines()
    return list(difflib.unified_diff(before, after, n=1, lineterm=""))[2:]  # the first two lines name the files


def _code(one: Path, other: Path) -> list[str]:
    before, after = describe_code(one), describe_code(other)
    paths = sorted({*before, *after} - {"plan.yaml"})
    differing = [path for path in paths if before.get(path) != after.get(path)]
    if not differing:
        return []
    return [f"{listing(differing, 30)} differ"]


def _environments(one: Path, other: Path) -> list[str]:
    """Compare the packages that were installed, or those that are declared unless both bundles have a record."""
    first, second = read_record(one), read_record(other)
    if first and second:
        before, after = first["packages"], second["packages"]
    else:
        before, after = _declared(one), _declared(other)
    lines = [f"{env}: in only one" for env in sorted(before.keys() ^ after.keys())]
    for env, changed in compare_packages(before, after).items():
        lines.append(f"{env}: {listing(changed, 30)}")
    return lines


def _findings(one: Path, other: Path) -> list[str]:
    file = "results/findings.json"
    unfinished = [bundle for bundle in dict.fromkeys([one, other]) if not (bundle / file).is_file()]
    if unfinished:
        return [f"{bundle} has not been run" for bundle in unfinished]
    return list(map(str, compare_findings(read_json(one / file), read_json(other / file), Tolerances())))


def _inputs(bundle: Path) -> list[dict[str, Any]]:
    """Describe the files as they were when the results were recorded, if those are the present results."""
    record = read_record(bundle)
    if record and is_current(bundle):
        return list(record["inputs"])
    return describe_inputs(bundle, data_roots(bundle))


def _declared(bundle: Path) -> dict[str, list[str]]:
    """List the pinned packages of each environment's file."""
    declared = {}
    for path in (bundle / "envs").glob("*.yaml"):
        entries = yamlfile.load(path).get("dependencies", [])  # pip's packages are a mapping among them
        declared[path.stem] = [entry for entry in entries if isinstance(entry, str) and "=" in entry]
    return declared
