"""The data services' clients, for a command that has no bundle yet. They live in the environment of fetch jobs."""

import json
import subprocess
from pathlib import Path
from typing import Any

from .. import packs
from ..config.folders import home
from ..runtime.core.errors import Declined, Failed
from ..runtime.core.files import write_text
from . import conda
from .run import build_environments

SNAKEFILE = 'rule clients:\n    conda: "envs/fetch.yaml"\n    shell: "true"\n'
# Earthmake's folder comes last, since it may hold libraries that were built for another Python.
PROGRAM = "import sys; sys.path.append(sys.argv[1]); from earthmake.runtime.io.fetching.tasks import main; main()"


def run_task(task: str, **arguments: Any) -> Any:
    """Call a function of runtime/io/fetching/tasks.py, and give its result."""
    folder = home() / "clients"
    definition = folder / "envs" / "fetch.yaml"
    write_text(definition, packs.workflow_files()["envs/fetch.yaml"].read_text("utf-8"))
    write_text(folder / "Snakefile", SNAKEFILE)
    build_environments(folder)
    environment = conda.built(definition)
    assert environment
    command = [str(environment / "bin" / "python"), "-I", "-c", PROGRAM, str(Path(__file__).parents[2])]
    done = subprocess.run(command, input=json.dumps({"task": task, **arguments}), stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise Failed("The client of the data service stopped, for the reason above.")
    outcome = json.loads(done.stdout)
    if "declined" in outcome:
        raise Declined(outcome["declined"])
    return outcome["result"]
