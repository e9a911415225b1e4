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
        read_manifest(bundle)
    return {
        "Plan": _plans(one, other),
        "Inputs": [text for _, text in compare_inputs(_inputs(one), _inputs(other))],
        "Code": _code(one, other),
        "Environments": _environments(one, other),
        "Findings": _findings(one, other),
    }


def _plans(one: Path, other: Path) -> list[str]:
    before, after = (yamlfile.read_text(bundle / "plan.yaml").splitlines() for bundle in (one, other))
    return list(difflib.unified_diff(before, after, n=1, lineterm=""))[2:]


def _code(one: Path, other: Path) -> list[str]:
    before, after = describe_code(one), describe_code(other)
    paths = sorted(path for path in {*before, *after} - {"plan.yaml"} if before.get(path) != after.get(path))
    return [f"{listing(paths, 30)} differ"] if paths else []


def _environments(one: Path, other: Path) -> list[str]:
    """Compare the packages that were installed, or those that are declared unless both bundles have a record."""
    first, second = read_record(one), read_record(other)
    if first and second:
        before, after = first["packages"], second["packages"]
    else:
        before, after = _declared(one), _declared(other)
    lines = [f"{env}: in only one" for env in sorted(before.keys() ^ after.keys())]
    return lines + [f"{env}: {listing(changed, 30)}" for env, changed in compare_packages(before, after).items()]


def _findings(one: Path, other: Path) -> list[str]:
    paths = {bundle: bundle / "results" / "findings.json" for bundle in (one, other)}
    if unrun := [f"{bundle} has not been run" for bundle, path in paths.items() if not path.is_file()]:
        return unrun
    return [str(moved) for moved in compare_findings(read_json(paths[one]), read_json(paths[other]), Tolerances())]


def _inputs(bundle: Path) -> list[dict[str, Any]]:
    """Describe the files as they were when the results were recorded, if those are the present results."""
    record = read_record(bundle)
    return list(record["inputs"]) if record and is_current(bundle) else describe_inputs(bundle, data_roots(bundle))


def _declared(bundle: Path) -> dict[str, list[str]]:
    listed = {path.stem: yamlfile.load(path).get("dependencies", []) for path in (bundle / "envs").glob("*.yaml")}
    return {env: [pin for pin in pins if isinstance(pin, str) and "=" in pin] for env, pins in listed.items()}
