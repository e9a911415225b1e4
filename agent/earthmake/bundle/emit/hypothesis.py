"""A hypothesis in a bundle: its entry in the manifest, and the record that fixes it before the first run."""

import hashlib
import json
from pathlib import Path
from typing import Any

import networkx as nx

from ...config import yamlfile
from ...plan import CheckedPlan
from ...runtime.core.files import write_text
from ...runtime.report.verdict import REGISTERED


def describe_hypothesis(checked: CheckedPlan) -> dict[str, Any] | None:
    if (hypothesis := checked.plan.hypothesis) is None:
        return None
    links = {
        name: link.model_dump() | {"fingerprint": _fingerprint(checked, name)}
        for name, link in hypothesis.links.items()
    }
    return hypothesis.model_dump() | {"links": links, "plan": yamlfile.parse(checked.text).data}


def register(checked: CheckedPlan, bundle: Path) -> None:
    """Fix the predictions, unless the bundle has begun to make the numbers that they are about."""
    if checked.plan.hypothesis and not any((bundle / "work").rglob("*.nc")):
        links = {name: _fingerprint(checked, name) for name in checked.plan.hypothesis.links}
        write_text(bundle / REGISTERED, json.dumps(links, indent=1))


def _fingerprint(checked: CheckedPlan, name: str) -> str:
    """Take a checksum of a prediction and its quantity's method. Its wording and the members may change."""
    assert checked.plan.hypothesis
    link = checked.plan.hypothesis.links[name]
    nodes = map(checked.node, sorted({link.quantity, *nx.ancestors(checked.graph, link.quantity)}))
    method = [
        (node.operation, node.inputs, node.parameters | node.swept, node.where, node.match, node.over, node.script)
        for node in nodes
    ]
    stated = [link.model_dump(exclude={"statement"}), checked.plan.hypothesis.confidence, method]
    return hashlib.sha256(json.dumps(stated, sort_keys=True, default=str).encode()).hexdigest()[:16]
