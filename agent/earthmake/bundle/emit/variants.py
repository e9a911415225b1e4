"""The jobs that compute a plan's variants. There is one for each change of environment, however many variants."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from ...plan.graph import Node
from ...plan.robustness.variants import Variant, Variants
from ...runtime.core import units
from .jobs import Job, is_bulky
from .manifest import describe_source
from .resources import rough_request, within_limit
from .scripts import calling_script, literal, variants_script

_VARIANTS = TypeAdapter(list[Variant])


@dataclass
class Stage:
    name: str
    env: str = "core"
    nodes: list[Node] = field(default_factory=list)

    @property
    def job(self) -> Job:
        return Job(self.nodes, self.env)

    def can_run(self, node: Node) -> bool:
        return node.env == self.env or "core" in (node.env, self.env)

    def job_with(self, originals: dict[str, Node]) -> Job:
        """Give the job with each script as the plan's own node, which names its file."""
        return Job([originals.get(node.name, node) for node in self.nodes], self.env)


def plan_stages(variants: Variants, jobs: list[Job]) -> list[Stage]:
    """Put each call that the plan's own jobs have not stored into the first stage that has its inputs and packages."""
    stages: list[Stage] = []
    place: dict[str, int] = {}
    for node in _to_compute(variants, jobs):
        number = max((place[name] for name in node.inputs if name in place), default=0)
        while number < len(stages) and not stages[number].can_run(node):
            number += 1
        if number == len(stages):
            stages.append(Stage(f"vary_choices_{number + 1}"))
        if node.env != "core":  # every environment holds what `core` does
            stages[number].env = node.env
        stages[number].nodes.append(node)
        place[node.name] = number
    return stages


def _to_compute(variants: Variants, jobs: list[Job]) -> Iterator[Node]:
    stored = {name for job in jobs for name in job.outputs}
    needed = {name for variant in variants.listed for name in variant.findings.values()}
    for node in reversed(variants.nodes.values()):
        if node.name in needed and node.name not in stored:
            needed.update(node.inputs)
    return (node for node in variants.nodes.values() if node.name in needed - stored)


def describe_variants(variants: Variants, stages: list[Stage], jobs: list[Job]) -> dict[str, Any]:
    """Write the manifest's section on robustness, from which rules/robustness.smk makes its rules."""
    checked = variants.checked
    used = {name for variant in variants.listed for name in variant.sources.values()} - checked.sources.keys()
    findings = {}
    for name in variants.findings:
        kinds = [item.data for item in checked.node(name).kinds or ()]
        # The sign of a temperature is a matter of its scale.
        is_temperature = any(kind.units and units.is_temperature(kind.units) and not kind.difference for kind in kinds)
        findings[name] = {"has_sign": not is_temperature}
    return {
        "findings": findings,
        "variants": _VARIANTS.dump_python(variants.listed, mode="json", exclude_defaults=True),
        "sources": {name: describe_source(variants.sources[name], name) for name in sorted(used)},
        "rules": {stage.name: _rule(stage, variants, jobs) for stage in stages},
    }


def stated_variants(manifest: dict[str, Any]) -> list[Variant] | None:
    """Read the variants that a manifest lists, with which its plan can be compiled again as it was."""
    section = manifest.get("robustness")
    return _VARIANTS.validate_python(section["variants"]) if section else None


def _rule(stage: Stage, variants: Variants, jobs: list[Job]) -> dict[str, Any]:
    inputs = {name for node in stage.nodes for name in node.inputs} | set(variants.findings)
    reads = {}
    for job in jobs:
        for name in sorted(inputs.intersection(job.outputs)):
            reads[name] = job.files(name)
    size = _raw_bytes(stage, variants)
    needed = rough_request(size, is_script=bool(stage.nodes[0].script))
    return {
        "env": stage.env,
        "sources": stage.job.sources,
        "reads": reads,
        "bytes": size,
        **within_limit(variants.checked, needed)._asdict(),
    }


def _raw_bytes(stage: Stage, variants: Variants) -> int:
    """Add up the raw data that a stage goes through: each source, once for each different reduction of it."""
    behind: dict[str, int] = {}
    total = 0
    for node in stage.nodes:
        size = sum(behind.get(name, 0) for name in node.inputs)
        if node.form == "source":
            size = sum(item.size for item in variants.sources[node.name].items)
        if is_bulky(node):
            behind[node.name] = size
        else:
            total += size
    return total


def variant_scripts(variants: Variants, stages: list[Stage]) -> dict[str, str]:
    """Write the script of each stage, and that of the summary."""
    scripts = {"write_robustness": calling_script("report.robustness", "write_robustness")}
    reported = {name for variant in variants.listed for name in variant.findings.values()}
    for number, stage in enumerate(stages):
        later = {name for other in stages[number + 1 :] for node in other.nodes for name in node.inputs}
        keywords = []
        for keyword, wanted in (("report", reported), ("write", later)):
            names = [node.name for node in stage.nodes if node.name in wanted]
            if names:
                keywords.append(f"{keyword}={literal(names)}")
        scripts[stage.name] = variants_script(stage.job, variants.originals, keywords)
    return scripts
