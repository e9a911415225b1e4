"""Real Snakemake and conda, as a user runs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

from earthmake.runner import conda
from earthmake.runtime.core.events import read_events

EARTHMAKE = [sys.executable, "-m", "earthmake"]


def earthmake(*arguments, status=0):
    done = subprocess.run([*EARTHMAKE, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def snakemake(folder, *arguments):
    command = [sys.executable, "-m", "snakemake", "--conda-prefix", str(conda.environments()), *arguments]
    variables = os.environ | conda.conda_variables()
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def events(bundle):
    return read_events(Path(bundle))


def rules_run(bundle, *flags):
    """Run the bundle, and return the rules that this took."""
    before = len(events(bundle))
    earthmake("run", bundle, *flags)
    return {event["rule"] for event in events(bundle)[before:]} - {"all"}


def findings(bundle):
    return json.loads(Path(bundle, "results", "findings.json").read_text())
