"""A hypothesis or an inquiry in a bundle: its entry in the manifest, and the records that fix it before its test."""

import json
from pathlib import Path
from typing import Any

from ...config import yamlfile
from ...plan import CheckedPlan
from ...plan.discoveries import SUFFIX, gives_own_statistics, twin_name
from ...plan.graph import with_inputs
from ...runtime.core.files import digest, write_text
from ...runtime.report.discoveries import FIXED
from ...runtime.report.verdict import LOOKS, REGISTERED


def describe_hypothesis(checked: CheckedPlan) -> dict[str, Any] | None:
    if (hypothesis := checked.plan.hypothesis) is None:
        return None
    links = {}
    for name, link in hypothesis.links.items():
        stated = [link.model_dump(exclude={"statement"}), hypothesis.confidence, _method(checked, link.quantity)]
        if hypothesis.looks > 1:
            stated.append(hypothesis.looks)
        links[name] = link.model_dump() | {"fingerprint": _fingerprint(stated)}
    runs = []
    for quantity in sorted({link.quantity for link in hypothesis.links.values()}):
        runs += _runs_behind(checked, quantity)
    sample = _fingerprint(sorted(set(runs)))
    return hypothesis.model_dump() | {"links": links, "sample": sample, "plan": yamlfile.parse(checked.text).data}


def describe_inquiry(checked: CheckedPlan) -> dict[str, Any] | None:
    """Give what the report tells of an inquiry."""
    if (inquiry := checked.plan.inquiry) is None:
        return None
    set_aside = inquiry.set_aside.words if inquiry.set_aside else ""
    return inquiry.model_dump(include={"rounds", "ended"}) | {"set_aside": set_aside}


def describe_tests(checked: CheckedPlan) -> dict[str, Any] | None:
    """Give what the job needs that tests the discoveries."""
    inquiry = checked.plan.inquiry
    if not (inquiry and inquiry.set_aside and inquiry.discoveries):
        return None
    discoveries = {}
    for name, discovery in inquiry.discoveries.items():
        steps, stated = [], [discovery.labels, inquiry.confidence]
        for step in discovery.steps:
            own_statistics = gives_own_statistics(checked.node(step))
            steps.append({"name": step, "twin": twin_name(step), "own_statistics": own_statistics})
            stated += [_method(checked, step), _entries_behind(checked, step), _runs_behind(checked, twin_name(step))]
        discoveries[name] = discovery.model_dump() | {"steps": steps, "fingerprint": _fingerprint(stated)}
    split = inquiry.set_aside
    return {"set_aside": split.words, "key": split.key, "confidence": inquiry.confidence, "discoveries": discoveries}


def has_results(bundle: Path) -> bool:
    return any((bundle / "work").rglob("*.nc"))


def register(checked: CheckedPlan, bundle: Path) -> None:
    """Fix the predictions and the discoveries, unless the bundle has begun to make the numbers that test them."""
    is_new = not has_results(bundle)
    if hypothesis := describe_hypothesis(checked):
        _register_hypothesis(hypothesis, bundle, is_new)
    if checked.plan.inquiry or (bundle / FIXED).exists():
        _register_discoveries(checked, bundle, is_new)


def _register_hypothesis(hypothesis: dict[str, Any], bundle: Path, is_new: bool) -> None:
    """Keep the predictions, and count each different set of runs on which they are judged."""
    samples = []
    if is_new:
        links = {name: link["fingerprint"] for name, link in hypothesis["links"].items()}
        write_text(bundle / REGISTERED, json.dumps(links, indent=1))
    elif (bundle / LOOKS).exists():
        samples = json.loads((bundle / LOOKS).read_text("utf-8"))
    if hypothesis["sample"] not in samples:
        write_text(bundle / LOOKS, json.dumps([*samples, hypothesis["sample"]]))


def _register_discoveries(checked: CheckedPlan, bundle: Path, is_new: bool) -> None:
    """Keep the discoveries as long as nothing that is set aside has been read. From then on the record is closed."""
    inquiry, path = checked.plan.inquiry, bundle / FIXED
    split = inquiry.set_aside.model_dump(exclude_defaults=True) if inquiry and inquiry.set_aside else None
    record: dict[str, Any] = {"set_aside": split if is_new else None, "discoveries": {}}
    if path.exists():
        record = json.loads(path.read_text("utf-8"))
    was_tested = any(bundle.glob(f"work/*{SUFFIX}*")) or any(bundle.glob(f"logs/*{SUFFIX}*"))
    if was_tested or (not is_new and record["set_aside"] != split):
        record["closed"] = True
    if "closed" not in record:
        tests = describe_tests(checked) or {"discoveries": {}}
        record["set_aside"] = split
        record["discoveries"] = {name: each["fingerprint"] for name, each in tests["discoveries"].items()}
    write_text(path, json.dumps(record, indent=1))


def _behind(checked: CheckedPlan, step: str) -> list[str]:
    return sorted(with_inputs(checked.graph, [step]))


def _method(checked: CheckedPlan, step: str) -> list[Any]:
    """List how a step is computed, from whichever runs."""
    method = []
    for node in map(checked.node, _behind(checked, step)):
        parameters = node.parameters | node.swept
        method.append((node.operation, node.inputs, parameters, node.where, node.match, node.over, node.script))
    return method


def _entries_behind(checked: CheckedPlan, step: str) -> list[Any]:
    return [checked.plan.data[name] for name in _behind(checked, step) if name in checked.plan.data]


def _runs_behind(checked: CheckedPlan, step: str) -> list[str]:
    """Name the models and members that a step reads, whatever their experiments."""
    runs = set()
    for name in _behind(checked, step):
        for item in checked.sources[name].items if name in checked.sources else ():
            runs.add(f"{item.keys.get('dataset')} {item.keys.get('member')}")
    return sorted(runs)


def _fingerprint(stated: Any) -> str:
    return digest(json.dumps(stated, sort_keys=True, default=str))[:16]
