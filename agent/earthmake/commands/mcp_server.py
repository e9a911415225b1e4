"""Earthmake as tools for a user's own assistant, over the Model Context Protocol."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from .. import __version__
from .. import plan as plans
from ..bundle import read_manifest
from ..bundle.audit.record import read_json
from ..catalog import Catalog
from ..catalog.summary import summarise_all
from ..config.settings import Settings
from ..plan.graph import in_order
from ..plan.reference import describe_operations
from ..recipes.planner import example_plans
from ..runner.processes import not_running
from ..runner.status import status
from ..runtime.core.errors import Declined, Failed
from .compile import open_catalog, write
from .robustness import robustness

RUN_LOG = "logs/run.log"


def build_server(default_data: Sequence[Path], settings: Settings) -> MCPServer:
    """Make the server. An assistant reads each tool's name and docstring."""
    server = MCPServer("earthmake", version=__version__)
    started: dict[Path, subprocess.Popen[bytes]] = {}

    def tool(function: Callable[..., Any]) -> Any:
        @wraps(function)
        def explained(**arguments: Any) -> Any:
            try:
                return function(**arguments)
            except (Declined, Failed) as cause:
                raise ToolError(str(cause)) from None

        return server.tool()(explained)

    def catalog_of(data: list[str] | None) -> Catalog:
        return open_catalog(settings, [Path(path) for path in data or default_data])

    def checked(plan: str, data: list[str] | None) -> plans.CheckedPlan:
        result = plans.check_plan(plan, catalog_of(data))
        if any(node.script and not node.is_model_written for node in in_order(result.graph)):
            raise Declined("A script step from an assistant needs `written_by`, so that it runs in the sandbox.")
        return result

    @tool
    def list_data(data: list[str] | None = None) -> list[dict[str, Any]]:
        """The datasets, experiments, variables and periods in these folders or files."""
        return summarise_all(catalog_of(data))

    @tool
    def list_operations() -> list[dict[str, Any]]:
        """The operations that a plan's steps can use, with their parameters."""
        return describe_operations()

    @tool
    def plan_format() -> dict[str, Any]:
        """The JSON Schema of a plan, which is written in YAML, and an example."""
        (example,) = example_plans("projected change under each scenario", 1, Catalog({}))
        return {"schema": plans.json_schema(), "example": example}

    @tool
    def check_plan(plan: str, data: list[str] | None = None) -> str:
        """Check a plan's YAML against the data. An error lists every problem with its line."""
        return "\n".join(["The plan is sound.", *(note.text for note in checked(plan, data).notes)])

    @tool
    def compile_plan(plan: str, out: str, data: list[str] | None = None) -> str:
        """Check a plan's YAML and write its bundle to the folder `out`. Returns the folder."""
        write(checked(plan, data), Path(out))
        return str(Path(out).resolve())

    @tool
    def start_run(bundle: str, profile: str | None = None) -> str:
        """Start or resume a bundle in the background. Only the user can agree to downloads and other costs."""
        folder = Path(bundle).resolve()
        read_manifest(folder)
        not_running(folder)
        (folder / RUN_LOG).parent.mkdir(exist_ok=True)
        command = [sys.executable, "-P", "-m", "earthmake", "run", str(folder)]
        if profile:
            command.append(f"--profile={profile}")
        with (folder / RUN_LOG).open("w") as log:
            started[folder] = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        return "Started. Ask run_status how it goes."

    @tool
    def run_status(bundle: str) -> dict[str, Any]:
        """Whether a run that was started here is still going, its progress, and the end of its output."""
        folder = Path(bundle).resolve()
        running = folder in started and started[folder].poll() is None
        output = ""
        if (folder / RUN_LOG).exists():
            output = (folder / RUN_LOG).read_text("utf-8", "replace")[-3000:]
        return {
            "running": running,
            "status": "Running." if running else "\n".join(status(folder, settings)),
            "output": output,
        }

    @tool
    def read_findings(bundle: str) -> list[dict[str, Any]]:
        """A finished bundle's numbers, each with its units and labels."""
        return list(read_json(Path(bundle, "results", "findings.json")))

    @tool
    def add_robustness(bundle: str) -> list[dict[str, Any]]:
        """Give a bundle variants of its plan under other defensible choices, and list them. start_run computes them."""
        robustness(Path(bundle), settings, plan_only=True)
        return list(read_manifest(Path(bundle))["robustness"]["variants"])

    @tool
    def read_robustness(bundle: str) -> list[dict[str, Any]]:
        """Each number of a finished bundle's answer, with its variants and whether its sign and significance hold."""
        return list(read_json(Path(bundle, "results", "robustness.json")))

    return server
