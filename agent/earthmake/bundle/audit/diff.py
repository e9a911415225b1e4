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
    """For each part, what differs from the first bundle to the second."""
    both = (one, other)
    for bundle in both:
        read_manifest(bundle)
    plans = [yamlfile.read_text(bundle / "plan.yaml").splitlines() for bundle in both]
    code = [describe_code(bundle) for bundle in both]
    paths = sorted(path for path in {*code[0], *code[1]} - {"plan.yaml"} if code[0].get(path) != code[1].get(path))
    records = [record for bundle in both if (record := read_record(bundle))]
    before, after = (record["packages"] for record in records) if len(records) == 2 else map(_declared, both)
    packages = compare_packages(before, after)
    environments = [f"{env}: in only one" for env in sorted(before.keys() ^ after.keys())]
    findings = [bundle / "results" / "findings.json" for bundle in both]
    unrun = [f"{path.parents[1]} has not been run" for path in findings if not path.is_file()]
    return {
        "Plan": list(difflib.unified_diff(plans[0], plans[1], n=1, lineterm=""))[2:],
        "Inputs": [text for _, text in compare_inputs(*map(_inputs, both))],
        "Code": [f"{listing(paths, 30)} differ"] if paths else [],
        "Environments": environments + [f"{env}: {listing(changed, 30)}" for env, changed in packages.items()],
        "Findings": unrun
        or list(map(str, compare_findings(read_json(findings[0]), read_json(findings[1]), Tolerances()))),
    }


def _inputs(bundle: Path) -> list[dict[str, Any]]:
    """The files as they were when the results were recorded, if those are the present results."""
    record = read_record(bundle)
    return list(record["inputs"]) if record and is_current(bundle) else describe_inputs(bundle, data_roots(bundle))


def _declared(bundle: Path) -> dict[str, list[str]]:
    listed = {path.stem: yamlfile.load(path).get("dependencies", []) for path in (bundle / "envs").glob("*.yaml")}
    return {env: [pin for pin in pins if isinstance(pin, str) and "=" in pin] for env, pins in listed.items()}
