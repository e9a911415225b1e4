"""What script steps add to a bundle: their environments, their tests, and their entries in the manifest."""

from typing import Any

import networkx as nx

from ...config.packages import core_packages
from ...plan import CheckedPlan
from ...plan.graph import Node, in_order
from ...plan.scripts import script_file, test_file
from .scripts import IMPORT_JOB, literal


def script_nodes(checked: CheckedPlan) -> list[Node]:
    return [node for node in in_order(checked.graph) if node.script]


def script_files(checked: CheckedPlan) -> dict[str, str]:
    """Write the environments and tests of the plan's script steps, by their path in the bundle."""
    files = {}
    for node in script_nodes(checked):
        assert node.script
        draws = node.form == "figure"
        # Panels share the largest of their environments, which the script that needs it writes.
        is_own = not draws or node.env == node.script.environment(draws)
        if is_own and node.env not in ("core", "geo"):
            files[f"envs/{node.env}.yaml"] = _environment("geo" if draws else "core", node.script.packages)
        if node.script.test:
            given = [script_file(node), node.script.function, test_file(node), node.script.limits.model_dump()]
            arguments = "".join(f"    {entry},\n" for entry in [*map(literal, given), "snakemake.output.passed"])
            files[test_file(node)] = node.script.test
            files[f"scripts/test_{node.name}.py"] = (
                f"{IMPORT_JOB}\nfrom earthmake.runtime.job.user_code import run_test\n\n"
                f"Job(snakemake)\nrun_test(\n{arguments})\n"
            )
    return files


def describe_scripts(checked: CheckedPlan) -> dict[str, dict[str, Any]]:
    """Describe each script step, with the findings and figures that rest on it."""
    shown = [*checked.plan.findings, *checked.plan.figures]
    described = {}
    for node in script_nodes(checked):
        assert node.script
        described[node.name] = {
            **node.script.model_dump(include={"function", "task", "formula", "source", "written_by", "packages"}),
            "step": node.step,
            "file": script_file(node),
            "test": test_file(node) if node.script.test else None,
            "env": node.env,
            "under": [name for name in shown if nx.has_path(checked.graph, node.name, name)],
        }
    return described


def _environment(base: str, packages: list[str]) -> str:
    pins = {pin.partition("=")[0]: pin for pin in [*core_packages(base), *sorted(packages)]}
    listed = "".join(f"  - {pin}\n" for pin in pins.values())
    head = f"# For script steps: the {base} environment, the sandbox, and the packages that the step declares."
    return f"{head}\nchannels:\n  - conda-forge\ndependencies:\n{listed}"
